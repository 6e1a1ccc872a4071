from dataclasses import replace

import pytest

from textkin.affinity.stock import stock_lexicon
from textkin.errors import DamagedFile, InvalidValue
from textkin.match.digests import STOCK_DIGESTS
from textkin.words.language import languages
from textkin.words.lexicon import Lexicon

LEXICON = Lexicon("en", ("we", "shed", "zoë"), (900, 50, 7), (180, 9, 4), 200, frozenset({"we"}))


def test_a_lexicon_survives_its_file():
    assert Lexicon.from_bytes(LEXICON.to_bytes()) == LEXICON


def test_a_public_lexicon_needs_5_senders_and_5_percent():
    assert LEXICON.public().words == ("we",)
    assert replace(LEXICON, documents=180).public().words == ("we", "shed")
    assert replace(LEXICON, documents=10).public().words == ("we", "shed")


@pytest.mark.parametrize(
    "change",
    [{"rates": (1, 2)}, {"rates": (1, -2, 3)}, {"words": ("a", "a", "b")}, {"language": "<b>"}],
)
def test_an_unsound_lexicon_is_refused(change):
    with pytest.raises(DamagedFile):
        Lexicon.from_bytes(replace(LEXICON, **change).to_bytes())


def test_clients_know_every_stock_lexicon():
    assert {code: stock_lexicon(code).digest for code in languages()} == STOCK_DIGESTS


def test_a_language_is_taken_as_typed_or_the_choices_are_listed():
    assert stock_lexicon("PT_br").language == "pt"
    with pytest.raises(InvalidValue, match="de, el, en"):
        stock_lexicon("Klingon")
