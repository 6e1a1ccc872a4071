"""Invented senders who share their words and differ in how they type them."""

import random

import pytest

WORDS = (
    "are you the we can see at is it bring come tomorrow garden water seeds shed later gate "
    "beans compost ladder morning evening key path rain hose and to of in that with for"
)
STYLES = {
    "Ann": lambda words: " ".join(words).capitalize() + ".",
    "Bo": lambda words: " ".join(words).replace("you", "u") + "!! :)",
    "Cy": lambda words: "..".join(words),
    "Di": lambda words: "haha " + ", ".join(words) + " 😂",
    "Ed": lambda words: " ".join(words).upper() + " ???",
}


@pytest.fixture(scope="session")
def write():
    def texts(sender, count, seed=0):
        chance = random.Random(f"{sender} {seed}")
        drawn = (chance.choices(WORDS.split(), k=chance.randint(4, 10)) for _ in range(count))
        return list(map(STYLES[sender], drawn))

    return texts
