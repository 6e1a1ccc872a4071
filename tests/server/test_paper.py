"""The paper's backend over HTTP."""

import base64
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from tests.server import people
from tests.server.people import RARE_WORD, bearer, refusal, register, submit
from tests.servers import serve
from textkin.affinity.model import Model
from textkin.affinity.vectors.embedding import identity
from textkin.server.tokens import hashed
from textkin.server.vectors import SecretEmbedding
from textkin.words.lexicon import Lexicon

WORDS = ["the", "neverseenbefore", "茶"]


def vectors(http, user, words):
    answer = http.post("/v1/users/me/vectors", headers=user, json={"words": words})
    found = answer.raise_for_status().json()
    rows = np.frombuffer(base64.b64decode(found["vectors"]), "<f2")
    return rows.reshape(len(words), found["dimensions"]).astype(np.float32)


def test_rare_words_of_the_corpus_are_in_neither_the_lexicon_nor_the_counts(http, seed_model):
    assert RARE_WORD in Model.load(seed_model).lexicon.words
    digest = http.get("/v1/info").json()["lexicon"]
    lexicon = Lexicon.from_bytes(http.get(f"/v1/lexicons/{digest}").content)
    assert lexicon == Model.load(seed_model).lexicon.public()
    assert RARE_WORD not in lexicon.words
    assert list(submit(http, register(http), [RARE_WORD, "the"])["frequencies"]) == ["the"]


def test_a_vector_tells_that_the_corpus_holds_a_word_only_once_its_count_is_public(
    tmp_path, seed_model, connect
):
    model, words = Model.load(seed_model), ["the", RARE_WORD, "neverseenbefore"]
    seen = model.vectors(words)
    unseen = identity([RARE_WORD], seen.shape[1])[0].astype("<f2")
    assert not np.allclose(seen[1], unseen, atol=0.01)
    options = "--protocol", "paper", "--model", seed_model, "--jitter", 0, "--batch", 1
    with serve(tmp_path, *options) as server:
        http = connect(server.url)
        for _ in range(3):  # With the corpus's two senders, that makes five.
            user = register(http)
            assert np.array_equal(vectors(http, user, words), [seen[0], unseen, seen[2]])
            submit(http, user, [RARE_WORD])
        assert np.array_equal(vectors(http, user, words), seen)


def test_without_a_corpus_the_counts_start_from_the_languages_rates(tmp_path, seed_model, connect):
    words = ["the", "garden", "compost", RARE_WORD]
    with serve(tmp_path, "--protocol", "paper") as server:
        http = connect(server.url)
        user = register(http)
        counts = submit(http, user, words)
        assert counts["users"] == counts["frequencies"]["the"] > counts["frequencies"]["garden"]
        assert list(counts["frequencies"]) == ["garden", "the"]
        assert "Without a corpus" in server.log and "who stay" not in server.log

        server.stop()
        server.options += "--model", seed_model
        assert submit(connect(server.start().url), user, words) == counts
        assert "who stay" in server.log and "Without a corpus" not in server.log


def test_a_user_sees_and_changes_only_their_own(http):
    ann, bob = register(http), register(http)
    before = submit(http, ann, ["the", "the", "and"])
    assert list(submit(http, bob, ["of"])["frequencies"]) == ["of"]
    for _ in range(2):
        assert http.delete("/v1/users/me", headers=bob).status_code == 204
    after = http.get("/v1/users/me/frequencies", headers=ann).json()
    assert (after["users"], after["frequencies"]) == (before["users"], before["frequencies"])
    assert before["version"] != after["version"]
    assert http.get("/v1/info").json()["paper"]["frequencies"] == after["version"]
    for nobody in (bob, bearer(), {}):
        for method, path in [("GET", "frequencies"), ("PUT", "vocabulary"), ("POST", "vectors")]:
            sent = http.request(
                method, f"/v1/users/me/{path}", headers=nobody, json={"words": ["a"]}
            )
            assert refusal(sent) == (401, "unauthorized")


