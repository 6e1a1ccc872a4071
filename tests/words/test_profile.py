import math
import random
from collections import Counter

import pytest

from textkin.affinity.stock import stock_lexicon
from textkin.errors import TooLittleText
from textkin.words.language import word_rates
from textkin.words.profile import BUCKETS, SCALE, WrongLanguage, match_profile, similarity_of

ENGLISH = stock_lexicon("en")


def prose(language, words, seed=0):
    rates = word_rates(language)
    return Counter(random.Random(seed).choices(list(rates), list(rates.values()), k=words))


def score(first, second):
    profiles = (match_profile(bag, ENGLISH) for bag in (first, second))
    return similarity_of(sum(a * b for a, b in zip(*profiles, strict=True)))


@pytest.mark.parametrize("words", [400, 5000, 300_000])
def test_a_profile_has_unit_length(words):
    profile = match_profile(prose("en", words), ENGLISH)
    assert len(profile) == BUCKETS
    assert math.hypot(*profile) == pytest.approx(SCALE, rel=0.005)


def test_shared_interests_raise_the_score():
    garden = Counter(dict.fromkeys(["compost", "seeds", "weeds", "shed", "tomatoes"], 15))
    sport = Counter(dict.fromkeys(["goal", "referee", "penalty", "league", "striker"], 15))
    me = prose("en", 1000) + garden
    assert score(me, me) == pytest.approx(1, abs=0.003)
    assert score(me, prose("en", 1000, 1) + garden) > score(me, prose("en", 1000, 1) + sport) + 0.1


def test_too_little_text_is_refused():
    with pytest.raises(TooLittleText, match="needs 300"):
        match_profile(prose("en", 200), ENGLISH)


@pytest.mark.parametrize("language", ["de", "es", "fr", "nl", "id", "ru", "zh"])
def test_another_language_is_refused_and_suits_its_own_lexicon(language):
    with pytest.raises(WrongLanguage):
        match_profile(prose(language, 1000), ENGLISH)
    assert any(match_profile(prose(language, 1000), stock_lexicon(language)))


def test_a_short_chat_in_another_language_is_not_told_that_it_is_short():
    with pytest.raises(WrongLanguage, match="style alone"):
        match_profile(prose("de", 120), ENGLISH)
