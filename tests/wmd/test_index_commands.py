import json
import sys
from subprocess import DEVNULL, PIPE, Popen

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


def test_building_over_an_index_refuses_to_lose_its_senders(cli, saved, tmp_path):
    before, chat = saved.read_bytes(), write_chat(tmp_path / "new.jsonl", chatter(["Di", "Bo"]))
    refusal = " ".join(cli("index", chat, "-o", saved, ok=False).stderr.split())
    assert "4 senders who would be lost" in refusal and "--add" in refusal
    assert saved.read_bytes() == before
    cli("index", chat, "-o", saved, "--force")
    cli("index", chat, "-o", saved)  # The same people again.
    assert sorted(Index.load(saved).names) == ["Bo", "Di"]


def test_signature_files_are_indexed_by_name(cli, saved, tmp_path):
    folder, path = tmp_path / "signatures", tmp_path / "points.index"
    folder.mkdir()
    for name, x in {"origin": 0, "near": 1, "far": 9}.items():
        Signature([[x, 0]], [1], cost="euclidean").save(folder / f"{name}.sig")
    cli("index", folder, "-o", path)
    found = json.loads(cli("nearest", path, "origin", "--json").stdout)["nearest"]
    assert [(row["sender"], row["similarity"]) for row in found] == [("near", 0.5), ("far", 0.1)]
    assert "far.sig" in cli("index", folder, "-o", saved, "--add", ok=False).stderr
    Index.load(saved)[0].save(tmp_path / "Bo.sig")
    added = cli("index", tmp_path / "Bo.sig", "-o", saved, "--add", "--json")
    assert json.loads(added.stdout)["replaced"] == ["Bo"]


WRITER = """
import sys
import typer
from textkin.cli.app import app

command = typer.main.get_command(app)
for line in sys.stdin:
    print(command(line.split(), standalone_mode=False) or 0, flush=True)
"""


def test_two_writers_at_once_lose_no_change_in_200_trials(tmp_path):
    signature = Signature([[1, 0]], [1])
    Index([signature] * 200, names=[f"old{at}x" for at in range(200)]).save(tmp_path / "index")
    options = {"stdin": PIPE, "stdout": PIPE, "stderr": DEVNULL, "text": True, "cwd": tmp_path}
    command = [sys.executable, "-c", WRITER]
    with Popen(command, **options) as adder, Popen(command, **options) as remover:
        for at in range(200):
            signature.save(tmp_path / f"new{at}.sig")
            print(f"index new{at}.sig -o index --add", file=adder.stdin, flush=True)
            print(f"index -o index --remove old{at}x", file=remover.stdin, flush=True)
            assert adder.stdout.readline() == remover.stdout.readline() == "0\n"
    assert Index.load(tmp_path / "index").names == tuple(f"new{at}" for at in range(200))
