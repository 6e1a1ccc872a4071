"""Which content-free features each message has: short runs of shapes and of small words."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain

import numpy as np

from textkin.arrays import Array
from textkin.numbering import Numbering
from textkin.style.alphabet import (
    END,
    MASK,
    NUMBERS,
    SCRIPTS,
    SHAPES,
    SMALL_WORDS,
    START,
    SYMBOLS,
    cut,
)

LONGEST = 120
"""Space-separated pieces of a message that count: of a longer one, its first and last."""

_LONGEST_PIECE = 400
_START, _END = NUMBERS[START], NUMBERS[END]
_BITS = 14
_JOINED = 1 << (_BITS - 1)
_LENGTHS = np.array([2, 3, 5, 8, 12, 18, 28, 45])
# The kinds of feature, which the top bits of a code name.
KINDS = ("shapes", "words", "cased", "length")
_KIND = 4 * _BITS
# A further language counts once its own small words are this share of all words.
_LEAST_SHARE, _LEAST_VARIETY = 0.03, 6
_LEAST_SMALL = 0.2  # Of the words of a text in a listed language, more than this are small.


@dataclass(frozen=True, eq=False, repr=False)
class Spelling:
    """Messages as symbols. Message m is ``starts[m]:starts[m + 1]``, with its start and end marks.

    `joined` says that no space comes before a token. `words` holds the small words of
    `languages`, and masks all others.
    """

    shapes: Array
    words: Array
    joined: Array
    starts: Array
    languages: tuple[str, ...]

    @cached_property
    def owners(self) -> Array:
        """The message of each token."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def shares(self) -> tuple[dict[str, float], dict[str, float]]:
        """Return the share of the words in each of `SCRIPTS`, and in each of the languages.

        The second sum to less than one where much of the text is in a language with no list.
        """
        shapes = np.bincount(self.shapes.astype(np.intp), minlength=len(SHAPES))
        scripts = {
            name: int(shapes[[NUMBERS[shape] for shape in own]].sum())
            for name, own in SCRIPTS.items()
        }
        total = max(sum(scripts.values()), 1)
        left = np.bincount(self.words.astype(np.intp), minlength=len(SYMBOLS))
        lists = {language: np.unique(_small_words()[language][1]) for language in self.languages}
        used = {}
        for language in sorted(lists, key=lambda language: -left[lists[language]].sum()):
            used[language] = int(left[lists[language]].sum())
            left[lists[language]] = 0
        small = max(sum(used.values()), _LEAST_SMALL * total)
        return {s: n / total for s, n in scripts.items()}, {s: n / small for s, n in used.items()}


def spell(texts: Iterable[str], languages: Iterable[str] | None = None) -> Spelling:
    """Cut texts into symbols; `languages` are by default those that the texts are in."""
    pieces: Numbering[str | int] = Numbering()
    numbers = np.fromiter(map(pieces.__getitem__, chain.from_iterable(map(_split, texts))), np.intp)
    cuts = list(map(_packed, pieces))
    table = np.frombuffer(b"".join(cuts), np.uint16).astype(np.int64).reshape(-1, 2)
    sizes = np.fromiter(map(len, cuts), np.intp) // 4
    firsts, taken = np.cumsum(sizes) - sizes, sizes[numbers]
    within = np.arange(taken.sum()) - np.repeat(np.cumsum(taken) - taken, taken)
    shapes, words = table[np.repeat(firsts[numbers], taken) + within].T
    counts = np.bincount(words.astype(np.intp), minlength=len(SYMBOLS))
    chosen = _languages(counts) if languages is None else tuple(languages)
    seen = np.arange(len(SYMBOLS), dtype=np.int64)
    seen[len(SHAPES) :] = NUMBERS[MASK]
    for language in chosen:
        forms, firsts = _small_words()[language]
        seen[forms] = firsts
    starts = np.append(np.flatnonzero(shapes == _START), len(shapes))
    return Spelling(shapes, seen[words], within > 0, starts, chosen)


@lru_cache(maxsize=1 << 17)
def _packed(piece: str | int) -> bytes:
    tokens = [(piece, piece)] if isinstance(piece, int) else cut(piece[:_LONGEST_PIECE])
    return array("H", chain.from_iterable(tokens)).tobytes()


