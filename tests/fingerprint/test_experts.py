"""The compiled and vectorised parts, against plain or independent calculations."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import check_grad, minimize

from textkin import Fingerprinter
from textkin.fingerprint import fusion, loops
from textkin.fingerprint.corpus import Corpus
from textkin.fingerprint.counts import SPELLS, language_models
from textkin.fingerprint.ngrams import Vocabulary
from textkin.fingerprint.streams import ORDERS

NO_WORDS = np.empty(0, np.uint64)
both_ways = pytest.mark.parametrize("using", [loops.PLAIN, loops.fastest()], ids=["plain", "fast"])


def learn(texts, most=10**6, using=loops.PLAIN):
    return Vocabulary.learn(texts, NO_WORDS, using, masked=False, fewest=1, most=most)


def uses_of(vocabulary, texts, using=loops.PLAIN):
    bags = vocabulary.bags(texts, using)
    uses = np.zeros((len(texts), len(vocabulary.keys)), np.float32)
    for starts, grams in (bags.firsts, bags.repeats):
        np.add.at(uses, (np.repeat(np.arange(len(texts)), np.diff(starts)), grams), 1)
    assert np.array_equal(np.diff(bags.firsts.starts), np.count_nonzero(uses, axis=1))
    return uses


def ngrams(text):
    marked = ("start", *text, "end")
    lengths = range(1, ORDERS["characters"] + 1)
    return Counter(marked[i : i + n] for n in lengths for i in range(len(marked) - n + 1))


@both_ways
@given(texts=st.lists(st.text("abA 1.字😀\0", max_size=40), min_size=1, max_size=5))
@example(texts=["a" * 600])
def test_bags_count_each_ngram(texts, using):
    vocabulary, family = learn(texts, using=using)
    uses = uses_of(vocabulary, texts, using)
    characters = family.levels[0][-1].stop
    assert characters == len(set().union(*map(ngrams, texts)))
    assert np.array_equal(uses.sum(axis=1), vocabulary.bags(texts, using).sizes)
    for row, text in zip(uses[:, :characters], texts, strict=True):
        assert sorted(row[row > 0]) == sorted(ngrams(text).values())


@both_ways
def test_keys_are_found_in_a_crowded_table(using):
    random = np.random.default_rng(0)
    keys = random.integers(-(2**42), 2**42, 600) << 21 | random.integers(-9, 9, 600) % 2**21
    grams = np.empty(600, np.int32)
    using.find(keys, *loops.slots_for(keys[:400]), np.zeros(600, np.int32), grams)
    assert grams.tolist() == [*range(400), *[-1] * 200]


def test_numpy_alone_trains_the_same_model(chat, write, monkeypatch):
    asked, small = write("Ann", 20, 3) + write("Cy", 20, 3), (chat[0][::4], chat[1][::4])
    compiled = Fingerprinter().fit(*small).predict_log_proba(asked)
    monkeypatch.setattr("textkin.jit.enabled", lambda: False)
    assert Fingerprinter().fit(*small).predict_log_proba(asked) == pytest.approx(compiled, abs=0.02)


def test_counts_forget_what_is_held_out(chat):
    labels, early = np.arange(240) // 80, np.arange(SPELLS) < 10
    direct, undone = (Corpus(chat[0], labels, loops.PLAIN) for _ in range(2))
    direct.count(early)
    undone.count(~early)
    undone.count(early)
    for one, other in zip(direct.counts.opinions(), undone.counts.opinions(), strict=True):
        assert np.allclose(one.weights, other.weights, atol=1e-3)


@pytest.mark.parametrize("space", [" ", "\0"])
def test_a_full_vocabulary_keeps_prefixes_and_suffixes(chat, space):
    vocabulary, family = learn([text.replace(" ", space) for text in chat[0]], most=2000)
    assert 1000 < len(set(vocabulary.keys)) == len(vocabulary.keys) <= 2000
    for levels in family.levels:
        for shorter, level in pairwise(levels):
            parents = np.concatenate([family.prefix[level], family.suffix[level]])
            assert ((shorter.start <= parents) & (parents < shorter.stop)).all()


def test_language_model_weights_sum_to_a_distribution():
    texts = ["abab", "abba", "aab", "bbbab", "abaab"]
    vocabulary, family = learn(texts)
    size = family.levels[0][-1].stop

    counts = uses_of(vocabulary, texts)[:, :size].sum(axis=0, keepdims=True)
    [weights] = language_models(counts, family.levels[0], family.prefix, family.suffix)
    texts = [f"{n:b}"[1:].replace("0", "a").replace("1", "b") for n in range(1, 2**11)]
    mass = np.exp(uses_of(vocabulary, texts)[:, :size] @ weights).sum()
    # The start mark is charged its unigram chance too, which is the same for every text.
    start = 5 / (5 * 2 + 21)
    assert 0.5 < mass / start < 1.5


@both_ways
def test_the_svm_reaches_the_primal_optimum(using):
    random = np.random.default_rng(0)
    holds = random.random((40, 12)) < 0.4
    labels, scales, costs = random.integers(3, size=40), *random.uniform(0.5, 2, (2, 40))
    starts, grams = np.cumsum([0, *holds.sum(axis=1)]), holds.nonzero()[1].astype(np.int32)
    fitted, variances = loops.padded(12, 3), loops.padded(12, 3)
    variances[:, :3] = random.uniform(0.2, 2, (12, 3))
    order = np.concatenate([random.permutation(40) for _ in range(400)])
    state = np.zeros((40, 3), np.float32), loops.padded(40, 3), loops.padded(3)
    using.descend(starts, grams, order, labels, scales, costs, fitted, variances, *state)

    def primal(weights):
        margins = np.where(labels == 2, 1, -1) * (scales * (holds @ weights) - 1)
        return (weights**2 / variances[:, 2]).sum() / 2 + costs @ np.maximum(1 - margins, 0) ** 2

    assert fitted[:, 2] == pytest.approx(minimize(primal, np.zeros(12)).x, abs=1e-3)


def test_the_fusions_gradient(monkeypatch):
    def checked(loss, start, **options):
        point = start + np.random.default_rng(1).normal(0, 0.3, len(start))
        error = check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], point, epsilon=1e-3)
        errors.append(error / np.linalg.norm(loss(point)[1]))
        return minimize(loss, start, **options)

    errors, random = [], np.random.default_rng(0)
    monkeypatch.setattr(fusion, "minimize", checked)
    scores = random.normal(size=(27, 60, 3)).astype(np.float32)
    counted = np.array([*[0, 0, 0, 0, 1] * 5, 0, 0])
    fusion.Fusion.fit(scores, counted, random.integers(5, 200, 60), random.integers(3, size=60))
    assert errors[0] < 0.01
