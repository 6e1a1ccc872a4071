"""What the service worker adds: installing, a shared export, updates and downloads."""

import shutil

import pytest

from tests.site import steps
from tests.site.steps import SAMPLE
from textkin.app import assets
from textkin.app.site import write_site

# As a share sheet does it, from outside the page's policy.
SHARE = """(action, field) => {
    document.body.innerHTML = `<form method=post enctype=multipart/form-data>
        <input type=file><button>Send</button></form>`;
    document.forms[0].action = action;
    document.forms[0][0].name = field;
}"""
LOADED = """async () => {
    const [cache] = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await cache.keys()).map(({ url }) => url);
}"""


def names(requests):
    return {address.rpartition("/")[2] for _, address in requests}


def test_a_match_alone_downloads_nothing_of_the_report(visit):
    tab, host = visit(fresh=True)
    tab.tap("Match with someone")
    tab.tap("Choose my chat")
    tab.tap("Use the sample chat")
    steps.reaches(tab, "who")
    tab.find("#who .people label").click()
    tab.tap("Continue")
    steps.reaches(tab, "match")
    assert "libsodium.mjs" in names(host.requests)
    assert not names(host.requests) & {"templates.bin", "words.bin", "en.bin", "jsQR.js"}


def test_it_can_be_installed_and_takes_a_shared_export_without_sending_it(visit):
    tab, host = visit()
    assert not tab.driver.execute_cdp_cmd("Page.getInstallabilityErrors", {})[
        "installabilityErrors"
    ]
    target = tab.run("async () => (await (await fetch('manifest.json')).json()).share_target")
    tab.open(f"{host.url}assets-are-elsewhere")
    tab.run(SHARE, host.url + target["action"], target["params"]["files"][0]["name"])
    tab.pick("input", SAMPLE)
    tab.tap("Send")
    tab.until("() => document.body?.dataset.screen")
    assert steps.finished_report(tab)
    assert tab.driver.current_url == host.url
    assert {method for method, _ in host.requests} == {"GET"}
    assert not any("shared" in address for _, address in host.requests)


@pytest.fixture
def next_version(monkeypatch, tmp_path):
    def write(site):
        static = shutil.copytree(assets._STATIC, tmp_path / "static")
        with (static / "main.js").open("a") as script:
            script.write("document.title = 'Next';")
        with monkeypatch.context() as patch:
            patch.setattr(assets, "_STATIC", static)
            patch.setattr(assets, "_page_folder", assets._page_folder.__wrapped__)
            write_site(site)

    return write


def test_an_update_never_mixes_versions(visit, folder, next_version, tmp_path):
    tab, host = visit(site=shutil.copytree(folder, tmp_path / "site"))
    tab.sees("Works offline")
    old = tab.run("() => document.querySelector('script').src").removesuffix("main.js")
    next_version(host.folder)
    host.requests.clear()
    tab.run("async () => void await (await navigator.serviceWorker.ready).update()")
    tab.until("async () => (await navigator.serviceWorker.ready).waiting !== null")
    assert "numpy.bin" not in names(host.requests)

    # The open page goes on with its own files, though the host has lost them.
    tab.tap("Try it on a sample chat")
    assert steps.finished_report(tab)
    assert tab.driver.title != "Next"

    host.down = True
    tab.open("about:blank")
    tab.until(lambda: tab.open(host.url).driver.title == "Next" or not tab.open("about:blank"))
    tab.tap("Try it on a sample chat")
    assert steps.finished_report(tab)
    assert not [address for address in tab.run(LOADED) if address.startswith(old)]


def test_a_language_that_is_not_kept_needs_the_host_once(visit, tmp_path):
    from wordfreq import top_n_list

    words = top_n_list("fi", 900)
    said = [(f"P{at % 3}", " ".join(words[at * 7 % 890 :][:9])) for at in range(300)]
    tab, host = visit()
    tab.sees("Works offline")
    host.down = True
    steps.pick(tab, "See who texts like whom", steps.write_chat(tmp_path / "fi.txt", said))
    tab.sees("go online once")
    assert steps.screen(tab) == "report"
    host.down = False
    tab.tap("Try again")
    assert steps.finished_report(tab)
    assert "fi.bin" in names(host.requests)
