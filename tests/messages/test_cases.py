import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import exports
from benchmarks.fuzz_readers import fuzz
from textkin.messages import read

CASES = Path(__file__).parent.parent / "cases"
INPUTS = sorted(
    path for path in CASES.iterdir() if not path.name.endswith((".expected.json", "README.md"))
)


def test_every_case_has_its_values():
    assert len(INPUTS) == len(list(CASES.glob("*.expected.json")))


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_the_command_prints_what_was_typed_and_that_reads_back(path, cli, write):
    expected = json.loads((CASES / f"{path.stem}.expected.json").read_bytes())["messages"]
    done = cli("read", path)
    printed = [json.loads(line) for line in done.stdout.splitlines()]
    for row in printed:
        row["time"] = row["time"] and row["time"][:16]
    pairs = zip(printed, expected, strict=True)
    assert [{key: row[key] for key in wanted} for row, wanted in pairs] == expected
    assert done.stderr.startswith(f"Read {len(expected)} messages")
    assert read(write("again.jsonl", done.stdout)) == read(path)


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.stem)
def test_a_renamed_and_zipped_copy_is_recognised_and_adds_nothing(path, tmp_path):
    folder = tmp_path / "é copy"
    folder.mkdir()
    (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / "renamed")
    copy = shutil.make_archive(tmp_path / "packed", "zip", folder)
    assert [m[:3] for m in read(copy)] == [m[:3] for m in read(path)]
    assert read(path, copy) == read(path)


@pytest.mark.parametrize("name", exports.WRITERS)
def test_a_long_chat_reads_back_in_every_format(name, tmp_path):
    chat = list(exports.chat(1500))
    exports.WRITERS[name](tmp_path / "export", chat)
    messages = read(tmp_path / "export")
    if name == "Text files":
        lines = [(sender, line) for sender, _, text in chat for line in text.split("\n")]
        assert sorted(message[:2] for message in messages) == sorted(lines)
        return
    if name.startswith("WhatsApp"):
        del chat[7::20]
    assert [(f"{m.time:%F %R}", m.text) for m in messages] == [
        (f"{t:%F %R}", x) for _, t, x in chat
    ]


def test_damaged_files_raise_only_named_errors():
    outcomes = fuzz(1500, seed=1)
    assert outcomes.keys() == {"read", "refused"}


def test_reading_a_chat_loads_no_other_reader_and_no_heavy_package():
    script = "import sys, textkin; textkin.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, CASES / "wa_ios_media_zip.zip"])
    assert not {b"numpy", b"sqlite3", b"rich", b"textkin.messages.apps"} & set(loaded.split())
