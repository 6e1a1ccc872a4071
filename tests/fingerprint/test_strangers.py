import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from benchmarks.scams import SCAMS
from textkin import Fingerprinter, Message
from textkin.fingerprint import resemblance
from textkin.fingerprint.left_out import leave_senders_out
from textkin.fingerprint.tasks import Examples, by_owner
from textkin.fingerprint.verdict import Verdict


@pytest.mark.parametrize("style_only", [False, True])
def test_a_stranger_is_not_taken_for_the_nearer_of_two(chat, write, style_only):
    model = Fingerprinter(style_only=style_only).fit(chat[0][:160], chat[1][:160])
    assert model.combine(write("Cy", 10)).stranger
    assert model.combine(write("Bo", 10, seed=1)).confident
    assert not any(verdict.confident for verdict in model.verdicts(SCAMS + write("Cy", 40)))


@settings(max_examples=25)
@given(st.lists(st.text("see you Later.!:) 字", max_size=40), min_size=1, max_size=6))
def test_no_answer_contradicts_itself(fitted, texts):
    for verdict in (*fitted.verdicts(texts), fitted.combine(texts)):
        assert sum(verdict.chances.values()) + verdict.someone_else == pytest.approx(1)
        assert sum(verdict.probabilities.values()) == pytest.approx(1)
        assert verdict.confident == (verdict.chances[verdict.sender] >= 0.9)
        assert verdict.stranger == (verdict.someone_else >= 0.9)
        assert "someone else" in verdict.sentence.lower()


def test_the_sentence_ranks_someone_else_among_the_senders():
    def sentence(ann, other):
        chances = {"Ann": ann, "Bo": 1 - ann - other}
        return Verdict("Ann", {}, ann >= 0.9, other >= 0.9, 1, chances, other, None).sentence

    assert sentence(0.898, 0.1) == "Ann 89%, not confident (then someone else 10%)"
    assert sentence(0.3, 0.5) == "Someone else 50%, not confident (then Ann 30%, Bo 20%)"


def test_a_stranger_is_never_the_owner_but_may_be_another(chat, write):
    model = Fingerprinter().fit(chat[0][:160], ["owner"] * 80 + ["other"] * 80)
    assert model.combine(write("Ann", 10, seed=1)).confident
    other = model.combine([text.replace("!!", "!") for text in write("Bo", 10, seed=1)])
    assert (other.sender, other.stranger) == ("other", False)
    formal = model.combine([f"Dear Sir, I Enclose {n} Copies, As Agreed." for n in range(10)])
    assert formal.chances["owner"] < 0.5


def test_everyone_is_human_or_automated(chat, write):
    model = Fingerprinter().fit(chat[0][:160], ["automated"] * 80 + ["human"] * 80)
    verdicts = model.verdicts(write("Bo", 20, seed=1))
    assert sum(v.confident and v.someone_else == 0 for v in verdicts) >= 16


def test_leaving_senders_out(chat, write):
    alike = [text for seed in range(3) for text in write("Ann", 100, seed)]
    scores = leave_senders_out(Examples(alike, [*np.repeat(list("abc"), 100)]), Fingerprinter())
    assert 0.3 < scores[1].auc < 0.7
    assert leave_senders_out(Examples(chat[0][:160], chat[1][:160]), Fingerprinter()) == {}
    owner = by_owner(list(map(Message, chat[1], chat[0])), me="Ann")
    assert leave_senders_out(owner, Fingerprinter())[5].false_acceptance == 0


def test_products_of_different_messages():
    random = np.random.default_rng(0)
    held, rates, scales = random.random((6, 9)) < 0.4, *random.random((2, 9))
    offsets = (held - rates).reshape(2, 3, 9)
    products = np.einsum("rif,rjf,f->rij", offsets, offsets, scales) * (1 - np.eye(3))
    found = resemblance._products(csr_array(held * 1.0), 3, rates, scales)
    assert found == pytest.approx(products.sum(axis=(1, 2)))


@pytest.mark.parametrize("corpus", ["nus", "gitter"])
def test_error_rates_on_real_people(data, corpus):
    from benchmarks.fingerprint_cases import cases, confident

    made = cases(corpus, {2: 24}, seed=5)
    shares = confident(made)
    assert max(shares[2, size, False] for size in (1, 5, 20)) <= 0.03
    assert shares[2, 5, True] >= 0.4
    assert not any(v.confident for case in made[:5] for v in case.model().verdicts(SCAMS))
