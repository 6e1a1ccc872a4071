"""Peak memory of the commands on 5,000 senders and 500,000 messages."""

from pathlib import Path

from benchmarks.harness import TEXTKIN, run, scratch, table
from benchmarks.population import write_corpus


def main():
    with scratch() as name:
        corpus, graph, index = (Path(name) / file for file in ("in.jsonl", "out.csv", "out.index"))
        write_corpus(corpus, senders=5_000, each=100)
        commands = [
            ["network", corpus, "-o", graph, "-k", "20", "--neighbours", "10"],
            ["index", corpus, "-o", index],
            ["nearest", index, "s0"],
        ]
        peaks = [f"{run(*TEXTKIN, *command).megabytes:,.0f}" for command in commands]
    table(["Command", *(f"`{command[0]}`" for command in commands)], [["Peak MB", *peaks]])


if __name__ == "__main__":
    main()
