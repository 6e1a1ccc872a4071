"""How fast a WhatsApp chat is read, beside the best parsers, and in how much memory.

The peers are installed in a scratch folder with pip and npm. To keep them between runs, name a
folder for them in TEXTKIN_PEERS.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import exports
from benchmarks.harness import run, scratch, table

WHATSTK, NODE_PARSER = "whatstk==0.9.1", "whatsapp-chat-parser@4.0.2"
LINES = 500_000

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
        leads = (f"{rates['textkin'] / rates[name]:.2f}x" for name in (NODE_PARSER, WHATSTK))
        memory = run(*commands["textkin"], path).megabytes
        rows.append([phone, f"{rates['textkin']:,.0f}", *leads, f"{memory:.0f}"])
    table(["WhatsApp", "Messages/s", NODE_PARSER, WHATSTK, "MB"], rows)


if __name__ == "__main__":
    with scratch() as name:
        whatsapp(Path(name), Path(os.environ.get("TEXTKIN_PEERS", name)).absolute())
