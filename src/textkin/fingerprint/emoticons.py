"""Ninety-eight emoticons in the paper's nine groups."""

import re
from collections.abc import Iterator

# A trailing + stands for the last sign typed twice or more, which the paper counts separately.
_GROUPS = {
    "smiley": ":) :)+ :-) :-)+ (: (-: =) =)+ :] :-] :o) :^) :>",
    "happy": ":D :D+ :-D :-D+ xD xD+ XD XD+ =D =D+ =] 8-) ^^ ^_^ ^.^ :')",
    "sad": ":( :(+ :-( :-(+ :'( :'(+ :-'( :-'(+ ): =( :[ T_T T.T ;(",
    "surprised": ":O :-O :o :-o :0 :-0 =O o.O O.o o_O O_O",
    "kiss": ":* :*+ :-* :-*+ ;* ;-* =* :x",
    "wink": ";) ;)+ ;-) ;-)+ ;D ;-D ;] (;",
    "tongue": ":P :P+ :-P :-P+ :p :p+ :-p :-p+ ;P ;p =P =p xP",
    "skeptic": ":/ :/+ :-/ :\\ =/ :| :-| :S -_- -.-",
    "miscellaneous": "<3 </3 :3 :$ >.<",
}
GROUP_OF = {emoticon: group for group, listed in _GROUPS.items() for emoticon in listed.split()}
"""Each emoticon's group."""


def _pattern(emoticon: str) -> str:
    signs = emoticon.removesuffix("+")
    pattern = re.escape(signs) + ("{2,}" if signs != emoticon else "")
    # Not part of a word, a time such as 10:30, or a link.
    if signs[0].isalnum():
        pattern = r"(?<!\w)" + pattern
    return pattern + r"(?![\w/])" if signs[-1].isalnum() or signs[-1] == "/" else pattern


_LONGEST_FIRST = sorted(GROUP_OF, key=len, reverse=True)
_ANY = re.compile("|".join(map(_pattern, _LONGEST_FIRST)))
# Much quicker to search for, and a link's :// is not among them.
_OPENINGS = sorted({re.escape(emoticon[:2]) for emoticon in GROUP_OF} - {":/"})
_OPENING = re.compile("|".join([*_OPENINGS, r":/(?!/\w)"]))


def emoticons_in(text: str) -> Iterator[str]:
    """Yield each emoticon in a text, under its name in `GROUP_OF`."""
    position = 0
    while opening := _OPENING.search(text, position):
        found = _ANY.match(text, opening.start())
        position = found.end() if found else opening.start() + 1
        if found:
            typed = found[0]
            yield typed if typed in GROUP_OF else typed.rstrip(typed[-1]) + typed[-1] + "+"
