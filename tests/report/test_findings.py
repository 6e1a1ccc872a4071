import json
import re
from base64 import b64decode

import numpy as np
import pytest

from textkin import Message, Network, Report, TextkinError


def nearest(report):
    return {person["name"]: person["nearest"][0]["name"] for person in report.summary()["people"]}


@pytest.mark.parametrize("method", ["wmd", "profile", "match"])
def test_the_examples_pairs_are_found(messages, method):
    found = nearest(Report.of(messages, method=method))
    assert (found["Priya"], found["Howard"]) == ("Jess", "Margaret")


def test_scores_and_words_follow_their_people_through_the_reordering(messages, report):
    network = Network.of(messages)
    names = [person.name for person in report.people]
    places = [network.senders.index(name) for name in names]
    assert np.array_equal(report.similarities, network.similarities[np.ix_(places, places)])
    for (a, b), links in report.links.items():
        assert links[0] == network.explain(names[a], names[b])[0]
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
    with pytest.raises(TextkinError, match=r"2,001 senders .* textkin index"):
        Report.of([Message(str(at), text) for at in range(2001)])


def test_the_yardstick_tells_one_voice_from_two(messages):
    def shortfall(chat):
        halves = Report.of(chat).halves
        return halves.diagonal().mean() - halves[0, 1]

    formal = [m.text for m in messages if m.sender in ("Margaret", "Howard")]
    order = np.random.default_rng(0).permutation(len(formal))
    one = shortfall([Message("AB"[at % 2], text) for at, text in zip(order, formal, strict=True)])
    two = shortfall([m for m in messages if m.sender in ("Margaret", "Dev")])
    assert abs(one) < two / 4


def test_one_long_message_each_gives_a_score_but_no_yardstick(messages):
    chat = [
        Message(name, " ".join(m.text for m in messages if m.sender == name))
        for name in ("Priya", "Dev")
    ]
    report = Report.of(chat)
    assert "too little text for a yardstick" in report.html()
    summary = json.loads(json.dumps(report.summary(), allow_nan=False))
    assert [person["own_halves"] for person in summary["people"]] == [None, None]


def test_an_anonymous_copy_holds_no_name_word_or_label(messages, labels):
    def mark(text):
        return re.sub("[A-Za-z]+", r"qzx\g<0>", text)

    marked = [Message(mark(m.sender), mark(m.text), conversation="qzx") for m in messages]
    marks = {mark(sender): mark(label) for sender, label in labels.items()}
    named = Report.of(marked, labels=marks, label="qzx")

    def contents(report):
        page = report.html()
        still = re.search('base64,([^"]+)', page)[1]
        summary = json.dumps(report.summary())
        return [page.replace(still, ""), b64decode(still).decode(), report.svg(), summary]

    assert all("qzx" in content for content in contents(named))
    for content in contents(named.anonymous()):
        assert not re.search(r"qzx|\\ud83d|[\U0001f300-\U0001faff]", content)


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
