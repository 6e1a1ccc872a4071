"""The compiled and vectorised parts, against plain or independent calculations."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.optimize import check_grad, minimize

from textkin.fingerprint import fusion, kernels
from textkin.fingerprint.experts import _Trie
from textkin.fingerprint.ngrams import Vocabulary
from textkin.fingerprint.streams import ORDERS

NO_WORDS = np.empty(0, np.uint64)


def learn(texts, most=10**6):
    return Vocabulary.learn(texts, NO_WORDS, masked=False, fewest=1, most=most)


def ngrams(text):
    marked = ("start", *text, "end")
    lengths = range(1, ORDERS["characters"] + 1)
    return Counter(marked[i : i + n] for n in lengths for i in range(len(marked) - n + 1))


@given(st.lists(st.text("abA 1.字😀\0", max_size=40), min_size=1, max_size=5))
@example(["a" * 600])
def test_bags_count_each_ngram(texts):
    vocabulary, family = learn(texts)
    bags = vocabulary.bags(texts)
    characters = family.levels[0][-1].stop
    assert characters == len(set().union(*map(ngrams, texts)))
    for i, text in enumerate(texts):
        grams, uses = bags.unpack(slice(*bags.starts[i : i + 2]))
        assert sorted(uses[grams < characters]) == sorted(ngrams(text).values())
        assert uses.sum() == bags.sizes[i]


@pytest.mark.parametrize("space", [" ", "\0"])
def test_a_full_vocabulary_keeps_prefixes_and_suffixes(chat, space):
    """SciPy takes these positions on trust, and writes wherever they point."""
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

    def uses(text):
        entries = vocabulary.bags([text]).unpack(slice(None))
        return np.bincount(*entries, len(vocabulary.keys))[:size].astype(np.float32)

    counts = sum(map(uses, texts))[:, None]
    trie = _Trie(counts, family.levels[0], family.prefix[:size], family.suffix[:size])
    weights = trie.language_models()[:, 0]
    texts = [f"{n:b}"[1:].replace("0", "a").replace("1", "b") for n in range(1, 2**11)]
    mass = sum(np.exp(uses(text) @ weights) for text in texts)
    # The start mark is charged its unigram chance too, which is the same for every text.
    start = 5 / (5 * 2 + 21)
    assert 0.5 < mass / start < 1.5


def test_the_svm_reaches_the_primal_optimum():
    random = np.random.default_rng(0)
    holds = random.random((40, 12)) < 0.4
    labels, scales, costs = random.integers(3, size=40), *random.uniform(0.5, 2, (2, 40))
    starts, grams = np.cumsum([0, *holds.sum(axis=1)]), holds.nonzero()[1].astype(np.int32)
    table = kernels.padded(12, 2, 3)
    table[:, 1, :3] = random.uniform(0.2, 2, (12, 3))
    order = np.concatenate([random.permutation(40) for _ in range(400)])
    state = table, np.zeros((40, 3), np.float32), kernels.padded(3, 3)
    kernels.descend(starts, grams << kernels.USE_BITS, order, labels, scales, costs, *state)

    def primal(weights):
        margins = np.where(labels == 2, 1, -1) * (scales * (holds @ weights) - 1)
        return (weights**2 / table[:, 1, 2]).sum() / 2 + costs @ np.maximum(1 - margins, 0) ** 2

    assert table[:, 0, 2] == pytest.approx(minimize(primal, np.zeros(12)).x, abs=1e-3)


def test_the_fusions_gradient(monkeypatch):
    def checked(loss, start, **options):
        point = start + np.random.default_rng(1).normal(0, 0.3, len(start))
        error = check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], point, epsilon=1e-3)
        errors.append(error / np.linalg.norm(loss(point)[1]))
        return minimize(loss, start, **options)

    errors, random = [], np.random.default_rng(0)
    monkeypatch.setattr(fusion, "minimize", checked)
    scores = random.normal(size=(21, 60, 3)).astype(np.float32)
    counted = np.array([0, *[0, 0, 1, 1] * 5])
    fusion.Fusion.fit(scores, counted, random.integers(5, 200, 60), random.integers(3, size=60))
    assert errors[0] < 0.01
