"""The four accuracy tasks: party on tweets, and halves on chat."""

from functools import cache

import numpy as np

import textkin
from benchmarks.harness import CORPORA, DATA
from textkin.affinity.evaluation import neighbour_vote, own_half_first, split_halves
from textkin.affinity.methods import describe
from textkin.messages import read_labels
from textkin.words.counting import count

PARTY = ("senate", "house")
HALVES = ("nus", "gitter")
TASKS = [*(f"{name} party" for name in PARTY), *(f"{name} halves" for name in HALVES)]


@cache
def messages(name):
    return textkin.read(CORPORA[name])


@cache
def labels(name, column):
    senders = list(dict.fromkeys(message.sender for message in messages(name)))
    return read_labels(DATA / name / "senders.csv", column, senders)


@cache
def counted(name):
    """Return the counts to fit on, and those of the later halves if the task has any."""
    if name in PARTY:
        return count(messages(name)), None
    return tuple(map(count, split_halves(messages(name))))


def wmd_accuracy(name, model, known, later=None):
    """Score one task with wmd alone."""
    described = describe("wmd", model, known)
    if later:
        return own_half_first(describe("wmd", model, later).similarities(described))
    parties = labels(name, "party")
    votes = neighbour_vote(described.similarities(), [parties[s] for s in known.senders])
    return np.mean(list(votes.values()))
