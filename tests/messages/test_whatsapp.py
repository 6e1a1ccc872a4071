from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textkin.messages import Summary, read

ARABIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def twelve(t, am="AM", pm="PM", form="{h}:{t:%M} {p}"):
    return form.format(h=t.hour % 12 or 12, t=t, p=am if t.hour < 12 else pm)


def day_part(t):
    part = ["at night", "in the morning", "in the afternoon", "in the evening"][t.hour // 6]
    return twelve(t, part, part)


SECONDS = "{h}:{t:%M:%S}\u202f{p}"
HEADERS = {
    "us": lambda t: f"{t.month}/{t.day}/{t:%y}, {twelve(t)} - ",
    "uk": lambda t: f"{t:%d/%m/%Y, %H:%M} - ",
    "lower case": lambda t: f"{t:%d/%m/%y}, {twelve(t, 'am', 'pm')} - ",
    "thin space": lambda t: f"{t:%d/%m/%y}, " + twelve(t, form="{h}:{t:%M}\u2009{p} - "),
    "spanish": lambda t: f"{t.day}/{t.month}/{t:%Y}, " + twelve(t, "a.\xa0m. - ", "p.\xa0m. - "),
    "canadian": lambda t: f"{t:%Y-%m-%d}, {twelve(t, 'a.m.', 'p.m.')} - ",
    "year first": lambda t: f"{t:%Y/%m/%d, %H:%M} - ",
    "german": lambda t: f"{t:%d.%m.%y, %H:%M} - ",
    "dutch": lambda t: f"{t:%d-%m-%Y %H:%M} - ",
    "indonesian": lambda t: f"{t:%d/%m/%y %H.%M} - ",
    "finnish": lambda t: f"{t.day}.{t.month}.{t.year} klo {t.hour}.{t:%M} - ",
    "bulgarian": lambda t: f"{t:%d.%m.%y} г., {t:%H:%M} ч. - ",
    "croatian": lambda t: f"{t.day}. {t.month}. {t.year}. {t:%H:%M:%S} ",
    "day parts": lambda t: f"{t:%d/%m/%Y}, {day_part(t)} - ",
    "korean": lambda t: f"{t:%Y. %m. %d.} " + twelve(t, "오전", "오후", "{p} {h}:{t:%M} - "),
    "japanese": lambda t: f"{t:%Y/%m/%d} " + twelve(t, "午前", "午後", "{h}:{t:%M}{p} - "),
    "2014": lambda t: f"{t.month}/{t.day}/{t:%y}, {twelve(t, form=SECONDS)}: ",
    "time first": lambda t: f"{t:%H:%M, %d/%m/%Y} - ",
    "month name": lambda t: f"{t.day} {t:%b %Y %H:%M} - ",
    "month first": lambda t: f"{t:%b} {t.day}, {t.year}, {twelve(t)} - ",
    "time, then month": lambda t: twelve(t, form="{h}:{t:%M}{p}, {t:%b} {t.day}, {t.year} - "),
    "no-break spaces": lambda t: f"{t:%d/%m/%Y,\xa0%H:%M}\xa0-\xa0",
    "iphone": lambda t: f"[{t:%d/%m/%Y}, {twelve(t, form=SECONDS)}] ",
    "iphone dots": lambda t: f"[{t.month}/{t.day}/{t:%y %H.%M.%S}] ",
    "iphone time first": lambda t: f"[{t:%H:%M:%S}, {t.month}/{t.day}/{t:%y}] ",
    "iphone chinese": lambda t: f"[{t:%Y/%m/%d} " + twelve(t, "上午", "下午", "{p}{h}:{t:%M:%S}] "),
    "buddhist": lambda t: f"[{t.month}/{t.day}/{t.year + 543} BE, {t:%H:%M:%S}] ",
    "reiwa": lambda t: f"[{t.month}/{t.day}/R{t.year - 2018}, {t:%H:%M:%S}] ",
    "arabic": lambda t: (
        f"[{t.day}\u200f/{t.month}\u200f/{t.year}، {twelve(t, 'ص', 'م', SECONDS)}] "
    ).translate(ARABIC),
    "arabic android": lambda t: f"{t.day}\u200f/{t.month}\u200f/{t.year}، {twelve(t, 'ص', 'م')} - ",
}
PIECES = ["ok", "a: b", " - ", "½…", "😂", "<3", "(hm)", "left", "\xa0", "\u2028", "\n", "\n\n"]
PIECES += ["\n[20/08, 22:41] Ruan: no", "\n25/08/2023 at noon", "٦", "@", "http://x.org", '"']
records = st.tuples(
    st.sampled_from(["Ann", "Cas - Plot 4 🌱", "+44 7700 900412", "~ Jo", "a:b", 'Bo "B" Li']),
    st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: f"x{''.join(pieces)}y"),
    st.datetimes(datetime(2020, 1, 1), datetime(2026, 1, 1)),
)


