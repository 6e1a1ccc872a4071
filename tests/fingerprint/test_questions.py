import gzip
import io

import pytest

from textkin.fingerprint.questions import pasted, read_questions
from textkin.messages import UnreadableInput

TEXTS = ["Hi mum, new number", "ok", 'say "hi"; ok, message', "ok"]
CELLS = '"Hi mum, new number"\nok\n"say ""hi""; ok, message"\nok\n'
FILES = {
    "lines.txt": "\n".join(TEXTS),
    "notepad.txt": "\ufeff" + "\r\n\r\n".join(TEXTS) + "\r\n",
    "no ending": "\n".join(TEXTS),
    "column.csv": "Message\n" + CELLS,
    "bare.csv": CELLS,
    "typed.csv": "text\n" + "\n".join(TEXTS),
    "titled.csv": "From my phone\n\ntext\n" + CELLS,
    "wide.csv": "id,text\n" + "".join(f"1,{cell}\n" for cell in CELLS.splitlines()),
    "dated.csv": "time,sender,text\n" + "".join(f"1/2/24,,{c}\n" for c in CELLS.splitlines()),
    "export.txt": "".join(f"01/02/2024, 21:05 - Dev: {text}\n" for text in TEXTS),
    "android.txt": "".join(f"[01/02, 21:05] Dev: {text}\n" for text in TEXTS),
    "web.txt": "".join(f"[21:05, 01/02/2024] Dev: {text}\n" for text in TEXTS),
    "telegram.txt": "".join(f"Dev, [01.02.2024 21:05]\n{text}\n\n" for text in TEXTS),
}


@pytest.mark.parametrize("name", FILES)
def test_each_form_gives_the_same_texts(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert [message.text for message in read_questions(tmp_path / name)] == TEXTS


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"bare.csv", "titled.csv", "wide.csv"}))
def test_so_do_standard_input_and_a_paste(name, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FILES[name].encode())))
    assert [message.text for message in read_questions("-")] == TEXTS
    assert [message.text for message in pasted(FILES[name])] == TEXTS


def test_a_copied_message_keeps_its_lines_and_sender():
    messages = pasted("[01/02, 9:05 pm] Dev: one\ntwo\n[01/02, 9:06 pm] Jess: three")
    assert [message[:2] for message in messages] == [("Dev", "one\ntwo"), ("Jess", "three")]


def test_senders_are_read_where_there_are_any(tmp_path):
    (tmp_path / "a.csv").write_text("sender,text\nDev,hi\nJess,yo\n")
    (tmp_path / "b.csv").write_text("id,text\n1,hi\n")
    found = read_questions(tmp_path / "b.csv", tmp_path / "a.csv", senders=True)
    assert [message.sender for message in found] == ["Unknown", "Dev", "Jess"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("blank.txt", b" \n\n", "holds no messages"),
        ("latin.txt", "café olé\nça va".encode("latin-1"), "UTF-8"),
        ("unnamed.csv", b"nr;wortlaut\n1;hallo\n2;ja\n", "no text column"),
        ("other.json", b'{"a": 1}', "JSON"),
        ("packed.txt.gz", gzip.compress(b"hello"), "packed"),
    ],
)
def test_refusals(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableInput, match=cause):
        read_questions(tmp_path / name)


def test_an_empty_paste_is_refused_by_name():
    with pytest.raises(UnreadableInput, match=r"^The text holds no messages"):
        pasted("\n")
