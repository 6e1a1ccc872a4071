"""Cut typed text into words, the same way on every runtime.

Emoji and emoticons are words. Links, e-mail addresses, @mentions, numbers and codes are not.
Scripts written without spaces give overlapping pairs of characters, which need no dictionary.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from unicodedata import normalize

from textkin.words.alphabet import DIGITS, LETTERS

TOKENIZER_VERSION = 1
"""Changes whenever any text would give other words."""

LONGEST_WORD = 30
_NORMALISED_AT_ONCE = 256  # Characters; Unicode takes quadratic time to order a run of marks.

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufa6d\U00020000-\U0002a6df"
_HIRAGANA = "\u3041-\u3096"
_HANGUL = "\uac00-\ud7a3"  # Spaced, but particles and endings are joined to their words.
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_THAI_AND_KIN = (  # Thai, Lao, Burmese and Khmer, without their digits and punctuation
    "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"
)
_UNSPACED = _HAN + _HIRAGANA + _HANGUL + _KATAKANA + _THAI_AND_KIN
_LETTER = f"(?![{_UNSPACED}\u2139\u20e3\ufe0e\ufe0f])[{LETTERS}]"
_LETTER_OR_DIGIT = f"(?:{_LETTER}|[{DIGITS}])"
_RUN = f"(?:[A-Za-z0-9]++|(?=[^\\0-~]){_LETTER_OR_DIGIT})++"  # ASCII first, as it is quicker.
_PICTURE = (
    "[\u203c\u2049\u231a\u231b\u23e9-\u23fa\u2600-\u2767\u2b05-\u2b55"
    "\U0001f004\U0001f170-\U0001f19a\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
    "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]{0,8}"
)
# Unspaced text may resume right after a link, so it is taken only where a part of one begins.
_REST_OF_LINK = f"(?:[^{_UNSPACED}\uff0c\u3002]++|(?<=[/=#_])[{_UNSPACED}]++)*+"
_IN_HOST = "a-z0-9_\u00c0-\u024f\u0370-\u052f-"  # Latin, Greek and Cyrillic
_END_OF_HOST = (
    r"(?:(?:com|org|net|edu|gov|info|biz|app|dev|xyz|site|shop|online|blog|store|tech|cloud)"
    r"(?:['\u2019]s)?|\u0440\u0444|[a-z]{2}|[a-z]+(?=/))(?![a-z0-9'\u2019\u00c0-\u024f])"
)

_PRIVATE = re.compile(
    rf"(?<![a-z])(?:[a-z]{{2,12}}://|s3://|www\.|mailto:|tel:|git@|magnet:\?|localhost:[0-9])"
    rf"{_REST_OF_LINK}"
    rf"|(?:{_LETTER_OR_DIGIT}|[._%+'\u2019-]){{0,64}}+[@\uff20](?:[{LETTERS}{DIGITS}._/-])++"
    rf"(?:\?[a-z]++={_REST_OF_LINK})?"
    rf"|(?:(?<![.{_IN_HOST}])|(?<=\.\.)(?=[.{_IN_HOST}]{{1,64}}\.(?:com|org|net)\b))"
    rf"(?:[{_IN_HOST}]++\.){{1,12}}"
    rf"{_END_OF_HOST}(?:[/?#:]{_REST_OF_LINK})?"
    r"|(?-i:(?:<|&lt;)[A-Z#]{1,10}(?:>|&gt;))",  # How published corpora mask a number or name.
    re.IGNORECASE | re.ASCII,
)
_TOKEN = re.compile(
    r"(?P<emoticon>:[a-z+][a-z_1]{1,28}:|</?3+(?![0-9])|\^[_.-]*+\^|-[_.]++-|>[_.]?<"
    r"|(?<![A-Za-z0-9])(?:[xX]D+|[TOo][_.][TOo])(?![A-Za-z0-9])|^\(+-?:$"
    r"|(?:[:;=]['-]?(?:\)++|\(++|\*++|[DPpOoSs/|\]]++)|(?<![0-9]):3)(?![A-Za-z0-9;{]))"
    rf"|(?P<spaced>{_RUN}(?:['\u2019\u200c\u200d_/-]{_RUN})*+)"
    rf"|(?P<emoji>[\U0001f1e6-\U0001f1ff]{{2}}|{_PICTURE}(?:\u200d{_PICTURE}){{0,4}})"
    rf"|(?P<han>[{_HAN}{_HIRAGANA}{_HANGUL}]+)"
    rf"|(?P<katakana>[{_KATAKANA}]+)|(?P<thai>[{_THAI_AND_KIN}]+)"
)
# A short cut, with the same result, for a link, a mention, a number or a plain word: most chunks.
_PLAIN_LETTERS = "[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u017f\u0400-\u0481]{1,14}+"
_CLOSING = "[.,!?)\\]*\"'\u2019\u201c\u201d\u2026]*+(?:[:;]\u2026?)?"
_USUAL_CHUNK = (
    "https?://[!-~\u2026]*+|[#(\\[*\"'\u2018\u201c\u201e]*+(?:"
    f"(?![xX]D)({_PLAIN_LETTERS}(?:['\u2019]?{_PLAIN_LETTERS})?)(?i:(?<!www|tel)(?<!mailto))"
    f"|\\.?@[A-Za-z0-9_]++|\\$?[0-9][0-9,.%]*+){_CLOSING}"
)
_USUAL = re.compile(_USUAL_CHUNK, re.ASCII)
_EACH_CHUNK = re.compile(f"(?:{_USUAL_CHUNK}) |([^ ]*+) ", re.ASCII)
_MAYBE_PRIVATE = re.compile(
    rf"[.:@\uff20<&](?i:(?<=[@\uff20<&])|(?<=[a-z3]:)|(?<=www\.)|{_END_OF_HOST})", re.ASCII
)
_WHATSAPP_MENTION = re.compile("@\u2068[^\u2069\n]{0,100}\u2069")
_DIGIT = re.compile(f"[{DIGITS}]")
_SPELT_WITH_A_DIGIT = re.compile(  # 2day, some1, l8r
    r"[0-9][a-z]{1,6}|[A-Za-z][a-z]{0,5}[0-9]|[A-Za-z][a-z]?[0-9][a-z]"
)
_JOINER = re.compile("[_/-]")
_STRETCH = re.compile(r"(.)\1\1\1+")
_THAI_CLUSTER = re.compile(
    "[\u0e40-\u0e44\u0ec0-\u0ec4]?."
    "[\u0e30-\u0e3a\u0e45-\u0e4e\u0eb0-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3]{0,4}"
)
# Marks that people leave out at will: Hebrew points, Arabic vowels and stretching, skin tones.
_OPTIONAL = [*range(0x591, 0x5C8), 0x640, *range(0x64B, 0x653), 0xFE0F, *range(0x1F3FB, 0x1F400)]
_PLAIN = {**dict.fromkeys(_OPTIONAL), 0x2019: "'", 0x130: "i"}


def tokenize(text: str) -> list[str]:
    """Return a text's words in order, case-folded."""
    return [word for chunk in chunks(text) for word in words_of_chunk(chunk)]


