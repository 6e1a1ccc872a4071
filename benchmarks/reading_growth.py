"""How the time to read each format grows with its size.

python -m benchmarks.reading_growth [MESSAGES [FORMAT...]]

Every reader's figures go to standard error, and the extremes to the table.
"""

import sys
import time
from pathlib import Path

from benchmarks import exports
from benchmarks.harness import scratch, table
from textkin.messages import read


def seconds(path, repeats):
    """Return the least processor time of several readings."""
    took = []
    for _ in range(repeats):
        start = time.process_time()
        read(path)
        took.append(time.process_time() - start)
    return min(took)


def main(size=10_000, *names):
    chat, rates, growth = list(exports.chat(10 * int(size))), {}, {}
    for name in names or exports.WRITERS:
        with scratch() as folder:
            small, large = Path(folder, "small"), Path(folder, "large")
            exports.WRITERS[name](small, chat[: int(size)])
            exports.WRITERS[name](large, chat)
            short, long = seconds(small, 3), seconds(large, 2)
        rates[name], growth[name] = len(chat) / long, long / short
        print(f"{name}: {rates[name]:,.0f} a second, {growth[name]:.1f}x", file=sys.stderr)
    extremes = {"Slowest": min(rates, key=rates.get), "Steepest": max(growth, key=growth.get)}
    rows = [[f"{why}: {n}", f"{rates[n]:,.0f}", f"{growth[n]:.1f}x"] for why, n in extremes.items()]
    table(["Reader", "Messages/s", "Growth"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
