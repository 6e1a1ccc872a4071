"""Counting each sender's words, against scikit-learn."""

from collections import defaultdict
from itertools import chain

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import CORPORA, best_time, table
from textkin import read
from textkin.words import tokens
from textkin.words.counting import count


def vectorise(messages):
    texts = defaultdict(list)
    for message in messages:
        texts[message.sender].append(message.text)
    CountVectorizer().fit_transform(map("\n".join, texts.values()))


def afresh(messages, workers):
    tokens._cut_cached.cache_clear()
    count(messages, workers=workers)


def main():
    corpora = {name: read(CORPORA[name]) for name in ("senate", "house", "gitter")}
    inputs = {
        "senate": corpora["senate"],
        "senate, house and gitter, 4 times": list(chain(*corpora.values())) * 4,
    }
    afresh(corpora["senate"], 1)
    rows = []
    for name, messages in inputs.items():
        works = (
            lambda m=messages: vectorise(m),
            lambda m=messages: afresh(m, 1),
            lambda m=messages: afresh(m, None),
        )
        rows.append([name, f"{len(messages):,}", *(f"{best_time(w, 1):.2f}" for w in works)])
    table(["Corpus", "Messages", "CountVectorizer, s", "One core, s", "All cores, s"], rows)


if __name__ == "__main__":
    main()
