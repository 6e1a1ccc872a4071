"""Peak memory of the commands on many senders and on many messages."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.harness import TEXTKIN, run, scratch, table
from benchmarks.population import write_corpus


def megabytes(*arguments):
    """Return the peak of a command's largest process, or of all its processes if that is more."""
    together = 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run, *TEXTKIN, *arguments)
        while not running.done():
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                together = max(together, sum(child.memory_info().rss for child in children))
            time.sleep(0.05)
    return f"{max(running.result().megabytes, together / 2**20):,.0f}"


def main():
    rows = []
    with scratch() as name:
        corpus, matrix, index = (Path(name) / file for file in ("in.jsonl", "out.csv", "out.index"))
        write_corpus(corpus, senders=5_000, each=100)
        size = "5,000 senders, 500,000 messages"
        for options in (["-k", "20"], ["--method", "profile"]):
            peak = megabytes("network", corpus, "-o", matrix, *options)
            rows.append([f"`network {' '.join(options)}`, all pairs", size, peak, "1,000"])
        rows.append(["`index`", size, megabytes("index", corpus, "-o", index), ""])
        write_corpus(corpus, senders=10_000, each=500)
        size = "10,000 senders, 5,000,000 messages"
        rows.append(["`index`", size, megabytes("index", corpus, "-o", index), "2,000"])
        rows.append(["`nearest`", "that index", megabytes("nearest", index, "s0"), ""])
    table(["Command", "Input", "Peak MB", "Target"], rows)


if __name__ == "__main__":
    main()
