"""Ctrl-C, a full disk and a closed pipe leave no half-written file and no traceback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from textkin.files import private_file

resource = pytest.importorskip("resource")

CHAT = Path(__file__).parent.parent / "examples" / "allotment.txt"
TEXTKIN = [sys.executable, "-m", "textkin"]
WRITERS = {
    "report.html": ["report"],
    "chat.model": ["model"],
    "chat.csv": ["network"],
    "chat.index": ["index"],
    "chat.fingerprint": ["fingerprint", "train"],
    "table.csv": ["evaluate", "--halves", "--min-messages", "40"],
}


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), private_file(tmp_path / "file") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


@pytest.mark.parametrize("name", WRITERS)
def test_no_room_to_write(cli, tmp_path, name):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tmp_path / name).write_text("old")
    done = cli(
        *WRITERS[name], CHAT, "-o", tmp_path / name, "--force", ok=False, preexec_fn=limit_files
    )
    assert "free space" in done.stderr
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["old"]


@pytest.mark.parametrize("name", WRITERS)
def test_ctrl_c_after_reading(tmp_path, name):
    command = [*TEXTKIN, *WRITERS[name], CHAT, "-o", tmp_path / "out" / name]
    (tmp_path / "out").mkdir()
    compiling = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=compiling) as process:
        assert process.stderr.readline().startswith("Read ")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    written = [path.name for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert (process.returncode, written) in [(130, []), (130, [name]), (0, [name])]


@pytest.mark.parametrize(
    "command", [["read"], ["fingerprint", "features"], WRITERS["table.csv"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize("outlet", ["closed pipe", "full disk"])
def test_output_that_cannot_be_printed(command, outlet):
    if outlet == "closed pipe":
        reader, writer = os.pipe()
        os.close(reader)
    elif Path("/dev/full").exists():
        writer = os.open("/dev/full", os.O_WRONLY)
    else:
        pytest.skip("there is no /dev/full")
    done = subprocess.run([*TEXTKIN, *command, CHAT], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.returncode == 1
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
    assert (b"free space" in done.stderr) == (outlet == "full disk")
