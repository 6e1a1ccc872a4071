import shutil
import sqlite3
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime

import pytest

from benchmarks import exports
from textkin.messages import Summary, UnreadableInput, read
from textkin.messages.apps import sms_xml


def backup(*rows):
    return f"<smses>{''.join(rows)}</smses>"


def sms(kind, body, address="+15550100142", name="Ann", date=1_700_000_000_000):
    party = f"address='{address}' contact_name='{name}'"
    return f"<sms {party} date='{date}' type='{kind}' body='{body}'/>"


def test_the_papers_relabelled_types(write):
    summary = Summary()
    messages = read(write("a.xml", backup(sms(0, "in"), sms(1, "out"))), summary=summary)
    assert [(m.text, m.own) for m in messages] == [("in", False), ("out", True)]
    assert "types 0 and 1" in str(summary)
    assert not read(write("b.xml", backup(sms(1, "in"))))[0].own


def test_numbers_are_one_person_only_if_they_differ_in_their_prefix(write):
    numbers = "+12025550142", "(202) 555-0142", "+13125550142", "+33612345678", "06 12 34 56 78"
    messages = read(write("a.xml", backup(*(sms(1, "a", n, "null") for n in numbers))))
    assert [numbers.index(m.sender) for m in messages] == [0, 0, 2, 3, 3]


def test_a_database_cut_in_its_last_page_is_refused(cases, write):
    with pytest.raises(UnreadableInput, match="cut off"):
        read(write("chat.db", (cases / "imessage_attributed_body.db").read_bytes()[:-200]))


def test_a_group_mms_is_by_its_from_address(write):
    group = (
        '<mms date="1700000001000" msg_box="1" address="+15550100142~+15550100190" '
        'contact_name="Bo, Ann"><parts><part ct="text/plain" text="{}"/></parts><addrs>'
        '<addr address="+15550100100" type="151"/><addr address="{}" type="137"/></addrs></mms>'
    )
    rows = sms(1, "a"), group.format("b", "555-010-0142"), group.format("c", "+15550100190")
    assert [m.sender for m in read(write("a.xml", backup(*rows)))] == ["Ann", "Ann", "+15550100190"]


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 16, 61, 1 << 20])
def test_sms_text_survives_any_chunk_boundary(write, monkeypatch, chunk):
    monkeypatch.setattr(sms_xml, "_CHUNK", chunk)
    mms = (
        '<mms date="1700000001000" msg_box="2" address="1"><parts>'
        '<part data="QUJD" ct="image/png"/>'
        """<part ct="text/plain" text=' data="kept" &#xD83D;&#xDE02;' data='QUJD'/></parts></mms>"""
    )
    path = write("a.xml", backup(sms(1, 'data="x" &#55357;&#56834;&#55357; &#27;\x07é'), mms))
    assert [m.text for m in read(path)] == ['data="x" 😂\ufffd \x1b\x07é', ' data="kept" 😂']


