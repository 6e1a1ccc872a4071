import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from textkin.fingerprint.emoticons import GROUP_OF, emoticons_in
from textkin.fingerprint.features import feature_names, feature_table
from textkin.fingerprint.fingerprinter import StyleFeatures


def features(text, added=()):
    return dict(zip(feature_names(added), feature_table([text], added)[0], strict=True))


def test_the_papers_inventory():
    names = feature_names()
    assert len(set(names)) == len(names)
    assert (len(GROUP_OF), len(set(GROUP_OF.values()))) == (98, 9)
    assert sum(" / " in name for name in names) == 16
    assert names.index("emoji") == 11 + 9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Где си? OK", {"Cyrillic letters": 5, "capital letters": 3, "small letters": 4}),
        ("Čađ über", {"letters with diacritics": 2, "umlauts": 1, "letters": 7}),
        ("u\u0308ber", {"umlauts": 1, "characters": 4}),
        ("Καλά ΝΑΙ", {"capital letters": 4, "small letters": 3, "letters with diacritics": 1}),
        ("你好，好吗？", {"letters": 4, "small letters": 0, "commas": 1, "question marks": 1}),
        ("नमस्ते ४२।", {"letters": 6, "digits": 2, "dots": 1}),
        ("nemogu, ne mogu, немогу", {"words starting with ne": 2, "spaces after punctuation": 2}),
        ("hi. Yes. no.ok 3.5", {"sentences starting with a small letter": 2, "dots": 4}),
        ("no.ok 3.5", {"dots with no space after": 1}),
        ("a.. b... c?? d?", {"double dots": 1, "double question marks": 1, "question marks": 3}),
        ("cooool", {"repeated characters": 3}),
        ("Hi 12!", {"digits / letters": 1, "capital letters / small letters": 1}),
        ("a!!!", {"exclamation marks / characters": 0.75}),
        (":) :))) xD", {"emoticon :)": 1, "emoticon :)+": 1, "smiley emoticons": 2}),
        ("👍🏽 👨‍👩‍👧 🇷🇸", {"emoji": 3}),
        ("NZM, lol lollipop", {"abbreviation nzm": 1, "abbreviation lol": 1}),
    ],
)
def test_counts(text, expected):
    found = features(text)
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize("name", GROUP_OF)
def test_each_emoticon_is_found(name):
    typed = name[:-1] + name[-2] * 2 if name.endswith("+") else name
    assert list(emoticons_in(f"well {typed} then")) == [name]


def test_links_and_times_are_not_emoticons():
    assert not list(emoticons_in("see https://example.org at 10:05 or 9:30, note:Please"))


def test_added_abbreviations():
    found = features("LG, w/ milk", ["lg", "w/", "LOL"])
    assert (found["abbreviation lg"], found["abbreviation w/"]) == (1, 1)
    assert len(found) == len(feature_names()) + 2


@given(st.text())
def test_any_text_gives_finite_features(text):
    assert np.isfinite(feature_table([text])).all()


def test_the_transformer_works_in_a_pipeline(chat, write):
    pipeline = make_pipeline(StyleFeatures(), LogisticRegression(max_iter=1000)).fit(*chat)
    assert set(pipeline.predict(write("Cy", 10, seed=1))) == {"Cy"}
    assert list(pipeline[0].get_feature_names_out()) == feature_names()


def test_a_long_run_of_accents_is_composed_in_stretches():
    table = feature_table(["a" + "\u0316\u0301" * 100_000, "e\u0301" * 1000, "é" * 1000])
    assert table[0, 0] == 200_000
    assert (table[1] == table[2]).all()
