import pytest

from textkin import Message, Model, Recipe, distance
from textkin.words.language import UNKNOWN, identify, in_language, languages_of, stop_words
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


@pytest.mark.parametrize(
    ("language", "typed", "listed"),
    [
        ("sh", "Данас нисам код куће, али сутра можемо", "danas nisam kod kuće ali sutra možemo"),
        ("zh", "這個 我們 還 沒 說", "这个 我们 还 没 说"),
        ("tr", "Işık AÇIK İçin bir değil", "ışık açık için bir değil"),
        ("ro", "şi aşa ţară pentru că", "și așa țară pentru că"),
    ],
)
def test_words_are_looked_up_as_wordfreq_spells_them(language, typed, listed):
    bag = count_words([typed] * 40)
    assert identify(bag) == language
    stock = Model.stock(language)
    assert stock.lexicon.respelt(bag) == count_words([listed] * 40)
    signatures = (stock.sign([Message("a", text)] * 40) for text in (typed, listed))
    assert distance(*signatures) == pytest.approx(0, abs=1e-6)


def test_each_language_of_a_mixture_is_found(chat):
    texts = [message.text for message in chat]
    assert languages_of(count_words(texts)) == {"en": 1}
    assert list(languages_of(count_words(texts + [SAMPLES["de"]] * 60))) == ["en", "de"]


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
