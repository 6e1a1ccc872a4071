import json
import random
import re
from base64 import b64decode
from datetime import datetime, timedelta

import numpy as np
import pytest

from benchmarks import report_findings
from textkin import Message, Network, Recipe, Report, TextkinError
from textkin.report import gathering

PICTURE = 'base64,([^"]+)'


def nearest(report):
    return {person["name"]: person["nearest"][0]["name"] for person in report.summary()["people"]}


@pytest.mark.parametrize("method", ["wmd", "profile", "style", "match"])
def test_the_examples_pairs_are_found(messages, method):
    report = Report.of(messages, method=method)
    found = nearest(report)
    assert report.chosen.method == method and report.words.method in ("wmd", "profile")
    assert (found["Priya"], found["Howard"]) == ("Jess", "Margaret")


def test_scores_and_words_follow_their_people_through_the_reordering(messages, report):
    network = Network.of(messages)
    names = [person.name for person in report.people]
    places = [network.senders.index(name) for name in names]
    assert np.array_equal(report.similarities, network.similarities[np.ix_(places, places)])
    for (a, b), links in report.links.items():
        assert set(links) <= set(network.explain(names[a], names[b], 100))
    assert "omg" in report.pair("Jess", "Priya")["words"]
    dev = report.confusion.senders.index("Dev")
    assert report.confusion.scores(dev)[1] > 0.9


def test_a_quiet_sender_is_listed_and_not_scored(report):
    assert [person.name for person in report.too_little] == ["Olek"]
    assert "Olek" not in nearest(report)


def test_numbers_serve_as_labels(messages):
    figure = Report.of(messages, labels={"Dev": 0, "Jess": 1, "Priya": 1}).svg()
    assert all(f">{entry}<" in figure for entry in ("0 (1)", "1 (2)", "No label (2)"))


def test_too_many_senders_are_refused(messages):
    text = " ".join(message.text for message in messages[:25])
    with pytest.raises(TextkinError, match=r"2,001 senders .* index"):
        Report.of([Message(str(at), text) for at in range(2001)])


@pytest.mark.parametrize("left_out", [(), ("Margaret", "Howard", "Dev")], ids=["group", "couple"])
def test_an_anonymous_copy_holds_no_name_word_or_label(messages, labels, left_out):
    def mark(text):
        return re.sub("[A-Za-z]+", r"qzx\g<0>", text)

    marked = [
        Message(mark(m.sender), mark(m.text), m.time, "qzx")
        for m in messages
        if m.sender not in left_out
    ]
    marks = {mark(sender): mark(label) for sender, label in labels.items()}
    named = Report.of(marked, labels=marks, label="qzx")

    def contents(report):
        page = report.html()
        stills = [b64decode(still).decode() for still in re.findall(PICTURE, page)]
        return [re.sub(PICTURE, "", page), *stills, report.svg(), json.dumps(report.summary())]

    assert all("qzx" in content for content in contents(named))
    for content in contents(named.anonymous()):
        assert not re.search(r"qzx|\b2024\b|\\ud83d|[\U0001f300-\U0001faff]", content)


@pytest.mark.parametrize("cast", [("Priya", "Dev"), ("Priya", "Dev", "Howard", "Jess", "Olek")])
def test_an_anonymous_copy_is_the_same_whatever_people_and_labels_are_called(messages, cast):
    def copy(names, labels, turns):
        called = dict(zip(cast, names, strict=False))
        chat = [Message(called[s], m.text) for s in turns for m in messages if m.sender == s]
        return Report.of(chat, labels=dict(zip(names, labels, strict=True))).anonymous()

    first, second = copy("ABCDE", "xyyzx", cast), copy("ZYXWV", "cbbac", cast[::-1])
    assert (first.people, first.too_little) == (second.people, second.too_little)
    assert first.confusion.senders == second.confusion.senders
    assert np.allclose(first.similarities, second.similarities, atol=1e-3)
    assert np.allclose(first.positions, second.positions, atol=1e-2)


def kinds(report):
    return [finding["kind"] for finding in report.summary()["findings"]]


def texts_of(messages, *senders):
    return [m.text for m in messages if m.sender in senders]


def test_style_stands_beside_the_chosen_method(messages):
    summary, by_style = (Report.of(messages, method=m).summary() for m in ("wmd", "style"))
    assert json.loads(json.dumps(summary, allow_nan=False))["method"] == "wmd"
    assert summary["style"] == by_style["style"]
    assert by_style["people"] == by_style["style"]["people"] != summary["people"]
    assert summary["people"] == by_style["words"]["people"]
    for method, scores in ("wmd", summary), ("style", summary["style"]):
        network = Network.of(messages, method=method)
        for person in scores["people"]:
            for shown, true in zip(
                person["nearest"], network.neighbours(person["name"]), strict=False
            ):
                assert (
                    shown["name"],
                    shown["similarity"],
                    (*shown["interval"],),
                    shown["clear"],
                ) == true
                above = np.triu(network.similarities > true.similarity, 1).sum()
                assert shown["rank"] == 1 + above


