import csv
import json
from datetime import datetime

import numpy as np
import pytest
from scipy.stats import binomtest

from textkin import Message
from textkin.affinity.evaluation import (
    neighbour_vote,
    own_half_first,
    split_halves,
    wilson_interval,
)


def test_a_vote_leaves_the_sender_out_and_the_nearest_breaks_a_tie():
    places = np.array([0.0, 1.0, 3.0, 7.0, 12.0])
    closeness = -abs(places[:, None] - places)
    assert neighbour_vote(closeness, list("aabbb")) == {1: 4 / 5, 3: 2 / 5}
    assert neighbour_vote(closeness[:4, :4], list("aabc")) == {1: 2 / 4, 3: 2 / 4}


def test_a_tie_is_not_a_find():
    assert own_half_first(np.array([[0.9, 0.1], [0.5, 0.5]])) == 0.5


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (87, 94), (61, 61)])
def test_the_interval_is_wilsons(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert wilson_interval(hits / trials, trials) == pytest.approx(tuple(expected), abs=1e-4)


def test_halves_are_split_by_time_without_repeats():
    days = {5: "one", 4: "four", 3: "three", 2: "two", 1: "one"}
    messages = [
        Message(s, text, datetime(2024, 1, day)) for s in "ab" for day, text in days.items()
    ]
    earlier, later = split_halves([*messages, Message("c", "hi")], 4)
    assert [m.text for m in earlier] == ["one", "two"] * 2
    assert [m.text for m in later] == ["three", "four"] * 2


def test_the_table_has_the_baselines_and_is_written_as_csv(cli, example, tmp_path):
    labels = ["--labels", example.with_name("labels.csv"), "--label", "role"]
    shown = cli("evaluate", example, *labels, "-o", tmp_path / "table.csv").stdout
    assert all(title in shown for title in ["k=50", "profile", "tf-idf", "majority", "interval"])
    rows = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert [row["k"] for row in rows] == ["10", "50", "100", "150", "", "", ""]


def test_halves_of_a_small_chat(cli, example):
    assert "--min-messages" in cli("evaluate", example, "--halves", ok=False).stderr
    found = json.loads(cli("evaluate", example, "--halves", "--min-messages", 40, "--json").stdout)
    assert (found["senders"], found["method"]) == (5, "wmd")
    assert found["accuracy"] >= 0.8


@pytest.mark.parametrize(
    ("corpus", "method", "least"),
    [("senate", "wmd", 0.93), ("senate", "subjects", 0.92), ("bundestag", "wmd", 0.76)],
)
def test_parties(cli, data, corpus, method, least):
    labels = ["--labels", data / corpus / "senders.csv", "--label", "party", "--method", method]
    done = cli("evaluate", data / corpus / "messages.jsonl.gz", *labels, "--json")
    assert json.loads(done.stdout)["accuracy"] >= least
