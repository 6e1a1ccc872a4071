import json

import pytest


def save(path, rows):
    lines = (json.dumps({"sender": sender, "text": text}) for sender, text in rows)
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture
def chat(tmp_path, write):
    return save(tmp_path / "chat.jsonl", [(s, t) for s in ("Ann", "Bo") for t in write(s, 80)])


def test_every_way_of_giving_the_texts_has_one_answer(cli, chat, write, tmp_path):
    asked = write("Di", 8)
    lines, column = tmp_path / "lines.txt", tmp_path / "column.csv"
    lines.write_text("\n".join(asked), encoding="utf-8")
    column.write_text("\n".join(["text", *(f'"{text}"' for text in asked)]), encoding="utf-8")
    replied = save(tmp_path / "new.jsonl", [("Bo", "who is this"), *(("+44", t) for t in asked)])
    ways = [asked, *(["--input", source] for source in (lines, column, replied, "-"))]
    first, *rest = (
        cli("verify", chat, "--sender", "ann", "--json", *way, input="\n".join(asked)).stdout
        for way in ways
    )
    assert set(rest) == {first}
    answer = json.loads(first)
    assert answer["verdict"] == "different" and answer["ratio"] < 0.1 and answer["evidence"]


def test_even_same_advises_another_channel(cli, chat, write):
    shown = cli("verify", chat, "--sender", "Ann", *write("Ann", 20, 1)).stdout
    assert shown.startswith("This reads like Ann") and "another channel" in shown


def test_unclear_requests_are_refused(cli, chat, tmp_path):
    def refusal(*more):
        return cli("verify", chat, "--sender", "Ann", *more, ok=False).stderr

    assert "--input" in refusal()
    assert "quotes" in refusal("Hi", "mum", "new", "number")
    assert "looks like a file" in refusal(tmp_path / "mistyped.txt", "hello")
    two = save(tmp_path / "two.jsonl", [("X", "hello there"), ("Y", "good day")])
    assert "--writer" in refusal("--input", two)
    chosen = cli("verify", chat, "--sender", "Ann", "--input", two, "--writer", "Y", "--json")
    assert json.loads(chosen.stdout)["messages"] == 1


def test_scans(cli, chat, write, tmp_path):
    assert "Nothing found among 2 senders" in cli("scan", "doubles", chat).stdout
    rows = [f"2024-05-01 10:00,Cy,{text}" for text in write("Cy", 100)]
    rows += [f"2024-06-02 10:00,Cy,{text}" for text in write("Ed", 40)]
    taken = tmp_path / "taken.csv"
    taken.write_text("\n".join(["time,sender,text", *rows]), encoding="utf-8")
    (change,) = json.loads(cli("scan", "changes", chat, taken, "--json").stdout)["findings"]
    assert (change["sender"], change["time"][:10]) == ("Cy", "2024-06-02")
