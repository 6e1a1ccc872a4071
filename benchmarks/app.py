"""The browser app in Chromium, from a host that compresses nothing: downloads, time and memory."""

import threading
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

import psutil

import textkin
from benchmarks.harness import CORPORA, scratch, table
from tests.browsers import launch
from tests.site import steps
from tests.site.hosts import hosting
from textkin.app.site import write_site

PEOPLE, SLOWDOWN, SLICE_SECONDS = 8, 4, 0.005
WATCH = """() => {
    const marks = (window.marks = { pause: 0 });
    files.addEventListener("change", () => (marks.picked = performance.now()), { capture: true });
    let last = performance.now();
    clearInterval(window.watching);
    window.watching = setInterval(() => {
        const now = performance.now();
        if (marks.picked) marks.pause = Math.max(marks.pause, now - last);
        last = now;
        if (!marks.picked || !(FRAME)) return;
        marks.first ??= now;
        if (words.hidden) marks.all ??= now;
    }, 20);
}""".replace("FRAME", steps.FRAME)
FIRST_SCREEN = """() => performance.getEntries()
    .reduce((sum, { encodedBodySize = 0 }) => sum + encodedBodySize, 0)"""
KEPT = "() => !document.querySelector('[data-if=offline]').hidden"


def renderer(tab):
    """Return the process that runs the page and its worker."""
    family = psutil.Process(tab.driver.service.process.pid).children(recursive=True)
    pages = [child for child in family if "--type=renderer" in " ".join(child.cmdline())]
    return max(pages, key=lambda page: page.memory_info().rss)


@contextmanager
def slowed(process):
    """Run a process for one slice in every four. DevTools' own throttle leaves workers alone."""
    over = threading.Event()

    def alternate():
        with suppress(psutil.NoSuchProcess):
            while not over.is_set():
                start = time.perf_counter()
                time.sleep(SLICE_SECONDS)
                process.suspend()
                time.sleep((SLOWDOWN - 1) * (time.perf_counter() - start))
                process.resume()

    thread = threading.Thread(target=alternate)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def pooled_group(path, size):
    """Pool the corpus's senders into eight. Past its end, a message gains a word to stay new."""
    by_sender = defaultdict(list)
    for message in textkin.read(CORPORA["gitter"]):
        by_sender[message.sender].append(" ".join(message.text.split()))
    pools = [[t for own in [*by_sender.values()][at::PEOPLE] for t in own] for at in range(PEOPLE)]

    def said(at):
        pool = pools[at % PEOPLE]
        lap, place = divmod(at // PEOPLE, len(pool))
        ending = pool[(place + lap) % len(pool)].split()[-1:] if lap else []
        return f"Member {1 + at % PEOPLE}", " ".join([pool[place], *ending])

    return steps.write_chat(path, map(said, range(size)))


def measure(url, export, *, slow=False):
    """Use a new browser, so that its one large process is this page's."""
    with launch("chromium") as tab:
        tab.open(url).tap("See who texts like whom")
        tab.until(KEPT)
        tab.run(WATCH)
        page = renderer(tab)
        with slowed(page) if slow else nullcontext():
            tab.pick("#files", export)
            while not tab.run("() => marks.all || !problem.hidden"):
                time.sleep(0.5)
        assert steps.finished_report(tab)
        marks = tab.run("() => marks")
        status = Path(f"/proc/{page.pid}/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) * 1024
    seconds = [(marks[mark] - marks["picked"]) / 1000 for mark in ("first", "all")]
    return [*(f"{s:.1f} s" for s in seconds), f"{marks['pause']:.0f} ms", f"{peak / 1e6:.0f} MB"]


def downloads(host):
    with launch("chromium") as tab:
        tab.open(host.url).tap("Match with someone")
        tab.tap("Choose my chat")
        tab.tap("Use the sample chat")
        tab.tap(textkin.read(steps.SAMPLE)[0].sender)
        tab.tap("Continue")
        steps.reaches(tab, "match")
        match, host.sent = host.sent, 0
    with launch("chromium") as tab:
        screen = tab.open(host.url).run(FIRST_SCREEN)
        tab.until(KEPT)
    sizes = [f"{size / 1e6:.1f} MB" for size in (screen, match, host.sent)]
    table(["First screen", "A match alone", "All, for offline use"], [sizes])


def main():
    with scratch() as folder, hosting(Path(folder, "site")) as host:
        write_site(host.folder)
        downloads(host)
        usual, large = (pooled_group(Path(folder, f"{n}.txt"), n) for n in (50_000, 500_000))
        rows = [
            ["50,000", *measure(host.url, usual)],
            [f"50,000, slowed {SLOWDOWN}x", *measure(host.url, usual, slow=True)],
            ["500,000", *measure(host.url, large)],
        ]
        table(["Messages", "First findings", "All", "Longest pause", "Peak memory"], rows)


if __name__ == "__main__":
    main()
