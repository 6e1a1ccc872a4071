import gzip
import json
import tracemalloc
from datetime import UTC, datetime

import pandas as pd
import polars as pl
import pytest

from benchmarks import exports
from textkin.messages import (
    Message,
    Summary,
    UnreadableInput,
    from_frame,
    read,
    read_labels,
    stream,
    to_columns,
)

CLEAN = [Message("Zoë", "a, b; c"), Message("7", "ok"), Message("7", "ok")]
ROWS = [{"Author": message.sender, "BODY": message.text} for message in CLEAN]


@pytest.mark.parametrize(
    "content",
    [
        'sender,text\nZoë,"a, b; c"\n7,ok\n7,ok',
        "\ufeffsep=;\r\nMy study;\r\n;\r\n User Name ;Message\r\n"
        'Zoë;"a, b; c"\r\n;\r\n7;ok\r\n7 ;ok\r\n',
        "id\tTEXT\tfrom\r1\ta, b; c\tZoë\r\r2\tok\t7\r3\tok\t7\t\r",
        'sender, text\nZoë, "a, b; c"\n7, ok\n7, ok\n',
        "\n\n".join(map(json.dumps, ROWS)),
        '{"sender": "Zoë", "text": "a, b; c"}\r\n{"Sender": 7, "Text": "ok"}\r\n'
        '{"sender": 7.0, "text": "ok"}',
        gzip.compress("\n".join(map(json.dumps, ROWS)).encode()),
        ROWS,
        {"about": "x", "messages": ROWS},
        *(pd.DataFrame(ROWS).to_json(orient=way) for way in ("columns", "split", "index")),
    ],
)
def test_tables_as_people_save_them(write, content):
    assert read(write("corpus", content)) == CLEAN


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-14 21:05",
        "14/03/2024 21:05",
        "3/14/24 9:05 PM",
        "14.03.2024 21.05",
        "2024/3/14 21:05:00",
        "14-Mar-24 21:05",
        "March 14th, 2024 at 9:05 p.m.",
        "45365.8784722222",
        "2024-03-14T23:05:00+02:00",
        "Thu Mar 14 21:05:00 +0000 2024",
        "Thu, 14 Mar 2024 16:05:00 -0500",
        "20240314210500",
        "1710450300",
        "1710450300000",
    ],
)
def test_times_as_people_write_them(write, cell):
    time = read(write("a.csv", f"sender;text;Created At\nAnn;hi;{cell}\n"))[0].time
    assert time.tzinfo in (None, UTC)
    assert time.replace(tzinfo=None) == datetime(2024, 3, 14, 21, 5)


def test_day_and_month_are_settled_by_the_whole_file_or_asked_for(write):
    rows = "date,time,sender,text\n" + "04/05/2021,10:00,Ann,so - yes\n" * 3000
    with pytest.raises(UnreadableInput, match=r"04/05/2021 in row 1 .*date_order"):
        read(write("a.csv", rows))
    assert read(write("a.csv", rows), date_order="dmy")[0].time == datetime(2021, 5, 4, 10)
    assert read(write("a.csv", rows + "04/25/2021,,Bo,x"))[0].time == datetime(2021, 4, 5, 10)


def test_other_columns_can_be_named(cli, write):
    path = write("a.csv", "who,text,time\nAnn,hi,whenever\n")
    assert "name the sender column (--sender-column)" in cli("read", path, ok=False).stderr
    assert "or none (--time-column)" in cli("read", path, "--sender-column=Who", ok=False).stderr
    done = cli("read", path, "--sender-column=Who", "--time-column=none", "--rename", "ann=Ann Lee")
    assert json.loads(done.stdout)["sender"] == "Ann Lee"


def test_gaps_are_counted_and_half_an_emoji_is_replaced(write):
    rows = [{"sender": "A", "text": t} for t in ("x\ud83d", "\\ud83d😂", " ", None)] + [
        {"text": "y"}
    ]
    summary = Summary()
    messages = read(write("a.jsonl", "\n".join(map(json.dumps, rows))), summary=summary)
    assert [message.text for message in messages] == ["x\ufffd", "\\ud83d😂"]
    assert "Left out: 2 empty messages, 1 row with no sender." in str(summary)


def test_only_rows_with_times_are_merged_across_files(write):
    timed, untimed = "sender,text,time\n" + "A,ok,2024-03-14\n" * 2, "sender,text\nA,ok\n"
    assert len(read(write("1.csv", timed), write("2.csv", timed + "A,ok,2024-03-14\n"))) == 3
    assert len(read([write("1.csv", untimed), write("2.csv", untimed)])) == 2


def test_a_folder_with_a_file_for_each_sender(write):
    write("people/README.txt", "About this corpus")
    write("people/Zoe\u0308.txt", "\ufeffhi\r\n\r\n<#> ok\r\n")
    folder = write("people/Bo.TXT", "yo").parent
    write("people/Cy.txt", "")
    summary = Summary()
    messages = read(folder, summary=summary)
    assert [m[:2] for m in messages] == [("Bo", "yo"), ("Zoë", "hi"), ("Zoë", "<#> ok")]
    assert "Cy.txt is empty" in str(summary)


