"""An option takes effect or is refused, and a model scores only text that it suits."""

import gzip

import pytest

from textkin import Message, Model, Network, Recipe
from textkin.errors import DamagedFile, InvalidValue, TooLittleText
from textkin.words.language import in_language
from textkin.words.profile import WrongLanguage

GERMAN = "Ich bin heute nicht im Garten, aber wir können die Tomaten morgen auch noch gießen"
SWAHILI = "Habari za leo rafiki, tutaonana kesho shambani na tutakula chakula pamoja nyumbani"


def saying(text, *senders):
    return [Message(sender, text) for sender in senders] * 30


@pytest.mark.parametrize("method", ["profile", "style"])
@pytest.mark.parametrize("recipe", [Recipe(k=20), Recipe(vectors="own.vec")])
def test_only_wmd_takes_k_and_vectors(chat, method, recipe):
    with pytest.raises(InvalidValue, match="choose wmd"):
        Network.of(chat, recipe, method=method)


def test_a_language_must_be_known_and_the_models_own(model):
    with pytest.raises(InvalidValue, match="de, el"):
        Recipe(language="ger")
    with pytest.raises(InvalidValue, match="is en, not de"):
        model.using(Recipe(language="de"))


def test_a_model_refuses_another_language():
    english = Model.stock("en")
    with pytest.raises(WrongLanguage, match=r"\(de\)"):
        Network.of(saying(GERMAN, "a", "b"), model=english)
    with pytest.raises(WrongLanguage):
        english.sign(saying(GERMAN, "a"))


def test_a_few_known_words_among_many_give_no_score(chat, model):
    stranger = [*saying("habari rafiki tutaonana kesho", "z"), Message("z", "compost")]
    assert "z" in Network.of([*chat, *stranger], model=model).too_little


def test_a_sender_whom_the_filter_drops_is_still_named(chat):
    network = Network.of([*chat, *saying(GERMAN, "Uwe")], Recipe(only_language=True))
    assert "Uwe" in network.too_little
    assert (network.messages["Uwe"], network.words["Uwe"]) == (30, 0)


def test_the_filter_keeps_a_language_with_no_table_and_never_empties_an_input():
    swahili = saying(SWAHILI, "a", "b")
    assert in_language([*swahili, *saying(GERMAN, "c")], "und") == swahili
    with pytest.raises(TooLittleText, match="None of these conversations"):
        in_language(saying(GERMAN, "c"), "en")


def test_a_match_needs_a_model_with_public_words(chat):
    with pytest.raises(TooLittleText, match="larger corpus"):
        Network.of(chat, method="subjects", model=Model.fit(saying("hello there", "a", "b")))


def test_phrases_and_empty_vectors_are_passed_over(chat, tmp_path):
    path = tmp_path / "own.vec"
    path.write_text("the 1 0\nat the shed 3 4\nat 0 2\nshed 0 0\nand nan 1\n")
    own = Model.fit(chat, Recipe(vectors=path))
    assert own.embedding.words == ["the", "at"]
    assert own.vectors(["at"]).tolist() == [[0, 1]]

    path.write_text("2 3\nthe 1 0\nat 0 2\n")
    with pytest.raises(DamagedFile):
        Model.fit(chat, Recipe(vectors=path))


def test_a_word_cut_off_within_a_character_is_passed_over(chat, tmp_path):
    path = tmp_path / "own.vec"
    path.write_bytes("3 2\nthe 1 0\nпривет".encode()[:-1] + b" 1 1\nat 0 2\n")
    assert Model.fit(chat, Recipe(vectors=path)).embedding.words == ["the", "at"]
    for other in (gzip.compress(b"the 1 0\n", mtime=0), "the 1 0\n".encode("utf-16"), b""):
        path.write_bytes(other)
        with pytest.raises(DamagedFile, match="unzipped UTF-8"):
            Model.fit(chat, Recipe(vectors=path))


def test_min_messages_is_only_for_halves(cli, example):
    labels = ["--labels", example.with_name("labels.csv"), "--label", "role"]
    assert "--halves" in cli("evaluate", example, *labels, "--min-messages", 5, ok=False).stderr
