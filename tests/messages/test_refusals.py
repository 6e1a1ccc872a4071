import gzip
import random

import pytest

from textkin.messages import Summary, UnreadableInput, read

CHAT = "14/03/2024, 21:05 - Ann: secret café"
ROW = '{"sender": "Ann", "text": "secret"}\n'
NOISE = random.Random(0).randbytes(3000)
ENTITY = '<!DOCTYPE smses [<!ENTITY a "secret">]><smses><sms type="1" body="&a;"/></smses>'
REFUSALS = [
    ("a.txt", "", "is empty"),
    ("a.zip", {}, "is empty"),
    ("a.txt", NOISE, "binary"),
    ("a.txt", "Dear diary\nsecret\n", "not a chat export"),
    ("a.txt", "14/03/2024\n10:30 meet the secret agent\n", "not a chat export"),
    ("a.zip", {"_chat.txt": "secret"}, "not a chat export"),
    ("a.txt", "14/03/2024, 21:05 - Ann: <Media omitted>\n", "only 1 attachment"),
    ("a.txt", CHAT.encode()[:-1], "cut off"),
    ("a.txt", CHAT.encode("utf-16"), "not UTF-8"),
    ("a.csv", "sender,text\nAnn,secret café!\n".encode("cp1252"), "not UTF-8"),
    ("a.csv", 'sender,text\nAnn,"secret', "cut off"),
    ("a.csv", "sender,text,time\nAnn,a,2024-03-14\nAnn,secret", "cut off in line 3"),
    ("a.txt", "14/03/2024, 21:05 - Messages and ca", "may be cut off"),
    ("a.csv", "sender,text\nAnn,secret, more\n", "more cells at line 2"),
    ("a.csv", "sender,text\nAnn,one\nsecret\n", "line 3 that is no whole row"),
    ("a.csv", "sender,text\nAnn,one\nsecret, three\nAnn,x\n", "line 3 that is no whole row"),
    ("a.csv", "sender,text,time\nAnn,one\nsecret,2024-03-14\n", "line 3 that is no whole row"),
    ("a.log", "[2024-03-14 21:05:00] <ann> bo: secret\n[2024-03-14 21:06:00] * bo nods\n", "IRC"),
    ("a.log", "2024-03-14 21:05 - <@ann> bo: secret\n", "an IRC log"),
    ("a.html", '<html><div class="message default">secret</div>', "cut off"),
    ("a.json", '// secret\n[{"sender": "Ann", "text": "secret"}]', "a comment"),
    ("a.jsonl", ROW * 3000 + ROW[:-4], "cut off or is not valid JSON at line 3,001"),
    ("a.jsonl.gz", gzip.compress(ROW.encode() * 9)[:-12], "cut off"),
    ("a.zip", b"PK\x03\x04" + NOISE, "cut off"),
    ("a.xml", '<smses><sms type="1" body="secret', "cut off"),
    ("a.db", b"SQLite format 3\0" + NOISE, "cut off"),
    ("a.json", {"guild": {}, "channel": 1, "messages": ["secret"]}, "another shape"),
    ("a.zip", {"inbox/a/message_1.html": "<html><body>secret", "a.txt": "", "b.txt": ""}, "JSON"),
    ("msgstore.db.crypt15", NOISE, "Export chat"),
    ("signal-2026-01-01.backup", NOISE, "encrypted Signal"),
    ("a.zip", {"Manifest.db": NOISE, "3d/other": NOISE}, "Encrypt local backup"),
    ("a.zip", {"[Content_Types].xml": "<Types/>"}, "office document"),
    ("a.xml", '<calls count="0"></calls>', "call log"),
    ("a.docx", {"[Content_Types].xml": "", "word/document.xml": "secret"}, "a Word document"),
    ("a.pdf", b"%PDF-1.7\n" + NOISE, "a PDF document"),
    ("a.jpg", b"\xff\xd8\xff\xe0" + NOISE, "a picture"),
    ("a.xml", ENTITY, "entities"),
    ("a.xml", "<smses>" + "<a>" * 200, "100 levels"),
    ("a.jsonl", ROW[:-2] + ', "x": ' + "[" * 200_000, "nests JSON"),
    ("a.json", '{"messages":' + "[" * 200_000, "nests JSON"),
    ("a.txt", CHAT + "\nx" * 600_000, "1,000,000 characters"),
    ("a.csv", "sender,text\nAnn," + "x" * 1_000_001, "1,000,000 characters"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_the_error_names_the_file_and_the_cause_and_quotes_no_message(write, name, content, cause):
    with pytest.raises(UnreadableInput, match=cause) as caught:
        read(write(name, content))
    assert name in str(caught.value)
    assert "secret" not in str(caught.value)


def test_a_zip_bomb_is_refused_unread(write):
    with pytest.raises(UnreadableInput, match="200 times its size"):
        read(write("a.zip", {"_chat.txt": f"{CHAT}\n" * 1_500_000}))


def test_zips_nest_three_deep(write):
    content = CHAT
    for _ in range(3):
        content = (path := write("a.zip", {"inner": content})).read_bytes()
    assert len(read(path)) == 1
    with pytest.raises(UnreadableInput, match="3 zips"):
        read(write("a.zip", {"inner": content}))


def test_a_zip_is_not_unpacked_to_the_paths_it_names(cases, write, tmp_path, monkeypatch):
    database = (cases / "imessage_attributed_body.db").read_bytes()
    path = write("in/a.zip", {"../chat.db": database, f"{tmp_path}/chat.txt": CHAT})
    monkeypatch.chdir(path.parent)
    assert len(read(path)) == 7
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]


def test_the_command_refuses_in_one_line(cli, tmp_path):
    done = cli("read", tmp_path / "absent.zip", ok=False)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert "absent.zip does not exist" in done.stderr


@pytest.mark.parametrize(("name", "content", "cause"), REFUSALS, ids=[r[2] for r in REFUSALS])
def test_a_bad_file_beside_a_good_one_is_skipped_and_named(write, name, content, cause):
    if "3,001" in cause:
        with pytest.raises(UnreadableInput, match=cause):  # Its first rows are already out.
            read(write(name, content), write("good.txt", f"{CHAT}\n"))
        return
    summary = Summary()
    assert len(read(write(name, content), write("good.txt", f"{CHAT}\n"), summary=summary)) == 1
    assert cause.removeprefix("only ") in str(summary)
    assert "--" not in str(summary)


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        ("wie;zei\nAnn;secret\n", {"sender": ["wie", "zei"], "text": ["wie", "zei"]}),
        ("wie,text\nAnn,secret\n", {"sender": ["wie", "text"]}),
        ([{"wie": "Ann", "text": "secret"}], {"sender": ["wie", "text"]}),
        ("sender,text,time\nAnn,secret,soon\n", {"time": ["none", "sender", "text", "time"]}),
    ],
)
def test_the_columns_to_choose_from_come_as_data(write, content, choices):
    with pytest.raises(UnreadableInput) as caught:
        read(write("table", content))
    assert caught.value.choices == {f'columns["{f}"]': names for f, names in choices.items()}
    assert {remedy.setting for remedy in caught.value.remedies} >= caught.value.choices.keys()


def test_prose_is_not_asked_for_its_columns(write):
    with pytest.raises(UnreadableInput) as caught:
        read(write("a.txt", "Dear diary, hello\nIt rained.\nAgain.\n"))
    assert not caught.value.choices
