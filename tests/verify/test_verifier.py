import dataclasses
import json
import math
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import textkin
from textkin.errors import InvalidValue, TooLittleText
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.verify.verifier import DECISIVE, Verifier


@pytest.fixture(params=["alone", "compared"])
def ann(request, write):
    others = {"Bo": write("Bo", 100)} if request.param == "compared" else None
    return Verifier().fit(write("Ann", 150), others, name="Ann")


def test_own_messages_are_same_and_a_strangers_different(ann, write):
    own, strange = ann.check(write("Ann", 20, 1)), ann.check(write("Di", 20, 1))
    assert (own.verdict, strange.verdict) == ("same", "different")
    assert own.ratio >= DECISIVE and strange.ratio <= 1 / DECISIVE
    assert "another channel" in own.advice and "safe" not in own.sentence + own.advice


def test_evidence_gives_true_counts_both_ways(write):
    asked = [text.capitalize() for text in write("Cy", 5, 1)]
    evidence = Verifier().fit(write("Ann", 100), {"Bo": write("Bo", 100)}).check(asked).evidence
    found = {item.sentence: item.supports for item in evidence}
    assert found["ends with a full stop: all known messages, none of these 5"] == "different"
    assert found["starts with a capital: all known messages, all of these 5"] == "same"


def test_one_message_is_never_enough_to_vouch(ann, write):
    answers = [ann.check(text) for text in write("Ann", 20, 1)]
    assert {answer.verdict for answer in answers} == {"unsure"}
    best = max(answers, key=lambda answer: answer.ratio)
    assert f"About {best.more_messages} more messages" in best.sentence


def test_repeating_a_text_adds_nothing(ann, write):
    asked = write("Ann", 2, 1)
    assert ann.check(asked * 10 + [f" {asked[0]}\n", ""]) == ann.check(asked)


def test_texts_in_the_export_do_not_vouch_for_themselves(write):
    own, partner, asked = write("Ann", 60), write("Bo", 60), write("Cy", 30)
    clean = Verifier().fit(own, {"Bo": partner}).check(asked)
    assert clean.verdict == "different"
    assert Verifier().fit(own + asked, {"Bo": partner}).check(asked) == clean
    elsewhere = Verifier().fit(own, {"Bo": partner, "New number": asked}).check(asked)
    assert elsewhere.ratio == clean.ratio and "30 of these from New number" in elsewhere.sentence


def test_a_near_double_in_the_chat_is_not_vouched_for():
    texts = texts_by_sender(textkin.read(Path(__file__).parents[2] / "examples" / "allotment.txt"))
    for name, double in permutations(("Priya", "Jess")):
        others = {sender: own for sender, own in texts.items() if sender != name}
        verifier = Verifier().fit(texts[name], others)
        answers = [verifier.check(texts[double][start:][:10]) for start in range(0, 60, 10)]
        assert "same" not in {answer.verdict for answer in answers}
        assert double in {answer.rival for answer in answers}


def test_terse_english_is_not_foreign(ann):
    assert "language" not in ann.check(["Urgent: bank transfer needed", "IBAN below"]).sentence


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ([], "no words"),
        (["", "  "], "no words"),
        (["😂😂", "👍", ":)", "123 !!"], "no words"),
        (["Hallo Mama, das ist meine neue Nummer.", "Kannst du mir bitte helfen?"], "language"),
        (["妈妈，这是我的新号码。", "你现在有空吗？"], "language"),
        (["Привет, мама, это мой новый номер."], "language"),
    ],
)
def test_says_why_it_cannot_tell(ann, asked, reason):
    answer = ann.check(asked)
    assert (answer.verdict, answer.evidence) == ("unsure", ())
    assert answer.ratio == (0.125 if reason == "language" else 1)
    assert reason in answer.sentence


def test_english_is_foreign_to_someone_known_in_german(write):
    german = {"the": "die", "and": "und", "you": "du", "we": "wir", "is": "ist", "it": "es"}
    german |= {"with": "mit", "for": "für", "to": "zu", "of": "von", "are": "sind", "at": "an"}
    words = (text.split() for text in write("Ann", 100))
    known = [" ".join(german.get(word, f"ge{word}") for word in own) + " in so" for own in words]
    asked = [f"{text} in so" for text in write("Bo", 10)]
    assert "language" in Verifier().fit(known).check(asked).sentence


def test_too_little_known_text_decides_nothing(write):
    for known in (write("Ann", 9), ["ok"] * 100, ["👍" * n for n in range(1, 40)]):
        answer = Verifier().fit(known).check(write("Bo", 20))
        assert (answer.verdict, answer.ratio) == ("unsure", 1)
        assert "too little" in answer.sentence


def test_misuse_is_named(write):
    with pytest.raises(InvalidValue, match="fit first"):
        Verifier().check(["hello"])
    with pytest.raises(TooLittleText):
        Verifier().fit(["", " "])
    with pytest.raises(InvalidValue, match="not strings"):
        Verifier().fit(["hello", None])
    with pytest.raises(InvalidValue, match="mapping"):
        Verifier().fit(write("Ann", 20), write("Bo", 20))


TEXTS = st.lists(st.text(st.characters(), max_size=30) | st.sampled_from(["see you", "a" * 5000]))


@pytest.mark.filterwarnings("error")
@given(known=TEXTS, others=TEXTS, asked=TEXTS, plain=st.integers(1, 30))
def test_any_text_gets_a_consistent_answer(write, known, others, asked, plain):
    verifier = Verifier().fit(write("Ann", plain) + known, {"Bo": write("Bo", plain) + others})
    answer = verifier.check([*asked, "see you at the gate \ud800"])
    json.dumps(dataclasses.asdict(answer), allow_nan=False)
    assert math.isfinite(math.log(answer.ratio))
    assert (answer.verdict == "different") == (answer.ratio <= 1 / DECISIVE)
    assert answer.verdict != "same" or answer.ratio >= DECISIVE


def test_needs_numpy_alone(write):
    known, asked = write("Ann", 50), write("Bo", 5)
    program = f"""
import sys
sys.modules.update(dict.fromkeys(["numba", "scipy", "sklearn", "wordfreq"]))
from textkin.fingerprint.verify.verifier import Verifier
print(Verifier().fit({known!a}).check({asked!a}).ratio)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert float(done.stdout) == pytest.approx(Verifier().fit(known).check(asked).ratio)
