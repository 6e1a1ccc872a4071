import pickle
import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import textkin
from textkin import Fingerprinter
from textkin.errors import InvalidValue, TooLittleText
from textkin.fingerprint.boosting import paper_boosting, present
from textkin.fingerprint.evaluation import calibration_error, model_accuracy
from textkin.fingerprint.features import feature_table
from textkin.fingerprint.fingerprinter import WeakFingerprint


def test_it_names_the_writer_of_new_messages(fitted, write):
    for sender in fitted.classes_:
        verdicts = fitted.verdicts(write(sender, 40, seed=1))
        assert {verdict.sender for verdict in verdicts} == {sender}
        assert fitted.combine(write(sender, 5, seed=1)).confident


def test_it_is_a_scikit_learn_estimator(chat, fitted):
    pipeline = make_pipeline(FunctionTransformer(list), Fingerprinter(style_only=True))
    assert clone(pipeline).get_params()["fingerprinter__style_only"]
    assert cross_val_score(pipeline, *chat, cv=2, scoring="roc_auc_ovr").min() > 0.99
    assert pickle.loads(pickle.dumps(fitted)).score(*chat) == 1
    assert fitted.score(pd.DataFrame({"text": chat[0]}), pd.Series(chat[1])) == 1
    assert fitted.predict_proba([]).shape == (0, 3)
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["hi"])


@pytest.mark.parametrize("kind", ["int64", "Int64", "object", "category", "str"])
def test_pandas_labels_come_back_and_are_saved(chat, kind, tmp_path):
    senders = pd.Series([len(name) for name in chat[1]], index=range(240, 0, -1)).astype(kind)
    texts = pd.Series(chat[0], index=senders.index)
    Fingerprinter().fit(texts, senders).save(tmp_path / "model")
    assert list(Fingerprinter.load(tmp_path / "model").predict(texts[:3])) == list(senders[:3])


def test_broken_characters_are_learnt_from(chat):
    texts = [text.replace(".", "\ud83d").replace("!", "\0") for text in chat[0]]
    assert Fingerprinter().fit(texts, chat[1]).score(texts, chat[1]) == 1


def test_training_is_repeatable(chat, fitted):
    again = Fingerprinter().fit(*chat)
    assert np.array_equal(again.predict_proba(["see you"]), fitted.predict_proba(["see you"]))


@given(st.lists(st.text(st.characters(), max_size=30), min_size=1, max_size=4))
def test_any_text_is_judged_by_itself(fitted, texts):
    together = fitted.predict_proba(texts)
    assert together.sum(axis=1) == pytest.approx(1)
    assert together[-1] == pytest.approx(fitted.predict_proba(texts[-1:])[0])
    assert all(np.isfinite(clue.weight) for clue in fitted.explain(texts[0]))


def test_a_huge_message_is_judged_by_its_ends(fitted, write):
    assert fitted.predict(["..".join(write("Cy", 20_000))]) == ["Cy"]


def test_senders_who_write_alike_get_even_odds(write):
    texts = write("Ann", 600)
    model = Fingerprinter().fit(texts[:400], [0, 1] * 200)
    assert model.predict_proba(texts[400:]).max(axis=1).mean() < 0.62
    assert sum(verdict.confident for verdict in model.verdicts(texts[400:])) < 5


def test_several_messages_say_more_and_repeats_do_not(fitted):
    texts = ["rain..later", "key..shed", "we..can"]
    alone = [verdict.probabilities["Cy"] for verdict in fitted.verdicts(texts)]
    assert fitted.combine(texts).probabilities["Cy"] > max(alone)
    assert fitted.combine(texts[:1] * 9).probabilities["Cy"] == pytest.approx(alone[0])


def test_strangers_and_blanks_are_not_confidently_named(fitted, write):
    foreign, blank = fitted.verdicts(["Привет, как у тебя сегодня дела?", ""])
    assert (foreign.stranger, foreign.confident, blank.confident) == (True, False, False)
    shouted = [text.upper().replace("..", " - ") for text in write("Cy", 10, seed=2)]
    assert fitted.combine(shouted).stranger
    assert not fitted.combine(write("Cy", 10, seed=2)).stranger


def test_the_evidence_is_the_habit(fitted):
    clues = fitted.explain("bring the..ladder")
    assert [clue.text for clue in clues] == ["bring", "the", "..", "ladder"]
    assert max(clues, key=lambda clue: clue.weight).text == ".."


