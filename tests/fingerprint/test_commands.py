import csv
import json
from xml.etree import ElementTree

import pytest

from textkin import Fingerprinter
from textkin.fingerprint.fingerprinter import WeakFingerprint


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


def test_who_skips_and_merges_nothing(cli, model, tmp_path):
    texts = ["ok", "https://example.org/a", "ok", "12345", "<Media omitted>", "two\nlines", "ok"]
    times = (f"2024-01-0{9 - day // 2}" for day in range(len(texts)))
    rows = [{"sender": "?", "text": text, "time": next(times)} for text in texts]
    path = tmp_path / "asked.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    answers = lines(cli("fingerprint", "who", model, "--input", path, "--json"))
    assert [answer["text"] for answer in answers] == texts


@pytest.mark.parametrize(
    "senders", [[{"sender": ""}, {"sender": None}, {"sender": "Bo"}], [{}] * 3]
)
def test_who_needs_no_senders_and_breaks_no_line(cli, model, tmp_path, senders):
    texts, path = ["one\u2028two", "three\x85four", "ok"], tmp_path / "asked.jsonl"
    rows = (json.dumps(row | {"text": text}) for row, text in zip(senders, texts, strict=True))
    path.write_text("\n".join(rows))
    answers = lines(cli("fingerprint", "who", model, "--input", path, "--json"))
    assert [answer["text"] for answer in answers] == texts


def test_who_refuses_to_judge_the_name_of_a_file(cli, model, chat_file):
    assert "--input" in cli("fingerprint", "who", model, chat_file, ok=False).stderr


def test_who_shows_evidence_and_doubt(cli, model):
    done = cli("fingerprint", "who", model, "bring..the..hose", "Привет, как у тебя дела?")
    assert "For Cy: “..”" in done.stdout
    assert "%, probably nobody it knows" in done.stdout
    assert "not proof" in done.stderr


def test_who_says_when_it_knows_a_sender_too_little(cli, write, tmp_path):
    with pytest.warns(WeakFingerprint):
        model = Fingerprinter().fit(write("Ann", 40) + write("Bo", 8), ["Ann"] * 40 + ["Bo"] * 8)
    model.save(tmp_path / "model")
    done = cli("fingerprint", "who", tmp_path / "model", write("Ann", 1)[0], write("Bo", 1)[0])
    assert done.stdout.count("from only") == done.stdout.count("Bo from only 8 messages") == 1


def test_who_combines_each_senders_messages(cli, model, chat_file):
    answers = lines(cli("fingerprint", "who", model, "--input", chat_file, "--together", "--json"))
    assert [(a["from"], a["sender"]) for a in answers] == [(s, s) for s in ("Ann", "Bo", "Cy")]


def test_show(cli, model):
    shown = cli("fingerprint", "show", model, "cy").stdout
    assert "types two dots: 100% of messages, against 0%" in shown
    assert "Ann" not in shown


def test_who_takes_lines(cli, model, write, tmp_path):
    (tmp_path / "asked.txt").write_text("\n".join(write("Bo", 6, seed=1)))
    asked = ["--input", tmp_path / "asked.txt", "--together", "--json"]
    [answer] = lines(cli("fingerprint", "who", model, *asked))
    assert (answer["sender"], answer["confident"], answer["messages"]) == ("Bo", True, 6)
    assert answer["someone_else"] + sum(answer["chances"].values()) == pytest.approx(1)


def test_evaluate(cli, chat_file, tmp_path):
    chart = tmp_path / "tippett.svg"
    [result] = lines(cli("fingerprint", "evaluate", chat_file, "--json", "--chart", chart))
    assert result["strangers"]["5"]["false_acceptance"] == 0
    assert result["strangers"]["5"]["auc"] > 0.99
    curves = ElementTree.parse(chart).findall(".//{*}polyline")
    assert len(curves) == 2 * len(result["strangers"])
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
        "add --preset paper or --style-only": ["evaluate", chat_file, "--abbreviations", chat_file],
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
