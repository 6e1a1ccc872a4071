import json
import re
from pathlib import Path

import httpx
import pytest

from textkin.server.page import CONTENT_SECURITY_POLICY

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def site(stock_site):
    with httpx.Client(base_url=stock_site.upstream, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="module")
def folders(site):
    runtime, page = dict.fromkeys(re.findall("assets/[0-9a-f]+", site.get("/").text))
    return {"runtime": runtime, "page": page}


def test_the_page_and_its_worker_are_held_to_their_own_origin(site, folders):
    for path in ("/", f"{folders['page']}/worker.js"):
        assert site.get(path).headers["Content-Security-Policy"] == CONTENT_SECURITY_POLICY
    sources = {word for rule in CONTENT_SECURITY_POLICY.split(";") for word in rule.split()[1:]}
    assert sources == {"'none'", "'self'", "'wasm-unsafe-eval'"}


def test_the_page_is_checked_on_each_visit_and_assets_never(site, folders):
    page = site.get("/")
    assert page.headers["Cache-Control"] == "no-cache"
    assert site.get("/", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304
    assert "immutable" in site.get(f"{folders['page']}/page.js").headers["Cache-Control"]


def test_assets_are_compressed_only_for_those_who_ask(site, folders):
    path = f"{folders['runtime']}/pyodide.asm.wasm"
    packed, plain = site.get(path), site.get(path, headers={"Accept-Encoding": "identity"})
    assert packed.content == plain.content
    refusing = site.get("/", headers={"Accept-Encoding": "gzip;q=0"})
    assert "Content-Encoding" not in refusing.headers
    assert packed.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    assert packed.headers["Content-Type"] == "application/wasm"


@pytest.mark.parametrize("path", ["assets/0000/page.js", "{page}/none.js", "{page}/..%2Fassets.py"])
def test_nothing_else_is_served(site, folders, path):
    assert site.get(path.format(**folders)).status_code == 404


def test_licences_come_with_the_runtime(site, folders):
    notices = site.get(f"{folders['page']}/notices.txt").text
    assert site.get(f"{folders['runtime']}/libsodium-license.txt").text in notices
    for words in ("Exhibit B", "PSF hereby", "Permission is hereby granted"):
        assert words in notices


def test_the_lock_file_pins_hashes_and_names_no_host():
    packages = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    del packages[""]
    assert all(entry["integrity"].startswith("sha512-") for entry in packages.values())
    assert not any("resolved" in entry for entry in packages.values())
