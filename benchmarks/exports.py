"""Invented exports of any size, in every format, for the reading benchmark."""

import base64
import csv
import json
import random
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import groupby

PEOPLE = ["Maren Holt", "Tobias Quill", "Żaneta Wróbel", "Olu Bankole", "Rafa", "+44 7700 900412"]
SENTENCE = (
    "ok so the ferry is at ten and I think we should bring soup, but don't tell anyone yet haha "
    "see you there tomorrow? yes no maybe that's what she said about the café on Friday lol 😂"
)
WORDS = SENTENCE.split()


def chat(count):
    """Yield a sender, a time and a text. One text in twenty has two lines."""
    chance, time = random.Random(0), datetime(2020, 1, 13, tzinfo=UTC)
    for _ in range(count):
        time += timedelta(seconds=chance.randrange(1, 400))
        text = " ".join(chance.choices(WORDS, k=chance.randint(1, 16)))
        if chance.random() < 0.05:
            text += "\n" + " ".join(chance.choices(WORDS, k=5))
        yield chance.choice(PEOPLE), time, text


def _whatsapp(path, rows, record, media):
    """Every twentieth record is a photo."""
    with path.open("w", encoding="utf-8", newline="") as file:
        for place, (sender, time, text) in enumerate(rows):
            file.write(record(sender, time, media if place % 20 == 7 else text))


def android(path, rows):
    def record(sender, time, text):
        return f"{time:%d/%m/%Y, %H:%M} - {sender}: {text}\n"

    _whatsapp(path, rows, record, "<Media omitted>")


def iphone(path, rows):
    def record(sender, time, text):
        mark = "\u200e" if text[0] == "\u200e" else ""
        clock = f"{time.hour % 12 or 12}:{time:%M:%S}\u202f{'AM' if time.hour < 12 else 'PM'}"
        return f"{mark}[{time.month}/{time.day}/{time:%y}, {clock}] {sender}: {text}\r\n"

    _whatsapp(path, rows, record, "\u200eimage omitted")


def sms(path, rows, attachment_bytes=0):
    """With attachments, every message is an MMS that has one."""
    data = base64.b64encode(random.Random(0).randbytes(attachment_bytes * 3 // 4)).decode()
    with path.open("w", encoding="utf-8") as file:
        file.write("<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<smses>\n")
        for sender, time, text in rows:
            number = PEOPLE.index(sender)
            body = text.replace("\n", "&#10;").replace("😂", "&#55357;&#56834;")
            box, date = 1 if number else 2, int(time.timestamp() * 1000)
            shared = f'address="+1555010010{number}" date="{date}" contact_name="{sender}" read="1"'
            if data:
                file.write(f'<mms {shared} msg_box="{box}"><parts><part ct="video/mp4" data="')
                file.write(data)
                file.write(f'"/><part ct="text/plain" text="{body}"/></parts></mms>\n')
            else:
                file.write(f'<sms protocol="0" {shared} type="{box}" body="{body}" toa="null"/>\n')
        file.write("</smses>\n")


def _json(path, value, prefix=""):
    path.write_text(prefix + json.dumps(value), encoding="utf-8")


def _lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values), encoding="utf-8")


def messenger(path, rows):
    def spoiled(text):
        return text.encode().decode("latin-1")

    messages = [
        {"sender_name": spoiled(s), "timestamp_ms": t.timestamp() * 1000, "content": spoiled(x)}
        for s, t, x in rows
    ]
    people = [{"name": spoiled(name)} for name in PEOPLE]
    _json(path, {"participants": people, "messages": messages[::-1], "title": "Ferry"})


def telegram(path, rows):
    messages = [
        {
            "type": "message",
            "date_unixtime": str(int(time.timestamp())),
            "from": sender,
            "from_id": f"user{PEOPLE.index(sender)}",
            "text": text,
            "text_entities": [{"type": "plain", "text": text}],
        }
        for sender, time, text in rows
    ]
    _json(path, {"name": "Ferry", "type": "private_group", "id": 9, "messages": messages})


def web(path, rows):
    def record(sender, time, text):
        clock = f"{time.hour % 12 or 12}:{time:%M:%S %p}"
        return f"[{time.month}/{time.day}/{time:%y}, {clock}] {sender}: {text}\n"

    _whatsapp(path, rows, record, "<image omitted>")
    path.write_bytes(b"Messages and calls are end-to-end encrypted.\n" + path.read_bytes())


def small_chats(path, rows):
    """Write a zip of WhatsApp chats of twenty messages each."""
    rows = list(rows)
    with zipfile.ZipFile(path, "w") as archive:
        for start in range(0, len(rows), 20):
            lines = (f"{t:%Y-%m-%d, %H:%M} - {s}: {x}\n" for s, t, x in rows[start : start + 20])
            archive.writestr(f"WhatsApp Chat with {start:07}.txt", "".join(lines))


def telegram_html(path, rows):
    def record(sender, time, text):
        lines = escape(text).replace("\n", "<br>")
        return (
            '<div class="message default clearfix">\n <div class="body">\n'
            f'  <div class="pull_right date details" title="{time:%d.%m.%Y %T} UTC+01:00"></div>\n'
            f'  <div class="from_name">\n{sender}\n  </div>\n'
            f'  <div class="text">\n{lines}\n  </div>\n </div>\n</div>\n'
        )

    records = "".join(record(*row) for row in rows)
    path.write_text(f"<!DOCTYPE html>\n<html>\n{records}</html>\n", encoding="utf-8")


def snapchat(path, rows):
    messages = [
        {"From": s, "Media Type": "TEXT", "Created": f"{t:%F %T} UTC", "Content": x}
        for s, t, x in rows
    ]
    _json(path, {"ferry": messages[::-1]})


