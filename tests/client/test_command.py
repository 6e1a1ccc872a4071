import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from operator import mul

import pytest
import segno

import textkin
from tests.servers import serve
from textkin.client import Client
from textkin.client.folder import put_aside
from textkin.match import errors
from textkin.match.disclosure import DISCLOSURES
from textkin.style.profile import style_profile, style_scores
from textkin.words.profile import match_profile, similarity_of

PAPER = "--protocol", "paper"


@pytest.fixture(autouse=True)
def accounts(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTKIN_ACCOUNTS", str(tmp_path / "accounts"))
    return tmp_path / "accounts"


@pytest.fixture
def invite(chat):
    with ExitStack() as stack:

        def start(server, *options):
            arguments = ["match", chat, "--me", "Sender 0", "--server", server.url, *options]
            process = subprocess.Popen(
                [sys.executable, "-m", "textkin", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def join(cli, chat):
    def run(link, *options, me="Sender 1", **expectations):
        return cli("match", chat, "--me", me, "--join", link, *options, **expectations)

    return run


def test_two_commands_get_the_librarys_score_from_their_own_messages(
    stock_server, invite, join, texts, accounts
):
    inviter = invite(stock_server, "--json")
    link = json.loads(inviter.stdout.readline())["link"]
    assert "messages" in join(link, me="Quiet", ok=False).stderr.splitlines()[-1]
    assert "leave out --protocol" in join(link, *PAPER, ok=False).stderr
    joined = join(link, "--json", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    expected = style_scores([style_profile(texts[0])], [style_profile(texts[1])]).item()
    for line in (joined.stdout, inviter.stdout.read()):
        said = json.loads(line)
        assert said["interval"][0] < said["similarity"] == expected < said["interval"][1]
        assert list(said["scores"]) == ["style"]
    assert inviter.wait() == 0
    assert "nacl" in joined.stderr
    assert not re.search(r"\| +(numba|scipy|sklearn|wordfreq)\n", joined.stderr)
    assert "used" in join(link, ok=False).stderr
    assert not accounts.exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it")
def test_the_code_in_the_terminal_is_the_link_and_stopping_withdraws_it(
    stock_server, invite, texts
):
    inviter = invite(stock_server)
    link = inviter.stdout.readline().strip()
    inviter.terminate()
    notes = inviter.stderr.read()
    assert inviter.wait() != 0
    assert "Traceback" not in notes
    lines = [line for line in notes.splitlines() if "█" in line or "▀" in line]
    dark = [[cell not in light for cell in line] for line in lines for light in ("█▀", "█▄")]
    modules = [list(map(bool, row)) for row in segno.make_qr(link).matrix_iter()]
    assert dark[: len(modules)] == modules
    with Client(stock_server.url) as client, pytest.raises(errors.PartnerLeft):
        client.join(link, texts[1])


def test_subjects_are_a_second_score_that_both_ask_for(stock_server, invite, join, bags, english):
    [sentence] = DISCLOSURES["subjects"]
    joined = join(invite(stock_server, "--subjects").stdout.readline())
    assert sentence in joined.stderr
    assert "subjects" not in joined.stdout
    joined = join(invite(stock_server, "--subjects").stdout.readline(), "--subjects", "--json")
    dot = sum(map(mul, match_profile(bags[0], english), match_profile(bags[1], english)))
    assert json.loads(joined.stdout)["scores"]["subjects"]["similarity"] == similarity_of(dot)


def test_a_servers_own_lexicon_needs_the_flag_on_each_side(paper_server, invite, join):
    assert "--trust-lexicon" in invite(paper_server, "--subjects").stderr.read()
    link = invite(paper_server, "--subjects", "--trust-lexicon").stdout.readline()
    assert "--trust-lexicon" in join(link, "--subjects", ok=False).stderr
    said = join(link, "--subjects", "--trust-lexicon").stdout
    assert re.fullmatch(r"Similarity: \d\..*\n.*\nSimilarity of subjects: 0\..*\n.*\n", said)


def test_the_same_command_takes_up_a_match_that_was_cut_off(
    stock_server, invite, join, texts, accounts
):
    link = invite(stock_server).stdout.readline()
    with Client(stock_server.url) as client:
        put_aside(accounts, client.join(link, texts[1]))
    assert join(link).stdout.startswith("Similarity: ")
    assert not list(accounts.iterdir())


def test_the_papers_protocol_by_relay_and_by_file_and_leaving(
    paper_server, invite, join, cli, chat, accounts, tmp_path
):
    inviter = invite(paper_server, *PAPER, "--json")
    link = json.loads(inviter.stdout.readline())["link"]
    assert "add --protocol paper to agree" in join(link, ok=False).stderr
    assert len(list(accounts.iterdir())) == 1
    joined = join(link, *PAPER, "--json", stdin=subprocess.DEVNULL)
    assert all(sentence in joined.stderr for sentence in DISCLOSURES["paper"])
    similarity = json.loads(joined.stdout)["similarity"]
    assert json.loads(inviter.stdout.read())["similarity"] == similarity

    files = [tmp_path / "0.signature", tmp_path / "1.signature"]
    for number, path in enumerate(files):
        options = "--me", f"Sender {number}", "--server", paper_server.url, "-o", path
        written = json.loads(cli("match", chat, *options, *PAPER, "--json").stdout)
        assert written["output"] == str(path)
    compared = json.loads(cli("compare", *files, "--json").stdout)["similarity"]
    assert compared == pytest.approx(similarity, abs=0.02)  # The frequencies have moved since.

    left = json.loads(cli("leave", "--server", paper_server.url, "--json").stdout)
    assert left == {"server": paper_server.url, "accounts": 2}
    assert not list(accounts.iterdir())
    assert "holds no account" in cli("leave", "--server", paper_server.url, ok=False).stderr


def test_the_papers_protocol_works_for_two_users_even_from_a_seed_of_two_senders(
    invite, join, chat, tmp_path
):
    textkin.Model.fit(textkin.read(chat)).save(tmp_path / "seed.model")
    with serve(tmp_path, *PAPER, "--model", tmp_path / "seed.model") as server:
        assert "so it is not used" in server.log

        def score(partner):
            link = json.loads(invite(server, *PAPER, "--json").stdout.readline())["link"]
            return json.loads(join(link, *PAPER, "--json", me=partner).stdout)["similarity"]

        assert score("Sender 1") < 0.8
        assert score("Sender 0") == pytest.approx(1)


def test_a_server_without_the_papers_protocol_is_named_before_any_disclosure(stock_server, invite):
    notes = invite(stock_server, *PAPER).stderr.read()
    assert "does not offer" in notes
    assert "To erase" not in notes


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ([], "Give either --server"),
        (["--join", "nonsense"], "copy all of the link"),
        (["--server", "nonsense"], "has to look like"),
        (["--server", "nonsense", "-o", "signature"], "--protocol paper"),
        (["--server", "nonsense", "--k", "20"], "leave out --k"),
    ],
)
def test_wrong_options_get_one_sentence(cli, chat, options, remedy):
    [sentence] = cli("match", chat, *options, ok=False).stderr.splitlines()
    assert remedy in sentence
