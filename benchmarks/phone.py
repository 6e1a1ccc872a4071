"""The phone page in Chromium: downloads, start-up, a large export, and a match."""

import os
import shutil
import signal
import statistics
import threading
import time
from contextlib import closing, contextmanager, nullcontext, suppress
from itertools import chain, cycle, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

import textkin
from benchmarks.harness import CORPORA, scratch, table
from tests.app.phones import PHONE, Phone, write_chat
from tests.app.proxy import proxied
from tests.servers import serve

MESSAGES = 100_000
MATCHES = 3
SLOWDOWN = 4
SLICE_SECONDS = 0.005
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SPIN = """() => {
    const start = performance.now();
    let state = 1;
    for (let step = 0; step < 1e8; step++) state = Math.imul(state, 31) + step | 0;
    return [performance.now() - start, state];
}"""


def renderers(browser):
    """Return the ids of this browser's processes that run pages and their workers."""
    found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return [process["id"] for process in found if process["type"] == "renderer"]


@contextmanager
def paused_in_slices(phones):
    """Let each phone's page, with all its threads, run for its own slice in every four."""
    turns = [renderers(phone.context.browser) for phone in phones]
    over = threading.Event()

    def send(state, processes):
        for process in processes:
            with suppress(ProcessLookupError):
                os.kill(process, state)

    def take_turn(processes):
        send(signal.SIGCONT, processes)
        seconds = timed(time.sleep, SLICE_SECONDS)
        send(signal.SIGSTOP, processes)
        return seconds

    def alternate():
        while not over.is_set():
            running = statistics.mean(map(take_turn, turns))
            time.sleep((SLOWDOWN - len(turns)) * running)
        send(signal.SIGCONT, chain(*turns))

    thread = threading.Thread(target=alternate)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


@contextmanager
def devtools_throttle(phone):
    session = phone.context.new_cdp_session(phone.page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    yield
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def appears(phone, selector):
    """Wait inside the page, since Playwright's own waits look only twice a second."""
    phone.page.evaluate(
        """(selector) => new Promise((resolve) => {
            const look = () => document.querySelector(selector) && resolve();
            new MutationObserver(look).observe(
                document.body, { subtree: true, childList: true, attributes: true });
            look();
        })""",
        f"{selector}, #problem:not([hidden])",
    )
    assert not phone.page.locator("#problem-text").text_content()


def load(phone, url):
    phone.open(url)
    appears(phone, "#private-disclosure li")  # Filled in once Python has the lexicon.


def get_ready(phone, export, name):
    """Return the seconds spent reading and then profiling, without the taps in between."""
    phone.pick(export)
    reading = timed(appears, phone, "#who:not([hidden])")
    phone.page.get_by_role("checkbox", name=name).check()
    return reading + tap_until(phone, "Continue", "ready", phone)


def tap_until(phone, button, step, *phones):
    tap = "(button) => (setTimeout(() => button.click()), Date.now())"
    tapped = phone.button(button).evaluate(tap) / 1000
    for each in phones:
        appears(each, f"#{step}:not([hidden])")
    return time.time() - tapped


def match(inviter, joiner):
    joiner.paste(inviter.invite())
    joiner.button("Accept and compare").wait_for()
    time.sleep(1.5)  # A person reads what will leave the phone, while the page encrypts.
    seconds = tap_until(joiner, "Accept and compare", "result", inviter, joiner)
    assert inviter.score() == joiner.score()
    for phone in (inviter, joiner):
        phone.tap("Match with someone else")
    return seconds


def visit(phones, url, export):
    """Return the seconds to start, to get the export ready, and from accepting to both scores."""
    first, second = phones
    starting = timed(load, first, url)
    reading = get_ready(first, export, "Ana")
    return starting, reading, statistics.median(match(first, second) for _ in range(MATCHES))


def downloads(browser, server):
    with proxied(server.url) as proxy, closing(browser.new_context(**PHONE)) as context:
        sizes = []
        for _ in range(2):
            proxy.exchanges.clear()
            load(Phone(context), proxy.url)
            sizes.append(sum(exchange.answer_size for exchange in proxy.exchanges))
    rows = [
        ["First visit", f"{sizes[0] / 1e6:.2f} MB", "under 8 MB"],
        ["Second visit", f"{sizes[1] / 1e3:.1f} kB", "from the cache"],
    ]
    table(["Download", "Size", "Target"], rows)


def throttles(phones):
    phone = phones[0]

    def spin(throttle):
        with throttle:
            places = phone.page, phone.page.workers[0]
            return [min(place.evaluate(SPIN)[0] for _ in range(2)) for place in places]

    plain = spin(nullcontext())
    ways = {"DevTools, 4x": devtools_throttle(phone), "Pausing, 4x": paused_in_slices(phones)}
    rows = [
        [way, *(f"{slow / fast:.1f}x" for slow, fast in zip(spin(throttle), plain, strict=True))]
        for way, throttle in ways.items()
    ]
    table(["Throttle", "Slows the page", "Slows the worker"], rows)


def timings(browsers, url, export):
    phones = [Phone(browser.new_context(**PHONE)) for browser in browsers]
    for phone in phones:
        load(phone, url)
    get_ready(phones[1], export, "Ben")
    plain = visit(phones, url, export)
    with paused_in_slices(phones):
        slowed = visit(phones, url, export)
    jobs = {
        "Start Python, from the cache": "",
        f"Get {MESSAGES:,} messages ready ({export.stat().st_size / 1e6:.1f} MB)": "under 5 s",
        "From accepting to both scores": "under 3 s",
    }
    rows = [
        [job, f"{fast:.2f} s", f"{slow:.2f} s", target]
        for (job, target), fast, slow in zip(jobs.items(), plain, slowed, strict=True)
    ]
    table(["Job", "Full speed", "Slowed 4x", "Target"], rows)
    throttles(phones)


def main():
    texts = (" ".join(message.text.split()) for message in textkin.read(CORPORA["gitter"]))
    messages = islice(zip(cycle(["Ana", "Ben"]), cycle(texts)), MESSAGES)
    with scratch() as folder, serve(folder) as server, sync_playwright() as playwright:
        export = write_chat(Path(folder, "chat.txt"), messages)
        options = {"executable_path": shutil.which("chromium"), "args": QUIET}
        browsers = [playwright.chromium.launch(**options) for _ in range(2)]
        downloads(browsers[0], server)
        timings(browsers, f"{server.url}/", export)


if __name__ == "__main__":
    main()