def _by_day(path, title, rows, day, record):
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"{title}\r\n")
        for date, some in groupby(rows, lambda row: row[1].date()):
            file.write(f"\r\n{day(date)}\r\n")
            file.writelines(f"{record(*row)}\r\n" for row in some)


def line(path, rows):
    def record(sender, time, text):
        return f"{time:%R}\t{sender}\t" + (f'"{text}"' if "\n" in text else text)

    _by_day(path, "[LINE] Chat history in Ferry", rows, "{:%a, %m/%d/%Y}".format, record)


def kakaotalk(path, rows):
    record = "{1:%B %d, %Y, %I:%M %p}, {0} : {2}".format
    _by_day(path, "KakaoTalk Chats with Ferry", rows, "{:%B %d, %Y, %I:%M %p}".format, record)


def imessage(path, rows):
    def row(sender, time, text):
        data, number = text.encode(), PEOPLE.index(sender)
        body = b"\x04\x0bstreamtypedNSString\x84\x01\x2b\x81" + len(data).to_bytes(2, "little")
        return body + data, int(time.timestamp() - 978_307_200) * 10**9, number == 0, number + 1

    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE handle (id)")
        database.execute("CREATE TABLE message (attributedBody, date, is_from_me, handle_id)")
        database.executemany("INSERT INTO handle VALUES (?)", zip(PEOPLE))
        database.executemany("INSERT INTO message VALUES (?, ?, ?, ?)", (row(*r) for r in rows))


def x(path, rows):
    posts = [
        {"tweet": {"created_at": f"{time:%a %b %d %H:%M:%S %z %Y}", "full_text": text}}
        for _, time, text in rows
    ]
    _json(path, posts[::-1], "window.YTD.tweets.part0 = ")


def discord(path, rows):
    messages = [
        {
            "type": "Default",
            "timestamp": t.isoformat(),
            "content": x,
            "author": {"id": s, "name": s},
        }
        for s, t, x in rows
    ]
    _json(path, {"guild": {}, "channel": {"id": "1", "name": "ferry"}, "messages": messages})


def slack(path, rows):
    (path / "ferry").mkdir(parents=True)
    _json(path / "users.json", [{"id": name, "name": name, "real_name": name} for name in PEOPLE])
    for day, some in groupby(rows, lambda row: row[1].date()):
        messages = [
            {"type": "message", "user": s, "text": x, "ts": str(t.timestamp())} for s, t, x in some
        ]
        _json(path / "ferry" / f"{day}.json", messages)


def signal(path, rows):
    def item(sender, time, text):
        sent, body = int(time.timestamp() * 1000), {"text": {"body": text}}
        return {"chatItem": {"authorId": sender, "dateSent": str(sent), "standardMessage": body}}

    people = [{"recipient": {"id": n, "contact": {"profileGivenName": n}}} for n in PEOPLE]
    _lines(path, [{"backupTimeMs": "1"}, *people, *(item(*row) for row in rows)])


def google_chat(path, rows):
    prose = "%A, %B %d, %Y at %I:%M:%S %p UTC"
    messages = [
        {"creator": {"name": s, "email": s}, "created_date": t.strftime(prose), "text": x}
        for s, t, x in rows
    ]
    _json(path, {"messages": messages})


def json_lines(path, rows):
    _lines(path, ({"sender": s, "text": x, "time": t.isoformat()} for s, t, x in rows))


def own_keys(path, rows):
    """JSON Lines in which each row has a key that no other has."""
    rows = enumerate(rows)
    _lines(path, ({"sender": s, "text": x, "time": f"{t}", f"k{n}": 1} for n, (s, t, x) in rows))


def json_list(path, rows):
    _json(path, [{"sender": s, "text": x, "time": t.isoformat()} for s, t, x in rows])


def table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("sender", "time", "text"), *rows])


def workbook(path, rows):
    def cells(*values):
        return "".join(f'<c t="inlineStr"><is><t>{escape(str(v))}</t></is></c>' for v in values)

    sheet = "".join(f"<row>{cells(*row)}</row>" for row in [("sender", "time", "text"), *rows])
    link = '<Relationship Id="a" Type="/worksheet" Target="sheet.xml"/>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", '<workbook><sheet id="a"/></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("xl/sheet.xml", f"<worksheet>{sheet}</worksheet>")


def nus(path, rows):
    messages = "".join(
        f"<message><text>{text}</text><source><userProfile><userID>{sender}</userID></userProfile>"
        f'</source><messageProfile time="{time:%Y.%m.%d %H:%M:%S}"/></message>\n'
        for sender, time, text in rows
    )
    path.write_text(f"<smsCorpus>{messages}</smsCorpus>", encoding="utf-8")


def text_files(path, rows):
    path.mkdir()
    for sender, some in groupby(sorted(rows), lambda row: row[0]):
        (path / f"{sender}.txt").write_text("\n".join(row[2] for row in some), encoding="utf-8")


WRITERS = {
    "WhatsApp, Android": android,
    "WhatsApp, iPhone": iphone,
    "WhatsApp Web": web,
    "Small chats in a zip": small_chats,
    "SMS backup": sms,
    "Messenger": messenger,
    "Telegram": telegram,
    "Telegram HTML": telegram_html,
    "Snapchat": snapchat,
    "LINE": line,
    "KakaoTalk": kakaotalk,
    "iMessage": imessage,
    "X": x,
    "Discord": discord,
    "Slack": slack,
    "Signal": signal,
    "Google Chat": google_chat,
    "JSON Lines": json_lines,
    "JSON Lines with a new key in each row": own_keys,
    "JSON": json_list,
    "CSV": table,
    "Excel": workbook,
    "NUS corpus": nus,
    "Text files": text_files,
}
