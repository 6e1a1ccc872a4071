import csv
import json
from xml.etree import ElementTree

import pytest

from textkin import Fingerprinter


@pytest.fixture(scope="module")
def model(cli, chat_file):
    path = chat_file.with_name("model")
    cli("fingerprint", "train", chat_file, "-o", path)
    return path


def lines(done):
    return list(map(json.loads, done.stdout.splitlines()))


def test_who_answers_each_message_in_order(cli, model, chat, chat_file):
    answers = lines(cli("fingerprint", "who", model, "--input", chat_file, "--json"))
    assert [answer["sender"] for answer in answers] == chat[1]
    verdict = Fingerprinter.load(model).verdicts(chat[0])[-1]
    assert answers[-1]["probabilities"] == pytest.approx(verdict.probabilities)
    assert answers[-1]["confident"] == verdict.confident


def test_who_shows_evidence_and_doubt(cli, model):
    done = cli("fingerprint", "who", model, "bring..the..hose", "Привет, как у тебя дела?")
    assert "For Cy: “..”" in done.stdout
    assert "Probably nobody it knows" in done.stdout
    assert "not proof" in done.stderr


def test_who_combines_each_senders_messages(cli, model, chat_file):
    answers = lines(cli("fingerprint", "who", model, "--input", chat_file, "--together", "--json"))
    assert [(a["from"], a["sender"]) for a in answers] == [(s, s) for s in ("Ann", "Bo", "Cy")]


def test_show(cli, model):
    shown = cli("fingerprint", "show", model, "cy").stdout
    assert "types two dots: 100% of messages, against 0%" in shown
    assert "Ann" not in shown


def test_evaluate(cli, chat_file):
    [result] = lines(cli("fingerprint", "evaluate", chat_file, "--json"))
    assert result["accuracy"]["textkin"]["5"] == 1
    assert result["accuracy"]["most frequent sender"]["1"] < 0.4


def test_the_papers_comparison_and_chart(cli, chat_file, tmp_path):
    chart, task = tmp_path / "chart.svg", ["--task", "owner", "--me", "Bo", "--preset", "paper"]
    [result] = lines(cli("fingerprint", "evaluate", chat_file, *task, "--chart", chart, "--json"))
    assert len(result["classifiers"]) == 6
    assert result["classifiers"]["Majority"]["classes"]["owner"]["recall"] == 0
    assert result["classifiers"]["Gradient boosting"]["classes"]["owner"]["recall"] == 1
    assert set(result["importances"]) <= set(ElementTree.parse(chart).getroot().itertext())


def test_features_stay_text_in_a_spreadsheet(cli, tmp_path):
    (tmp_path / "chat.jsonl").write_text('{"sender": "=1+1", "text": "LG :)"}')
    (tmp_path / "short.txt").write_text("lg\n", encoding="utf-8-sig")
    added = ["--abbreviations", tmp_path / "short.txt"]
    done = cli("fingerprint", "features", tmp_path / "chat.jsonl", *added)
    [row] = csv.DictReader(done.stdout.splitlines())
    assert (row["sender"], row["abbreviation lg"], row["emoticon :)"]) == ("'=1+1", "1", "1")


def test_refusals_name_the_cause(cli, chat_file, tmp_path):
    output = ["-o", tmp_path / "model"]
    for cause, arguments in {
        f"{chat_file}: No sender looks": ["train", chat_file, *output, "--task", "automated"],
        "--me is for --task owner": ["train", chat_file, *output, "--me", "Bo"],
        "is an input": ["train", chat_file, "-o", chat_file],
        "not a textkin fingerprint model": ["who", chat_file, "hi"],
        "Give either": ["who", chat_file],
    }.items():
        assert cause in cli("fingerprint", *arguments, ok=False).stderr
    assert not list(tmp_path.iterdir())


def test_machines_are_learnt_straight_from_an_sms_backup(cli, write, tmp_path):
    rows = [("+15550100142", text) for text in write("Bo", 30)]
    rows += [(("8080", "AcmeBank")[n % 2], f"Your code is {n * 7919}.") for n in range(30)]
    elements = (f'<sms address="{a}" date="1700000000000" type="1" body="{t}"/>' for a, t in rows)
    backup, model = tmp_path / "sms.xml", tmp_path / "model"
    backup.write_text(f'<?xml version="1.0"?><smses count="60">{"".join(elements)}</smses>')
    done = cli("fingerprint", "train", backup, "--task", "automated", "-o", model)
    assert "Taken as automated: 8080, AcmeBank." in done.stderr
    guesses = Fingerprinter.load(model).predict(["Your code is 4411.", "see you!! :)"])
    assert list(guesses) == ["automated", "human"]
