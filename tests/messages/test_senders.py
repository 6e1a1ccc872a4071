from datetime import UTC, datetime

import pytest

from textkin.messages import Message, UnknownSender, find_sender, in_time_order, own_messages, read

SENDERS = ["Żaneta Wróbel 🚲", "Ann", "Ann Lee", "Anna Lee", "+44 7700 900412", "~ Jory", "Łukasz"]


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("zaneta", 0),
        ("WROB", 0),
        ("ann", 1),
        ("annlee", 2),
        ("07700900412", 4),
        ("jory", 5),
        ("luk", 6),
    ],
)
def test_a_name_is_matched_forgivingly(typed, place):
    assert find_sender(typed, SENDERS) == SENDERS[place]


@pytest.mark.parametrize(
    ("typed", "text"), [("lee", "Ann Lee, Anna Lee"), ("Bo", "Łukasz"), ("", "Ann")]
)
def test_a_doubtful_name_lists_the_senders(typed, text):
    with pytest.raises(UnknownSender, match=text):
        find_sender(typed, SENDERS)


def test_whose_messages():
    texts = [Message("Me", "a", own=True), Message("Bo", "b", own=False)]
    chat = [Message("Ann", "c"), Message("Bo", "d")]
    assert own_messages(texts) == own_messages(texts, "Ann") == texts[:1]
    assert own_messages(texts, "bo") == texts[1:]
    assert own_messages(chat[:1]) == chat[:1]
    assert own_messages(texts + chat, "ann") == [texts[0], chat[0]]
    for messages in (chat, texts + chat, texts + chat[1:]):
        with pytest.raises(UnknownSender, match=r"choose one of .*Bo.* \(me=\)") as caught:
            own_messages(messages)
        assert "Bo" in caught.value.choices["me"]


def test_the_owners_namesake_is_not_the_owner(cases):
    messages = read(cases / "tg_full_export.json")
    assert [message.own for message in own_messages(messages, "mirela")] == [True] * 3


def test_one_person_across_apps(cases):
    paths = cases / "x_tweets", cases / "wa_android_fi_klo.txt"
    assert {m.sender for m in read(paths, names={"Moth Lamp": "Aamu"})} == {"Aamu", "Veikko"}
    with pytest.raises(UnknownSender, match="moth_lamp"):
        read(paths, names={"moht": "Aamu"})


def test_time_order_with_missing_and_mixed_times():
    times = [
        None,
        datetime(2024, 1, 3),
        None,
        datetime(2024, 1, 2, tzinfo=UTC),
        datetime(2024, 1, 3),
    ]
    messages = [Message("A", str(place), time) for place, time in enumerate(times)]
    assert [message.text for message in in_time_order(messages)] == ["0", "3", "1", "2", "4"]
