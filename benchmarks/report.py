"""`textkin report` end to end, beside the same job from other libraries, and at 1,000 senders."""

import json
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

import textkin
from benchmarks.harness import CORPORA, ROOT, TEXTKIN, run, scratch, table

PEER = [sys.executable, "-m", "benchmarks.report_peer"]
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def write_thousand(path):
    """Deal the tweets of 200 representatives out to five senders each."""
    seen, places = Counter(), {}
    with path.open("w", encoding="utf-8") as lines:
        for message in textkin.read(CORPORA["house"]):
            if places.setdefault(message.sender, len(places)) < 200:
                seen[message.sender] += 1
                sender = f"{message.sender} {seen[message.sender] % 5}"
                lines.write(json.dumps({"sender": sender, "text": message.text}) + "\n")


def first_findings():
    """Time the page of style alone, for 50,000 chat messages dealt to eight people."""
    chat = textkin.read(CORPORA["gitter"])[:50_000]
    chat = [message._replace(sender=str(at // 6250)) for at, message in enumerate(chat)]
    start, rows = time.perf_counter(), []
    for report in textkin.Report.stages(chat):
        report.html()
        stage = "Everything" if report.complete else "First findings"
        rows.append([stage, f"{time.perf_counter() - start:.1f}"])
    table(["Eight people and 50,000 messages, once read", "Seconds"], rows)


def seconds_to_show(browser, path):
    page = browser.new_page(viewport={"width": 390, "height": 844})
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector(":root[data-measure]", state="attached")
    page.evaluate(PAINTED)
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def against_peer(ours, folder):
    rows = [["`textkin report`", f"{ours.seconds:.1f}", f"{ours.megabytes:.0f}", ""]]
    peer = run(*PEER, CORPORA["senate"], folder / "peer.html", cwd=ROOT)
    ratio = f"{peer.seconds / ours.seconds:.1f}x"
    rows.append(
        ["gensim, scikit-learn and POT", f"{peer.seconds:.1f}", f"{peer.megabytes:.0f}", ratio]
    )
    table(["On `senate`", "Seconds", "Peak MB", "textkin is faster by"], rows)


def by_size(runs, folder):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rows = [
            [
                name,
                f"{made.seconds:.1f}",
                f"{made.megabytes:.0f}",
                f"{(folder / f'{name}.html').stat().st_size / 1000:,.0f}",
                f"{seconds_to_show(browser, folder / f'{name}.html'):.1f}",
            ]
            for name, made in runs.items()
        ]
    table(["Input", "Seconds to make", "Peak MB", "Page, kB", "Seconds to open"], rows)


def main():
    with scratch() as place:
        folder = Path(place)

        def make(name, source, repeats):
            command = [*TEXTKIN, "report", source, "-o", folder / f"{name}.html"]
            return name, min(run(*command) for _ in range(repeats))

        write_thousand(folder / "thousand.jsonl")
        runs = dict(
            [
                make("The example, 5 senders", ROOT / "examples" / "allotment.txt", 2),
                make("senate, 94 senders", CORPORA["senate"], 3),
                make("1,000 senders", folder / "thousand.jsonl", 1),
            ]
        )
        against_peer(runs["senate, 94 senders"], folder)
        by_size(runs, folder)
    first_findings()


if __name__ == "__main__":
    main()