def test_style_only_is_blind_to_topic():
    chance = random.Random(0)
    frames = ["is the {} in it", "we have a {} for you", "what about my {}"]
    texts = [chance.choice(frames).format(topic) for topic in ["violin", "tennis"] * 40]
    asked, senders = ["what about my violin", "what about my tennis"], [0, 1] * 40
    assert list(Fingerprinter().fit(texts, senders).predict(asked)) == [0, 1]
    blind = Fingerprinter(style_only=True).fit(texts, senders)
    assert np.array_equal(*blind.predict_proba(asked))
    assert not np.array_equal(*blind.predict_proba(["is the cat in it", "is our cat in it"]))
    assert not any(habit.quotes for card in blind.model_.cards for habit in card.habits)


def test_a_small_class_is_found_and_flagged(write):
    with pytest.warns(WeakFingerprint, match=r"Too few messages.*Bo \(8\)"):
        model = Fingerprinter().fit(write("Ann", 400) + write("Bo", 8), ["Ann"] * 400 + ["Bo"] * 8)
    verdicts = model.verdicts(write("Bo", 20, seed=1))
    assert {(verdict.sender, verdict.confident) for verdict in verdicts} == {("Bo", False)}


def test_a_large_corpus_is_read_once(chat, write, monkeypatch):
    monkeypatch.setattr("textkin.fingerprint.learners._HELD_WORK", 1)
    monkeypatch.setattr("textkin.fingerprint.training._ENOUGH_HELD_OUT", 1)
    monkeypatch.setattr("textkin.fingerprint.fusion._USUAL_MIX", np.eye(27)[-1] * 3)
    model = Fingerprinter().fit(*chat)
    assert model.predict_proba(write("Bo", 20, 1))[:, 1].min() > 0.8


def test_senders_are_fitted_the_same_in_any_teams(chat, fitted, monkeypatch):
    monkeypatch.setattr("textkin.fingerprint.learners._TEAM", 2)
    again = Fingerprinter().fit(*chat).predict_log_proba(["see you"])
    assert again == pytest.approx(fitted.predict_log_proba(["see you"]), abs=0.01)


def test_one_person_under_two_names_is_flagged(write):
    with pytest.warns(WeakFingerprint, match="in common"):
        Fingerprinter().fit(write("Ann", 80) * 2, [0] * 80 + [1] * 80)


@pytest.mark.filterwarnings("ignore::textkin.fingerprint.fingerprinter.WeakFingerprint")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize(
    "texts", [["Yes.", "no!!"], ["", ""], ["ok"] * 6, ["the very same, rather long text"] * 6]
)
def test_the_least_that_can_be_learnt_from(texts, preset):
    model = Fingerprinter(preset=preset).fit(texts * 2, [True, False] * len(texts))
    assert model.predict_proba(["hello"]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("texts", "senders", "error"),
    [
        (["a", "b"], ["Ann", "Ann"], TooLittleText),
        ([], [], TooLittleText),
        (["a", None], ["Ann", "Bo"], InvalidValue),
        ("ab", ["Ann", "Bo"], InvalidValue),
        (pd.DataFrame({"text": ["a", "b"], "more": ["c", "d"]}), ["Ann", "Bo"], InvalidValue),
        (["a", "b", "c"], pd.Series(["Ann", "Bo", None]), InvalidValue),
        (["a", "b", "c"], ["Ann", "Bo", None], InvalidValue),
        (["a", "b", "c"], [0, 1, np.nan], InvalidValue),
        (["a", "b"], [0.5, 1.5], InvalidValue),
        (["a"], ["Ann", "Bo"], InvalidValue),
        (["a"] * 1001, range(1001), InvalidValue),
    ],
)
def test_refusals(texts, senders, error):
    with pytest.raises(error):
        Fingerprinter().fit(texts, senders)


@pytest.mark.parametrize("first", [0, 100])  # Three senders, and two.
def test_the_paper_preset_is_scikit_learns_boosting(chat, first):
    texts, senders = (column[first:] for column in chat)
    asked = ["see you", "Come.. later!", "Water :)"]
    columns = present(feature_table(texts))
    theirs = paper_boosting().fit(feature_table(texts)[:, columns], senders)
    ours = Fingerprinter(preset="paper").fit(texts, senders).predict_proba(asked)
    assert ours == pytest.approx(theirs.predict_proba(feature_table(asked)[:, columns]))


def test_accuracy_and_calibration_on_real_messages(data):
    train, test = (textkin.read(data / "gitter20" / f"{p}.jsonl.gz") for p in ("train", "test"))
    model = Fingerprinter().fit([m.text for m in train], [m.sender for m in train])
    texts, truth = [m.text for m in test], np.searchsorted(model.classes_, [m.sender for m in test])
    accuracy = model_accuracy(model, texts, truth)
    assert accuracy[1] >= 0.58
    assert accuracy[5] >= 0.87
    assert calibration_error(model.predict_proba(texts), truth) <= 0.05
