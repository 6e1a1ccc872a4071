import pytest

from textkin import Message, Model, Recipe
from textkin.words.language import UNKNOWN, identify, in_language, stop_words
from textkin.words.tokens import count_words

SAMPLES = {
    "en": "are you coming to the shed later or should I lock it up",
    "de": "kommst du heute noch in den Garten oder soll ich schon abschließen",
    "es": "vienes hoy al huerto o quieres que cierre la puerta yo",
    "ru": "ты сегодня придёшь или мне уже закрыть дверь",
    "zh": "你今天还来吗，还是我先把门关上",
    "ja": "今日はまだ来ますか、それとも先に閉めてもいいですか",
    "th": "วันนี้จะมาไหม หรือให้ปิดประตูเลย",
}


@pytest.mark.parametrize("language", SAMPLES)
def test_a_sentence_is_identified(language):
    assert identify(count_words([SAMPLES[language]])) == language


def test_gibberish_is_no_language():
    assert identify({"xqzt": 5, "vrrk": 3}) == UNKNOWN


def test_stop_words_follow_the_language():
    assert {"und", "ich"} <= stop_words("de") - stop_words("en")
    assert "compost" not in stop_words("en")


def test_the_filter_drops_whole_conversations_and_keeps_the_doubtful():
    english = [Message("a", SAMPLES["en"], conversation="one")] * 9
    mixed = [Message("a", SAMPLES[code], conversation="two") for code in ("de", "de", "de", "en")]
    short = [Message("a", "ok ja", conversation="three")]
    assert in_language(english + mixed + short) == english + short
    assert in_language(english + mixed, "de") == mixed


def test_the_filter_is_on_under_the_paper_preset_alone(chat):
    messages = chat + [Message("a", SAMPLES["de"], conversation="German")] * 5

    def knows_german(**choices):
        return "garten" in Model.fit(messages, Recipe(**choices)).lexicon.positions

    assert knows_german()
    assert not knows_german(only_language=True)
    assert not knows_german(preset="paper")
    assert knows_german(preset="paper", only_language=False)
