"""Picking exports, answering questions about them, and editing who is who."""

import json
import shutil
import zipfile

import pytest

import textkin
from tests.site import steps
from tests.site.steps import SAMPLE
from textkin.app.chat import MOST_BYTES

VERIFY, REPORT = "Is this really them?", "See who texts like whom"


@pytest.fixture
def tab(visit):
    return visit()[0]


@pytest.fixture(scope="module")
def messages():
    return textkin.read(SAMPLE)


@pytest.fixture
def small(tmp_path):
    return steps.write_chat(tmp_path / "small.txt", [("Zed", "hello"), ("<img src=x>Yo", "hi")] * 3)


def offered(tab):
    steps.reaches(tab, "verify")
    return set(tab.run("() => [...claimed.options].map(option => option.value)")[1:])


def numbers(tab):
    steps.finished_report(tab)
    tab.tap("Save")
    return json.loads(steps.saved(tab, "Save the numbers"))


def test_back_and_forward_keep_the_export(tab, small):
    steps.pick(tab, VERIFY, small)
    assert offered(tab) == {"Zed", "<img src=x>Yo"}
    tab.driver.back()
    tab.sees("2 people, 6 messages")
    assert steps.screen(tab) == "home"
    tab.driver.forward()
    assert offered(tab) == {"Zed", "<img src=x>Yo"}


def test_a_second_file_adds_to_the_first(tab, small, tmp_path):
    steps.pick(tab, VERIFY, small)
    offered(tab)
    steps.go_home(tab)
    tab.find("#home-chat").click()
    (tmp_path / "other").mkdir()
    tab.pick("#files", steps.write_chat(tmp_path / "other" / small.name, [("Abe", "so")] * 2))
    tab.sees("3 people, 8 messages")
    tab.tap("Remove")
    tab.sees("1 person, 2 messages")


def test_a_photo_beside_an_export_is_skipped_and_named(tab, small, tmp_path):
    (photo := tmp_path / "beach.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(500))
    steps.pick(tab, VERIFY, photo, small)
    tab.sees("Skipped: beach.jpg")
    tab.tap("Continue")
    assert len(offered(tab)) == 2


def test_a_document_is_named_for_what_it_is(tab, tmp_path):
    with zipfile.ZipFile(tmp_path / "notes.docx", "w") as document:
        document.writestr("[Content_Types].xml", "<Types/>")
        document.writestr("word/document.xml", "<document/>")
    steps.pick(tab, VERIFY, tmp_path / "notes.docx")
    steps.is_told(tab, "notes.docx")
    assert "document" in tab.text("#problem")


def test_a_file_that_can_no_longer_be_read_is_survived(tab, small, tmp_path):
    gone = shutil.copy(SAMPLE, tmp_path / "gone.txt")
    steps.pick(tab, VERIFY, gone)
    offered(tab)
    gone.unlink()
    steps.go_home(tab)
    tab.find("#home-chat").click()
    tab.pick("#files", small)
    tab.sees("gone.txt could not be opened")
    tab.sees("2 people, 6 messages")


def test_a_tables_columns_and_date_order_are_asked_on_screen(tab, tmp_path):
    rows = ["a,b,time", "Ann,hello there,04/05/2024 10:00", "Bo,well well,05/06/2024 10:00"]
    (tmp_path / "table.csv").write_text("\n".join(rows))
    steps.pick(tab, VERIFY, tmp_path / "table.csv")
    answers = {"who wrote": "a", "holds the messages": "b", "comes first": "The month"}
    while answers:
        asked = tab.until(lambda: next((q for q in answers if q in tab.text("#pick")), None))
        tab.run("() => document.querySelector('.question').scrollIntoView()")
        tab.tap(answers.pop(asked))
    assert offered(tab) == {"Ann", "Bo"}
    assert tab.run(steps.CHAT)["found"]["days"] == ["2024-04-05", "2024-05-06"]


def test_past_the_limit_it_points_to_the_command_and_keeps_the_chat(tab, small, tmp_path):
    steps.pick(tab, VERIFY, small)
    offered(tab)
    steps.go_home(tab)
    tab.find("#home-chat").click()
    with steps.write_chat(tmp_path / "huge.txt", [("Al", "hi")] * 9999).open("ab") as huge:
        huge.truncate(MOST_BYTES + 1)
    tab.pick("#files", huge.name)
    steps.is_told(tab, "textkin report")
    steps.go_home(tab)
    tab.tap(VERIFY)
    assert steps.check(tab, "Zed", ["hey"])["verdict"] == "unsure"


def test_too_little_text_leaves_the_user_where_they_can_add_more(tab, small):
    steps.pick(tab, REPORT, small)
    steps.is_told(tab, "longer export")
    assert steps.screen(tab) == "pick"
    assert "--" not in tab.text("#problem")


def test_people_are_merged_renamed_and_left_out_within_a_period(tab, messages):
    first, second, third, fourth, *_ = dict.fromkeys(message.sender for message in messages)
    since = messages[len(messages) // 10].time.date().isoformat()
    steps.pick(tab, REPORT, SAMPLE)
    steps.finished_report(tab)
    tab.tap("Edit people")
    for sender, field, value in [(first, "#same-as", second), (third, "#new-name", "<b>Z</b>")]:
        tab.tap(f"Edit {sender}")
        tab.fill(field, value)
        tab.tap("Done")
    tab.tap(fourth)
    tab.fill("#since", since)
    tab.tap("Update the report")
    kept = textkin.read(SAMPLE, names={first: second, third: "<b>Z</b>"}, since=since)
    expected = textkin.Report.of(m for m in kept if m.sender != fourth).summary()["style"]
    assert [(pair["senders"], pair["similarity"]) for pair in numbers(tab)["style"]["closest"]] == [
        (pair["senders"], pytest.approx(pair["similarity"], abs=1e-6))
        for pair in expected["closest"]
    ]


def test_an_anonymous_copy_and_a_picture_without_names_name_nobody(tab, messages):
    steps.pick(tab, REPORT, SAMPLE)
    steps.finished_report(tab)
    tab.tap("Save")
    page = steps.saved(tab, "Save an anonymous copy").decode()
    assert "Person 1" in page
    tab.tap("Picture")
    steps.reaches(tab, "picture")
    tab.fill("#picture-second", "1")
    tab.until("() => document.getElementById('picture-preview').alt.includes(' & ')")
    tab.tap("Names")
    tab.until("() => document.getElementById('picture-preview').alt.includes('Guess')")
    said = tab.find("#picture-preview").get_attribute("alt")
    assert not [message.sender for message in messages if message.sender in page + said]


def test_cancelling_the_words_keeps_the_style_and_they_can_be_added_later(tab):
    steps.start_again(tab)
    tab.run("""() => new MutationObserver((_, observer) => {
        if (words.hidden) return;
        observer.disconnect();
        document.getElementById("words-cancel").click();
    }).observe(words, { attributes: true })""")
    tab.tap("Try it on a sample chat")
    tab.sees("This report is on style alone")
    tab.until(f"() => Boolean({steps.FRAME})")
    tab.tap("Try again")
    assert numbers(tab)["closest"]
