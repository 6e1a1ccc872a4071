import numpy as np
import pytest

from textkin import Message, Model, Network, similarity
from textkin.errors import TooLittleText
from textkin.messages import find_sender, own_messages
from textkin.words.profile import match_profile, similarity_of
from textkin.words.tokens import count_words

METHODS = ["wmd", "profile", "match"]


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
