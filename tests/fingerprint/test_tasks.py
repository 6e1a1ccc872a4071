from datetime import datetime, timedelta

import numpy as np
import pytest

from textkin import Fingerprinter, Message
from textkin.errors import TooLittleText
from textkin.fingerprint import tasks
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.evaluation import calibration_error, evaluate
from textkin.fingerprint.splits import split_by_time

PHONE = [
    Message("Me", "STOP", own=True, address="8080"),
    Message("8080", "Parking paid", own=False, address="8080"),
    Message("My bank", "Balance 10.00", own=False, address="AcmeBank"),
    Message("Mum", "call me", own=False, address="+44 7700 900123"),
    Message("Al", "hi", own=False, address="al@example.org"),
    Message("Bea", "from a chat app", own=False),
]


def labelled(examples, label):
    return {t for t, given in zip(examples.texts, examples.labels, strict=True) if given == label}


def test_services_are_known_by_their_address_and_can_be_corrected():
    examples = tasks.by_automation(PHONE)
    assert labelled(examples, "automated") == {"Parking paid", "Balance 10.00"}
    assert "8080, My bank" in examples.notes[0]
    corrected = tasks.by_automation(PHONE, human=["acmebank"], automated=["Bea", "8080"])
    assert labelled(corrected, "automated") == {"Parking paid", "from a chat app"}


def test_a_corpus_can_name_its_senders_human_and_automated():
    examples = tasks.by_automation([Message("human", "hi"), Message("automated", "WIN")])
    assert (labelled(examples, "automated"), examples.notes) == ({"WIN"}, ())


def test_the_owner_is_marked_or_named():
    assert labelled(tasks.by_owner(PHONE), "owner") == {"STOP"}
    unmarked = [message._replace(own=None) for message in PHONE]
    assert labelled(tasks.by_owner(unmarked, me="mum"), "owner") == {"call me"}


def test_one_class_is_refused():
    for task in (tasks.by_owner, tasks.by_automation, lambda m: tasks.by_sender(m, fewest=1)):
        with pytest.raises(TooLittleText):
            task(PHONE[:1])


def test_quiet_senders_are_left_out_with_a_note():
    examples = tasks.by_sender(PHONE[:2] * 3 + PHONE[2:4], fewest=2)
    assert set(examples.labels) == {"Me", "8080"}
    assert "Mum (1)" in examples.notes[0]


def test_no_text_is_on_both_sides_of_the_split():
    texts = [*"abcdefgh", "A ", "z", *"ijklmnop", "b", "y"]
    train, test = split_by_time(texts, np.repeat([0, 1], 10))
    assert len(train) == 16
    assert [texts[i] for i in test] == ["z", "y"]


def test_evaluation_tests_on_the_latest_messages(write):
    """Two senders swap styles for their last fifth, so only a split by time gets it all wrong."""
    lives = {
        "one": write("Ann", 80) + write("Bo", 20, seed=1),
        "two": write("Bo", 80) + write("Ann", 20, seed=1),
    }
    messages = [
        Message(sender, text, datetime(2024, 1, 1) + timedelta(day))
        for sender, texts in lives.items()
        for day, text in enumerate(texts)
    ]
    shuffled = [messages[i] for i in np.random.default_rng(0).permutation(200)]
    result = evaluate(tasks.by_sender(shuffled, fewest=5), Fingerprinter())
    assert [row[1] for row in result.accuracy.values()] == [0.5, 0, 0, 0]


def test_scores():
    confusion = Confusion.from_guesses(["a", "b"], np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1]))
    assert (confusion.accuracy, confusion.baseline) == (0.75, 0.75)
    assert confusion.balanced_accuracy == pytest.approx(5 / 6)
    assert confusion.scores(1) == pytest.approx((0.5, 1, 2 / 3))
    assert calibration_error(np.array([[0.9, 0.1]] * 2), np.array([0, 1])) == pytest.approx(0.4)
