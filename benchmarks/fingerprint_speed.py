"""Time to train and to predict, and memory at 100 senders and 500,000 messages."""

import json
import os
from collections import Counter
from pathlib import Path

import textkin
from benchmarks.fingerprint_splits import fixed_split
from benchmarks.harness import CORPORA, TEXTKIN, best_time, run, scratch, table
from textkin.fingerprint.evaluation import ngram_svm

SENDERS, MESSAGES = 100, 500_000


def against_peer():
    early, labels, late, _ = fixed_split("nus20")
    model, peer = textkin.Fingerprinter().fit(early, labels), ngram_svm().fit(early, labels)
    ours, theirs = (len(late) / best_time(lambda m=m: m.predict(late), 5) for m in (model, peer))
    return f"{ours:,.0f}, or {ours / theirs:.1f}x the n-gram SVM"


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
    return f"{done.seconds:.0f} s, {done.megabytes * 2**20 / 1e9:.2f} GB"


if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # The peer uses one core.
    rows = [["Messages predicted a second, one core", against_peer()]]
    os.sched_setaffinity(0, cores)
    rows.append([f"Training on {MESSAGES:,} messages by {SENDERS} senders", at_scale()])
    table(["Work", "textkin"], rows)
