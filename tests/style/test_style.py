"""Style sees how people type and never what about, and does not reward volume."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textkin
from textkin.fingerprint.splits import texts_by_sender
from textkin.style import alphabet
from textkin.style.background import Background
from textkin.style.cards import Habits, style_cards
from textkin.style.features import code_of, extract, spell
from textkin.style.habits import DESCRIPTIONS, habit_counts
from textkin.style.vectors import Styles

CHAT = texts_by_sender(textkin.read(Path(__file__).parents[2] / "examples" / "allotment.txt"))
GERMAN = ["Ich weiß nicht, ob das die Lösung ist und was wir mit dem Rest in der Küche machen."]


def symbols(text, languages=("en",)):
    return [alphabet.SYMBOLS[word] for word in spell([text], languages).words[1:-1]]


def test_other_content_words_of_the_same_shape_change_no_score():
    def swap(found):
        word = found[0]
        if symbols(word) != [alphabet.MASK] or not (word.islower() or word.istitle()):
            return word
        return "quince" if word.islower() else "Zebra"

    words = re.compile(r"(?<!\S)[A-Za-z]{2,}(?=[.,!?]*(?: |$))")
    swapped = {name: [words.sub(swap, text) for text in own] for name, own in CHAT.items()}
    assert sum(text.count("quince") for own in swapped.values() for text in own) > 1000
    assert np.array_equal(*(Styles.from_texts(texts).vectors for texts in (CHAT, swapped)))


@pytest.mark.parametrize("text", ["god", "love", "money", "war", "die", "sin", "gay", "ill", "mum"])
def test_english_subjects_are_masked_though_other_languages_list_some(text):
    spelling = spell([f"I think the {text} is in it", "so do you know what we are to do?"] * 20)
    assert spelling.languages == ("en",)
    assert symbols(text, spelling.languages) == [alphabet.MASK]


def test_a_language_is_seen_once_it_is_written():
    assert "die" in symbols(GERMAN[0], spell(GERMAN * 3).languages)


@pytest.mark.parametrize(
    "texts",
    [("✝️", "☪️", "🏳️‍🌈", "🇺🇦", "🤰", "🤒", "🙏"), ("👍🏻", "👍🏿"), ("he is", "she is"), ("£", "₹")],
)
def test_what_would_tell_identity_looks_the_same(texts):
    assert len({tuple(extract([text]).names) for text in texts}) == 1


@given(
    st.text(alphabet="aIxXDhtps:/@#_1.,!?…", min_size=1, max_size=9),
    st.sampled_from(["", "http://"]),
)
def test_the_short_cut_changes_nothing(chunk, start):
    # An invisible mark is no token, and sends the chunk the long way.
    assert alphabet.cut(start + chunk) == alphabet.cut(start + chunk + "\u200b")


@given(st.lists(st.text(), max_size=30))
def test_any_text_gives_named_features_and_a_score_in_range(texts):
    features = extract(texts)
    assert list(map(code_of, features.names)) == features.codes.tolist()
    scores = Styles.from_texts({"a": texts, "b": CHAT["Priya"]}).similarities()
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize(
    ("description", "shows", "lacks"),
    [
        ("ends with a full stop", "Fine.", "Fine..."),
        ("ends with a full stop", "好的。", "好的"),
        ("starts with a small letter", "да", "שלום"),
        ("leaves a space before punctuation", "oui !", "oui!"),
        ("types a curly apostrophe", "it’s", "it's"),
        ("stretches a word by repeating a letter", "sooo", "soon"),
        ("writes “i” for “I”", "so i do", "so I do"),
        ("writes “lol”", "LOL", "lollipop"),
    ],
)
def test_habits_mean_what_they_say(description, shows, lacks):
    counts = [
        habit_counts(spell([text]))[DESCRIPTIONS.index(description)] for text in (shows, lacks)
    ]
    assert counts == [1, 0]


def test_cards_name_real_differences_and_none_in_shuffled_text():
    assert "starts with a capital" in [h.description for h in style_cards(CHAT)["Margaret"].habits]
    texts, claims = [text for own in CHAT.values() for text in own], 0
    for seed in range(20):
        random.Random(seed).shuffle(texts)
        habits = Habits.from_styles(Styles.from_texts({str(n): texts[n::5] for n in range(5)}))
        claims += any([*(habits.card(n).habits for n in range(5)), habits.shared(0, 1)])
    assert claims <= 2


def test_typical_pairs_are_known_only_for_languages_with_a_background():
    assert not Styles.from_texts(CHAT).is_foreign
    assert Styles.from_texts({"a": GERMAN * 20, "b": GERMAN * 30}).is_foreign


def test_the_other_half_is_found_with_a_background_from_elsewhere(data):
    nus = texts_by_sender(textkin.read(data / "nus" / "smsCorpus_en_xml_2015.03.09_all.zip"))
    gitter = texts_by_sender(textkin.read(data / "gitter" / "messages.jsonl.gz"))
    people = {
        name: own for name, texts in gitter.items() if len(own := [*dict.fromkeys(texts)]) >= 100
    }
    background = Background.fit(nus)
    earlier = Styles.from_texts({n: own[: len(own) // 2] for n, own in people.items()}, background)
    later = Styles.from_texts({n: own[len(own) // 2 :] for n, own in people.items()}, background)
    assert np.mean(later.similarities(earlier).argmax(axis=1) == np.arange(len(people))) >= 0.85
