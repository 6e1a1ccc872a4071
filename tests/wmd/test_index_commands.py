import json

import pytest

from tests.scale.invented import chatter, write_chat
from textkin import Index, Message, Model, Network, Signature, similarity
from textkin.affinity.cohort import Cohort

NAMES = ["Zoë Marsh", "Ann Lee", "Ann Ray", "Bo", "Cy"]
MESSAGES = [*chatter(NAMES), Message("Quiet", "hello")]


@pytest.fixture
def saved(tmp_path):
    cohort = Cohort.of(MESSAGES)
    index = Index(model=cohort.model)
    index.update(cohort)
    index.save(tmp_path / "people.index")
    return tmp_path / "people.index"


def test_nearest_agrees_with_the_network(cli, tmp_path):
    path = tmp_path / "people.index"
    assert "Quiet" in cli("index", write_chat(tmp_path / "c.jsonl", MESSAGES), "-o", path).stderr
    result = json.loads(cli("nearest", path, "zoe", "-n", 3, "--json").stdout)
    scores = Network.of(MESSAGES).similarities[0]
    expected = sorted(zip(scores[1:], NAMES[1:], strict=True), reverse=True)[:3]
    assert result["who"] == "Zoë Marsh"
    assert [
        (pytest.approx(row["similarity"]), row["sender"]) for row in result["nearest"]
    ] == expected
    assert "Ann Lee, Ann Ray" in cli("nearest", path, "ann", ok=False).stderr


def test_a_signature_file_is_a_query(cli, saved, tmp_path):
    path, own = tmp_path / "bo.signature", [m for m in MESSAGES if m.sender == "Bo"]
    Index.load(saved).model().sign(own).save(path)
    assert cli("nearest", saved, path).stdout.splitlines()[1].split() == ["Bo", "1.000"]
    Signature(Signature.load(path).vectors[:1], [1], model="another").save(path)
    assert "same --model" in cli("nearest", saved, path, ok=False).stderr


def test_adding_replacing_and_removing(cli, saved, tmp_path):
    more = list(chatter(["Di", "Bo"], seed=1))
    chat = write_chat(tmp_path / "more.jsonl", more)
    assert "--add" in cli("index", chat, "-o", saved, "--remove", "cy", ok=False).stderr
    result = json.loads(cli("index", chat, "-o", saved, "--add", "--json").stdout)
    assert (result["size"], result["replaced"]) == (6, ["Bo"])
    assert "whole name" in cli("index", "-o", saved, "--remove", "zoe", ok=False).stderr
    assert "Removed: Cy." in cli("index", "-o", saved, "--remove", "cy").stderr
    index = Index.load(saved)
    assert list(index.names) == [*NAMES[:3], "Di", "Bo"]
    newer = Model.fit(MESSAGES).sign(message for message in more if message.sender == "Bo")
    assert similarity(index[4], newer) == pytest.approx(1)
