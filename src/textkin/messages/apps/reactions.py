"""Reactions that reach an SMS thread as texts that quote the other person."""

import re

_VERBS = (
    r"Loved|Liked|Disliked|Laughed at|Emphasi[sz]ed|Questioned"
    r"|Reacted (?:with a sticker|(?:with )?[^\sa-zA-Z]{1,16}) to"
    r"|Removed (?:an? (?:heart|like|dislike|laugh|exclamation(?: mark| point)?|question mark"
    r"|sticker)|[^\sa-zA-Z]{1,16}) from"
)
_THINGS = r"an? (?:image|movie|video|attachment|audio message|contact|location|sticker)"
_OTHER_VERBS = (
    r"Gefällt(?: nicht)?:|Geliebt:|Le (?:encanta|encantó|gusta|gustó|hace gracia)|No le gust[aó]"
    r"|A (?:aimé|adoré)|Adorou|Curtiu"
)
_REACTION = re.compile(
    rf"(?:{_VERBS}) (?:“.*”|{_THINGS})"
    rf"|(?:{_OTHER_VERBS})\s(?:“.*”|„.*“|«.*»)"
    # Google Messages, in any language.
    r"|\u200a[^\u200b\u200c]{0,60}[\u200b\u200c].*\u200a",
    re.DOTALL,
)


def is_reaction(text: str) -> bool:
    """Tell whether the whole text is a reaction."""
    return _REACTION.fullmatch(text) is not None
