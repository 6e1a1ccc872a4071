"""How fast exports are read, against the best WhatsApp parsers, and in how much memory.

The peers are installed in a scratch folder with pip and npm. To keep them between runs, name a
folder for them in TEXTKIN_PEERS.
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks import exports
from benchmarks.harness import TEXTKIN, best_time, run, scratch, table
from textkin.messages import read

WHATSTK, NODE_PARSER = "whatstk==0.9.1", "whatsapp-chat-parser@4.0.2"
LINES = 500_000
SMALL = 50_000

# Each prints how many messages it found and its seconds, from the file on disk to the last one.
_PYTHON = """
import sys, time
from {} import {} as read
start = time.perf_counter()
messages = read(sys.argv[1])
print([len(messages), time.perf_counter() - start])
"""
_NODE = """
const { parseString } = require("whatsapp-chat-parser"), { readFileSync } = require("fs");
const start = performance.now();
const messages = parseString(readFileSync(process.argv[1], "utf8"));
console.log(JSON.stringify([messages.length, (performance.now() - start) / 1000]));
"""


def install_peers(folder):
    """Return the commands that run each parser in a fresh process."""
    python = folder / "venv" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", WHATSTK], check=True, stdout=2)
    if not (folder / "node_modules").exists():
        command = ["npm", "install", "--silent", "--prefix", folder, NODE_PARSER]
        subprocess.run(command, check=True, stdout=2)
    return {
        "textkin": [sys.executable, "-c", _PYTHON.format("textkin.messages", "read")],
        NODE_PARSER: ["node", "-e", _NODE],
        WHATSTK: [python, "-c", _PYTHON.format("whatstk", "df_from_whatsapp")],
    }


def whatsapp(folder, peers):
    commands, rows = install_peers(peers), []
    environment = os.environ | {"NODE_PATH": str(peers / "node_modules")}
    chat, lines = [], 0
    for row in exports.chat(LINES):
        if lines < LINES:
            lines += 1 + (len(chat) % 20 != 7 and row[2].count("\n"))
            chat.append(row)
    for phone, write in (("Android", exports.android), ("iPhone", exports.iphone)):
        write(path := folder / f"{phone}.txt", chat)
        results = {name: [] for name in commands}
        for name in [WHATSTK, *["textkin", NODE_PARSER] * 5]:
            output = subprocess.check_output([*commands[name], path], env=environment)
            results[name].append(json.loads(output))
        rates = {name: max(found / took for found, took in runs) for name, runs in results.items()}
        for name, target in (("textkin", ""), (NODE_PARSER, "1x"), (WHATSTK, "8x")):
            ratio = f"{rates['textkin'] / rates[name]:.2f}x" if target else ""
            found, rate = f"{results[name][0][0]:,}", f"{rates[name]:,.0f}"
            rows.append([f"{phone}: {name}", found, rate, ratio, target])
    table([f"WhatsApp, {LINES:,} lines", "Messages", "A second", "textkin's lead", "Target"], rows)


def every_reader(folder):
    chat, rows = list(exports.chat(10 * SMALL)), []
    for number, (name, write) in enumerate(exports.WRITERS.items()):
        small, large = folder / f"{number}-small", folder / f"{number}-large"
        write(small, chat[:SMALL])
        write(large, chat)
        count = len(read(large))
        short, long = (best_time(partial(read, path)) for path in (small, large))
        rows.append([name, f"{count / long:,.0f}", f"{long / short:.1f}x", "about 10x"])
    table(["Reader", "Messages a second", "Time for ten times the input", "Target"], rows)


def attachments(folder):
    path = folder / "sms.xml"
    exports.sms(path, exports.chat(1000), attachment_bytes=2_000_000)
    seconds, megabytes = run(*TEXTKIN, "read", path)
    row = [f"{path.stat().st_size / 1e9:.1f} GB", f"{seconds:.1f} s", f"{megabytes:.0f} MB"]
    table(["SMS backup of attachments", "Time", "Peak memory", "Target"], [[*row, "under 200 MB"]])


def main():
    with scratch() as name:
        whatsapp(Path(name), Path(os.environ.get("TEXTKIN_PEERS", name)).absolute())
        every_reader(Path(name))
    with scratch() as name:
        attachments(Path(name))


if __name__ == "__main__":
    main()
