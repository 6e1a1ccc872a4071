"""The features that have a name in plain words, and how many messages show each."""

from functools import cache

import numpy as np

from textkin.arrays import Array
from textkin.style.alphabet import FACES, NUMBERS, SCRIPTS, SHAPES, SMILEYS, SYMBOLS
from textkin.style.features import Spelling

_SMALL, _CAPITAL = "<lower> <l>", "<Title> <UPPER> <U>"
_WORD = " ".join(shape for shapes in SCRIPTS.values() for shape in shapes)
_EMOJI = " ".join([*FACES, "<picture>", "<heart>"])
_STOP = ". ! ? !! ??"
JOINED, SPACED = "joined", "spaced"

# A topic, a description that reads on from a name, and the shapes of up to three tokens in a row.
_PATTERNS = (
    ("start", "starts with a small letter", "<start>", _SMALL),
    ("start", "starts with a capital", "<start>", _CAPITAL),
    ("end", "ends with a full stop", ". 。 ।", "<end>"),
    ("end", "ends with no punctuation", f"{_WORD} <1> <11> <a1> <'> <’> <stretch>", "<end>"),
    ("end", "ends with an emoji", _EMOJI, "<end>"),
    ("!", "uses an exclamation mark", "! !! !!! ！ ！！"),
    ("!", "doubles exclamation marks", "!! !!! ！！"),
    ("?", "uses a question mark", "? ?? ??? ?! ？ ？？ ؟"),
    ("?", "doubles question marks", "?? ??? ？？"),
    ("dots", "types two dots", ".."),
    ("dots", "types three dots or more", "... .... 。。"),
    ("dots", "uses the one-character ellipsis", "…"),
    ("comma", "uses a comma", ", ,, ， ،"),
    ("gap", "leaves no space after a comma or full stop", _SMALL, ", .", f"{JOINED} {_WORD}"),
    ("gap", "leaves a space before punctuation", _WORD, f"{SPACED} , {_STOP}"),
    ("spaces", "types two spaces in a row", "<space>"),
    ("sentence", "starts a later sentence with a small letter", _STOP, f"{SPACED} {_SMALL}"),
    ("sentence", "writes several sentences in one message", _STOP, f"{SPACED} {_CAPITAL}"),
    ("capitals", "writes a word in capitals", "<UPPER>"),
    ("apostrophe", "types a straight apostrophe", "<'>"),
    ("apostrophe", "types a curly apostrophe", "<’>"),
    ("quotes", "uses quotation marks", '" “ « „ 「'),
    ("brackets", "puts words in brackets", "( （", f"{JOINED} {_WORD}"),
    ("dash", "uses a dash", f"{SPACED} - -- – —"),
    ("semicolon", "uses a semicolon", _WORD, "; ；"),
    ("and", "writes & for and", f"{SPACED} &"),
    ("tilde", "uses a tilde", "~ ~~ ～"),
    ("digits", "writes numbers in digits", "<1> <11>"),
    ("stretch", "stretches a word by repeating a letter", "<stretch>"),
    ("lines", "breaks a message into lines", "<line>"),
    ("link", "sends a link", "<link>"),
    ("mention", "mentions someone with @", "<mention>"),
    ("hashtag", "uses a hashtag", "<hashtag>"),
    ("code", "uses backticks", "` ```"),
    ("emoji", "uses emoji", f"{_EMOJI} <shortcode>"),
    ("emoji", "sends emoji in a row", _EMOJI, _EMOJI),
    ("smiley", "types a smiley without a nose", ":) :( :D ;) :P :p =) =( =D :))"),
    ("smiley", "types a smiley with a nose", ":-) :-( :-D ;-) :-P :-p"),
)
_OTHERS = (
    ("length", "writes three words or fewer"),
    ("length", "writes twenty words or more"),
    ("i", "writes “i” for “I”"),
)
WORD = "word"
"""The topic of a habit that is the use of one small word, smiley or face."""

_QUOTED = [*map(NUMBERS.__getitem__, [*SMILEYS, *FACES]), *range(len(SHAPES), len(SYMBOLS))]
TOPICS = (*(habit[0] for habit in (*_PATTERNS, *_OTHERS)), *[WORD] * len(_QUOTED))
DESCRIPTIONS = (
    *(habit[1] for habit in (*_PATTERNS, *_OTHERS)),
    *(f"writes “{SYMBOLS[symbol].removeprefix('-')}”" for symbol in _QUOTED),
)


def habit_counts(spelling: Spelling) -> Array:
    """Return how many of the messages show each of `DESCRIPTIONS`."""
    if not len(spelling.shapes):
        return np.zeros(len(DESCRIPTIONS), np.int64)
    symbols = np.append(spelling.shapes * 2 + spelling.joined, [0, 0])
    first, second, third = _matches()
    hits = first[symbols[:-2]] & second[symbols[1:-1]] & third[symbols[2:]]
    starts = spelling.starts[:-1]
    shown = np.bitwise_or.reduceat(hits, starts)[:, None] >> np.arange(len(_PATTERNS)) & 1
    words = np.add.reduceat(_word_sizes()[spelling.shapes], starts)
    small_i = (spelling.words == NUMBERS["i"]) & (spelling.shapes == NUMBERS["<l>"])
    small_i &= spelling.shares[1].get("en", 0) > 0.9  # Elsewhere it is another word.
    others = [(words > 0) & (words <= 3), words >= 20, np.logical_or.reduceat(small_i, starts)]
    cells = np.unique(spelling.owners.astype(np.int64) << 16 | spelling.words)
    quoted = np.bincount((cells & 0xFFFF).astype(np.intp), minlength=len(SYMBOLS))[_QUOTED]
    return np.concatenate([shown.sum(axis=0), np.sum(others, axis=1), quoted])


@cache
def _matches() -> Array:
    """For each of three tokens in a row, by shape and spacing, a bit for each pattern it fits."""
    table = np.zeros((3, len(SHAPES), 2), np.int64)
    for bit, (_, _, *steps) in enumerate(_PATTERNS):
        table[len(steps) :] |= 1 << bit
        for place, step in enumerate(map(str.split, steps)):
            spacing = slice(JOINED in step, 2 - (SPACED in step))
            shapes = [NUMBERS[shape] for shape in step if shape not in (JOINED, SPACED)]
            table[place, shapes, spacing] |= 1 << bit
    return table.reshape(3, -1)


@cache
def _word_sizes() -> Array:
    sizes = dict.fromkeys([*_WORD.split(), "<a1>", "<1>", "<11>"], 1) | {"<some>": 2, "<many>": 4}
    return np.array([sizes.get(shape, 0) for shape in SHAPES])
