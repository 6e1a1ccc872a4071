"""Invented senders who share their words and differ only in how they type them."""

import json
import random

import pytest

from textkin import Fingerprinter

WORDS = (
    "are you the we can see at is it bring come tomorrow garden water seeds shed later gate "
    "beans compost ladder morning evening key path rain hose"
)
STYLES = {
    "Ann": lambda words: " ".join(words).capitalize() + ".",
    "Bo": lambda words: " ".join(words) + "!! :)",
    "Cy": lambda words: "..".join(words),
}


def _write(sender, count, seed=0):
    chance = random.Random(f"{sender} {seed}")
    return [
        STYLES[sender](chance.choices(WORDS.split(), k=chance.randint(3, 9))) for _ in range(count)
    ]


@pytest.fixture(scope="session")
def write():
    return _write


@pytest.fixture(scope="session")
def chat():
    texts = [text for sender in STYLES for text in _write(sender, 80)]
    return texts, [sender for sender in STYLES for _ in range(80)]


@pytest.fixture(scope="session")
def fitted(chat):
    return Fingerprinter().fit(*chat)


@pytest.fixture(scope="session")
def chat_file(chat, tmp_path_factory):
    path = tmp_path_factory.mktemp("chat") / "invented chät.jsonl"
    lines = (json.dumps({"sender": s, "text": t}) for t, s in zip(*chat, strict=True))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
