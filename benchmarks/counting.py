"""Counting each sender's words on one core, against scikit-learn."""

from collections import defaultdict
from functools import partial

from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.corpora import messages
from benchmarks.harness import best_time, table
from textkin.words import tokens
from textkin.words.counting import count


def vectorise(some):
    texts = defaultdict(list)
    for message in some:
        texts[message.sender].append(message.text)
    CountVectorizer().fit_transform(map("\n".join, texts.values()))


def afresh(some):
    tokens._cut_cached.cache_clear()
    tokens._spelt_cached.cache_clear()
    count(some)


def main():
    inputs = {name: messages(name) for name in ("senate", "gitter")}
    inputs["Those and house, 4 times"] = [
        *messages("senate"),
        *messages("gitter"),
        *messages("house"),
    ] * 4
    rows = []
    for name, some in inputs.items():
        repeats = 3 if len(some) < 10**6 else 1
        theirs, ours = (best_time(partial(work, some), repeats) for work in (vectorise, afresh))
        rows.append(
            [name, f"{len(some):,}", f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}x"]
        )
    table(["Counting words", "Messages", "CountVectorizer, s", "textkin, s", "Faster"], rows)


if __name__ == "__main__":
    main()
