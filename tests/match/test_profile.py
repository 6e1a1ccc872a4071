import random
import re
from pathlib import Path

import numpy as np
import pytest

import textkin
from benchmarks import match_score
from textkin.errors import TooLittleText
from textkin.match import Profile, scores
from textkin.messages import own_messages
from textkin.style.profile import style_profile, style_scores

CHAT = textkin.read(Path(__file__).parents[2] / "examples" / "allotment.txt")
TEXTS = [message.text for message in own_messages(CHAT, "Margaret")]


@pytest.mark.parametrize("word", ["cancer", "church", "lesbian", "abortion", "war", "son", "god"])
def test_a_content_word_changes_no_byte_of_the_default_profile(word):
    def profile(topic):
        return Profile.from_texts([f"{text} About {topic}, {topic.title()}!" for text in TEXTS])

    assert profile(word).to_bytes() == profile("compost").to_bytes()
    assert profile("lol") != profile("compost")


@pytest.mark.parametrize("picture", ["🏳️‍🌈", "🇮🇱", "✝️", "🕌", "💊", "🤰", "🤒", "🙏"])
def test_nor_does_a_picture_of_a_faith_a_flag_or_an_illness(picture):
    first, second = (Profile.from_texts([f"{t} {p}" for t in TEXTS]) for p in (picture, "🥕"))
    assert first == second


def test_too_few_messages_are_refused():
    with pytest.raises(TooLittleText, match="only 19"):
        Profile.from_texts(TEXTS[:19])


@pytest.mark.parametrize("seed", range(3))
def test_any_text_gives_a_profile_that_can_be_encrypted(seed):
    draw = random.Random(seed)
    noise = ["".join(draw.choices("aB1 .,!?😂:)的я\n", k=400)) for _ in range(20)]
    for texts in (noise, noise[:1] * 20, [""] * 20):
        assert Profile.from_bytes(Profile.from_texts(texts).to_bytes()).style


def test_the_same_texts_score_almost_1():
    profiles = np.array([style_profile(TEXTS)])
    assert 0.98 < style_scores(profiles, profiles).item() <= 1


@pytest.mark.parametrize(
    ("similarity", "verdict"),
    [(0.9, "remarkably"), (0.73, "closer than most"), (0.66, "neither"), (0.3, "very different")],
)
def test_a_reading_claims_only_what_the_whole_interval_holds(similarity, verdict):
    told = scores.of_subjects(similarity, (14, 14), is_stock=True)
    assert verdict in told.reading
    assert re.search(rf"than {told.percentile} in 100 pairs", told.reading)


def test_less_text_gives_a_wider_interval_and_a_weaker_claim():
    much, little = (scores.of_subjects(0.72, (n, n), is_stock=True) for n in (14, 8))
    assert little.interval[0] < much.interval[0] < much.interval[1] < little.interval[1]
    assert "closer than most" in much.reading
    assert "neither" in little.reading


def test_on_text_messages_the_default_finds_a_persons_other_half_and_its_intervals_hold(data):
    _, _, oneself, held = (float(cell.strip("%")) for cell in match_score.truth("style", "nus"))
    assert oneself <= 5
    assert 82 <= held <= 97
    assert float(match_score.finding("nus")[1].partition("%")[0]) >= 85
