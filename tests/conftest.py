import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def absent(reason):
    """Skip on a developer's machine; CI has everything, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def leaves(value, path=""):
    """Yield each plain value of some JSON with its path, for `pytest.approx`."""
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, f"{path}/{key}")
    else:
        yield path, value


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora."""
    folder = Path(os.environ.get("TEXTKIN_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        absent("set TEXTKIN_DATA to the folder of public corpora")
    return folder


@pytest.fixture(scope="session")
def program():
    """Find a system program on PATH."""
    return lambda name: shutil.which(name) or absent(f"{name} is not on PATH")


@pytest.fixture(scope="session")
def cli():
    """Run the real command; `ok=False` expects a refusal without a traceback."""

    def run(*arguments, ok=True, **options):
        command = [sys.executable, "-m", "textkin", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode == 0) == ok, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def browser(program):
    """Headless Chromium, driven by Playwright."""
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield launched
        launched.close()
