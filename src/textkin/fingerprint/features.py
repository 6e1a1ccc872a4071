"""The features of the paper's section 4, each under a readable name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.abbreviations import ENGLISH, SERBIAN
from textkin.fingerprint.emoticons import GROUP_OF, emoticons_in
from textkin.fingerprint.shapes import EMOJI

_LEXICAL = (
    "characters",
    "Cyrillic letters",
    "letters with diacritics",
    "umlauts",
    "capital letters",
    "small letters",
    "digits",
    "letters",
    "repeated characters",
    "sentences starting with a small letter",
    "words starting with ne",
)
_PUNCTUATION = (
    "exclamation marks",
    "question marks",
    "dots",
    "commas",
    "punctuation marks",
    "spaces after punctuation",
    "dots with no space after",
    "double dots",
    "double question marks",
)
_RATIOS = (
    *((count, "characters") for count in (*_PUNCTUATION[:5], *_LEXICAL[1:8])),
    ("capital letters", "small letters"),
    *((count, "letters") for count in ("punctuation marks", "Cyrillic letters", "digits")),
)
_COUNTS = (*_LEXICAL, *_PUNCTUATION, "emoji")

_MARKS = {"!": "!！¡", "?": "?？¿؟", ".": ".。।۔", ",": ",，、،"}
_REPEAT = re.compile(r"(.)(?=\1)", re.DOTALL)
_EMOJI = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{EMOJI}(?:[^\\w\\s]?\u200d{EMOJI})*")
_STRETCH = re.compile(r".{1,200}(?![^\w\s])|.{1,200}", re.DOTALL)
_WORD = re.compile(r"[^\W_]+")
_NE = re.compile(r"(?:ne|не)(?<!\w..)[^\W\d_]")
# These see a text's classes, not the text. Patterns that start with a literal search fastest.
_SMALL_START = re.compile(r"(?:\A|[.!?] ) *+a")
_SPACE_AFTER = re.compile(r"[!?.,p] ")
_GLUED = re.compile(r"\.(?<=[aAl]\.)(?=[aAl])")
_DOUBLE_DOT = re.compile(r"\.\.(?<!\.\.\.)(?!\.)")
_DOUBLE_QUESTION = re.compile(r"\?\?+")


class _Classes(dict[int, str]):
    """Maps a character to A, a, l (a letter with no case), 0, !, ?, ., a comma, p, space or ~."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        kinds = {"Lu": "A", "Lt": "A", "Ll": "a", "Nd": "0", "L": "l", "P": "p"}
        kind = kinds.get(category) or kinds.get(category[0], " " if character.isspace() else "~")
        # A vowel sign, as in Hindi, is part of the spelling.
        if category in ("Mn", "Mc") and "\u0900" <= character < "\u2000":
            kind = "l"
        self[code] = next((mark for mark, forms in _MARKS.items() if character in forms), kind)
        return self[code]


class _Alphabets(dict[int, str]):
    """Maps a letter to c if it is Cyrillic, and u for an umlaut or d for another diacritic."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        name = unicodedata.name(character, "") if character.isalpha() else ""
        flags = "c" if name.startswith("CYRILLIC") else ""
        if character in "äöüÄÖÜ":
            flags += "u"
        elif name.startswith(("LATIN", "GREEK", "CYRILLIC")) and " WITH " in name:
            flags += "d"
        self[code] = flags
        return flags


_CLASSES, _ALPHABETS = _Classes(), _Alphabets()


def feature_names(abbreviations: Iterable[str] = ()) -> list[str]:
    """Return the names of `feature_table`'s columns."""
    return [
        *_COUNTS,
        *(f"{top} / {bottom}" for top, bottom in _RATIOS),
        *(f"{group} emoticons" for group in dict.fromkeys(GROUP_OF.values())),
        *(f"emoticon {emoticon}" for emoticon in GROUP_OF),
        *(
            f"abbreviation {word}"
            for word in dict.fromkeys(map(_fold, chain(SERBIAN, ENGLISH, abbreviations)))
        ),
    ]


def feature_table(texts: Sequence[str], abbreviations: Iterable[str] = ()) -> Array:
    """Return a float32 row for each text; `abbreviations` come after the built-in ones."""
    columns = {name: i for i, name in enumerate(feature_names(abbreviations))}
    words = {
        name.removeprefix("abbreviation "): i
        for name, i in columns.items()
        if name.startswith("abbreviation ")
    }
    # Those such as "w/" or "e.g." are not single words.
    phrases = {
        re.compile(rf"(?<!\w){re.escape(word)}(?!\w)"): i
        for word, i in words.items()
        if not _WORD.fullmatch(word)
    }
    table = np.zeros((len(texts), len(columns)), dtype=np.float32)
    for row, typed in zip(table, texts, strict=True):
        text = _composed(typed)
        folded = text.casefold()
        row[: len(_COUNTS)] = _counts(text, folded)
        for emoticon in emoticons_in(text):
            row[columns[f"emoticon {emoticon}"]] += 1
            row[columns[f"{GROUP_OF[emoticon]} emoticons"]] += 1
        for word in filter(words.__contains__, _WORD.findall(folded)):
            row[words[word]] += 1
        for phrase, column in phrases.items():
            row[column] = len(phrase.findall(folded))
    for top, bottom in _RATIOS:
        divisor = np.maximum(table[:, columns[bottom]], 1)
        table[:, columns[f"{top} / {bottom}"]] = table[:, columns[top]] / divisor
    return table


def _composed(text: str) -> str:
    """Compose accents in short stretches, since sorting a long run of them takes quadratic time."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFC", part) for part in _STRETCH.findall(text))


def _fold(word: str) -> str:
    return unicodedata.normalize("NFC", word).casefold()


def _counts(text: str, folded: str) -> tuple[int, ...]:
    """Return the values of `_COUNTS`."""
    classes = text.translate(_CLASSES)
    alphabets = "" if text.isascii() else text.translate(_ALPHABETS)
    capitals, small = classes.count("A"), classes.count("a")
    marks = [classes.count(mark) for mark in _MARKS]
    return (
        len(text),
        *map(alphabets.count, "cdu"),
        capitals,
        small,
        classes.count("0"),
        capitals + small + classes.count("l"),
        len(_REPEAT.findall(text)),
        len(_SMALL_START.findall(classes)),
        len(_NE.findall(folded)),
        *marks,
        sum(marks) + classes.count("p"),
        *(len(p.findall(classes)) for p in (_SPACE_AFTER, _GLUED, _DOUBLE_DOT, _DOUBLE_QUESTION)),
        0 if text.isascii() else len(_EMOJI.findall(text)),
    )
