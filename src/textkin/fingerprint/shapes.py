"""The classes of characters, in any script."""

import unicodedata

LONGEST = 600
"""Characters of a message that count: of a longer one, half from the start, half from the end."""

WIDE = "字"
"""The shape of a Chinese, Japanese or Korean letter, each of which is a token by itself."""

EMOJI = "[\u2600-\u27bf\u2b50\u2b55\U0001f1e6-\U0001f1ff\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
"""A pattern for one pictograph, without skin tones and other modifiers."""


def shape_of(character: str) -> str:
    """Return ``A`` for a capital, ``a`` for another letter, ``0`` for a digit, else itself."""
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return "A"
    if category == "Lo" and unicodedata.east_asian_width(character) == "W":
        return WIDE
    # Vowel signs and accents are marks; so are two invisible parts of emoji.
    if category[0] in "LM" and character not in "\ufe0f\u20e3":
        return "a"
    return "0" if category == "Nd" else character


def clip(text: str) -> str:
    """Return the part of a message that counts, with accents in their composed form."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text[:LONGEST] + text[LONGEST:][-LONGEST:])
    return text if len(text) <= LONGEST else text[: LONGEST // 2] + text[-LONGEST // 2 :]