def test_jitter_cannot_be_averaged_away_by_asking_again_or_by_new_accounts(http, seed_model):
    ann, true = register(http), Model.load(seed_model).vectors(WORDS)
    first = vectors(http, ann, WORDS)
    moved = np.linalg.norm(first - true, axis=1) / np.linalg.norm(true, axis=1)
    assert moved == pytest.approx(0.05, abs=0.002)
    assert np.array_equal(vectors(http, ann, WORDS[::-1]), first[::-1])
    assert np.array_equal(vectors(http, register(http), WORDS), first)


def test_another_amount_of_jitter_or_another_server_moves_vectors_another_way(seed_model):
    model = Model.load(seed_model)
    settings = [(0.1, b"one"), (0.2, b"one"), (0.1, b"two")]
    embeddings = [SecretEmbedding(model, jitter=jitter, secret=key) for jitter, key in settings]
    moves = [(each.vectors(["the"]) - model.vectors(["the"]))[0] for each in embeddings]
    assert np.abs(np.corrcoef(moves) - np.eye(3)).max() < 0.5
    assert len({each.stamp for each in embeddings}) == 3


def test_replacing_the_embedding_leaves_the_frequencies_alone(tmp_path, seed_model, connect):
    options = ["--protocol", "paper", "--jitter", 0, "--batch", 1, "--quota", 4, "--model"]
    with serve(tmp_path, *options, seed_model) as server:
        http, model = connect(server.url), Model.load(seed_model)
        ann = register(http)
        before = submit(http, ann, model.lexicon.words)
        assert before["users"] == people.SENDERS + 1
        seeded = zip(model.lexicon.words, model.lexicon.frequencies, strict=True)
        assert before["frequencies"] == {word: n + 1 for word, n in seeded if n + 1 >= 5}
        assert np.array_equal(vectors(http, ann, WORDS), model.vectors(WORDS))
        assert http.get("/v1/info").json()["paper"]["embedding"] == model.digest

        server.stop()
        server.options = [*options, people.save_model(tmp_path / "new.model", seed=1)]
        http, model = connect(server.start().url), Model.load(tmp_path / "new.model")
        assert http.get("/v1/users/me/frequencies", headers=ann).json() == before
        assert http.get("/v1/info").json()["paper"]["embedding"] == model.digest
        assert np.array_equal(vectors(http, ann, WORDS), model.vectors(WORDS))
        too_many = http.post("/v1/users/me/vectors", headers=ann, json={"words": ["a", "b"]})
        assert refusal(too_many) == (429, "quota_exceeded")


@pytest.mark.parametrize(
    "body",
    [
        b'{"words": ["private\\u0000"]}',
        b'{"words": ["private\\nword"]}',
        b'{"words": ["private\\n"]}',
        b'{"words": ["private\\ud800"]}',
        b'{"words": {"private": NaN}}',
        b'{"words": []}',
        b'{"words": ["private\xff"]}',
        b'{"private',
        pytest.param(b"[" * 100_000, id="nested"),
        pytest.param(b'{"words": [' + b"1," * 500_000 + b"1]}", id="numbers"),
    ],
)
def test_a_bad_vocabulary_is_refused_without_being_repeated(http, body):
    headers = {**register(http), "Content-Type": "application/json"}
    answer = http.put("/v1/users/me/vocabulary", headers=headers, content=body)
    assert refusal(answer) in [(422, "invalid"), (400, "malformed")]
    assert "private" not in answer.text


def test_the_owner_of_a_damaged_vocabulary_can_leave_or_start_anew(http, shared_server):
    def damaged_user():
        user = register(http)
        submit(http, user, ["the", "marmaladium"])
        token = hashed(user["Authorization"].split()[1])
        with closing(sqlite3.connect(shared_server.data / "textkin.sqlite")) as file, file:
            file.execute("UPDATE accounts SET vocabulary = x'00' WHERE token = ?", [token])
        return user

    assert http.delete("/v1/users/me", headers=damaged_user()).status_code == 204
    asked = http.get("/v1/users/me/frequencies", headers=damaged_user())
    sent = http.put("/v1/users/me/vocabulary", headers=damaged_user(), json={"words": ["the"]})
    assert refusal(asked) == refusal(sent) == (401, "unauthorized")
    with closing(sqlite3.connect(shared_server.data / "textkin.sqlite")) as file:
        assert not file.execute("SELECT * FROM words WHERE word = 'marmaladium'").fetchall()
