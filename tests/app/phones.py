"""Drive the page as a person would, with invented chats. The benchmark shares this."""

import json
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from playwright.sync_api import expect
from wordfreq import get_frequency_dict, top_n_list

PATIENCE_MS = 60_000
PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}


def invented_texts(seed, messages, language="en"):
    """Return texts of words drawn at about their usual rates, with a taste of the seed's own."""
    draw = random.Random(seed)
    rates = get_frequency_dict(language)
    words = [word for word in top_n_list(language, 5000) if word.isalpha()]
    weights = [rates[word] * draw.lognormvariate(0, 1) for word in words]
    drawn = draw.choices(words, weights, k=10 * messages)
    return [" ".join(drawn[at : at + 10]) for at in range(0, len(drawn), 10)]


def write_chat(path, messages):
    """Save (sender, text) pairs as a WhatsApp export."""
    lines = (
        f"{13 + at // 1440 % 14}/{1 + at // 20160 % 12:02}/2024, {at // 60 % 24:02}:{at % 60:02}"
        f" - {sender}: {text}\n"
        for at, (sender, text) in enumerate(messages)
    )
    path.write_text("".join(lines), encoding="utf-8")
    return path


@contextmanager
def terminal(*arguments):
    """Run ``textkin match --json``; yield a function that returns its next line."""
    command = [sys.executable, "-m", "textkin", "match", "--json", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield lambda: json.loads(process.stdout.readline())
        finally:
            process.kill()


def in_background(work):
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


class Phone:
    """One tab at phone size. Controls are found by role and name, as a screen reader finds them."""

    def __init__(self, context):
        self.context = context
        self.requests = []
        context.on("request", lambda request: self.requests.append(request))
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def open(self, url):
        self.page.goto(url)
        return self

    def other_tab(self, url):
        return Phone(self.context).open(url)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def tap(self, name):
        self.button(name).click()

    def tick(self, name):
        self.page.get_by_role("checkbox", name=name).check()

    def sees(self, heading):
        self.page.get_by_role("heading", name=heading).wait_for()

    def reads(self, words):
        self.page.get_by_text(words).locator("visible=true").first.wait_for()

    def to_match(self):
        self.tap("Match with someone")
        return self

    def choose(self, name):
        self.tick(name)
        self.tap("Continue")

    def get_ready(self, export, name):
        self.tap("Choose my chat")
        self.page.locator("#files").set_input_files(export)
        self.choose(name)
        self.sees("Ready to match")
        return self

    def become(self, name):
        """Tick another name of the same chat."""
        self.button(re.compile("^Change$")).click()
        self.sees("Which one is you?")
        for box in self.page.get_by_role("checkbox").all():
            box.uncheck()
        self.choose(name)

    def invite(self):
        self.tap("Show my code")
        return self.link()

    def link(self):
        self.sees("Let them scan this")
        return self.page.get_by_label("Your invitation link").input_value()

    def paste(self, link):
        self.tap("Paste or scan")
        self.page.get_by_label("Invitation link", exact=True).fill(link)
        self.tap("Continue")

    def accept(self):
        self.tap("Accept and compare")

    def scores(self):
        self.page.locator("#match-result:visible, #problem:visible").first.wait_for()
        problem = self.page.locator("#problem-text").text_content()
        assert not problem, problem
        return {
            card.get_attribute("data-measure"): float(card.locator("data").get_attribute("value"))
            for card in self.page.locator("#match-scores .card").all()
        }

    def is_told(self, words):
        alert = self.page.get_by_role("alert")
        expect(alert).to_contain_text(re.compile(words), timeout=PATIENCE_MS)

    def history(self):
        """Return every address that Back and Forward can reach."""
        found = self.context.new_cdp_session(self.page).send("Page.getNavigationHistory")
        return [entry["url"] for entry in found["entries"]]

    def stored(self):
        return self.page.evaluate("({ ...localStorage, ...sessionStorage })")

    def start_over(self):
        """Come back to the match's first screen, with no match or invitation open."""
        self.page.locator("#working").wait_for(state="hidden")
        self.page.keyboard.press("Escape")
        for name in ("Go to the open match", "^Cancel$", "Match with someone else", "unanswered"):
            if (button := self.button(re.compile(name))).is_visible():
                button.click()
        self.button("Show my code").wait_for()
        self.page.get_by_role("checkbox", name="write about").uncheck()
        return self
