"""How well the writers of a chat can be told apart, quickly and with NumPy alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from textkin.fingerprint import loops
from textkin.fingerprint.classifier import NgramClassifier
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.corpus import Corpus
from textkin.fingerprint.counts import MIX_ALONE, SPELLS
from textkin.fingerprint.scaling import USUAL_POWERS, Scaling
from textkin.fingerprint.shapes import LONGEST
from textkin.fingerprint.splits import evenly, split_by_time

_CHARACTERS, _GRAMS = 250_000, 60_000
_MOST_SENDERS, _FEWEST_MESSAGES, _FEWEST_TESTED = 12, 20, 10


def confusion(texts: Mapping[str, Sequence[str]]) -> Confusion | None:
    """Learn the busiest senders' earlier texts, and guess who wrote each later one.

    The model is the default fingerprint on a sample, with only the experts that need no fitting.
    Returns None unless two senders have 20 messages each and enough distinct texts.
    """
    busiest = sorted(texts, key=lambda sender: -len(texts[sender]))[:_MOST_SENDERS]
    senders = [sender for sender in busiest if len(texts[sender]) >= _FEWEST_MESSAGES]
    if len(senders) < 2:
        return None
    length = np.mean([min(len(t), LONGEST) + 2 for s in senders for t in evenly(texts[s], 20)])
    samples = [evenly(texts[s], int(_CHARACTERS / length / len(senders))) for s in senders]
    sample = [text for own in samples for text in own]
    labels = np.repeat(np.arange(len(senders)), [len(own) for own in samples])
    train, test = split_by_time(sample, labels)
    if len(test) < _FEWEST_TESTED:
        return None
    corpus = Corpus([sample[i] for i in train], labels[train], loops.PLAIN, most_grams=_GRAMS)
    corpus.count(np.ones(SPELLS, bool))
    table = np.ascontiguousarray(corpus.table(MIX_ALONE, corpus.counts.opinions()))
    even = np.zeros(len(senders))
    classifier = NgramClassifier(corpus.vocabulary, table, Scaling(USUAL_POWERS, even, even))
    guesses = classifier.log_odds([sample[i] for i in test], loops.PLAIN).values.argmax(axis=1)
    return Confusion.from_guesses(senders, labels[test], guesses)
