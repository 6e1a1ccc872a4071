"""Damage the sample exports at random, and check that reading raises only textkin's own errors.

python -m benchmarks.fuzz_readers [ROUNDS [SEED]]
"""

import contextlib
import gzip
import random
import re
import shutil
import sys
import zipfile
from collections import Counter
from pathlib import Path

from benchmarks import exports
from benchmarks.harness import ROOT, scratch, table
from textkin.errors import TextkinError
from textkin.messages import read, read_labels

PIECES = [
    *(bytes([byte]) for byte in b'\0\xff\r\n"\\<>[]{},;:-/.09 '),
    *(text.encode() for text in ("\u200e", "\u200f", "\ufeff", "٣", "²", "😂", "\r\n", ": ")),
    *(b"\\ud83d", b"\\x1", b"&#55357;", b"&#0;", b"&x;", b' data="', b"9" * 30, b"[" * 2000),
]
VALUES = [b"null", b"7", b"-1", b"1e999", b"true", b'""', b'"x"', b"[]", b"{}", b"[1]", b'{"a":1}']


def samples(folder):
    """Copy or write a small input of each kind, with zips both whole and unpacked."""
    shutil.copytree(
        ROOT / "tests" / "cases", folder, ignore=shutil.ignore_patterns("*.exp*", "*.md")
    )
    for archive in list(folder.glob("*.zip")):
        if archive.stat().st_size > 10_000:
            archive.unlink()
            continue
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(archive.with_suffix(""))
    chat = list(exports.chat(4))
    for write in (exports.json_lines, exports.json_list, exports.table, exports.nus):
        write(folder / write.__name__, chat)
    exports.sms(folder / "mms", chat, attachment_bytes=40)
    exports.text_files(folder / "texts", chat)
    (folder / "packed").write_bytes(gzip.compress((folder / "table").read_bytes(), mtime=0))
    (folder / "dates").write_text("from;date;time;text\na;14/3/24;9:05 PM EST;x\nb;1 May 2024;;y\n")
    (folder / "labels").write_text("Survey\n\nname;party\nRafa;Green\nOlu;Blue\n")
    return sorted(folder.iterdir())


def damaged(data, chance):
    for _ in range(chance.randint(1, 3)):
        place, length = chance.randrange(len(data) + 1), chance.randrange(30)
        values = list(re.finditer(rb'(?<=": )("(?:[^"\\]|\\.)*"|[\w.]+)', data))
        match chance.randrange(7):
            case 0:
                data = data[:place]
            case 1:
                data = data[:place] + data[place + length :]
            case 2:
                data = data[: place + length] + data[place:]
            case 3:
                data = data[:place] + chance.randbytes(1) + data[place + 1 :]
            case 4 | 5 if values:
                value = chance.choice(values)
                data = data[: value.start()] + chance.choice(VALUES) + data[value.end() :]
            case _:
                data = data[:place] + chance.choice(PIECES) + data[place + chance.randrange(2) :]
    return data


def attempt(path):
    if path.name == "labels":
        read_labels(path, "party", ["Rafa", "Olu"])
        return
    for message in read(path):
        assert message.sender and message.text.strip(), "a message lacks its sender or text"
        (message.sender + message.text + (message.conversation or "")).encode()


def fuzz(rounds, seed=0):
    """Count the damaged inputs that were read and refused. Any other error propagates."""
    chance, outcomes = random.Random(seed), Counter()
    with scratch() as name:
        inputs = samples(Path(name, "samples"))
        for _ in range(rounds):
            path = chance.choice(inputs)
            files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
            file = chance.choice(files)
            original = file.read_bytes()
            file.write_bytes(data := damaged(original, chance))
            outcome = "refused"
            try:
                with contextlib.suppress(TextkinError):
                    attempt(path)
                    outcome = "read"
            except Exception as error:
                error.add_note(f"{file.name} was {data[:1500]!r}")
                raise
            outcomes[outcome] += 1
            file.write_bytes(original)
    return outcomes


if __name__ == "__main__":
    outcomes = fuzz(*map(int, sys.argv[1:] or [10_000]))
    row = [f"{count:,}" for count in (outcomes.total(), outcomes["read"], outcomes["refused"])]
    table(["Damaged inputs", "Read", "Refused with a named error"], [row])