def test_attachments_are_never_in_memory(tmp_path):
    exports.sms(tmp_path / "a.xml", exports.chat(2), attachment_bytes=30_000_000)
    tracemalloc.start()
    count = len(read(tmp_path / "a.xml"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2
    assert peak < 10_000_000


@pytest.mark.parametrize("way", ["live", "copied", "zipped"])
def test_imessage_rows_still_in_the_log_are_read_and_nothing_is_written(cases, tmp_path, way):
    live, copy = tmp_path / "live #1", tmp_path / "copy"
    live.mkdir()
    shutil.copyfile(cases / "imessage_attributed_body.db", live / "chat.db")
    with closing(sqlite3.connect(live / "chat.db")) as app:
        app.execute("PRAGMA journal_mode = WAL")
        app.execute("INSERT INTO message (guid, text, handle_id, date) VALUES ('', 'new', 1, 8e8)")
        app.commit()
        shutil.copytree(live, copy, ignore=shutil.ignore_patterns("*-shm"))
        folder = live if way == "live" else copy
        before = {p.name: p.name.endswith("shm") or p.read_bytes() for p in folder.iterdir()}
        zipped = shutil.make_archive(tmp_path / "a", "zip", copy)
        last = read(zipped if way == "zipped" else folder / "chat.db")[-1]
        assert before == {
            p.name: p.name.endswith("shm") or p.read_bytes() for p in folder.iterdir()
        }
    assert (last.text, last.time.year) == ("new", 2026)


@pytest.mark.parametrize("lost", [0, 100])
def test_a_cut_off_log_is_named(cases, write, lost):
    live = write("live/chat.db", (cases / "imessage_attributed_body.db").read_bytes())
    with closing(sqlite3.connect(live)) as app:
        app.execute("PRAGMA journal_mode = WAL")
        app.execute("INSERT INTO message (guid, text, handle_id, date) VALUES ('', 'new', 1, 8e8)")
        app.commit()
        log = live.with_name("chat.db-wal").read_bytes()
        files = {"chat.db": live.read_bytes(), "chat.db-wal": log[: len(log) - lost]}
    summary = Summary()
    read(write("a.zip", files), summary=summary)
    assert ("chat.db-wal is cut off" in str(summary)) == bool(lost)


def telegram(*rows):
    messages = [
        {"type": "message", "date_unixtime": str(1_700_000_000 + second)}
        | {"from": name, "from_id": f"user{user}", "text": text}
        for second, user, name, text in rows
    ]
    return {"name": "Club", "type": "private_group", "id": 9, "messages": messages}


def test_namesakes_stay_apart_and_overlaps_count_once(write):
    rows = [(0, 1, "Alex", "ok"), (0, 1, "Alex", "ok"), (5, 2, "Alex", "ok")]
    old = write("old.json", telegram(*rows))
    new = write("new.json", telegram(*rows[:2], (5, 2, "Alex B", "ok"), (9, 2, "Alex B", "bye")))
    assert [m.sender for m in read(old, new)] == ["Alex", "Alex", "Alex (2)", "Alex (2)"]


def test_the_owners_namesake_is_numbered_for_analysis(cases):
    messages = read(cases / "tg_full_export.json")
    assert {(m.sender, m.own) for m in messages} == {
        ("Mirela Stoica", True),
        ("Mirela Stoica (2)", False),
    }


def test_the_owners_namesake_stays_apart_after_a_round_trip(cases, cli, write):
    path = cases / "tg_full_export.json"
    printed = cli("read", path).stdout
    again = write("again.jsonl", printed)
    assert read(again) == read(path)
    assert cli("read", again).stdout == printed
    assert cli("read", again, "--me", "mirela").stdout.count('"own": true') == 3


@pytest.mark.parametrize("step", [1, -1])
def test_an_edit_between_two_exports_counts_once_with_its_final_text(write, step):
    old = write("old.json", telegram((0, 1, "Al", "hi"), (5, 1, "Al", "at 6")))
    new = write("new.json", telegram((0, 1, "Al", "hi"), (5, 1, "Al", "at 7"), (9, 2, "Bo", "k")))
    assert [m.text for m in read([old, new][::step])] == ["hi", "at 7", "k"]


def test_exports_that_meet_within_a_second_lose_nothing(write):
    a, b, c = ((0, 1, "Al", text) for text in "abc")
    assert len(read(write("1.json", telegram(a, b)), write("2.json", telegram(b, c)))) == 3
    assert len(read(write("1.json", telegram(a)), write("2.json", telegram(c)))) == 2


def test_telegrams_unquoted_document_id(write):
    text = """{"type": "private_group", "id": 1, "messages": [{"type": "message", "from": "A",
        "from_id": "user1", "date_unixtime": "1", "text": ["hi ", {"type": "custom_emoji",
        "document_id": stickers/a (1).webp,
        "text": "🙂"}]}]}"""
    assert read(write("result.json", text))[0].text == "hi 🙂"


def thread(title, people, *rows):
    messages = [
        {"sender_name": name, "timestamp_ms": 1_700_000_000_000 + place, "content": text}
        for place, (name, text) in enumerate(rows)
    ]
    return {
        "participants": [{"name": p} for p in people],
        "messages": messages[::-1],
        "title": title,
    }


def test_a_messenger_notice_is_about_its_own_sender(write):
    notices = ["Ann left the group.", "You named the group Soup.", "Ann Lee added Bo to the group."]
    notices += ["Ann created a poll: When?", 'Ann voted for "Friday" in the poll.']
    notices += ["Ann set the nickname for Bo to B.", "Ann changed the theme to Rain."]
    typed = ["Bo left the group.", "I changed the theme", "who named the group that", "liked it"]
    rows = [("Ann Lee", text) for text in notices + typed]
    assert [m.text for m in read(write("a.json", thread("Soup", ["Ann Lee"], *rows)))] == typed


@pytest.mark.parametrize(
    ("text", "share", "typed"),
    [
        ("Hans hat einen Anhang gesendet.", False, False),
        ("Du hast einen Anhang gesendet.", False, False),
        ("Hans saatis manuse.", True, False),
        ("hansi_92さんが添付ファイルを送信しました。", True, False),
        ("Hat mit 😂 auf deine Nachricht reagiert", False, False),
        ("Reageeris sinu sõnumile 👍🏽 ", False, False),
        ("Le gustó un mensaje", False, False),
        ("Hans Meier gefällt eine Nachricht", False, False),
        ("Hans hat die Gruppe verlassen.", False, False),
        ("bo.k wurde nicht über diese Nachricht benachrichtigt, da der Ruhemodus an ist.", 0, 0),
        ("Hans hat recht.", False, True),
        ("Bo hat einen Anhang gesendet.", False, True),
        ("Hans schau https://example.org", True, True),
        ("le gustó un mensaje", False, True),
        ("deine Nachricht 😂", False, True),
        ("I missed your message, my phone was in quiet mode.", False, True),
    ],
)
def test_instagram_notices_in_other_languages(write, text, share, typed):
    export = thread("T", ["Hans Meier"], ("Hans Meier", "a"), ("Hans Meier", text))
    export["messages"][0] |= {"share": {"link": "https://example.org"}} if share else {}
    assert [m.text for m in read(write("a.json", export))] == ["a", text][: 1 + typed]


def test_telegrams_rich_lists_and_quotes(write):
    def plain(text):
        return {"text": {"type": "plain", "text": text}}

    items = [
        {"content": "text"} | plain("eggs"),
        {"blocks": [{"type": "paragraph"} | plain("tea")]},
    ]
    blocks = [{"type": "list", "items": items}, {"type": "divider"}]
    blocks += [{"type": "quote", "caption": {"type": "empty"}} | plain("soon")]
    export = telegram((0, 1, "Al", ""))
    export["messages"][0]["rich_message"] = {"rtl": False, "blocks": blocks}
    assert read(write("result.json", export))[0].text == "eggs\ntea\nsoon"


def test_telegrams_pages_are_one_chat_on_the_wall_clock_without_bots(cases, write):
    page = (cases / "tg_html_export.html").read_text("utf-8").replace("+00:00", "+01:00")
    bot = page.replace("\nWren Abara\n       <", '\nWren <span class="details">via @gif</span>\n<')
    files = {"messages.html": page, "messages2.html": bot.replace("18.01.", "19.01.")}
    files["lists/chats.html"] = '<html><div class="page_body list_page"></div></html>'
    summary = Summary()
    messages = read(write("a.zip", files), summary=summary)
    assert [m[2:4] for m in messages[4:]] == [(datetime(2025, 1, 19, 14, 5, 3), "Wren Abara")]
    assert not summary.notes


def test_snapchat_before_2024(write):
    row = {"Media Type": "TEXT", "Created": "2022-02-02 12:00:00 UTC"}
    history = {
        "Received Saved Chat History": [row | {"From": "bo", "Text": "it&#39;s on"}],
        "Sent Saved Chat History": [row | {"To": "bo", "Text": "k"}],
    }
    files = {"json/chat_history.json": history, "html/chat_history.html": "<html></html>"}
    files["json/account.json"] = {"Basic Information": {"Username": "al"}}
    assert [(m.sender, m.text, m.conversation, m.own) for m in read(write("a.zip", files))] == [
        ("bo", "it's on", "bo", False),
        ("al", "k", "bo", True),
    ]


def test_discords_table_of_a_group_chat(write):
    notices = ["Added Bo K to the group.", "Removed a recipient.", "Left the group."]
    notices += ["Started a call that lasted 1,204 minutes.", "Changed the channel name: soup"]
    rows = "".join(f'1,al,2025-05-17,"{text}",,\n' for text in [*notices, "left the group"])
    path = write("a.csv", f"AuthorID,Author,Date,Content,Attachments,Reactions\n{rows}")
    assert [message.text for message in read(path)] == ["left the group"]


def test_the_owner_is_in_every_thread_or_in_another_zips_profile(write):
    one = thread("Soup", ["Ann", "Bo", "Cy"], ("Ann", "a"), ("Bo", "b"))
    two = thread("Tea", ["Bo", "Dee", "Eve"], ("Dee", "d"))
    assert [m.text for m in read(write("1.json", one), write("2.json", two)) if m.own] == ["b"]
    profile = {"profile_user": [{"string_map_data": {"Name": {"value": "Ann"}}}]}
    zips = write("1.zip", {"inbox/soup/message_1.json": one}), write("2.zip", {"me.json": profile})
    assert [m.own for m in read(*zips)] == [True, False]


@pytest.mark.parametrize(
    ("part", "cause"), [("", "is empty"), ('{"participants": [{', "is cut off")]
)
def test_a_part_cut_before_its_messages_is_named(write, part, cause):
    files = {"t/message_1.json": thread("T", ["Ann"], ("Ann", "a")), "t/message_2.json": part}
    summary = Summary()
    read(write("a.zip", files), summary=summary)
    assert f"message_2.json {cause}" in str(summary)


def test_a_long_post_is_read_whole(write):
    post = {
        "created_at": "Mon Apr 04 12:00:05 +0000 2022",
        "full_text": "Moths are… https://t.co/1",
    }
    note = {"createdAt": "2022-04-04T12:00:05.000Z", "core": {"text": "Moths are great"}}
    text = str([post]).replace("'", '"'), str([{"noteTweet": note}]).replace("'", '"')
    files = {"data/tweet.js": f"window.YTD.tweet.part0 = {text[0]}"}
    files["data/note-tweet.js"] = f"window.YTD.note_tweet.part0 = {text[1]}"
    assert [m.text for m in read(write("x.zip", files))] == ["Moths are great"]


def test_an_old_discord_package(write):
    rows = 'ID,Timestamp,Contents,Attachments\n1,2021-01-02 03:04:05.100000+00:00,"a\nb",\n'
    files = {"messages/88/messages.csv": rows, "account/user.json": {"id": "1", "username": "pilz"}}
    assert [(m.sender, m.text, m.own) for m in read(write("a.zip", files))] == [
        ("pilz", "a\nb", True)
    ]


@pytest.mark.parametrize(
    "prose",
    [
        "Monday, 4 March 2024 at 13:05:30 UTC",
        "Monday, March 4, 2024 at 1:05:30\u202fPM UTC",
        "Montag, 4. März 2024 um 13:05:30 UTC",
        "lunes, 4 de marzo de 2024, 13:05:30 UTC",
        "lundi 4 mars 2024 à 13:05:30 UTC",
        "segunda-feira, 4 de março de 2024 às 13:05:30 UTC",
        "2024年3月4日月曜日 13時05分30秒 UTC",
        "2024年3月4日星期一 UTC 下午1:05:30",
        "maanantai 4. maaliskuuta 2024 klo 13.05.30 UTC",
        "lundi 4 mars 2024 à 13 h 05 min 30 s UTC",
        "Δευτέρα 4 Μαρτίου 2024 στις 1:05:30 μ.μ. UTC",
        "13:05:30 UTC Thứ Hai, 4 tháng 3, 2024",
        "सोमवार, 4 मार्च 2024 को 1:05:30 pm UTC बजे",
        "วันจันทร์ที่ 4 มีนาคม พ.ศ. 2567 เวลา 13 นาฬิกา 05 นาที 30 วินาที UTC",
        "יום שני, 4 במרץ 2024 בשעה 13:05:30 UTC",
        "دوشنبه ۱۴ اسفند ۱۴۰۲ ساعت ۱۳:۰۵:۳۰ (UTC)",
    ],
)
def test_google_chat_dates(write, prose):
    row = {"creator": {"name": "A", "email": "a@example.org"}, "created_date": prose, "text": "x"}
    time = read(write("a.json", {"messages": [row]}))[0].time
    assert time == datetime(2024, 3, 4, 13, 5, 30, tzinfo=UTC)
