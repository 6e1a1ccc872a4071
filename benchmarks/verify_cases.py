"""Cases for verification: someone's known messages, then their later ones or a stranger's."""

import re
from collections import defaultdict
from functools import cache
from itertools import chain, product
from typing import NamedTuple

import numpy as np

import textkin
from benchmarks.harness import CORPORA, DATA
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.verify.calibration import Calibration
from textkin.fingerprint.verify.comparison import Comparison
from textkin.fingerprint.verify.metrics import auc, cllr
from textkin.fingerprint.verify.verifier import Verifier
from textkin.style.background import Background

PATHS = CORPORA | {
    "bundestag": DATA / "bundestag" / "messages.jsonl.gz",
    "nus Chinese": DATA / "nus" / "smsCorpus_zh_xml_2015.03.09.zip",
}
OTHER = {"nus": "gitter", "gitter": "nus"}
FEWEST = 40


class Case(NamedTuple):
    known: list[str]
    others: dict[str, list[str]]
    runs: list[list[str]]
    own: np.ndarray


@cache
def people(corpus):
    """Return the distinct texts of each sender who has enough, oldest first."""
    texts = texts_by_sender(textkin.read(PATHS[corpus]))
    distinct = {name: list(dict.fromkeys(map(str.strip, own))) for name, own in texts.items()}
    return {name: own for name, own in distinct.items() if len(own) >= FEWEST}


def tidied(texts):
    """Type as a keyboard that corrects capitals and punctuation would."""
    tidy = "\0".join(texts).replace("’", "'")
    tidy = re.sub(r"(?:^|\0|[.!?] )[a-z]|\bi\b", lambda found: found[0].upper(), tidy)
    tidy = re.sub(r"([.!? ])\1+", r"\1", tidy)
    return list(dict.fromkeys(text + "." * text[-1:].isalnum() for text in tidy.split("\0")))


def lengthened(texts):
    return tidied([" ".join(texts[i : i + 2])[:140] for i in range(0, len(texts), 2)])


def enciphered(texts):
    """Write in a language that has no list of small words."""
    letters = str.maketrans("aeioutnsrhAEIOUTNSRH", "eiouanshtrEIOUANSHTR")
    return [text.translate(letters) for text in texts]


def cases(texts, count, *, known=200, partners=1, each=200, lengths=(1, 5, 20), seed=0):
    """Yield cases with an own and a stranger's run of each length; everyone takes turns as known.

    Own runs start anywhere in the 400 messages after the known. Strangers are never partners.
    """
    random = np.random.default_rng(seed)
    longest = max(lengths)
    able = random.permutation([name for name in texts if len(texts[name]) >= known + longest])
    busy = [name for name in texts if len(texts[name]) >= min(each, 100)]
    for name in np.resize(able, count):
        start = random.integers(len(texts[name]) - known - longest + 1)
        later = texts[name][start + known :][:400]
        company = random.choice([n for n in busy if n != name], partners, replace=False).tolist()
        strangers = [own for n, own in texts.items() if n != name and n not in company]
        strangers = [own for own in strangers if len(own) >= longest]
        runs = []
        for length in lengths:
            for source in (later, strangers[random.integers(len(strangers))]):
                runs.append(source[random.integers(len(source) - length + 1) :][:length])
        others = {partner: texts[partner][:each] for partner in company}
        yield Case(texts[name][start:][:known], others, runs, np.arange(len(runs)) % 2 == 0)


@cache
def background(corpus):
    return Background.fit(people(corpus))


def measured(corpus, background, count):
    """Yield the measures of cases of every size, and of a third as many in each of three guises.

    In a guise everyone is more alike, and less like the background, as in other kinds of chat.
    """
    lengths = (1, 1, 1, 1, 2, 3, 5, 5, 5, 10, 10, 20, 20, 20, 40)
    companies = [(0, 0), (0, 0), (0, 0), (1, 20), (1, 60), (1, 200), (1, 200), (5, 80)]
    sizes = list(product((10, 25, 50, 100, 200, 200, 400), companies))
    for turn, guise in enumerate((list, tidied, lengthened, enciphered), start=1):
        texts = {name: guise(own[:1500]) for name, own in people(corpus).items()}
        for seed, (known, (partners, each)) in enumerate(sizes, start=1000 * turn):
            options = {"known": known, "partners": partners, "each": each, "lengths": lengths}
            for case in cases(texts, count if guise is list else count // 3, seed=seed, **options):
                made = Comparison.from_latest(case.known, case.others.values(), [], background)
                pairs = zip(case.runs[::2], case.runs[1::2], strict=True)
                if runs := [*chain(*(pair for pair in pairs if not any(map(made.obstacle, pair))))]:
                    yield made.contrast.measures(runs), case.own[: len(runs)]


@cache
def calibration(corpus):
    """Calibrate on one corpus alone, under a background from the same."""
    return Calibration.fit(measured(corpus, background(corpus), 6))


def apart(corpus):
    """Return the options for a background and calibration that owe nothing to this corpus."""
    if corpus not in OTHER:
        return {}
    return {"background": background(OTHER[corpus]), "calibration": calibration(OTHER[corpus])}


class Results:
    """The answers to some cases, by the length of the run and whether it was the person's own."""

    def __init__(self, cases, **options):
        self.answers = defaultdict(list)
        for case in cases:
            verifier = Verifier(**options).fit(case.known, case.others)
            for run, own in zip(case.runs, case.own, strict=True):
                self.answers[len(run), own].append(verifier.check(run))
        self.lengths = sorted({length for length, _ in self.answers})

    def share(self, verdict, length, own):
        return np.mean([answer.verdict == verdict for answer in self.answers[length, own]])

    def false(self, verdict):
        """Return the share of cases wrongly given this verdict, at the worst length."""
        return max(self.share(verdict, length, verdict != "same") for length in self.lengths)

    def right(self, length):
        return (self.share("same", length, True) + self.share("different", length, False)) / 2

    def log_ratios(self, length):
        return [np.log([a.ratio for a in self.answers[length, own]]) for own in (True, False)]

    def auc(self, length):
        return auc(*self.log_ratios(length))

    def cllr(self, length):
        return cllr(*self.log_ratios(length))