def test_text_files_beside_a_table_are_not_passed_over_in_silence(write):
    summary = Summary()
    files = {"a.txt": "hi", "b.txt": "yo", "people.csv": "name,comment\na,keen"}
    read(write("a.zip", files), summary=summary)
    assert "passed over for people.csv" in str(summary)


def test_the_chinese_nus_corpus(data):
    summary = Summary()
    read(data / "nus" / "smsCorpus_zh_xml_2015.03.09.zip", summary=summary)
    assert (summary.read.total() + summary.left_out.total(), len(summary.senders)) == (31_465, 594)


@pytest.mark.parametrize("writer", [exports.json_lines, exports.table])
def test_a_stream_does_not_hold_the_corpus(tmp_path, writer):
    writer(tmp_path / "corpus", exports.chat(30_000))
    tracemalloc.start()
    count = sum(1 for _ in stream(tmp_path / "corpus"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 30_000
    assert peak < 4_000_000  # The list takes twice this.


@pytest.mark.parametrize("library", [pd, pl])
def test_frames_both_ways(cases, library):
    for name in (
        "sms_type_codes.xml",
        "wa_android_bom_crlf_ambiguous.txt",
        "wa_android_fi_klo.txt",
    ):
        messages = [*read(cases / name), Message("Ann", "hi")]
        assert from_frame(library.DataFrame(to_columns(messages))) == messages


def test_labels_as_people_save_them(write):
    content = "\ufeffSurvey;\r\n\r\nid;Handle ;Age Group\r\n1;@zoe;<30\r\n;;\r\n2;BO;>30 \r\n"
    content += "3;Cy;N/A\r\n4;Dee;Old\r\n5;Eve;OLD\r\n"
    labels = read_labels(
        write("a.csv", content), "age_group", ["Zoë", "Bo", "Cy", "Dee", "Eve", "X"]
    )
    assert labels == {"Zoë": "<30", "Bo": ">30", "Dee": "Old", "Eve": "Old"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sender,age\nAnn,3\n", "no column “party”: choose one of sender, age"),
        ("sender,party\nBo,R\n", "labels none of the senders"),
        ("sender,party\nAnn,R\nAnn,D\n", "more than one party"),
    ],
)
def test_label_files_that_do_not_fit(write, content, cause):
    with pytest.raises(UnreadableInput, match=cause):
        read_labels(write("a.csv", content), "party", ["Ann"])


def test_names_that_look_the_same_are_joined_and_near_ones_pointed_out(write):
    summary = Summary()
    read(write("a.csv", "sender,text\nZoë,a\nZoe\u0308,b\nann,c\nANN,d\n"), summary=summary)
    assert summary.senders == {"Zoë", "ann", "ANN"}
    assert "ANN, ann" in str(summary)


@pytest.mark.parametrize(
    "content",
    [
        "Datum;Name;Nachricht\n14.03.2024 21:05;Ann;hi\n",
        "Datum;Uhrzeit;Absender;Text\n45365;0,878472222;Ann;hi\n",
        "fecha,hora,remitente,mensaje\n14/03/2024,9:05 p. m.,Ann,hi\n",
        "日付,時刻,送信者,本文\n2024/03/14,21:05,Ann,hi\n",
        "Kuupäev,sender,text\n2024-03-14 21:05,Ann,hi\n",
    ],
)
def test_columns_in_other_languages(write, content):
    assert read(write("a.csv", content)) == [Message("Ann", "hi", datetime(2024, 3, 14, 21, 5))]


def test_a_birthday_is_not_taken_for_the_time(write):
    rows = "born,sender,text\n1990-03-14,Ann,a\n1990-03-14,Ann,b\n1985-01-20,Bo,c\n"
    assert {message.time for message in read(write("a.csv", rows))} == {None}


def test_a_year_is_a_year_and_a_small_number_no_time(write):
    assert read(write("a.csv", "sender,text,time\nA,x,2021\n"))[0].time == datetime(2021, 1, 1)
    for number in ("12.5", "202103"):
        with pytest.raises(UnreadableInput, match="no date"):
            read(write("a.csv", f"sender,text,time\nA,x,{number}\n"))


def test_short_rows_and_leading_spaces_of_known_senders_are_rows(write):
    rows = "sender,text\nAnn,a\nBo, b\nAnn\nAnn, c\nCy, d\n"
    assert [message.text for message in read(write("a.csv", rows))] == ["a", " b", " c", " d"]


def test_a_time_column_is_found_after_many_other_keys(write):
    rows = [{"sender": "A", "text": "x", f"k{number}": 1} for number in range(3000)]
    rows.append({"sender": "A", "Text": "y", "time": "2024-03-14"})
    last = read(write("a.jsonl", "\n".join(map(json.dumps, rows))))[-1]
    assert last == Message("A", "y", datetime(2024, 3, 14))