def count_words(texts: Iterable[str]) -> Counter[str]:
    """Return the bag of words of some texts."""
    bag: Counter[str] = Counter()
    for chunk, count in Counter(chain.from_iterable(map(chunks, texts))).items():
        for word in words_of_chunk(chunk):
            bag[word] += count
    return bag


def chunks(text: str) -> list[str]:
    """Split at white space, which no word crosses, so that repeated chunks are cut only once."""
    return without_mentions(text).split()


def without_mentions(text: str) -> str:
    """Remove WhatsApp's mentions, the only ones that may hold white space."""
    return _WHATSAPP_MENTION.sub(" ", text) if "\u2068" in text else text


def words_of_chunk(chunk: str) -> tuple[str, ...]:
    """Return the words of one of `chunks`."""
    return _cut(chunk) if len(chunk) > LONGEST_WORD else _cut_cached(chunk)


def sift(text: str) -> tuple[Sequence[str | None], Sequence[str | None]]:
    """For each part of a text that a space ends, return its plain word, and else the part itself.

    Both are None for a link, a mention or a number. A plain word has yet to be `fold`ed.
    """
    found = _EACH_CHUNK.split(text)
    return found[1::3], found[2::3]


def _cut(chunk: str) -> tuple[str, ...]:
    if usual := _USUAL.fullmatch(chunk):
        return (word,) if usual[1] and len(word := fold(usual[1])) <= LONGEST_WORD else ()
    words: list[str] = []
    if _MAYBE_PRIVATE.search(chunk):
        chunk = _PRIVATE.sub(" ", chunk)
    for found in _TOKEN.finditer(chunk):
        text, kind = found[0], found.lastgroup
        if kind == "spaced" or kind == "katakana":
            words += _spelt(text) if len(text) > LONGEST_WORD else _spelt_cached(text)
        elif kind == "emoticon":
            words.append(_STRETCH.sub(_thrice, text))
        elif kind == "emoji":
            words.append(text.translate(_PLAIN))
        elif kind == "han":
            words += [character for character in text if character > "\u3400"]
            words += map("".join, pairwise(text))
        else:
            clusters = _THAI_CLUSTER.findall(text)
            words += map("".join, pairwise(clusters)) if len(clusters) > 1 else clusters
    return tuple([word for word in words if 0 < len(word) <= LONGEST_WORD])


def _spelt(run: str) -> Sequence[str]:
    is_code = _DIGIT.search(run) and not _SPELT_WITH_A_DIGIT.fullmatch(run)
    return () if is_code else tuple(_JOINER.split(fold(run)))


_cut_cached = lru_cache(maxsize=1 << 17)(_cut)
_spelt_cached = lru_cache(maxsize=1 << 15)(_spelt)


def fold(word: str) -> str:
    """Return the one spelling that stands for a word in any case, stretched or not."""
    if not word.isascii():
        starts = range(0, len(word), _NORMALISED_AT_ONCE)
        word = "".join([normalize("NFKC", word[at : at + _NORMALISED_AT_ONCE]) for at in starts])
        word = word.translate(_PLAIN).replace(" ", "")
    return _STRETCH.sub(_thrice, word.casefold())


def _thrice(run: re.Match[str]) -> str:
    return run[1] * 3
