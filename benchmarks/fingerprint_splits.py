"""The corpora of the fingerprint benchmarks, as texts and senders' numbers."""

import warnings

import numpy as np

import textkin
from benchmarks.harness import DATA
from textkin.fingerprint.fingerprinter import WeakFingerprint

warnings.simplefilter("ignore", WeakFingerprint)


def labelled(path):
    messages = textkin.read(DATA / path)
    labels = np.unique([message.sender for message in messages], return_inverse=True)[1]
    return np.array([message.text for message in messages], dtype=object), labels


def fixed_split(name):
    """Return the training texts and labels, then the test's."""
    return *labelled(f"{name}/train.jsonl.gz"), *labelled(f"{name}/test.jsonl.gz")


def percent(share, digits=1):
    return f"{100 * share:.{digits}f}%"
