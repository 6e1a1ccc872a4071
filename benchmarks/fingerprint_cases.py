"""Models of a few known senders, with runs of their later messages and of strangers'."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

import textkin
from benchmarks.harness import CORPORA, DATA
from textkin.fingerprint.calibration import Calibration, Groups
from textkin.fingerprint.model import FingerprintModel
from textkin.fingerprint.resemblance import Resemblance
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.strangers import StrangerTest, terms
from textkin.fingerprint.training import Trained, train
from textkin.progress import silent
from textkin.style.background import Background
from textkin.style.cards import StyleCard

PATHS = CORPORA | {"nus Chinese": DATA / "nus" / "smsCorpus_zh_xml_2015.03.09.zip"}
RUN, RIDGE = 20, 0.008
# By the number of known senders: how many messages are learnt of the busiest, and the strangers.
SIZES = {2: (50, 120, 200, 400, 700), 5: (50, 120, 200, 400), 10: (200,), 20: (80, 150, 300)}
STRANGERS = {2: 16, 5: 40, 10: 0, 20: 90}


class Case(NamedTuple):
    """`writers` has the sender of each of `runs`, or -1 for a stranger."""

    texts: list[str]
    labels: np.ndarray
    trained: Trained
    runs: list[list[str]]
    writers: np.ndarray

    def model(self, background=None, test=None):
        classifier, *held_out = self.trained
        sizes = np.bincount(self.labels)
        return FingerprintModel(
            tuple(range(len(sizes))),
            tuple(StyleCard(size, 0, ()) for size in sizes),
            classifier,
            Calibration.fit(sizes, *held_out),
            Resemblance.fit(self.texts, self.labels, *held_out, background),
            test or StrangerTest.stock(),
        )

    def cut(self, size):
        """Return up to four shorter runs from each, end to end, and their writers."""
        starts = range(0, RUN, max(size, 5))
        texts = [text for run in self.runs for start in starts for text in run[start:][:size]]
        return texts, np.repeat(self.writers, len(starts))


@cache
def people(corpus):
    texts = texts_by_sender(textkin.read(PATHS[corpus]))
    distinct = (list(dict.fromkeys(own)) for own in texts.values())
    return [own for own in distinct if len(own) >= 25]


@cache
def background(corpus):
    return Background.fit(dict(enumerate(people(corpus))))


def case(everyone, senders, random):
    """Two in five senders are quieter than the busiest. Own runs come from their next 200."""
    busiest = random.choice(SIZES[senders])
    known, texts, labels, runs, writers = [], [], [], [], []
    for sender in range(senders):
        size = busiest if random.random() < 0.6 else max(30, int(busiest * random.uniform(0.15, 1)))
        able = [i for i, own in enumerate(everyone) if len(own) >= size + 40 and i not in known]
        known.append(random.choice(able))
        own = everyone[known[-1]]
        own = own[random.integers(len(own) - size - 39) :]
        texts += own[:size]
        labels += [sender] * size
        for _ in range(max(2, 10 // senders)):
            runs.append(own[size:][:200])
            writers.append(sender)
    strangers = random.permutation([i for i in range(len(everyone)) if i not in known])
    runs += [everyone[i] for i in strangers[: STRANGERS[senders]]]
    writers += [-1] * (len(runs) - len(writers))
    runs = [own[random.integers(len(own) - RUN + 1) :][:RUN] for own in runs]
    trained = train(texts, np.array(labels), kept_words=None, seed=0, progress=silent)
    return Case(texts, np.array(labels), trained, runs, np.array(writers))


def cases(corpus, counts, seed=0):
    """Return `counts[n]` cases with n known senders."""
    random = np.random.default_rng(seed)
    return [case(people(corpus), n, random) for n, count in counts.items() for _ in range(count)]


def measured(cases, background):
    """Yield the measures, the probabilities and the writers for each case and length of run."""
    for case in cases:
        model = case.model(background, StrangerTest(None, None))
        for size in (1, 2, 5, 20):
            texts, writers = case.cut(size)
            odds = model.classifier.log_odds(texts)
            groups = Groups.from_members(odds, np.arange(len(texts)).reshape(-1, size))
            chances = np.exp(model.calibration.log_probabilities(groups))
            yield model.resemblance.measures(texts, odds, chances.argmax(axis=1)), chances, writers


def calibrate(measured):
    """Fit the test, with known senders and strangers weighing the same in every setting."""
    measured = list(measured)
    spreads = np.median(np.vstack([measures.spreads for measures, *_ in measured]), axis=0)
    settings = defaultdict(list)
    for measures, chances, writers in measured:
        for row, writer in zip(terms(measures, chances, spreads), writers, strict=True):
            settings[writer >= 0, measures.size, chances.shape[1]].append(row)
    rows = np.vstack([*settings.values()])
    known = np.concatenate([[key[0]] * len(own) for key, own in settings.items()])
    weights = np.concatenate(
        [[key[2] ** -0.5 / len(own)] * len(own) for key, own in settings.items()]
    )
    scales = np.sqrt((rows**2).mean(axis=0)) + 1e-9
    fitted = LogisticRegression(C=1 / RIDGE, fit_intercept=False, solver="newton-cholesky")
    fitted.fit(rows / scales, known, weights / weights.sum())
    return StrangerTest(spreads, fitted.coef_[0] / scales)


def confident(cases, background=None, test=None):
    """Return the shares confident, or confident and right, by (senders, messages, is known)."""
    found = defaultdict(list)
    for case in cases:
        model = case.model(background, test)
        for size in (1, 5, 20):
            texts, writers = case.cut(size)
            for verdict, writer in zip(model.verdicts(texts, size), writers, strict=True):
                counts = verdict.confident and writer in (-1, verdict.sender)
                found[len(model.senders), size, writer >= 0].append(counts)
    return {key: np.mean(values) for key, values in found.items()}
