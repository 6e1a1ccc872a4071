"""How long a match takes from accepting to both scores: two browsers, and two commands."""

import json
import os
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import TEXTKIN, scratch, table
from benchmarks.match_pairs import some
from tests.app.phones import PHONE, Phone, write_chat
from tests.browsers import QUIET_CHROMIUM
from tests.servers import serve

RUNS = 5
NAMES = ("Ana", "Ben")
# In the page, since Playwright's own waits look only twice a second.
WATCH = """() => void (window.shown = new Promise((resolve) => {
    const result = document.getElementById("match-result");
    const look = () => result.hidden || resolve(Date.now());
    new MutationObserver(look).observe(result, { attributes: true });
}))"""


def in_browsers(inviter, joiner, subjects):
    if subjects:
        inviter.tick("write about")
    joiner.paste(inviter.invite())
    accept = joiner.button("Accept and compare")
    accept.wait_for()
    if subjects:
        joiner.tick("write about")
    for phone in (inviter, joiner):
        phone.page.evaluate(WATCH)
    time.sleep(1.5)  # A person reads what will leave the phone, while the page encrypts.
    tapped = accept.evaluate("(button) => (setTimeout(() => button.click()), Date.now())")
    ended = max(phone.page.evaluate("window.shown") for phone in (inviter, joiner))
    assert inviter.scores() == joiner.scores()
    for phone in (inviter, joiner):
        phone.start_over()
    return (ended - tapped) / 1000


def in_terminals(server, export, subjects):
    """Time the joiner from its launch, with Python's bytecode cached as in any install."""

    def start(name, *options):
        command = [*TEXTKIN, "match", export, "--me", name, "--json", *options]
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(export.parent / "bytecode"),
        }
        return subprocess.Popen(
            command + ["--subjects"] * subjects,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )

    with start(NAMES[0], "--server", server.url) as inviter:
        link = json.loads(inviter.stdout.readline())["link"]
        began = time.perf_counter()
        with start(NAMES[1], "--join", link) as joiner:
            first, second = (json.loads(side.stdout.readline()) for side in (joiner, inviter))
            seconds = time.perf_counter() - began
    assert first["scores"] == second["scores"]
    return seconds


def row(title, run, *arguments):
    medians = (
        statistics.median(run(*arguments, subjects) for _ in range(RUNS))
        for subjects in (False, True)
    )
    return [title, *(f"{seconds:.2f} s" for seconds in medians)]


def main():
    people = zip(NAMES, some("gitter", 1000, 2), strict=True)
    texts = [(name, " ".join(t.split())) for name, own in people for t in (own[0] + own[1])[:2000]]
    with scratch() as folder, serve(folder) as server, sync_playwright() as playwright:
        export = write_chat(Path(folder, "chat.txt"), texts)
        rows = [row("Two commands", in_terminals, server, export)]
        options = {"executable_path": shutil.which("chromium"), "args": QUIET_CHROMIUM}
        phones = [Phone(playwright.chromium.launch(**options).new_context(**PHONE)) for _ in NAMES]
        for phone, name in zip(phones, NAMES, strict=True):
            phone.open(server.url).to_match().get_ready(export, name)
        rows.insert(0, row("Two browsers", in_browsers, *phones))
    table(["Accepting to both scores", "Default", "With subjects"], rows)


if __name__ == "__main__":
    main()
