import csv
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.scale.invented import STORED, chatter, write_chat
from textkin import Message, Network, Recipe
from textkin.affinity.cohort import Cohort
from textkin.affinity.methods import METHODS
from textkin.affinity.methods.described import Described
from textkin.affinity.methods.signatures import Signatures
from textkin.affinity.tiling import export
from textkin.affinity.tiling.export import tile_folder, write_network
from textkin.affinity.tiling.graph_files import matrix_csv
from textkin.affinity.tiling.tile_store import TileStore
from textkin.errors import InvalidValue
from textkin.words.language import word_rates

AWKWARD = ["=1+1", "'=1+1", "+44 7700 900123", "@me", "-x", 'A, "B"\nC', "<b>&amp;", "Zoë\x07 😀"]
CTRL_C = """
import signal, textkin.cli
from textkin.affinity.tiling.tile_store import TileStore
put = TileStore.put
TileStore.put = lambda *arguments: put(*arguments) or signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
textkin.cli.main()
"""


@pytest.fixture(autouse=True)
def small_tiles(monkeypatch):
    monkeypatch.setattr(Signatures, "tile_side", 4)
    monkeypatch.setattr(Described, "tile_side", 4)


@pytest.fixture(scope="module")
def cohort():
    return Cohort.of(chatter(senders=10), Recipe(k=20))


@pytest.fixture(scope="module", params=METHODS)
def scored(request):
    rng, common = np.random.default_rng(0), list(word_rates("en"))[:80]
    messages = [Message(f"s{at}", " ".join(rng.choice(common, 16))) for at in list(range(10)) * 25]
    cohort = Cohort.of(messages, Recipe(language="en"), method=request.param)
    return cohort, Network.from_cohort(cohort).similarities


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def graph(path):
    root = ElementTree.parse(path).getroot()
    labels = {node.get("id"): node.get("label") for node in root.findall(".//{*}node")}
    edges = [
        (labels[edge.get("source")], labels[edge.get("target")], float(edge.get("weight")))
        for edge in root.findall(".//{*}edge")
    ]
    return list(labels.values()), edges


def interrupt(cohort, path, *, after):
    def progress(stage, done, total):
        if stage == "Comparing senders" and done == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_network(cohort, path, progress=progress)


def test_tiles_give_the_matrix_of_the_library(scored, tmp_path):
    cohort, expected = scored
    assert write_network(cohort, tmp_path / "out.csv").tiles == 6
    header, *rows = table(tmp_path / "out.csv")
    assert header[1:] == [row[0] for row in rows] == list(cohort.senders)
    matrix = np.array([row[1:] for row in rows], float)
    assert matrix == pytest.approx(expected, abs=1e-9)
    assert (matrix == matrix.T).all()
    assert (matrix.diagonal() == 1).all()
    assert list(tmp_path.iterdir()) == [tmp_path / "out.csv"]


@pytest.mark.parametrize("n", [3, 50])
def test_neighbours_are_the_best_of_each_row(scored, tmp_path, n):
    cohort, matrix = scored
    names = cohort.senders
    expected = [
        (names[source], names[target], pytest.approx(row[target], abs=1e-9))
        for source, row in enumerate(matrix)
        for target in [at for at in np.argsort(-row, kind="stable") if at != source][:n]
    ]
    write_network(cohort, tmp_path / "out.csv", neighbours=n)
    assert [(a, b, float(score)) for a, b, score in table(tmp_path / "out.csv")[1:]] == expected
    write_network(cohort, tmp_path / "out.gexf", neighbours=n)
    pairs = sorted(tuple(sorted(edge[:2])) for edge in graph(tmp_path / "out.gexf")[1])
    assert pairs == sorted({tuple(sorted(edge[:2])) for edge in expected})


@pytest.mark.parametrize("n", [2, None])
def test_a_file_has_the_intervals_of_the_library(scored, tmp_path, n):
    cohort, _ = scored
    network = Network.from_cohort(cohort)
    write_network(cohort, tmp_path / "out.csv", neighbours=n, intervals=True)
    header, *rows = table(tmp_path / "out.csv")
    assert header[2:] == ["similarity", "low", "high", "clear"]
    assert [(a, b, list(map(float, ends)), clear) for a, b, *ends, clear in rows] == [
        (name, other, pytest.approx([score, *ends], abs=1e-6), json.dumps(clear))
        for name in cohort.senders
        for other, score, ends, clear in network.neighbours(name, n or 9)
    ]


