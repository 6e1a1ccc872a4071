"""The served Python gives the same results in a browser's worker as it does natively."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from tests.site import portable
from tests.site.hosts import hosting
from textkin.match.sodium import NativeSodium, items

FOLDER = Path(__file__).parent.parent / "cases"
CASES = [
    path
    for expected in sorted(FOLDER.glob("*.expected.json"))
    for path in FOLDER.iterdir()
    if path != expected and path.name.split(".")[0] == expected.name.split(".")[0]
]

START = """async ([script, runtime, source]) => {
    const { started } = await import(script);
    const { loadSodium } = await import(new URL("match/sodium.js", script));
    const [python] = await Promise.all([started.python, started.bridge]);
    python.runPython(source);
    python.FS.mkdir("/case");
    return { python, operate: await loadSodium(`${runtime}libsodium-wrappers.mjs`) };
}"""
READ = """({ python }, [name, files]) => {
    const blobs = files.map(([name, hex]) => ({ name, data: new Blob([Uint8Array.fromHex(hex)]) }));
    python.FS.mount(python.FS.filesystems.WORKERFS, { blobs }, "/case");
    try {
        return python.globals.get("messages")(`/case/${name}`);
    } finally {
        python.FS.unmount("/case");
    }
}"""
OPERATE = """({ operate }, [name, ...inputs]) =>
    operate(name, ...inputs.map((hex) => Uint8Array.fromHex(hex))).toHex()"""


@pytest.fixture(scope="module")
def worker(browser, folder):
    with hosting(folder) as host, closing(browser.new_page()) as page:
        with page.expect_worker() as started:
            page.goto(host.url)
        page.get_by_role("button", name="Is this really them?").click()
        page.get_by_role("button", name="Use the sample chat").click()
        page.get_by_role("button", name="Check").wait_for(timeout=120_000)
        script = page.evaluate("new URL('worker.js', document.querySelector('script').src).href")
        runtime = host.url + page.locator("html").get_attribute("data-runtime")
        source = Path(portable.__file__).read_text(encoding="utf-8")
        yield started.value.evaluate_handle(START, [script, runtime, source])


def test_no_case_is_missed():
    assert len(CASES) == len([*FOLDER.glob("*.expected.json")]) >= 35


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_exports_give_the_same_messages_and_words(worker, case):
    paths = [path for path in [case, *case.rglob("*")] if path.is_file()]
    files = [[path.relative_to(FOLDER).as_posix(), path.read_bytes().hex()] for path in paths]
    assert json.loads(worker.evaluate(READ, [case.name, files])) == json.loads(
        portable.messages(case)
    )


def test_every_character_gives_the_same_words(worker):
    there = worker.evaluate("({ python }) => python.runPython('words_of_every_character()')")
    assert json.loads(there) == json.loads(portable.words_of_every_character())


@pytest.mark.parametrize("place", [None, 0, 255, 511])
@pytest.mark.parametrize("kind", ["small order", "mixed order", "off the curve"])
def test_libsodium_js_multiplies_and_refuses_as_pynacl_does(worker, kind, place):
    native = NativeSodium()
    scalars = b"".join(number.to_bytes(32, "little") for number in range(1, 513))
    points = items(native.multiply_base(scalars))
    of_order_two = (2**255 - 20).to_bytes(32, "little")
    if place is not None:
        points[place] = {
            "small order": of_order_two,
            "mixed order": native.accumulate(points[place] + of_order_two)[32:],
            "off the curve": (2).to_bytes(32, "little"),
        }[kind]
    here = native.multiply(scalars, b"".join(points))
    assert bool(here) == (place is None)
    assert (
        worker.evaluate(OPERATE, ["multiply", scalars.hex(), b"".join(points).hex()]) == here.hex()
    )
