import sys
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from tests.scale.invented import chatter
from textkin import Message, Model, Network, similarity
from textkin.affinity import methods
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import evaluate_halves
from textkin.affinity.methods.described import Described
from textkin.affinity.tiling.export import write_network
from textkin.errors import TooLittleText
from textkin.messages import find_sender, own_messages
from textkin.style.profile import style_profile, style_scores
from textkin.words.language import stop_words, word_rates
from textkin.words.profile import match_profile, similarity_of
from textkin.words.tokens import count_words

METHODS = ["wmd", "profile", "subjects"]


@pytest.mark.parametrize("method", METHODS)
def test_those_who_were_written_alike_are_nearest(chat, method):
    network = Network.of(chat, method=method)
    for one, other in [("Priya", "Jess"), ("Margaret", "Howard")]:
        assert network.nearest(one, 1)[0][0] == find_sender(other, network.senders)
    scores = network.similarities
    assert (scores == scores.T).all() and (scores.diagonal() == 1).all() and scores.min() > 0
    assert [name[:4] for name in network.too_little] == ["Olek"]

    shares = [link.share for link in network.explain("Priya", "Jess")]
    assert shares == sorted(shares, reverse=True) and 0 < sum(shares) <= 1


def test_the_network_holds_the_scores_of_signatures(chat, model):
    network = Network.of(chat, model=model)
    first, second = (model.sign(own_messages(chat, name)) for name in network.senders[:2])
    assert network.similarities[0, 1] == pytest.approx(similarity(first, second), abs=1e-9)


def test_match_is_the_very_score_of_a_private_match(chat):
    network = Network.of(chat, method="match")
    own = [[m.text for m in own_messages(chat, name)] for name in network.senders]
    profiles = np.array([style_profile(texts) for texts in own])
    assert network.similarities[0, 1:].tolist() == style_scores(profiles, profiles)[0, 1:].tolist()


def test_subjects_is_the_very_score_of_a_private_match(chat):
    network = Network.of(chat, method="subjects")
    bags = [count_words(m.text for m in chat if m.sender == name) for name in network.senders]
    profiles = np.array([match_profile(bag, Model.stock("en").lexicon) for bag in bags])
    assert network.similarities[0, 1:].tolist() == [
        similarity_of(profiles[0] @ other) for other in profiles[1:]
    ]


def test_profile_is_the_cosine_of_centred_roots(chat, model):
    network = Network.of(chat, method="profile", model=model)
    counts = network.counts.over(model.places(network.counts), model.lexicon.words)
    rates = counts.matrix.dense() / network.counts.totals[:, None]
    centred = np.sqrt(rates) - model.centre
    centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    np.testing.assert_allclose(network.similarities, (1 + centred @ centred.T) / 2, atol=1e-9)


@pytest.mark.parametrize("method", ["wmd", "profile"])
def test_two_people_are_not_opposites_by_construction(chat, method):
    def score(first, second):
        pair = [Message("a", m.text) for m in first] + [Message("b", m.text) for m in second]
        return Network.of(pair, method=method).similarities[0, 1]

    priya, howard = own_messages(chat, "Priya"), own_messages(chat, "Howard")
    assert score(priya, priya) == pytest.approx(1)
    assert score(priya[::2], priya[1::2]) > score(priya[::2], howard[::2]) + 0.1 > 0.15


def test_style_scores_those_with_too_few_words_for_wmd(chat):
    brief = [*chat, *(Message("Brief", text) for text in ["ok!", "Yes", "no :)"] * 10)]
    words = Cohort.of(brief)
    assert "Brief" in words.too_little
    assert "Brief" in Network.from_cohort(words.using("style")).senders
    assert "Brief" in Network.of(iter(brief), method="style").senders


def drawn(language, *senders):
    """Return messages of words drawn at their rates in a language."""
    words, rates = zip(*word_rates(language).items(), strict=True)
    picks = np.random.default_rng(0).choice(words, (len(senders), 100, 10), p=rates)
    return [
        Message(s, " ".join(text)) for s, own in zip(senders, picks, strict=True) for text in own
    ]


def test_nothing_in_common_scores_near_zero(chat):
    pair = [*own_messages(chat, "Priya"), *drawn("tr", "Ayşe")]
    assert 0 < Network.of(pair).similarities[0, 1] < 0.06


def test_a_second_languages_stop_words_explain_nothing(chat):
    gardeners = [Message(name, "Kompost und Tomaten") for name in ("Uwe", "Ute")] * 9
    network = Network.of([*chat, *drawn("de", "Uwe", "Ute"), *gardeners])
    reasons = {link.first for link in network.explain("Uwe", "Ute")}
    assert {"kompost", "tomaten"} <= reasons
    assert stop_words("de").isdisjoint({*reasons, *network.characteristic("Uwe")})


def test_many_senders_get_themes_that_a_saved_model_keeps():
    messages = list(chatter(senders=16))
    model = Model.from_bytes(Model.fit(messages).to_bytes())
    network = Network.of(messages)
    first, second = (model.sign(own_messages(messages, name)) for name in network.senders[:2])
    assert len(model.themes.origin) == 6
    assert network.similarities[0, 1] == pytest.approx(similarity(first, second), abs=1e-9)
    links = [link.first for link in network.explain("Sender 0", "Sender 1", 999)]
    assert set(model.themes.names).isdisjoint([*network.characteristic("Sender 0", 999), *links])


def test_a_new_method_is_one_class_and_one_line(chat, monkeypatch, tmp_path):
    @dataclass
    class Lengths(Described):
        lengths: list
        needs, reads_texts = "9 messages", True

        @classmethod
        def enough(cls, corpus):
            return [sender for sender, texts in corpus.texts.items() if len(texts) >= 9]

        @classmethod
        def from_corpus(cls, corpus, senders):
            return cls([list(map(len, corpus.texts[sender])) for sender in senders])

        def __len__(self):
            return len(self.lengths)

        def take(self, rows):
            return Lengths([self.lengths[row] for row in rows])

        def similarities(self, others, **_):
            a, b = (np.log(list(map(np.mean, one.lengths))) for one in (self, others))
            return np.exp(-abs(a[:, None] - b))

        def left_out(self, row, others):
            blocks = np.array_split(np.arange(len(self.lengths[row])), 8)
            return Lengths([np.delete(self.lengths[row], at) for at in blocks]).similarities(others)

    monkeypatch.setitem(sys.modules, "textkin.affinity.methods.toy", SimpleNamespace(Toy=Lengths))
    monkeypatch.setitem(methods.METHODS, "toy", ("toy:Toy", "the length of messages"))
    network = Network.of(chat, method="toy")
    assert network.neighbours("Priya", 1)[0].interval[0] < network.nearest("Priya", 1)[0][1]
    assert evaluate_halves(chat, method="toy", min_messages=40).result.method == "toy"
    assert write_network(network, tmp_path / "toy.csv", intervals=True).tiles == 1


def test_characteristic_words_are_not_stop_words(chat):
    network = Network.of(chat)
    words = network.characteristic("Priya", 15)
    assert len(words) == 15
    assert network.model.lexicon.stop_words.isdisjoint(words)


@pytest.mark.parametrize("method", METHODS)
def test_nothing_to_compare_is_explained(chat, method):
    for messages, cause in [
        ([], "no words"),
        ([Message("a", "123"), Message("b", "...")], "no words"),
        (own_messages(chat, "Priya"), "one sender"),
        (chat[:10], "longer export"),
    ]:
        with pytest.raises(TooLittleText, match=cause):
            Network.of(messages, method=method)