def test_a_graph_carries_labels_and_intervals(cli, tmp_path):
    chat, path = write_chat(tmp_path / "chat.jsonl", chatter(senders=3)), tmp_path / "out.gexf"
    (tmp_path / "labels.csv").write_text("sender,team\nSender 0,R&D\nSender 2,<b>\n")
    labels = ["--labels", tmp_path / "labels.csv", "--label", "team"]
    cli("network", chat, "-o", path, "--intervals", *labels)
    root = ElementTree.parse(path).getroot()

    def values(element):
        return [value.get("value") for value in element.findall(".//{*}attvalue")]

    assert [one.get("title") for one in root.findall(".//{*}attribute")] == ["team", "low", "high"]
    assert [values(node) for node in root.findall(".//{*}node")] == [["R&D"], [], ["<b>"]]
    edges = root.findall(".//{*}edge")
    assert [values(edge)[0] < edge.get("weight") < values(edge)[1] for edge in edges] == [True] * 3
    assert ".gexf" in cli("network", chat, "-o", tmp_path / "out.csv", *labels, ok=False).stderr


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("name", ["x;=1+1;", 'x;"=1";', "x\t@a", "x| -1", "x\n=1", "x,=1,"])
def test_no_separator_makes_a_formula(name, separator):
    lines = "".join(matrix_csv(["a", name], np.eye(2))).splitlines(keepends=True)
    cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_names_stay_text(tmp_path):
    cohort = Cohort.of(chatter(AWKWARD))
    write_network(cohort, tmp_path / "out.csv")
    header, *rows = table(tmp_path / "out.csv")
    guarded = [f"'{name}" for name in AWKWARD[:5]] + AWKWARD[5:]
    assert header[1:] == [row[0] for row in rows] == guarded
    write_network(cohort, tmp_path / "out.gexf")
    labels, edges = graph(tmp_path / "out.gexf")
    assert labels == [name.replace("\x07", "\ufffd") for name in AWKWARD]
    assert len(edges) == 28
    assert edges[0] == ("=1+1", "'=1+1", float(rows[0][2]))


def test_an_interrupted_run_resumes_and_redoes_a_damaged_tile(cohort, tmp_path):
    whole, path = tmp_path / "whole.csv", tmp_path / "out.csv"
    write_network(cohort, whole)
    interrupt(cohort, path, after=4)
    assert not path.exists()
    assert os.name == "nt" or tile_folder(path).stat().st_mode & 0o777 == 0o700
    damaged = min(tile_folder(path).iterdir())
    damaged.write_bytes(damaged.read_bytes()[:-30])
    assert write_network(cohort, path).reused_tiles == 3
    assert path.read_bytes() == whole.read_bytes()
    assert not tile_folder(path).exists()


@pytest.mark.parametrize(
    ("seed", "k", "method", "neighbours"),
    [(1, 20, "wmd", None), (0, 21, "wmd", None), (0, None, "profile", None), (0, 20, "wmd", 2)],
)
def test_tiles_of_other_inputs_or_settings_are_not_used(
    cohort, tmp_path, seed, k, method, neighbours
):
    interrupt(cohort, tmp_path / "out.csv", after=4)
    other = Cohort.of(chatter(senders=10, seed=seed), Recipe(k=k), method=method)
    assert write_network(other, tmp_path / "out.csv", neighbours=neighbours).reused_tiles == 0


def test_two_runs_on_one_output_take_turns(cohort, tmp_path):
    path, second = tmp_path / "out.csv", []

    def start_another(stage, done, total):
        if stage == "Comparing senders" and done == 3:
            second.append(threads.submit(write_network, cohort, path))
            assert not wait(second, timeout=1).done

    with ThreadPoolExecutor(1) as threads:
        write_network(cohort, path, progress=start_another)
        assert second[0].result().reused_tiles == 0
    assert len(table(path)) == 11


def test_a_large_network_becomes_a_graph_or_is_refused(cohort, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "LARGEST_MATRIX", 9)
    monkeypatch.setattr(export, "LARGEST_COMPLETE_GRAPH", 9)
    monkeypatch.setattr(export, "USUAL_NEIGHBOURS", 2)
    assert write_network(cohort, tmp_path / "out.gexf").neighbours == 2
    assert 10 <= len(graph(tmp_path / "out.gexf")[1]) <= 20
    with pytest.raises(InvalidValue, match="neighbours="):
        write_network(cohort, tmp_path / "out.csv")


def test_the_stored_tile_opens():
    assert TileStore(STORED, "version1").get("0-0").tolist() == [[1, 0.25], [0.25, 1]]


def test_the_command_names_those_it_leaves_out(cli, tmp_path):
    chat = write_chat(tmp_path / "chat.jsonl", [*chatter(senders=3), Message("Quiet", "hello")])
    done = cli("network", chat, "-o", tmp_path / "out.csv", "--method", "profile", "--json")
    assert "Quiet" in done.stderr
    result = json.loads(done.stdout)
    assert result["senders"] == table(tmp_path / "out.csv")[0][1:]
    assert result["too_little"] == ["Quiet"]
    assert ".gexf" in cli("network", chat, "-o", tmp_path / "out.xlsx", ok=False).stderr
    same = tmp_path / "out.csv"
    assert "is an input" in cli("network", same, "-o", same, ok=False).stderr


def test_the_command_carries_on_after_ctrl_c(cli, tmp_path):
    chat, path = write_chat(tmp_path / "chat.jsonl", chatter(130, each=11)), tmp_path / "out.csv"
    arguments = ["network", chat, "-o", path, "-k", "5", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", CTRL_C, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 130
    assert "run this again" in done.stderr
    assert "Traceback" not in done.stderr
    assert not path.exists()
    assert json.loads(cli(*arguments).stdout)["reused_tiles"] == 1
    assert len(table(path)) == 131
