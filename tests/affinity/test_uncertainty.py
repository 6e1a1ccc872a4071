import json

import numpy as np
import pytest

from benchmarks.corpora import histories
from benchmarks.groups import measure
from tests.scale.invented import write_chat
from textkin import Message, Network
from textkin.affinity.methods import METHODS


def dealt(chat, names):
    """Return everyone's messages, shuffled and dealt to some names."""
    order = np.random.default_rng(0).permutation(len(chat))
    return [Message(names[at % len(names)], chat[pick].text) for at, pick in enumerate(order)]


@pytest.mark.parametrize("method", METHODS)
def test_every_score_lies_within_its_interval(chat, method):
    network = Network.of(chat, method=method)
    low, high = network.intervals
    others = ~np.eye(len(low), dtype=bool)
    assert (low == low.T).all() and (high == high.T).all() and (low[~others] == 1).all()
    assert ((low < network.similarities) & (network.similarities < high))[others].all()
    neighbours = network.neighbours("Priya", 99)
    assert [near[:2] for near in neighbours] == network.nearest("Priya", 99)
    assert not neighbours[-1].clear


@pytest.mark.parametrize("method", ["wmd", "profile", "style"])
def test_those_written_alike_are_clear_and_shuffled_text_is_not(chat, method):
    real, shuffled = (Network.of(some, method=method) for some in (chat, dealt(chat, "abcde")))
    assert real.neighbours("Priya", 1)[0].clear and real.is_trusted
    assert not any(shuffled.neighbours(name, 1)[0].clear for name in "abcde")
    assert not shuffled.is_trusted


@pytest.mark.parametrize("method", ["wmd", "profile"])
def test_one_long_message_says_nothing_of_chance(chat, method):
    essay = Message("Essay", " ".join(m.text for m in chat if m.sender.startswith("Jess")))
    network = Network.of([*chat, essay], method=method)
    assert network.errors[-1, :-1].min() >= 0.1
    assert not any(near.clear for near in network.neighbours("Essay"))


def test_bursts_widen_an_interval(chat):
    def error(texts):
        mixed = [Message("Mixed", text) for text in texts]
        return Network.of([*chat, *mixed], method="profile").errors[-1].mean()

    texts = [m.text for name in ("Priya", "Howard") for m in chat if m.sender.startswith(name)]
    assert error(texts) > 1.3 * error(np.random.default_rng(0).permutation(texts).tolist())


def test_the_command_says_when_its_ranking_is_chance(cli, chat, example, tmp_path):
    shuffled = write_chat(tmp_path / "chat.jsonl", dealt(chat, "abcde"))
    for path, trusted in [(example, True), (shuffled, False)]:
        done = cli("network", path, "-o", tmp_path / f"{trusted}.csv", "--json")
        assert json.loads(done.stdout)["trusted"] is trusted
        assert ("Do not trust" in done.stderr) is not trusted


@pytest.mark.parametrize(("method", "retest"), [("wmd", 0.25), ("style", 0.5)])
def test_six_people_of_gitter(data, method, retest):
    found = measure(histories("gitter").values(), 25, method=method)
    assert found["retest"] > retest and abs(found["volume"]) < 0.2
    assert found["false clear"] <= 0.05 and found["covered"] > 0.85
