"""The corpora of the accuracy tasks: party on tweets, and halves on chat."""

from collections import defaultdict
from functools import cache

import textkin
from benchmarks.harness import CORPORA, DATA
from textkin.messages import in_time_order, read_labels
from textkin.style.background import Background

PARTY = ("senate", "house", "bundestag")
HALVES = ("gitter", "nus")


@cache
def messages(name):
    return textkin.read(CORPORA.get(name, DATA / name / "messages.jsonl.gz"))


@cache
def histories(name):
    """Return each sender's distinct texts, oldest first."""
    texts = defaultdict(dict)
    for message in in_time_order(messages(name)):
        texts[message.sender][message.text] = None
    return {sender: list(own) for sender, own in texts.items()}


@cache
def labels(name, column):
    senders = list(dict.fromkeys(message.sender for message in messages(name)))
    return read_labels(DATA / name / "senders.csv", column, senders)


@cache
def background_without(name):
    """Return a style background made from the other chat corpus alone."""
    (other,) = set(HALVES) - {name}
    return Background.fit(histories(other))