@pytest.mark.parametrize("shape", HEADERS)
@settings(max_examples=12)
@given(st.lists(records, max_size=8), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_a_chat_reads_back_in_each_header_shape(tmp_path_factory, shape, chat, end, bom):
    # One date with a day above 12 settles the order, and 2031 settles where the year is.
    chat = [*chat, ("Ann", "last", datetime(2031, 12, 30, 0, 5, 9))]
    header = HEADERS[shape]
    inner = "\n" if header(chat[0][2]).startswith("[") else end
    lines = [header(time) + f"{name}: {text}".replace("\n", inner) for name, text, time in chat]
    path = tmp_path_factory.getbasetemp() / "chat.txt"
    path.write_bytes(("\ufeff" * bom + end.join(lines) + end).encode())
    keeps_seconds = header(chat[-1][2]) != header(chat[-1][2] + timedelta(seconds=1))
    assert [message[:3] for message in read(path)] == [
        (name, text, time.replace(second=time.second * keeps_seconds, microsecond=0))
        for name, text, time in chat
    ]


@pytest.mark.parametrize(
    ("body", "typed"),
    [
        ("<メディアなし>", None),
        ("<Video note omitted>", None),
        ("<MÍDIA OCULTA>\nolha isso", "olha isso"),
        ("<Media omitted>\nplan.pdf", None),
        ("<Media omitted>\nfrom example.com", "from example.com"),
        ("\nPOLL:\nWhen?\nOPTION: today (2 votes)", None),
        ("IMG-20240517-WA0004.jpg (soubor přiložen)\nhezké", "hezké"),
        ("tides.pdf (file attached)\nTide table", None),
        ("ENCUESTA:\n¿Cuándo?\nOPCIÓN: hoy (2 votos)", None),
        ("Standort: https://maps.google.com/?q=48.1,11.5", None),
        ("The Crown\n1 High St\nhttps://foursquare.com/v/4b", None),
        ("Dit bericht is verwijderd ", None),
        ("vale <Se editó este mensaje.>", "vale"),
        ("tamam <Bu mesaj düzenlendi>", "tamam"),
        ("כן <ההודעה נערכה>", "כן"),
        ("はい <このメッセージは編集されました>", "はい"),
        ("ja <Boodskap opgedateer>", "ja"),
        ("Ez az üzenet törlésre került", None),
        ("\u200fمكالمة فيديو فائتة", None),
        ("このメッセージは削除されました。", None),
        ("تماس تصویری بی\u200cپاسخ", None),
        ("vị trí: https://maps.google.com/?q=21.0,105.8", None),
        ("meet here: https://maps.google.com/?q=21.0,105.8", ...),
        ("tartózkodási hely megosztva", None),
        ("EVENT: Swap\nEvent Description: a\nb\nEvent Start time: 1774695600000", None),
        ("סקר:\nמתי?\nאפשרות: היום (2 הצבעות)\nאפשרות: מחר (0 הצבעות)", None),
        ("so <insert joke here>", ...),
        ("so <your message here>", ...),
        ("ORDER: 2 chairs\nTracking: 1234567890123", ...),
        ("<div>", ...),
        ("<b>hi there</b>", ...),
        ("see notes.txt (the new one)", ...),
        ("TODO:\nmilk\neggs (a dozen)", ...),
        ("PLAN:\nleave at 6\nPS: bring food (please)", ...),
        ("image omitted", ...),
        ("\u200fمرحبا", ...),
        ("we are at https://maps.google.com/?q=48.1,11.5", ...),
    ],
)
def test_android_bodies(write, body, typed):
    chat = "".join(f"14/03/2024, 21:05 - Ann: {text}\n" for text in ("a", body, "z"))
    middle = [] if typed is None else [body if typed is ... else typed]
    assert [message.text for message in read(write("chat.txt", chat))] == ["a", *middle, "z"]


@pytest.mark.parametrize("mark", ["\u200e", ""], ids=["marked", "stripped"])
@pytest.mark.parametrize(
    ("body", "typed"),
    [
        ("^Bild weggelassen", None),
        ("^Ce message a été supprimé.", None),
        ("^Ann created group “Quiz”", None),
        ("^Messages and calls are end-to-end encrypted. Only people in this chat can read.", None),
        ("^Voice call, ^3 min", None),
        ("^<Anhang: 00000047-PHOTO.jpg>", None),
        ("plan.pdf • ^2 pages ^document omitted", None),
        ("plan.pdf • ^2 pages ^<attached: 00000047-plan.pdf>", None),
        ("look ^<attached: 00000048-PHOTO.jpg>", "look"),
        ("ja ^<Diese Nachricht wurde bearbeitet.>", "ja"),
        ("Inn (1 High St): https://foursquare.com/v/4b", None),
        ("<^Bild weggelassen>", None),
        ("2016-03-14-PHOTO-0001.jpg <^attached>", None),
        (" ^Standort: https://maps.google.com/?q=48.1,11.5", None),
        ("plan • ^2 पन्ने ^डॉक्यूमेंट छोड़ा गया", None),
        ("plan • ^صفحتان ٢ ^لم يتم إدراج المستند", None),
        ("deck.key • ^1,024 slides ^document omitted", None),
        ("^obraz pominięty", None),
        ("Ann left her keys", ...),
        ("why was the image omitted", ...),
    ],
)
def test_iphone_bodies(write, mark, body, typed):
    texts = ("^sticker omitted", "a", body, "z")
    chat = "".join(f"[14/03/2024, 21:05:00] Ann: {text}\r\n" for text in texts).replace("^", mark)
    middle = [] if typed is None else [body if typed is ... else typed]
    assert [message.text for message in read(write("chat.txt", chat))] == ["a", *middle, "z"]


def lines(*rows, day="14/03/2024"):
    return "".join(f"{day}, 21:{minute:02} - {text}\n" for minute, text in rows)


def test_unknowable_dates_give_no_times_until_the_order_is_named(write):
    path, summary = write("chat.txt", lines((1, "Ann: hi"), day="04/05/21")), Summary()
    assert read(path, summary=summary)[0].time is None
    assert summary.choices == {"date_order": ["dmy", "mdy"]}
    assert read(path, date_order="mdy")[0].time == datetime(2021, 4, 5, 21, 1)


def test_the_order_can_show_late_in_a_long_file(write):
    chat = lines((1, "Ann: " + "long " * 400), day="4/5/21") * 5000
    messages = read(write("chat.txt", chat + lines((1, "Ann: hi"), day="4/25/21")))
    assert {message.time.month for message in messages} == {4}


def test_a_message_longer_than_a_block_stays_whole(write):
    text = "\n".join(["line"] * 40_000)
    chat = f"[14/03/2024, 21:05:00] Ann: {text}\r\n[14/03/2024, 21:06:00] Bo: ok\r\n"
    assert [message.text for message in read(write("chat.txt", chat))] == [text, "ok"]


def test_overlapping_exports_count_once_and_real_repeats_stay(write):
    old = write(
        "old.txt", lines((1, "Ann: hi"), (2, "+44 77: ok"), (2, "+44 77: ok"), (3, "Ann: so"))
    )
    rows = [(2, "Bo: ok"), (2, "Bo: ok"), (3, "Ann: so"), (4, "Bo: ok")]
    new = write("new.txt", "".join(f"[3/14/24, 9:0{m}:30 PM] {text}\r\n" for m, text in rows))
    summary = Summary()
    messages = read(old, new, summary=summary)
    assert [message.text for message in messages] == ["hi", "ok", "ok", "so", "ok"]
    assert len({m.sender for m in messages}) == 2
    assert len({m.conversation for m in messages}) == 1
    assert "3 repeats" in str(summary)


def test_one_greeting_sent_to_two_people_counts_twice(write):
    first = write("a/chat.txt", lines((0, "Bo: soon"), (1, "Ann: happy new year")))
    second = write("b/chat.txt", lines((1, "Ann: happy new year"), (2, "Cy: and you")))
    messages = read(first, second)
    assert len(messages) == 4
    assert len({message.conversation for message in messages}) == 2


def test_a_chat_that_was_sent_in_the_chat_is_not_read(write):
    sent = [(1, f"Ann: {name} (file attached)\n{name}") for name in ("old.txt", "list.csv")]
    chat = lines(*sent, (2, "Bo: thanks"))
    files = {"WhatsApp Chat mit Bo.txt": chat, "old.txt": lines((5, "Cy: secret"))}
    files["list.csv"] = "name,comment\nDee,milk\n"
    folder = [write(f"unzipped/{name}", text) for name, text in files.items()].pop().parent
    for path in (write("a.zip", files), folder):
        assert [(m.text, m.conversation) for m in read(path)] == [("thanks", "Bo")]


def test_a_zip_of_several_exports_loses_none_but_a_zip_that_was_sent(write):
    def iphone(text):
        return write("i.zip", {"_chat.txt": f"[14/03/2024, 09:00:00] Cy: {text}\r\n"}).read_bytes()

    files = {"Bo.txt": lines((1, "Bo: a"), (2, "Bo: \u200esent.zip (file attached)"))}
    files |= {"Cy.zip": iphone("b"), "sent.zip": iphone("no"), "study/x.csv": "sender,text\nDee,c"}
    assert sorted(message.text for message in read(write("all.zip", files))) == ["a", "b", "c"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_message_edited_between_two_exports_counts_once(write, step):
    start = (1, "Ann: hi"), (1, "Bo: yo"), (2, "Ann: ok")
    old = write("old.txt", lines(*start, (2, "Ann: at 6")))
    new = write("new.txt", lines(*start, (2, "Ann: at 7 <This message was edited>"), (3, "Bo: k")))
    assert [m.text for m in read([old, new][::step])] == ["hi", "yo", "ok", "at 7", "k"]


def test_a_colon_in_a_finnish_notice(write):
    chat = lines((1, "Ann loi ryhmän ”Matka: 2024”"), (2, "Ann: hei"))
    assert [m[:2] for m in read(write("chat.txt", chat))] == [("Ann", "hei")]


def test_a_file_cut_in_a_header_says_so(write):
    summary = Summary()
    messages = read(write("chat.txt", lines((1, "Ann: hi")) + "14/03/2024, 2"), summary=summary)
    assert [message.text for message in messages] == ["hi"]
    assert "cut off" in str(summary)


def test_mixed_line_ends_are_undone_where_a_notice_shows_them(write):
    chat = "[14/03/2024, 21:05:00] Ann: \u200eimage omitted\n[14/03/2024, 21:06:00] Bo: a\r\n"
    chat += "[14/03/2024, 21:07:00] Ann: b\n[14/03/2024, 21:08:00] Bo: c\r\n"
    assert [message.text for message in read(write("chat.txt", chat))] == ["a", "b", "c"]


def test_mixed_line_ends_are_undone_where_time_runs_on(write):
    chat = "".join(f"[14/03/2024, 21:0{n}:00] Ann: {n}" + ("\n", "\r\n")[n % 2] for n in range(4))
    assert [message.text for message in read(write("chat.txt", chat))] == list("0123")


def test_spaces_that_copying_added_are_not_typed(write):
    chat = lines((1, "Ann: a b"), (2, "Bo: <Media omitted>"), (3, "Bo: c"))
    for copied in (chat.replace("\n", " \n"), chat.replace(" ", "\xa0")):
        assert [m[:2] for m in read(write("chat.txt", copied))] == [("Ann", "a b"), ("Bo", "c")]


def test_a_date_with_no_year_gives_no_time(write):
    chat = "28 Okt. 21:14 - Ann: a\n29 Okt. 09:00 - Bo: b\n"
    assert [m[:3] for m in read(write("chat.txt", chat))] == [("Ann", "a", None), ("Bo", "b", None)]


def test_odd_names_are_people(write):
    names = [
        'עו"ד כהן',
        'Jo "JJ',
        "Al 12”",
        "\u200e",
        "\u200f\u200b",
        "\ufeffBo\u200d",
        "👩\u200d🎨",
    ]
    rows = [(1, f"{name}: hi") for name in names] + [(2, 'Jo "JJ: it is 5"'), (3, "Meta AI: no")]
    rows += [(4, "Al a créé le groupe « Quiz: un »"), (5, 'Al建立了群組"Quiz: 一"')]
    assert [m.sender for m in read(write("chat.txt", lines(*rows)))] == [
        *names[:3],
        *("No name", "No name (2)", "Bo", names[-1], names[1]),
    ]


@pytest.mark.parametrize(
    ("body", "typed"),
    [
        ("<Bild weggelassen> schau mal", "schau mal"),
        ("foto.jpg (Datei angehängt) hier\nund da", "hier\nund da"),
        ("<document omitted> our plan.pdf", None),
        ("<image omitted> see notes.txt", "see notes.txt"),
        ("[Häufig weitergeleitet] Achtung", None),
        ("[Gestuur] <video omitted>", None),
        ("<message_history_notice message>", None),
        ("Umfrage: Wann?\n    - heute\n    - morgen", None),
        ("Café: Location: 48.1, -11.5 - https://maps.google.com/?q=48.1,-11.5", None),
        ("Contact: BEGIN:VCARD\nFN:Bo\nEND:VCARD", None),
        ("This message was deleted by admin Bo", None),
        ("<3 you (a lot) really", ...),
        ("Contact: whoever is there", ...),
    ],
)
def test_web_bodies(write, body, typed):
    chat = "Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.\n"
    chat += "[3/4/26, 9:05:10 AM] - Einstellungen geändert: nur Admins\n"
    chat += f"[3/4/26, 9:05:11 AM] Du: a\n[3/4/26, 9:05:12 PM] Bo: {body}\n"
    messages = read(write("Bo.zip", {"chat.txt": chat, "chat.md": "# Bo\n[9:05 AM] **Du:** a"}))
    others = [] if typed is None else [body if typed is ... else typed]
    assert messages[0][:5] == ("Me", "a", datetime(2026, 3, 4, 9, 5, 11), "Bo", True)
    assert [(m.text, m.own) for m in messages[1:]] == [(text, False) for text in others]


def test_an_export_repeated_many_times_counts_once(write):
    copies = {f"{number}.txt": lines((1, "Ann: hi"), (2, "Bo: yo")) for number in range(30)}
    assert len(read(write("a.zip", copies))) == 2
