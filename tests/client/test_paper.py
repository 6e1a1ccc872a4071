import json
import os

import pytest

import textkin
from tests.servers import serve
from textkin.client import Client, PaperAccount, account_in, accounts_in
from textkin.errors import InvalidValue, TooLittleText
from textkin.match.errors import ServerRefused
from textkin.words.profile import WrongLanguage
from textkin.words.tfidf import top_words

VOCABULARY, VECTORS = "users/me/vocabulary", "users/me/vectors"


def sent(line, path):
    return [json.loads(request.body)["words"] for request in line.requests if request.path == path]


def test_the_server_gets_words_without_counts_and_top_words_among_decoys(
    paper_server, connect, bags, tmp_path
):
    client, line = connect(paper_server)
    account = account_in(tmp_path, client)
    account.signature(bags[0])
    top = top_words(
        bags[0], *account.submit(bags[0]), stop_words=client.lexicon(trust=True).stop_words
    )
    [asked] = sent(line, VECTORS)
    assert sent(line, VOCABULARY) == [sorted(bags[0])]
    assert asked == sorted(asked)
    assert set(top) < set(asked) <= set(bags[0])
    assert (len(top), len(set(asked))) == (50, 250)


def test_a_signature_is_refreshed_when_history_or_frequencies_change_and_only_then(
    paper_server, connect, bags, tmp_path
):
    client, line = connect(paper_server)

    def sign(bag):
        signature = account_in(tmp_path, client).signature(bag)
        return signature, (line.count("users"), line.count(VOCABULARY), line.count(VECTORS))

    sign(bags[0])
    settled, requests = sign(bags[0])  # The user's own submission has changed the frequencies.
    assert sign(bags[0]) == (settled, requests)
    users, submissions, fetches = requests

    account_in(tmp_path, connect(paper_server)[0], "another").submit(bags[1])
    assert sign(bags[0])[1] == (users, submissions, fetches + 1)
    before, after = sent(line, VECTORS)[-2:]
    assert len(set(before) & set(after)) > 200, "fresh decoys would give the real words away"

    changed, requests = sign(bags[0] + bags[2])
    assert requests == (users, submissions + 1, fetches + 2)
    assert changed != settled


def test_a_new_embedding_refreshes_the_signature_and_a_lost_account_is_made_again(
    community, model_path, bags, tmp_path, connect
):
    model = tmp_path / "served.model"
    model.write_bytes(model_path.read_bytes())
    with serve(tmp_path, "--protocol", "paper", "--model", model) as server:
        client, line = connect(server)
        saved = []
        account = PaperAccount(client, save=saved.append)
        old = account.signature(bags[0])
        server.stop()
        textkin.Model.fit([m for own in list(community.values())[:20] for m in own]).save(model)
        server.start()
        assert account.signature(bags[0]).basis != old.basis
        assert (line.count("users"), line.count(VOCABULARY)) == (1, 1)

        PaperAccount(client, save=lambda _: None, saved=saved[-1]).leave()
        account.signature(bags[1])
        assert line.count("users") == 2


def test_the_token_is_stored_for_its_owner_and_leaving_erases_on_both_ends(
    paper_server, connect, bags, tmp_path
):
    client = connect(paper_server)[0]
    witness, folder = PaperAccount(client, save=lambda _: None), tmp_path / "accounts"
    before = witness.submit(bags[0])
    account_in(folder, client, "Ana").submit(bags[1])
    [path] = folder.iterdir()
    assert os.name == "nt" or (path.stat().st_mode & 0o777, folder.stat().st_mode & 0o777) == (
        0o600,
        0o700,
    )
    assert witness.submit(bags[0])[1] == before[1] + 1
    with pytest.raises(InvalidValue, match="another server"):
        other = Client("https://example.org", send=pytest.fail)
        PaperAccount(other, save=pytest.fail, saved=path.read_bytes())

    [account] = accounts_in(folder, client)
    account.leave()
    assert witness.submit(bags[0]) == before
    assert not path.exists()


def test_no_word_is_sent_if_the_token_cannot_be_kept_or_the_text_is_unusable(
    paper_server, connect, bags
):
    def full_disk(data):
        raise OSError

    client, line = connect(paper_server)
    with pytest.raises(OSError):
        PaperAccount(client, save=full_disk).signature(bags[0])
    twenty = dict.fromkeys(client.unchecked_lexicon().words[500:520], 1)
    foreign = {f"{word}ж": count for word, count in bags[0].items()} | twenty
    for bag, refusal in [(twenty, TooLittleText), (foreign, WrongLanguage)]:
        with pytest.raises(refusal):
            PaperAccount(client, save=full_disk).signature(bag)
    assert not any(request.body for request in line.requests)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("users", {"token": "line\nbreak"}),
        (VOCABULARY, {"users": 0}),
        (VOCABULARY, {"frequencies": []}),
        (VECTORS, {"vectors": "AAAA"}),
        (VECTORS, {"dimensions": float("inf")}),
        (VECTORS, {"embedding": None}),
    ],
)
def test_a_malformed_answer_gives_no_signature(paper_server, connect, bags, path, change):
    def alter(request, response):
        if request.path != path:
            return response
        return response._replace(body=json.dumps(json.loads(response.body) | change).encode())

    client, line = connect(paper_server)
    line.alter = alter
    with pytest.raises(ServerRefused, match="does not answer as a textkin server"):
        PaperAccount(client, save=lambda _: None).signature(bags[0])
