"""The closed list of symbols that a message is spelt in, and the cutting of text into them.

A token has a shape, and is perhaps one of the small words. Nothing else of it is kept, so no
feature made of tokens can speak of a subject.
"""

import re
from collections import defaultdict
from itertools import chain
from pathlib import Path

from textkin.words.alphabet import DIGITS, LETTERS


def _read_small_words() -> dict[str, list[list[str]]]:
    lists: dict[str, list[list[str]]] = defaultdict(list)
    for line in Path(__file__).with_name("small_words.txt").read_text("utf-8").splitlines():
        language, *words = line.casefold().split()
        if language != "#":
            lists[language] += [word.split("/") for word in words]
    return dict(lists)


SMALL_WORDS = _read_small_words()
"""For each language, its small words; the forms in one list count as the first."""

START, END, MASK = "<start>", "<end>", "<word>"
SCRIPTS = {
    "cased": ("<lower>", "<Title>", "<UPPER>", "<miXed>", "<l>", "<U>"),
    "caseless": ("<caseless>",),
    "unspaced": ("<few>", "<some>", "<many>"),
}
"""The shapes of words: by case, with one letter apart, or by the length of an unspaced run."""

# Faces of illness, and every picture of a thing, place, flag or faith, are only <picture>.
FACES = (
    "😀😁😂🤣😃😄😅😆😉😊😋😎😍😘🥰😗😙😚☺🙂🤗🤩🤔🤨😐😑😶🙄😏😣😥😮😯😪😫😴😌😛😜😝😒😓😔😕🙃"
    "😲☹🙁😖😞😟😤😢😭😦😧😨😩🤯😬😰😱😳🤪😠😡🥳🥺🥲🥹🤭🫠🙈💀👍👌👏🙌👋💪👀🤦🤷🔥✨🎉💯"
)
_HEARTS = "❤♥🧡💛💚💙💜🖤🤍🤎💕💞💓💗💖💘💝❣🩷🩵🩶🫶"
_SMILEY_LIST = (
    ":) :-) :( :-( :D :-D ;) ;-) :P :-P :p :-p :/ :-/ :o :O :| :* :-* :S :s :3 :] :'( =) =D =( =P "
    "=p ;D ;P ;p xD XD xd <3 ^^ ^_^ -_- -.- T_T T.T >_< >.< o.O O.o (: (= :)) :(("
)
SMILEYS = dict.fromkeys(_SMILEY_LIST.split())
_SIGNS = (
    ". .. ... .... ! !! !!! ? ?? ??? ?! , ,, - -- ~ ~~ ) )) * ** ` ``` 。 。。 ！ ！！ ？ ？？ "
    ": ; ( [ ] { } < > / \\ _ = + & % # @ | ^ \" ' ’ ‘ “ ” „ « » ´ … – — ¿ ¡ ， 、 ： ； （ ） ～ "
    "، ؟ । 「 」"
)
SHAPES = (
    *(START, END, MASK, *chain(*SCRIPTS.values())),
    *("<a1>", "<1>", "<11>", "<link>", "<mention>", "<hashtag>"),
    *("<line>", "<space>", "<stretch>", "<sign>", "<picture>", "<heart>", "<shortcode>"),
    *("<'>", "<’>", *_SIGNS.split(), *SMILEYS, *FACES),
)
_FORMS = sorted({form for words in SMALL_WORDS.values() for forms in words for form in forms})
SYMBOLS = (*SHAPES, *_FORMS)
NUMBERS = {symbol: number for number, symbol in enumerate(SYMBOLS)}

