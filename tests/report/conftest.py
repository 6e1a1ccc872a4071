import random
from itertools import cycle

import pytest

import textkin
from tests.conftest import ROOT

EXAMPLE = ROOT / "examples" / "allotment.txt"
ARABIC = "محمد عبد الرحمن الحسيني"
AWKWARD = [
    *("Alexandra Konstantinopoulou", "Alexandra Konstantinidis", "Christopher (work)"),
    *("Christopher (home)", "+44 7700 900123", "+44 7700 900124", "+1 7700 900124"),
    *(ARABIC, "田中 さくら", "Mum 👩‍👩‍👧‍👧", "Jo", "Zoë"),
]


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def messages():
    return textkin.read(EXAMPLE)


@pytest.fixture(scope="session")
def labels(messages):
    senders = [message.sender for message in messages]
    return textkin.messages.read_labels(EXAMPLE.with_name("labels.csv"), "role", senders)


@pytest.fixture(scope="session")
def report(messages, labels):
    return textkin.Report.of(messages, labels=labels, label="role")


@pytest.fixture(scope="session")
def crowd(messages):
    """110 senders, each a sample of one voice from the example and labelled with it."""
    chance = random.Random(0)
    voices = ["Margaret", "Priya", "Dev"]
    texts = {voice: [m.text for m in messages if m.sender == voice] for voice in voices}
    labels = {f"Sender {at}": voices[at % 3] for at in range(110)}
    dealt = [
        textkin.Message(sender, text)
        for sender, voice in labels.items()
        for text in chance.sample(texts[voice], 45)
    ]
    return textkin.Report.of(dealt, textkin.Recipe(k=20), labels=labels, label="voice")


@pytest.fixture(scope="session")
def couple(messages):
    return textkin.Report.of([m for m in messages if m.sender in ("Priya", "Jess")])


@pytest.fixture(scope="session")
def dozen(messages):
    """Twelve senders with awkward names, each signing a sample of one of the example's voices."""
    chance = random.Random(0)
    voices = cycle(["Margaret", "Priya", "Dev", "Howard", "Jess"])
    dealt = []
    for name, voice in zip(AWKWARD, voices, strict=False):
        own = [m.text for m in messages if m.sender == voice]
        dealt += [textkin.Message(name, f"{text} {name}") for text in chance.sample(own, 60)]
    return textkin.Report.of(dealt)


@pytest.fixture
def show(browser, tmp_path):
    """Open a report in Chromium. Any request, dialog or error on the page fails the test."""
    faults, pages = [], []

    def open_page(report, name="report.html", width=1280, **options):
        path = tmp_path / name
        report.save(path)
        size = {"width": width, "height": 900}
        page = browser.new_page(viewport=size, reduced_motion="reduce", **options)
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", faults.append)
        page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or faults.append(r))
        page.goto(path.as_uri())
        page.faults = faults
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
