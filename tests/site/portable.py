"""Results that must not depend on the runtime. This file runs natively and under Pyodide."""

import hashlib
import json
from pathlib import Path

from textkin.messages import read
from textkin.words.tokens import tokenize

BLOCK = 0x400


def messages(path):
    """Return each message's fields and words."""
    fields = [[*message, tokenize(message.text)] for message in read(Path(path))]
    return json.dumps(fields, default=str)


def words_of_every_character():
    """Hash, block by block, the words around each character of the planes with scripts in use."""

    def digest(start):
        text = " ".join(f"a{chr(code)}b {chr(code) * 2}" for code in range(start, start + BLOCK))
        return hashlib.sha256(json.dumps(tokenize(text)).encode()).hexdigest()

    starts = [*range(0, 0x20400, BLOCK), 0x2A400, 0x2EC00, 0x31400, 0xE0000]
    return json.dumps({hex(start): digest(start) for start in starts})
