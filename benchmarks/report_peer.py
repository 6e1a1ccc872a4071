"""The report's job assembled from gensim, scikit-learn and POT, as the affinity paper does it.

python -m benchmarks.report_peer MESSAGES.jsonl.gz OUTPUT.html
"""

import gzip
import html
import json
import os
import re
import sys
from collections import defaultdict
from itertools import chain, combinations
from pathlib import Path

import numpy as np
import ot
from gensim.models import FastText
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.manifold import smacof

K = 50
TRAINING = {"sg": 1, "alpha": 0.05, "sample": 1e-4}  # The paper's skip-gram.
LINK = re.compile(r"https?://\S+|@\w+")


def read(path):
    analyse = CountVectorizer(stop_words="english").build_analyzer()
    by_sender = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for message in map(json.loads, lines):
            by_sender[message["sender"]].append(analyse(LINK.sub(" ", message["text"])))
    return by_sender


def signatures(by_sender):
    sentences = list(chain.from_iterable(by_sender.values()))
    model = FastText(sentences, vector_size=100, bucket=200_000, workers=os.cpu_count(), **TRAINING)
    counter = CountVectorizer(analyzer=chain.from_iterable, min_df=0.05)
    counts = counter.fit_transform(by_sender.values()).toarray()
    vocabulary = counter.get_feature_names_out()
    for row, tfidf in zip(counts, TfidfTransformer().fit_transform(counts).toarray(), strict=True):
        top = np.argsort(-tfidf)[:K]
        vectors = model.wv[vocabulary[top].tolist()].astype(float)
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        yield vocabulary[top].tolist(), unit, row[top] / row[top].sum()


def compare(signed):
    distances, links = np.zeros((len(signed), len(signed))), {}
    for a, b in combinations(range(len(signed)), 2):
        (words_a, vectors_a, weights_a), (words_b, vectors_b, weights_b) = signed[a], signed[b]
        cost = 1 - vectors_a @ vectors_b.T
        plan = ot.emd(weights_a, weights_b, cost)
        distances[a, b] = distances[b, a] = (plan * cost).sum() / 2
        heaviest = np.argpartition(-plan * (2 - cost), 10, axis=None)[:10].tolist()
        links[f"{a} {b}"] = [(words_a[at // K], words_b[at % K]) for at in heaviest]
    return distances, links


def main(source, output):
    by_sender = read(source)
    signed = list(signatures(by_sender))
    distances, links = compare(signed)
    findings = {
        "senders": list(by_sender),
        "words": [words[:12] for words, _, _ in signed],
        "similarities": (1 - distances).round(3).tolist(),
        "nearest": distances.argsort(axis=1)[:, 1:6].tolist(),
        "links": links,
        "map": smacof(distances, n_init=1, random_state=0)[0].tolist(),
        "order": hierarchy.leaves_list(hierarchy.average(squareform(distances))).tolist(),
    }
    Path(output).write_text(f"<pre>{html.escape(json.dumps(findings))}</pre>", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