def test_the_first_stage_has_the_same_style_and_no_words(messages, report):
    first, last = Report.stages(messages)
    assert (first.complete, first.words, last.complete) == (False, None, True)
    assert np.array_equal(first.style.similarities, report.style.similarities)
    assert last.summary()["closest"] == report.summary()["closest"]
    assert first.pair("Priya", "Jess")["style"] == last.pair("Jess", "Priya")["style"]


def test_the_examples_findings_name_its_two_pairs(report):
    found = report.summary()["findings"]
    named = {frozenset(f["senders"]) for f in found if len(f["senders"]) == 2}
    assert named == {frozenset(("Priya", "Jess")), frozenset(("Margaret", "Howard"))}
    assert found[-1]["text"] == "Olek has written too little to be compared."
    assert report.card("howard")["nearest"] == "Margaret"
    assert "mate" in report.card("Dev")["characteristic"]


def test_one_person_under_five_names_is_too_close_to_call(messages):
    texts = texts_of(messages, "Priya", "Jess", "Dev")
    told_apart = 0
    for seed in range(10):
        random.Random(seed).shuffle(texts)
        report = Report.of([Message("AAAABBBCCDDEE"[at % 13], t) for at, t in enumerate(texts)])
        told_apart += set(kinds(report)) - {"style alike"} != {"style open", "words open"}
    assert told_apart <= 2


def test_someone_with_many_short_messages_has_a_style(messages):
    terse = [Message("Terse", text) for text in ["ok", "Yes!", "no.", "k", "ha"] * 8]
    report = Report.of([*messages, *terse])
    summary = report.summary()
    assert "Terse" in summary["too_little"]
    assert "Terse" in [person["name"] for person in summary["style"]["people"]]
    assert report.pair("Terse", "Dev")["style"]


def test_either_kind_of_score_is_enough_for_a_page(messages):
    long = [Message(name, " ".join(texts_of(messages, name))) for name in ("Priya", "Dev")]
    short = [Message(name, text) for name in "AB" for text in ["ok", name, "no!"] * 10]
    for chat, lacking in (long, "style"), (short, "words"):
        report = Report.of(chat)
        assert f"{lacking} lacking" in kinds(report)
        assert report.summary()[lacking]["people"] == []
        assert "too little text" in report.anonymous().html()
    with pytest.raises(TextkinError, match="another method"):
        report.svg()


@pytest.mark.parametrize(
    ("voices", "closer"),
    [(("Dev", "Priya"), [True]), (("Priya", "Dev"), [False]), (("Dev", "Dev"), [])],
)
def test_a_change_over_time_is_found_with_its_direction(messages, voices, closer):
    chance = random.Random(0)

    def writes(name, *periods):
        texts = [t for voice in periods for t in chance.choices(texts_of(messages, voice), k=60)]
        start = datetime(2024, 1, 1)
        return [Message(name, t, start + timedelta(days=at)) for at, t in enumerate(texts)]

    report = Report.of(writes("A", "Jess", "Jess") + writes("B", *voices))
    assert [change.is_closer for change in report.changes] == closer
    assert report.tested_over_time == 1
    assert ("1 March 2024" in report.html()) == bool(closer)
    assert ("Later" in report.anonymous().html()) == bool(closer)
    assert "2024" not in json.dumps(report.anonymous().summary()["findings"])


def test_a_large_crowd_gets_small_signatures_unless_a_size_is_chosen(messages, monkeypatch):
    monkeypatch.setattr(gathering, "_CROWD", 4)
    monkeypatch.setattr(gathering, "_CROWD_K", 10)
    for chosen, used in (None, 10), (25, 25):
        best = Report.of(messages, Recipe(k=chosen)).summary()["closest"][0]
        network = Network.of(messages, Recipe(k=used))
        assert network.nearest(best["senders"][0], 1)[0][1] == pytest.approx(best["similarity"])


def test_two_who_share_only_a_language_are_not_set_against_typical_pairs():
    words = "ich das ist nicht und die der ein zu mit auch aber noch schon Garten Zug Regen"
    chance = random.Random(0)
    chat = [Message(name, " ".join(chance.choices(words.split(), k=8))) for name in "AB" * 60]
    assert "pairs" not in Report.of(chat).summary()["findings"][0]["text"]


def test_few_pages_tell_one_real_person_apart_from_themselves(data):
    people = report_findings.long_histories("nus")
    tests = report_findings.one_person, report_findings.over_time
    found = report_findings.measure(people, None, 12, tests)
    assert sum(found[f"false {what}"][0] for what in ("finding", "phrase", "change")) <= 3
    assert found["whole change"][0] >= 9
