"""Install textkin with no extras in a clean environment, and use it from outside the checkout.

    PYTHONPATH=. python .ci/try_wheel.py [SOURCE]

SOURCE is anything that pip installs, such as a git URL. The default is a wheel built here.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

from tests.app.phones import PHONE, Phone

ROOT = Path(__file__).resolve().parent.parent
CHAT = ROOT / "examples" / "allotment.txt"


def install(home: Path, source: str | None) -> Path:
    """Return the textkin command of a new environment."""
    venv.create(home / "env", with_pip=True)
    pip = [home / "env" / "bin" / "python", "-m", "pip", "-q"]
    if source is None:
        subprocess.run([*pip, "wheel", "--no-deps", "-w", home, ROOT], check=True)
        source = str(next(home.glob("textkin-*.whl")))
    subprocess.run([*pip, "install", source], check=True)
    return home / "env" / "bin" / "textkin"


@contextmanager
def serving(textkin: Path, home: Path) -> Iterator[str]:
    """Run a server on a free loopback port, and yield its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([textkin, "serve", f"--port={port}", "--data=data"], cwd=home) as server:
        try:
            for _ in range(300):
                with suppress(OSError), urlopen(f"{url}/health"):
                    break
                time.sleep(0.2)
            yield url
        finally:
            server.terminate()


def match_on_the_page(textkin: Path, url: str) -> None:
    """Invite from the terminal and accept in a browser."""
    command = [textkin, "match", CHAT, "--me", "Priya", "--server", url, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as inviter, sync_playwright() as driver:
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            phone = Phone(browser.new_context(**PHONE))
            phone.open(json.loads(inviter.stdout.readline())["link"])
            phone.tap("Choose my chat")
            phone.page.locator("#files").set_input_files(CHAT)
            phone.choose("Jess")
            phone.accept()
            assert phone.scores() == {"style": json.loads(inviter.stdout.readline())["similarity"]}
        finally:
            inviter.terminate()


def main() -> None:
    """Try each part of the product once."""
    with tempfile.TemporaryDirectory(prefix="textkin à l essai ") as folder:
        home = Path(folder)
        textkin = install(home, sys.argv[1] if sys.argv[1:] else None)

        def run(*arguments: object) -> str:
            return subprocess.check_output([textkin, *map(str, arguments)], cwd=home, text=True)

        run("report", CHAT, "-o", "report.html")
        assert "Margaret" in (home / "report.html").read_text(encoding="utf-8")
        answer = run("verify", CHAT, "--sender", "Priya", "Good morning, all.", "--json")
        assert json.loads(answer)["verdict"] != "same"
        run("app", "-o", "site")
        assert (home / "site" / "index.html").is_file()
        run("fingerprint", "train", CHAT, "-o", "style")
        verdict = run("fingerprint", "who", "style", "Good morning, all members.", "--json")
        assert json.loads(verdict)["sender"] in ("Margaret", "Howard")
        paper = [textkin, "model", CHAT, "--preset", "paper", "-o", "model"]
        refusal = subprocess.run(paper, cwd=home, capture_output=True, text=True).stderr
        assert "[fasttext]" in refusal
        with serving(textkin, home) as url:
            match_on_the_page(textkin, url)
    sys.stdout.write("The installed package works.\n")


if __name__ == "__main__":
    main()
