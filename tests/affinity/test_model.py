import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from textkin import Message, Model, Recipe, Signature, distance, similarity
from textkin.affinity.vectors.embedding import Embedding
from textkin.errors import DamagedFile, ModelMismatch, TooLittleText
from textkin.messages import own_messages
from textkin.saved import SavedFormat
from textkin.words.tokens import tokenize

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(scope="module")
def fasttext(chat):
    return FastText([tokenize(m.text) for m in chat], vector_size=8, bucket=500, workers=1)


def test_fitting_repeats_and_a_saved_model_signs_the_same(chat, model, tmp_path):
    assert Model.fit(chat).to_bytes() == model.to_bytes()
    model.save(tmp_path / "model")
    own = own_messages(chat, "Priya")
    assert Model.load(tmp_path / "model").sign(own).pack() == model.sign(own).pack()


def test_a_version_1_model_gives_the_distances_and_scores_that_it_gave(chat):
    stored = Model.load(STORED / "model-1.zip")
    assert stored.recipe == Recipe(k=20, language="en")
    for model in (stored, Model.from_bytes(stored.to_bytes())):
        assert model.digest == "7e2193c373a256b0010c1dd9faf6f7c3"
        pair = model.sign(chat[:190]), model.sign(chat[190:])
        assert distance(*pair) == pytest.approx(0.30285015, abs=1e-6)
        assert similarity(*pair) == 1 - distance(*pair) / 2


def test_a_version_2_model_keeps_its_themes_and_scale():
    stored = Model.load(STORED / "model-2.zip")
    texts = "tea jam shed " * 40, "tea rake bean leek " * 30
    pair = [stored.sign([Message("a", text)]) for text in texts]
    assert (distance(*pair), similarity(*pair)) == pytest.approx((0.691241, 0.157023), abs=1e-6)


def test_a_damaged_newer_or_other_file_is_refused(model, chat):
    whole = model.to_bytes()
    flipped = whole[:5000] + bytes([whole[5000] ^ 1]) + whole[5001:]
    for data, cause in [
        (b"", "damaged"),
        (whole[:-100], "damaged"),
        (flipped, "damaged"),
        (SavedFormat("model", 3).pack({}, {}), "newer"),
        (model.sign(chat).pack(), "is a textkin signature"),
    ]:
        with pytest.raises(DamagedFile, match=cause):
            Model.from_bytes(data)


def test_signatures_of_different_models_are_refused(chat):
    with pytest.raises(ModelMismatch):
        similarity(Model.stock("en").sign(chat), Model.fit(chat[:200]).sign(chat))


def test_a_few_words_make_no_signature(chat, model):
    for messages in ([], chat[:3]):
        with pytest.raises(TooLittleText):
            model.sign(messages)


def test_the_paper_preset(chat):
    paper = Model.fit(chat, Recipe(preset="paper"))
    signature = paper.sign(own_messages(chat, "Priya"))
    assert signature.vectors.shape == (50, 100)
    assert 10_000 < len(signature.pack()) < 11_000
    assert paper.vectors(["composting"]).any()


def test_unseen_words_get_fasttexts_vectors(fasttext):
    trained = fasttext.wv
    embedding = Embedding.from_table(trained.index_to_key, trained.vectors, trained.vectors_ngrams)
    words = ["the", "compostheap", "grüße", "😂😂", "q"]
    np.testing.assert_allclose(embedding.vectors(words), trained[words], atol=1e-3)


@pytest.mark.parametrize("kind", ["text", "no header", "word2vec", "fasttext"])
def test_own_vectors(chat, fasttext, tmp_path, kind):
    path = tmp_path / ("own.bin" if kind in ("word2vec", "fasttext") else "own.vec")
    if kind == "fasttext":
        save_facebook_model(fasttext, str(path))
    else:
        plain = KeyedVectors(8)
        plain.add_vectors([w.title() for w in fasttext.wv.index_to_key], fasttext.wv.vectors)
        header = kind != "no header"
        plain.save_word2vec_format(str(path), binary=kind == "word2vec", write_header=header)
    own = Model.fit(chat, Recipe(vectors=path))
    expected = fasttext.wv.get_vector("shed", norm=True)
    np.testing.assert_allclose(own.vectors(["shed"])[0], expected, atol=1e-3)
    assert own.sign(chat).dimensions == 8

    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    if kind != "no header":
        with pytest.raises(DamagedFile, match="own"):
            Model.fit(chat, Recipe(vectors=path))


def test_model_sign_and_compare_on_the_command_line(cli, example, tmp_path):
    cli("model", example, "-o", tmp_path / "model")
    cli("model", "--stock", "en", "-o", tmp_path / "stock")
    for name, made_with in [("Priya", "model"), ("Jess", "model"), ("Dev", "stock")]:
        cli("sign", example, "--me", name, "--model", tmp_path / made_with, "-o", tmp_path / name)
    pair = tmp_path / "Priya", tmp_path / "Jess"
    result = json.loads(cli("compare", *pair, "--json").stdout)
    assert result["similarity"] == pytest.approx(similarity(*map(Signature.load, pair)), abs=1e-6)
    assert {path.stat().st_mode & 0o077 for path in tmp_path.iterdir()} == {0}
    assert "different models" in cli("compare", pair[0], tmp_path / "Dev", ok=False).stderr
    assert "INPUT or --stock" in cli("model", "-o", tmp_path / "none", ok=False).stderr
