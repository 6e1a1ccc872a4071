"""The report and verification in each engine, from a bare file host, and then without it.

tests/app has the match.
"""

import io
import json
import re
from urllib.parse import urlsplit

import pytest
from PIL import Image

import textkin
from tests.browsers import ENGINES
from tests.conftest import leaves
from tests.site import steps
from tests.site.hosts import PATH, hosting
from tests.site.steps import SAMPLE

LAST_DIGITS = re.compile(r"(?<=\.\d{5})\d+")
QUESTIONED = ["Hello, I have lost my phone.", "Could you send me £200 today?", "Thank you."]


@pytest.fixture(scope="module", params=ENGINES)
def visiting(request, visit):
    return visit(request.param, fresh=True)


@pytest.fixture(scope="module")
def sender():
    return textkin.read(SAMPLE)[0].sender


@pytest.fixture(scope="module")
def by_command(cli, sender, tmp_path_factory):
    page = tmp_path_factory.mktemp("command") / "report.html"
    report = json.loads(cli("report", SAMPLE, "-o", page, "--json").stdout)
    del report["output"]
    check = json.loads(cli("verify", SAMPLE, "--sender", sender, *QUESTIONED, "--json").stdout)
    return {"report": report, "page": page.read_text(encoding="utf-8"), "check": check}


def test_the_report_is_the_commands(visiting, by_command):
    tab, _ = visiting
    tab.tap("See who texts like whom")
    tab.pick("#files", SAMPLE)
    assert by_command["report"]["closest"][0]["senders"][0] in steps.finished_report(tab)
    # The report's script marks the current section, a frame after it has started.
    tab.until(f"() => Boolean({steps.FRAME}?.querySelector('nav [aria-current]'))")
    tab.tap("Save")
    numbers = json.loads(steps.saved(tab, "Save the numbers"))
    expected = dict(leaves(by_command["report"]))
    assert dict(leaves(numbers)) == pytest.approx(expected, abs=1.001e-6)
    tab.tap("Save")
    page = steps.saved(tab, "Save with names").decode()
    assert LAST_DIGITS.sub("", page) == LAST_DIGITS.sub("", by_command["page"])


def test_the_picture_that_is_saved_is_the_one_shown(visiting):
    tab, _ = visiting
    tab.tap("Picture")
    steps.reaches(tab, "picture")
    shown = tab.until("""() => {
        const preview = document.getElementById("picture-preview");
        const pen = new OffscreenCanvas(1080, 1350).getContext("2d");
        if (!preview.naturalWidth || !preview.complete) return null;
        pen.drawImage(preview, 0, 0);
        return pen.getImageData(0, 0, 1080, 1350).data.reduce((sum, byte) => sum + byte);
    }""")
    picture = Image.open(io.BytesIO(steps.saved(tab, "Save the picture"))).convert("RGBA")
    assert sum(picture.tobytes()) == shown
    assert len(picture.getcolors(10**6)) > 50


def test_the_same_export_serves_verification(visiting, by_command, sender):
    tab, _ = visiting
    steps.go_home(tab)
    tab.tap("Is this really them?")
    found = steps.check(tab, sender, QUESTIONED)
    assert found["verdict"] == by_command["check"]["verdict"]
    assert float(found["ratio"]) == pytest.approx(by_command["check"]["ratio"], rel=1e-6)
    assert by_command["check"]["advice"] in tab.text()


def test_only_the_apps_own_files_were_asked_for(visiting, folder):
    tab, host = visiting
    steps.go_home(tab)
    tab.sees("Works offline")
    for method, address in host.requests:
        assert (method, urlsplit(address).query) == ("GET", "")
        assert address.startswith(PATH)
        assert (folder / address.removeprefix(PATH)).exists(), address
    assert host.sent <= 15e6


def test_the_policy_stops_the_page_and_its_worker_from_reaching_another_site(visiting, folder):
    tab, host = visiting
    attempt = """async (address) => {
        const engine = document.querySelector('[href$="/python.js"]').href;
        const { workerAddresses } = await import(engine);
        await fetch(`${address}page`, { mode: "no-cors" }).catch(() => {});
        for (const [kind, script] of Object.entries(workerAddresses)) {
            const worker = new Worker(script, { type: "module" });
            worker.postMessage({ method: "", needs: [kind], runtime: address });
            await new Promise((resolve) => (worker.onmessage = resolve));
            await new Promise((resolve) => setTimeout(resolve, 500));
            worker.terminate();
        }
    }"""
    with hosting(folder) as other:
        tab.run(attempt, other.url)
    assert not other.requests
    tab.run(attempt, f"{host.url}own/")
    asked = {address.removeprefix(f"{PATH}own/") for _, address in host.requests}
    assert {"page", "stamped.bin", "inheriting.bin"} <= asked


def test_it_works_offline_after_one_visit(visiting, by_command):
    tab, host = visiting
    host.down = True
    try:
        tab.open("about:blank").open(host.url)
        tab.tap("Try it on a sample chat")
        assert by_command["report"]["closest"][0]["senders"][0] in steps.finished_report(tab)
    finally:
        host.down = False