_WORDS = {form: NUMBERS[form] for form in _FORMS}
_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufa6d"
_UNSPACED = ("\u3041-\u3096", "\u30a1-\u30fa\u30fc", "\u0e01-\u0e4e\u0e81-\u0ecd\u1780-\u17d3")
_SMALL_HAN = "".join(form for forms in SMALL_WORDS["zh"] for form in forms)
_LETTER = f"(?![{_HAN}{''.join(_UNSPACED)}\ufe0f\u20e3])[{LETTERS}{DIGITS}]"
_SMILEY = "|".join(map(re.escape, sorted(SMILEYS, key=len, reverse=True)))
_TOKEN = re.compile(
    r"(?P<link>(?:https?://|www\.)[!-~]*+|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++\.[\w.-]++)"
    r"|(?P<mention>@\u2068[^\u2069]*+\u2069?|@\w[\w-]*+|<(?:@!?[0-9]++|[A-Z#]{1,10})>)"
    r"|(?P<hashtag>#(?![0-9])\w++)|(?P<shortcode>:[a-z+][a-z_1]{1,28}:)"
    rf"|(?P<smiley>(?:{_SMILEY})(?![A-Za-z0-9]))"
    rf"|(?P<word>(?:{_LETTER})++(?:['’](?:{_LETTER})++)?)"
    rf"|(?P<run>[{_SMALL_HAN}]|(?:(?![{_SMALL_HAN}])[{_HAN}])++|"
    + "|".join(f"[{script}]++" for script in _UNSPACED)
    + r")|(?P<picture>[\U0001f1e6-\U0001f1ff]{2}|[\u2190-\u2bff\U0001f000-\U0001faff]"
    r"(?:[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d.)*+)"
    r"|(?P<line>[\r\n]++)|(?P<mixed>\?++![?!]*+|!++\?[?!]*+)"
    r"|(?P<sign>([^\ufe0f\u20e3\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff])\12*+)",
    re.DOTALL,
)
# A short cut, with the same result, for a plain word, link, mention or hashtag: most chunks.
_USUAL = re.compile(
    r"(?:(?![xX][dD])([A-Za-z]++)|https?://[!-~]*+|[@#][A-Za-z][A-Za-z0-9_]*+)([.,!?:…])?"
)
_MARKED = {"h": "<link>", "@": "<mention>", "#": "<hashtag>"}
_STRETCH = re.compile(r"([^\W\d])\1\1+")
_DIGIT = re.compile(f"[{DIGITS}]")
_LAUGH = re.compile(r"(ha|he|hi|ja|je|ah|wk|ха|ах|χα)\1++.?")

Token = tuple[int, int]
"""A shape, and the symbol that stands for it among words: itself, a small word or the mask."""


def cut(chunk: str) -> list[Token]:
    """Return the tokens of some text between two spaces."""
    if not chunk:
        return [_same("<space>")]
    if usual := _USUAL.fullmatch(chunk):
        first = _word(usual[1]) if usual[1] else [_same(_MARKED[chunk[0]])]
        return [*first, _same(usual[2])] if usual[2] else first
    tokens = []
    for found in _TOKEN.finditer(chunk):
        text, kind = found[0], found.lastgroup
        if kind == "word":
            tokens += _word(text)
        elif kind == "run":
            size = "<few>" if len(text) < 3 else "<some>" if len(text) < 6 else "<many>"
            tokens.append((NUMBERS[size], _WORDS.get(text) or _ending(text)))
        elif kind == "picture":
            face = text[0] if text[0] in FACES else "<picture>"
            tokens.append(_same("<heart>" if text[0] in _HEARTS else face))
        elif kind in ("sign", "smiley", "mixed"):
            runs = ["?!"] if kind == "mixed" else [text[:size] for size in (4, 3, 2, 1)]
            tokens.append(_same(next((run for run in runs if run in NUMBERS), "<sign>")))
        else:
            tokens.append(_same(f"<{kind}>"))
    return tokens


def _same(symbol: str) -> Token:
    return NUMBERS[symbol], NUMBERS[symbol]


def _word(text: str) -> list[Token]:
    folded = text.replace("İ", "i").casefold().replace("’", "'")
    marks = [_same(f"<{mark}>") for mark in "'’" if mark in text]
    if _STRETCH.search(folded):
        marks.append(_same("<stretch>"))
        folded = _STRETCH.sub(r"\1\1", folded)
        folded = folded if folded in _WORDS else re.sub(r"(.)\1", r"\1", folded)
    if laugh := _LAUGH.fullmatch(folded):
        if len(folded) > 5:
            marks.append(_same("<stretch>"))
        folded = laugh[1] * 2
    word = _WORDS.get(folded) or _ending(text)
    if text.isdecimal():
        return [_same("<1>" if len(text) == 1 else "<11>")]
    if _DIGIT.search(text):
        shape = "<a1>"
    elif text.islower():
        shape = "<lower>" if len(text) > 1 else "<l>"
    elif text.isupper():
        shape = "<UPPER>" if len(text) > 1 else "<U>"
    elif text.lower() == text:
        shape = "<caseless>"
    else:
        shape = "<Title>" if text[1:].islower() else "<miXed>"
    return [(NUMBERS[shape], word), *marks]


def _ending(text: str) -> int:
    if text[-1] > "\u0e00":
        for start in range(max(len(text) - 5, 0), len(text)):
            if word := _WORDS.get(f"-{text[start:]}"):
                return word
    return NUMBERS[MASK]