def _split(text: str) -> list[str | int]:
    pieces = text.strip().split(" ")
    if len(pieces) > LONGEST:
        del pieces[LONGEST // 2 : -LONGEST // 2]
    return [_START, *pieces, _END]


@cache
def _small_words() -> dict[str, Array]:
    """Return each language's forms, and under them the words that they count as."""
    return {
        language: np.array([(NUMBERS[f], NUMBERS[forms[0]]) for forms in words for f in forms]).T
        for language, words in SMALL_WORDS.items()
    }


def _languages(counts: Array) -> tuple[str, ...]:
    """Choose the lists that fit, since one language's article is another's noun, as *die* is.

    English is always among them: chat in any language borrows from it.
    """
    total, left = counts[NUMBERS[MASK]] + counts[len(SHAPES) :].sum(), counts.copy()
    lists, chosen = {language: pair[0] for language, pair in _small_words().items()}, ["en"]
    while True:
        left[lists[chosen[-1]]] = 0
        varied = {
            language: left[words].sum()
            for language, words in lists.items()
            if np.count_nonzero(left[words[:25]]) >= _LEAST_VARIETY
        }
        best = max(varied, key=varied.__getitem__, default="")
        if not best or varied[best] < _LEAST_SHARE * total:
            return tuple(chosen)
        chosen.append(best)


def occurrences(spelling: Spelling) -> tuple[Array, Array]:
    """Return the message and the code of every occurrence of a feature."""
    owners, words = spelling.owners, spelling.words
    cases = np.where(spelling.shapes == NUMBERS["<caseless>"], NUMBERS["<lower>"], spelling.shapes)
    shapes = cases + _JOINED * spelling.joined
    small = np.flatnonzero(words >= len(SHAPES))
    lengths = np.searchsorted(_LENGTHS, np.diff(spelling.starts) - 2, side="right")
    found = [
        *_runs(owners, shapes, 4, "shapes"),
        *_runs(owners, words, 2, "words"),
        (owners[small], _code("cased", (cases[small] + 1) << _BITS | words[small] + 1)),
        (np.arange(len(lengths)), _code("length", lengths)),
    ]
    return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])


def _runs(owners: Array, symbols: Array, longest: int, kind: str) -> Iterable[tuple[Array, Array]]:
    codes = symbols + 1
    kept = symbols > _END if kind == "shapes" else symbols >= len(SHAPES)
    yield owners[kept], _code(kind, codes[kept])
    for more in range(1, longest):
        codes = codes[:-1] << _BITS | symbols[more:] + 1
        kept = owners[:-more] == owners[more:]
        yield owners[more:][kept], _code(kind, codes[kept])


def _code(kind: str, digits: Array) -> Array:
    return digits.astype(np.int64) | np.int64(KINDS.index(kind) << _KIND)


def kinds_of(codes: Array) -> Array:
    """Return the position of each feature's kind in `KINDS`."""
    return codes >> _KIND


def symbols_of(codes: Array) -> Array:
    """Return a row of four symbols for each feature, with -1 for those that it lacks."""
    digits = codes[:, None] >> np.arange(0, _KIND, _BITS) & (_JOINED - 1)
    return np.where(kinds_of(codes)[:, None] == KINDS.index("length"), -1, digits - 1)


def name_of(code: int) -> str:
    """Return a feature's name, such as ``shapes <lower> ⁺. <end>``; ⁺ is for no space before."""
    kind = KINDS[code >> _KIND]
    if kind == "length":
        return f"length {code % (1 << _KIND)}"
    digits = [(code >> shift) % (1 << _BITS) - 1 for shift in range(_KIND - _BITS, -1, -_BITS)]
    symbols = ("⁺" * (d >= _JOINED) + SYMBOLS[d % _JOINED] for d in digits if d >= 0)
    return " ".join([kind, *symbols])


def code_of(name: str) -> int:
    """Return the code that `name_of` names."""
    kind, *symbols = name.split(" ")
    digits = int(symbols.pop()) if kind == "length" else 0
    for symbol in symbols:
        digits = digits << _BITS | NUMBERS[symbol.lstrip("⁺")] + _JOINED * (symbol[0] == "⁺") + 1
    return KINDS.index(kind) << _KIND | digits


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """Message m has the features ``codes[columns[starts[m] : starts[m + 1]]]``, each once."""

    starts: Array
    columns: Array
    codes: Array
    languages: tuple[str, ...]

    @cached_property
    def names(self) -> Sequence[str]:
        """What each of `codes` stands for."""
        return list(map(name_of, self.codes.tolist()))


def extract(texts: Iterable[str], languages: Iterable[str] | None = None) -> Features:
    """Return the features of texts; those to be compared must share their `languages`."""
    spelling = spell(texts, languages)
    owners, found = occurrences(spelling)
    codes, columns = np.unique(found, return_inverse=True)
    width = max(len(codes), 1)
    cells = np.sort(owners.astype(np.int64) * width + columns)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    starts = np.searchsorted(cells, np.arange(len(spelling.starts), dtype=np.int64) * width)
    return Features(starts, (cells % width).astype(np.intp), codes, spelling.languages)
