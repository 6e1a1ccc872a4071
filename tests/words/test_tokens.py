import re
import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textkin.words import alphabet, tokens
from textkin.words.tokens import count_words, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Hi!!! It’s a well-known #FACT", "hi it's a well known fact"),
        ("c u l8r, gr8 2day", "c u l8r gr8 2day"),
        ("sooooooo gooood", "sooo goood"),
        ("lol:) :-P xD <3 ^_^ :smile:", "lol :) :-P xD <3 ^_^ :smile:"),
        ("yes😂😂👍🏽 👨‍👩‍👧 🇩🇪 ❤️", "yes 😂 😂 👍 👨‍👩‍👧 🇩🇪 ❤"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("مَرْحَبًا Где СИ İstanbul", "مرحبا где си istanbul"),
        ("cafe\u0301 CAFÉ 𝐁𝐨𝐥𝐝 ｗｉｄｅ", "café café bold wide"),
        ("今天好", "今 天 好 今天 天好"),
        ("コーヒーを飲む", "コーヒー 飲 を飲 飲む"),
        ("ดีมาก", "ดีมา มาก"),
        ("wait...go.to bed.früh", "wait go to bed früh"),
        ("at 12:30 f(); x=(y)", "at f x y"),
    ],
)
def test_words(text, words):
    assert tokenize(text) == words.split()


@pytest.mark.parametrize(
    "secret",
    [
        "https://example.org/private/path?q=word",
        "(HTTP://example.org/Straße)",
        "www.example.org",
        "example.co.uk/secret",
        "bit.ly/abcdef",
        "münchen.de/geheim",
        "пример.рф/тайна",
        "my_site.example.store",
        "...example.com's",
        "https://zh.example.org/wiki/北京_secret?q=서울&to=me",
        "s3://bucket/secret",
        "localhost:3000/secret",
        "git@example.org:someone/secret.git",
        "john.o’brien@example.org?subject=secret",
        "first.last+tag@example.org",
        "zoë@exämple.org",
        "@some_one",
        "@\u2068Some One\u2069",
        "@Женя",
        "+44 (0)20 7946-0958",
        "٠١٢٣٤٥٦٧",
        "G-481516",
        "X7K9Q2",
        "ABCD-1234-EFGH",
        "<DECIMAL>",
    ],
)
def test_links_addresses_numbers_and_codes_are_not_words(secret):
    assert tokenize(f"before {secret} after") == ["before", "after"]


def test_a_link_ends_where_chinese_resumes():
    assert tokenize("看https://example.org/a吧") == ["看", "吧"]


SIGNS = ".:;@#()[]*\"'‘’“”…!?,1$%_-/&<"
PIECES = st.sampled_from([*"aaaxXDwéßİЯ", *SIGNS, "www", "http://", "tel:", "com", "word"])


@settings(max_examples=2000)
@given(st.lists(PIECES, min_size=1, max_size=8).map("".join))
def test_the_short_cuts_change_nothing(chunk):
    quick = tokens._cut(chunk)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "_USUAL", re.compile("(?!)"))
        patch.setattr(tokens, "_MAYBE_PRIVATE", re.compile(""))
        assert tokens._cut(chunk) == quick


def test_a_heap_of_marks_is_normalised_in_slices(monkeypatch):
    sizes = []
    monkeypatch.setattr(tokens, "normalize", lambda _, text: sizes.append(len(text)) or text)
    assert tokenize("a" + "\u0316\u0301" * 100_000) == []
    assert max(sizes) < 1000


@given(st.lists(st.text()))
def test_a_bag_counts_the_tokens_and_none_holds_a_space(texts):
    bag = count_words(texts)
    assert bag == Counter(word for text in texts for word in tokenize(text))
    assert all(word.split() == [word] for word in bag)


def test_the_frozen_letters_are_letters_on_this_python():
    everything = "".join(map(chr, range(0x20000)))
    letters = re.findall(f"[{alphabet.LETTERS}]", everything)
    assert len(letters) > 50_000
    assert {unicodedata.category(letter)[0] for letter in letters} == {"L", "M"}
