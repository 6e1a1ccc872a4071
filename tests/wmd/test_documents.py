"""The stand-ins for gensim's calls, against gensim."""

import math

import numpy as np
import pytest
from gensim import similarities
from gensim.models import FastText, KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from textkin.errors import InvalidValue
from textkin.wmd import WmdSimilarity, wmdistance

WORDS = [f"w{number}" for number in range(80)]
randoms = st.integers(0, 2**32).map(np.random.default_rng)
kinds = st.sampled_from(["spread", "ties", "close"])


def keyed(random, kind="spread", dimensions=20):
    table = random.normal(size=(len(WORDS), dimensions))
    if kind == "ties":  # Different words share a vector, and many costs are equal.
        table = np.sign(table[random.integers(0, 9, len(WORDS))])
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(WORDS, table[0] + 1e-3 * table if kind == "close" else table)
    return vectors


def documents(random, count, longest=60):
    """Words repeat, some are unknown, and some documents have no other."""
    lengths = random.choice([0, 1, 2, 5, 20, longest], count)
    return [[f"w{number % 90}" for number in random.zipf(1.2, length)] for length in lengths]


@given(randoms, kinds, st.sampled_from([2, 20, 300]), st.booleans())
def test_distances_are_gensims(either_solver, random, kind, dimensions, norm):
    vectors = keyed(random, kind, dimensions)
    mapping = {word: vectors[word].tolist() for word in WORDS}
    first, *others = documents(random, 6, longest=500)
    for second in [*others, first, first * 2]:
        expected = pytest.approx(vectors.wmdistance(first, second, norm), abs=1e-6)
        assert wmdistance(vectors, first, second, norm) == expected
        assert wmdistance(mapping, first, second, norm) == expected


def test_gensims_special_cases(either_solver):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["a", "twin", "b"], np.array([[1.0, 0], [2, 0], [0, 1]]))
    corpus = [["twin"], ["a", "a"], [], ["unknown"], ["b", "twin"], ["a", "twin"]]
    expected = [math.inf, 0, math.inf, math.inf, 0.5**0.5, math.inf]
    assert [vectors.wmdistance(["a"], other) for other in corpus] == pytest.approx(expected)
    assert [wmdistance(vectors, ["a"], other) for other in corpus] == pytest.approx(expected)
    assert WmdSimilarity(corpus, vectors).distances([["a"]])[0] == pytest.approx(expected)
    assert [at for at, _ in WmdSimilarity(corpus, vectors, 2)[["a"]]] == [1, 4]
    assert WmdSimilarity([], vectors, 2)[["a"]] == WmdSimilarity(corpus, vectors, 2)[[]] == []


def test_fasttext_makes_up_vectors_for_unknown_words():
    vectors = FastText([WORDS], vector_size=8, min_count=1, bucket=100, epochs=1, workers=1).wv
    pair = ["w1", "unheard"], ["w2", "w3", "w100"]
    assert wmdistance(vectors, *pair) == pytest.approx(vectors.wmdistance(*pair), abs=1e-6)


@given(randoms, kinds)
def test_similarities_are_gensims_and_the_best_are_those_of_a_full_scan(random, kind):
    vectors = keyed(random, kind)
    query, *corpus = documents(random, 80)
    scores = WmdSimilarity(corpus, vectors)[query]
    assert scores == pytest.approx(similarities.WmdSimilarity(corpus, vectors)[query], abs=1e-6)
    for n in 0, 3, 100:
        found = WmdSimilarity(iter(corpus), kv_model=vectors, num_best=n)[query]
        assert [score for _, score in found] == sorted(scores[scores > 0], reverse=True)[:n]
        assert all(scores[at] == score for at, score in found) and len(dict(found)) == len(found)


@pytest.mark.parametrize("num_best", [None, 2])
def test_several_queries_positions_and_iteration(either_solver, num_best):
    random = np.random.default_rng(1)
    vectors, corpus = keyed(random), random.choice(WORDS, (5, 7)).tolist()
    ours, theirs = (
        kind(corpus, vectors, num_best) for kind in (WmdSimilarity, similarities.WmdSimilarity)
    )
    for query in corpus[:3], corpus[:1], np.array([4, 0]):
        assert np.array(ours[query]) == pytest.approx(np.array(theirs[query]), abs=1e-6)
    assert np.array(list(ours)) == pytest.approx(np.array(list(theirs)), abs=1e-6)
    assert len(ours) == 5


def test_scikit_learn_classifies_by_the_distances():
    random = np.random.default_rng(0)
    labels = np.arange(300) % 2
    vectors = {word: random.normal(size=9) + at // 40 for at, word in enumerate(WORDS)}
    texts = [random.choice(WORDS[40 * label :][:40], 4).tolist() for label in labels]
    index = WmdSimilarity(texts[:270], vectors)
    classifier = KNeighborsClassifier(metric="precomputed")
    classifier.fit(index.distances(texts[:270]), labels[:270])
    assert classifier.score(index.distances(texts[270:]), labels[270:]) > 0.9


@pytest.mark.parametrize("bad", [[math.nan, 1], [math.inf, 1], [1], "word"])
def test_bad_vectors_are_refused(either_solver, bad):
    with pytest.raises(InvalidValue):
        wmdistance({"a": [1, 0], "b": bad}, ["a"], ["b"])
    with pytest.raises(InvalidValue):
        WmdSimilarity([["a", "b"]], {"a": [1, 0], "b": bad})
