import subprocess
import sys

from textkin import Message
from textkin.fingerprint.habits import Habit, style_cards
from textkin.fingerprint.overview import overview


def test_cards_and_confusion(chat):
    result = overview(map(Message, chat[1], chat[0]))
    assert Habit("types two dots", 1, 0, quotes=False) in result.cards["Cy"].habits
    assert Habit("writes “:)”", 1, 0, quotes=True) in result.cards["Bo"].habits
    assert result.confusion.accuracy == 1
    assert result.confusion.tested > 40


def test_senders_who_write_alike_have_no_habits(write):
    cards = style_cards({str(seed): write("Ann", 100, seed) for seed in range(3)})
    assert not any(card.habits for card in cards.values())


def test_words_are_quoted_as_typed():
    cards = style_cards({"Ann": ["I shall"] * 30, "Bo": ["we will"] * 30})
    assert "writes “I”" in [habit.description for habit in cards["Ann"].habits]


def test_too_little_is_not_an_error(chat):
    messages = list(map(Message, chat[1], chat[0]))
    assert overview([]).cards == {}
    assert overview(messages[75:85]).confusion is None
    assert list(overview(messages, ["Ann"]).cards) == ["Ann"]


def test_a_crowd_is_sampled(write):
    texts = write("Ann", 40)
    result = overview(Message(str(sender), text) for sender in range(1000) for text in texts)
    assert len(result.cards) == 1000
    assert result.cards["0"].sampled < result.cards["0"].messages == 40


def test_it_needs_no_slow_import():
    code = "import sys, textkin.fingerprint.overview; print({'sklearn', 'numba'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
