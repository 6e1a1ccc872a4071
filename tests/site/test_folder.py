"""The files that `textkin app` writes and `textkin serve` hands out."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.servers import serve
from tests.site import steps
from textkin.app import assets
from textkin.app.site import MARK, write_site
from textkin.errors import InvalidValue

ROOT = Path(__file__).parents[2]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        serve(tmp_path_factory.mktemp("server")) as running,
        httpx.Client(base_url=running.url, timeout=60, trust_env=False) as client,
    ):
        yield client


def test_the_command_writes_the_same_files_each_time_but_for_its_relay(cli, folder, tmp_path):
    cli("app", "-o", tmp_path / "new" / "site", "--relay", "https://kin.example.org/")
    here, there = contents(folder), contents(tmp_path / "new" / "site")
    assert 'data-relay="https://kin.example.org"' in there["index.html"].decode()
    assert here.keys() == there.keys()
    assert {name for name in here if here[name] != there[name]} == {
        "index.html",
        "service-worker.js",
    }


@pytest.mark.parametrize("relay", ["kin.example.org", "http://kin.example.org", 'https://a"><b'])
def test_a_relay_that_no_browser_would_reach_is_refused(tmp_path, relay):
    with pytest.raises(InvalidValue, match="https://"):
        write_site(tmp_path / "site", relay=relay)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("output", ["", "index.html"])
def test_a_folder_or_file_of_someone_else_is_left_alone(tmp_path, output):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InvalidValue, match="new folder"):
        write_site(tmp_path / output)
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_writing_again_removes_only_the_earlier_assets(folder, tmp_path):
    site = shutil.copytree(folder, tmp_path / "site")
    stale, theirs = "assets/0123456789abcdef", ["CNAME", ".git/HEAD", "assets/logo.png"]
    for name in [f"{stale}/main.js", *theirs]:
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text("x")
    (site / MARK).write_text(f"{stale}\n.git\nassets\n..")
    write_site(site)
    assert contents(site) == contents(folder) | dict.fromkeys(theirs, b"x")


def test_the_server_hands_out_the_same_app(server, folder):
    for name, content in contents(folder).items():
        if name.startswith(("assets/", "manifest")):
            assert server.get(name, headers={"Accept-Encoding": "identity"}).content == content
    written = (folder / "index.html").read_text(encoding="utf-8")
    assert server.get("/").text == written.replace('data-relay=""', 'data-relay="."')


def test_the_policy_is_in_the_page_and_names_no_other_origin(server):
    page = server.get("/")
    policy = re.search('Security-Policy" content="([^"]*)', page.text)[1]
    assert page.headers["Content-Security-Policy"].startswith(policy)
    sources = {word for rule in policy.split(";") for word in rule.split()[1:]}
    named = {source for source in sources if not source.startswith("'sha256-")}
    assert named == {"'none'", "'self'", "'wasm-unsafe-eval'", "blob:", "data:"}


def test_the_page_is_checked_on_each_visit_and_assets_never(server):
    page = server.get("/")
    script = re.search(r"assets/\w+/main.js", page.text)[0]
    assert page.headers["Cache-Control"] == "no-cache"
    assert server.get("/service-worker.js").headers["Cache-Control"] == "no-cache"
    assert server.get("/", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304
    assert "immutable" in server.get(script).headers["Cache-Control"]
    assert page.headers["Content-Encoding"] == "gzip"
    assert (
        "Content-Encoding" not in server.get("/", headers={"Accept-Encoding": "gzip;q=0"}).headers
    )
    for other in ("none.js", "..%2Fassets.py"):
        assert server.get(script.replace("main.js", other)).status_code == 404


def test_licences_come_with_the_runtime(folder):
    notices = next(folder.rglob("notices.txt")).read_text(encoding="utf-8")
    assert (assets.RUNTIME / "libsodium-license.txt").read_text(encoding="utf-8") in notices
    for words in ("Exhibit B", "PSF hereby", "Permission is hereby granted", "NumPy", "jsQR"):
        assert words in notices


def test_the_lock_files_pin_hashes_and_name_no_host():
    packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    del packages[""]
    assert all(entry["integrity"].startswith("sha512-") for entry in packages.values())
    assert not any("resolved" in entry for entry in packages.values())
    _, *wheels = (ROOT / "runtime-wheels.txt").read_text(encoding="ascii").splitlines()
    assert all(re.fullmatch(r"\w+==[\d.]+ --hash=sha256:\w{64}", line) for line in wheels)


def test_a_build_that_cannot_fetch_the_runtime_succeeds_and_says_how_to_get_it(tmp_path):
    clone, built = tmp_path / "clone", tmp_path / "built"
    shutil.copytree(
        ROOT / "src", clone / "src", ignore=shutil.ignore_patterns("runtime", "__py*__")
    )
    for path in filter(Path.is_file, ROOT.glob("[!.]*")):
        shutil.copy(path, clone)
    offline = {"npm_config_offline": "true", "npm_config_cache": str(tmp_path), "PIP_NO_INDEX": "1"}
    install = [
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        built,
        clone,
    ]
    subprocess.run([sys.executable, *install], env=os.environ | offline, check=True)
    done = subprocess.run(
        [sys.executable, "-m", "textkin", "app", "-o", "site"],
        cwd=built,
        env=os.environ | {"PYTHONPATH": str(built)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "pip install" in done.stderr
    assert not (built / "site").exists()


def test_the_servers_own_policy_lets_the_report_run(server, visit):
    tab, host = visit()
    tab.open(str(server.base_url)).tap("Try it on a sample chat")
    assert steps.finished_report(tab)
    assert tab.run(f"() => {steps.FRAME}.querySelector('nav [aria-current]') !== null")
    tab.open(host.url)
