"""Time to train and to predict, and memory at 100 senders and 500,000 messages."""

import json
import os
from collections import Counter
from pathlib import Path

import textkin
from benchmarks.fingerprint_splits import fixed_split
from benchmarks.harness import CORPORA, TEXTKIN, best_time, run, scratch, table
from textkin.fingerprint.boosting import paper_boosting, present
from textkin.fingerprint.evaluation import ngram_svm
from textkin.fingerprint.features import feature_table

SENDERS, MESSAGES = 100, 500_000


def against_peers():
    early, labels, late, _ = fixed_split("nus20")
    features = feature_table(early)
    features = features[:, present(features)]
    boosting = best_time(lambda: paper_boosting().fit(features, labels), repeats=1)
    model, peer = textkin.Fingerprinter(), ngram_svm().fit(early, labels)
    training = best_time(lambda: model.fit(early, labels), repeats=2)
    ours, theirs = (len(late) / best_time(lambda m=m: m.predict(late), 5) for m in (model, peer))
    table(
        ["nus20", "textkin", "Peer", "Ratio", "Target"],
        [
            [
                "Seconds to train; the peer is the paper's boosting, given its features",
                *(f"{training:.1f}", f"{boosting:.1f}", f"{training / boosting:.2f}", "≤ 0.33"),
            ],
            [
                "Messages predicted a second; the peer is the n-gram SVM",
                *(f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}", "≥ 2"),
            ],
        ],
    )


def at_scale():
    """Deal the senders of the four corpora, busiest first, to whichever of 100 has the fewest."""
    messages = [message for path in CORPORA.values() for message in textkin.read(path)][:MESSAGES]
    loads, merged = Counter(dict.fromkeys(range(SENDERS), 0)), {}
    for sender, count in Counter(message.sender for message in messages).most_common():
        merged[sender] = min(loads, key=loads.get)
        loads[merged[sender]] += count
    with scratch() as folder:
        corpus, model = Path(folder, "corpus.jsonl"), Path(folder, "model")
        lines = (json.dumps({"sender": f"s{merged[m.sender]}", "text": m.text}) for m in messages)
        corpus.write_text("\n".join(lines), encoding="utf-8")
        done = run(*TEXTKIN, "fingerprint", "train", corpus, "-o", model)
        size = model.stat().st_size
    table(
        ["`fingerprint train`", "Seconds", "Model file", "Peak memory", "Target"],
        [
            [
                f"{SENDERS} senders, {len(messages):,} messages",
                *(f"{done.seconds:.0f}", f"{size / 1e6:.0f} MB"),
                *(f"{done.megabytes * 2**20 / 1e9:.2f} GB", "< 4 GB"),
            ]
        ],
    )


if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # The peers use one core.
    against_peers()
    os.sched_setaffinity(0, cores)
    at_scale()
