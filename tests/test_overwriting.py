"""No command replaces anything but its own earlier output, and no killed run leaves a draft."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from textkin.files import private_file, sweep, write_private

CHAT = Path(__file__).parent.parent / "examples" / "allotment.txt"
WRITERS = {
    "model": (["model"], "a.txt"),
    "index": (["index"], "a.txt"),
    "train": (["fingerprint", "train"], "a.txt"),
    "matrix": (["network", "--method", "profile"], "a.csv"),
    "edges": (["network", "--method", "profile", "--intervals"], "a.csv"),
    "graph": (["network", "--method", "profile"], "a.gexf"),
    "page": (["report", "--method", "profile"], "a.html"),
    "map": (["report", "--method", "profile"], "a.svg"),
}


@pytest.mark.parametrize(("command", "name"), WRITERS.values(), ids=WRITERS)
def test_only_an_earlier_output_is_replaced_unless_forced(cli, tmp_path, command, name):
    output, precious = tmp_path / name, '\ufeffsender,"text"\n"Ann",0.5\n'.encode()
    output.write_bytes(precious)
    assert "--force" in cli(*command, "-o", output, CHAT, ok=False).stderr
    assert output.read_bytes() == precious
    cli(*command, "-o", output, CHAT, "--force")
    assert output.read_bytes() != precious
    cli(*command, "-o", output, CHAT)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_an_empty_file_is_replaced_but_not_another_kind_of_output(cli, tmp_path):
    (output := tmp_path / "out").touch()
    cli("model", CHAT, "-o", output)
    assert "not an earlier textkin index" in cli("index", CHAT, "-o", output, ok=False).stderr


def test_an_input_is_not_replaced_even_by_force(cli, tmp_path):
    (chat := tmp_path / "a.txt").write_bytes(CHAT.read_bytes())
    cli("model", chat, "-o", chat, "--force", ok=False)
    assert chat.read_bytes() == CHAT.read_bytes()


def test_the_next_run_removes_what_a_killed_one_left(cli, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    (folder := tmp_path / "out").mkdir()
    environment = {**os.environ, "TMPDIR": str(temporary)}
    stalled = (
        "import sys; from textkin.files import *\n"
        "with private_file(sys.argv[1]) as file, scratch_folder() as scratch:\n"
        "    (scratch / 'words').write_text('private'); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", stalled, folder / "a"], env=environment, **pipes
    ) as writer:
        writer.stdout.readline()
        drafts = sorted(tmp_path.rglob("*"))
        sweep(folder)
        sweep(temporary)
        assert sorted(tmp_path.rglob("*")) == drafts, "a live draft is left alone"
        writer.kill()
    assert list(temporary.rglob("words"))
    cli("model", tmp_path / "missing.txt", "-o", folder / "b", env=environment, ok=False)
    assert sorted(tmp_path.rglob("*")) == [folder, temporary]


def test_writers_in_one_folder_leave_each_others_drafts(tmp_path):
    with private_file(tmp_path / "first") as stream:
        stream.write(b"one")
        write_private(tmp_path / "second", "two")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "first": "one",
        "second": "two",
    }
