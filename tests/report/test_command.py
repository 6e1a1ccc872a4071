import json
import os
import zipfile
from xml.etree import ElementTree

import pytest


def test_a_zip_gives_the_same_private_file_on_every_run(cli, example, tmp_path):
    export = tmp_path / "WhatsApp Chat with Café.zip"
    with zipfile.ZipFile(export, "w") as archive:
        archive.write(example, "WhatsApp Chat with Café.txt")
    for seed in "12":
        done = cli("report", export, "-o", tmp_path / f"{seed}.html", env=hashing(seed))
    assert "5 senders scored, 1 with too little text" in done.stdout
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "2.html").read_bytes()
    assert os.name == "nt" or (tmp_path / "1.html").stat().st_mode & 0o077 == 0


def hashing(seed):
    return {**os.environ, "PYTHONHASHSEED": seed}


def test_a_figure_with_labels_and_json(cli, example, tmp_path):
    labels = ["--labels", example.with_name("labels.csv"), "--label", "role"]
    done = cli("report", example, *labels, "-o", tmp_path / "map.svg", "--json")
    result = json.loads(done.stdout)
    assert result["too_little"] == ["Olek"]
    assert {person["name"]: person["label"] for person in result["people"]}["Dev"] == "member"
    texts = {text.strip() for text in ElementTree.parse(tmp_path / "map.svg").getroot().itertext()}
    assert {"role", "committee (2)", "member (3)", "Margaret"} <= texts


def test_anonymous_covers_the_file_and_the_json(cli, example, tmp_path):
    done = cli("report", example, "--anonymous", "--json", "-o", tmp_path / "copy.html")
    for content in (done.stdout, (tmp_path / "copy.html").read_text(encoding="utf-8")):
        assert "Person 6" in content
        assert not any(private in content for private in ("Margaret", "Olek", "allotment", "omg"))


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", [], "chat.txt"),
        (bytes(range(256)) * 9, [], "chat.txt"),
        (b"01/02/2024, 10:00 - Ada: hello there you\n" * 300, [], "sender"),
        (b"", ["-o", "map.png"], ".svg"),
        (b"", ["--label", "role"], "--labels"),
    ],
    ids=["empty", "binary", "one sender", "png", "label alone"],
)
def test_bad_input_is_explained_and_writes_nothing(cli, tmp_path, content, options, cause):
    (tmp_path / "chat.txt").write_bytes(content)
    done = cli("report", "chat.txt", *options, ok=False, cwd=tmp_path)
    assert cause in done.stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["chat.txt"]
