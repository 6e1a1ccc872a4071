import shutil

import pytest
from typer.testing import CliRunner

from textkin.cli.app import app
from textkin.errors import InvalidValue


@pytest.fixture
def folder(example, tmp_path, monkeypatch):
    (tmp_path / "chats").mkdir()
    for name in ("chat.txt", "chats/chat.txt", "other.csv"):
        shutil.copy(example, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("model chat.txt -o chat.txt", "is an input"),
        ("model chat.txt --vectors other.csv -o other.csv", "is an input"),
        ("model chats -o chats/chat.txt", "in an input folder"),
        ("sign chat.txt --model other.csv -o chats/../other.csv", "is an input"),
        ("evaluate chat.txt --labels other.csv --label role -o other.csv", "is an input"),
        ("network other.csv -o other.csv", "is an input"),
        ("index chat.txt -o chat.txt", "is an input"),
        ("fingerprint train chat.txt -o chat.txt", "is an input"),
        ("report chat.txt -o chats", "is a folder"),
        ("report chat.txt -o missing/report.html", "no folder missing"),
    ],
)
def test_an_output_is_checked_before_any_work(folder, example, command, cause):
    with pytest.raises(InvalidValue, match=cause):
        CliRunner().invoke(app, command, catch_exceptions=False)
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert [path.read_bytes() for path in files] == [example.read_bytes()] * 3


def test_an_earlier_result_in_an_input_folder_is_replaced(folder):
    (folder / "chats" / "own.model").touch()
    CliRunner().invoke(app, "model chats -o chats/own.model", catch_exceptions=False)
    assert (folder / "chats" / "own.model").stat().st_size
