"""Exact top 10 from an index against a scan with POT, and the stand-ins against gensim."""

from itertools import islice, pairwise

import numpy as np
import ot
from gensim import similarities
from gensim.models import Word2Vec
from threadpoolctl import threadpool_limits

from benchmarks.harness import CORPORA, best_time, table
from benchmarks.population import resampled_counts
from textkin import Index, Model, Recipe, Signature, read
from textkin.wmd import WmdSimilarity, distance_block, wmdistance
from textkin.words.counting import count

SIZE, UNSHARED_SIZE = 100_000, 10_000
QUERIES = 10
PEER_SAMPLE = 50
TOP = 10


def population(house):
    """Return an index of made-up senders' signatures of 50 words, and those of real senators."""
    model = Model.fit(house, Recipe(k=50))
    senators = model.signatures(model.characteristic(count(read(CORPORA["senate"]))))
    made_up = (
        model.signatures([words])[0]
        for counts in resampled_counts(house, SIZE, each=200)
        for words in model.characteristic(counts)
    )
    return Index(made_up), senators[:QUERIES]


def jittered(signatures):
    """Move every vector by a tenth of its length, so that no two are the same."""
    rng = np.random.default_rng(0)
    for signature in signatures:
        noise = rng.standard_normal(signature.vectors.shape, np.float32)
        yield Signature(
            signature.vectors + noise * 0.1 / signature.dimensions**0.5, signature.weights
        )


def search_index(index, queries):
    """Return the seconds for a search and for POT's scan, having checked one against a scan."""
    sample = [(s.weights, s.vectors.astype(float)) for s in islice(index, PEER_SAMPLE)]
    asked = [(s.weights, s.vectors.astype(float)) for s in queries]
    scan = best_time(lambda: [ot.emd2(a, b, 1 - x @ y.T) for a, x in asked for b, y in sample], 2)
    members = iter(index)
    blocks = iter(lambda: list(islice(members, 2000)), [])
    distances = np.hstack([distance_block(queries[:1], block)[0] for block in blocks])
    best = np.argsort(distances, kind="stable")[:TOP]
    assert index.nearest(queries[0], TOP) == list(zip(best, distances[best], strict=True))
    ours = best_time(lambda: [index.nearest(query, TOP) for query in queries])
    return ours / len(queries), scan / len(queries) * len(index) / len(sample)


def pair_documents(vectors, documents):
    pairs = list(pairwise(documents))
    ours, theirs = (
        lambda: [wmdistance(vectors, *pair) for pair in pairs],
        lambda: [vectors.wmdistance(*pair) for pair in pairs],
    )
    assert np.allclose(ours(), theirs(), rtol=0, atol=1e-6)
    return best_time(ours) / len(pairs), best_time(theirs) / len(pairs)


def search_documents(vectors, corpus, queries):
    index = WmdSimilarity(corpus, vectors, TOP)
    peer = similarities.WmdSimilarity(corpus[:PEER_SAMPLE], vectors, TOP)
    scores = index.get_similarities(queries[0])
    assert [score for _, score in index[queries[0]]] == sorted(scores, reverse=True)[:TOP]
    ours, theirs = (best_time(lambda own=own: own[queries], 2) for own in (index, peer))
    return ours / len(queries), theirs / len(queries) * len(corpus) / PEER_SAMPLE


def gensim_rows(house):
    tweets = [message.text.lower().split() for message in house]
    vectors = Word2Vec(tweets, vector_size=100, epochs=2, workers=1, seed=0).wv
    words, random = [word for tweet in tweets for word in tweet], np.random.default_rng(0)

    def documents(count, shortest=15, longest=120):
        starts = random.integers(len(words) - longest, size=count)
        ends = starts + random.integers(shortest, longest + 1, count)
        return [words[start:end] for start, end in zip(starts, ends, strict=True)]

    for length in 15, 120:
        times = pair_documents(vectors, documents(200, length, length))
        yield f"`wmdistance`, {length} words", "gensim", *times
    for size in 2000, SIZE:
        times = search_documents(vectors, documents(size), documents(QUERIES))
        yield f"`WmdSimilarity`, {size:,} documents", "gensim", *times


def main():
    house = read(CORPORA["house"])
    index, senators = population(house)
    unshared = Index(jittered(islice(index, UNSHARED_SIZE)))
    rows = [
        *gensim_rows(house),
        (f"`Index`, {SIZE:,} senders", "POT", *search_index(index, senators)),
        (f"`Index`, {UNSHARED_SIZE:,}, no vector shared", "POT", *search_index(unshared, senators)),
    ]
    table(
        ["Work", "ms", "Peer", "Times its speed"],
        [[name, f"{ours * 1e3:.3g}", peer, f"{its / ours:,.0f}"] for name, peer, ours, its in rows],
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
