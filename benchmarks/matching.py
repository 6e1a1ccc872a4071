"""How long two commands take from accepting to the score, on loopback."""

import json
import os
import statistics
import subprocess
import time
from collections import Counter
from pathlib import Path

import textkin
from benchmarks.harness import CORPORA, TEXTKIN, scratch, table
from tests.servers import serve

RUNS = 7
MESSAGES = 2000


def write_exports(messages, folder):
    busy = [
        sender for sender, count in Counter(m.sender for m in messages).items() if count >= MESSAGES
    ]
    paths = [folder / "inviter.jsonl", folder / "joiner.jsonl"]
    for sender, path in zip(busy, paths, strict=False):
        own = [{"sender": sender, "text": m.text} for m in messages if m.sender == sender]
        path.write_text("\n".join(map(json.dumps, own[:MESSAGES])), encoding="utf-8")
    return paths


def one_match(server, exports, protocol):
    def start(export, *options):
        command = [*TEXTKIN, "match", export, "--json", "--protocol", protocol, *options]
        environment = os.environ | {
            "TEXTKIN_ACCOUNTS": str(export.parent / "accounts"),
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(export.parent / "bytecode"),
        }
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment
        )

    with start(exports[0], "--server", server.url) as inviter:
        link = json.loads(inviter.stdout.readline())["link"]
        began = time.perf_counter()
        with start(exports[1], "--join", link) as joiner:
            first, second = (json.loads(side.stdout.readline()) for side in (joiner, inviter))
            seconds = time.perf_counter() - began
    assert first["similarity"] == second["similarity"]
    return seconds


def row(protocol, server, exports):
    times = [one_match(server, exports, protocol) for _ in range(RUNS)]
    return protocol, f"{statistics.median(times):.2f} s", f"{max(times):.2f} s", "under 1 s"


def main():
    messages = textkin.read(CORPORA["senate"])
    with scratch() as name:
        folder = Path(name)
        exports = write_exports(messages, folder)
        textkin.Model.fit(messages[::5]).save(folder / "model")
        rows = []
        for protocol, options in [("private", []), ("paper", ["--model", folder / "model"])]:
            (folder / protocol).mkdir()
            with serve(folder / protocol, "--protocol", protocol, *options) as server:
                rows.append(row(protocol, server, exports))
    table(
        [f"Protocol, {MESSAGES:,} messages a side", f"Median of {RUNS}", "Slowest", "Target"], rows
    )


if __name__ == "__main__":
    main()
