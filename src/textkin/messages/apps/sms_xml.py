"""Making an SMS backup fit to parse: attachments cut out, and ill-formed references mended."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from textkin.messages import limits

_CHUNK = 1 << 20
# A "<" cannot occur inside a value, so this never matches in a message's text.
_DATA = re.compile(
    rb"""<part(?:\s++(?!data\s*=)[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))*\s++data\s*=\s*(["'])"""
)
_REFERENCE = rb"&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});"
_REFERENCES = re.compile(
    b"%s(?:%s)*" % (_REFERENCE, _REFERENCE)
)  # A literal start is found faster.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_FORBIDDEN = [*_CONTROLS, 0xFFFE, 0xFFFF]
# XML cannot hold these characters at all, so they cross the parser as private-use ones.
_DISGUISED = {code: 0x10FF00 + place for place, code in enumerate(_FORBIDDEN)}
_UNDISGUISED = {private: code for code, private in _DISGUISED.items()}
_HAS_DISGUISE = re.compile("[\U0010ff00-\U0010ff20]")


def well_formed(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield the XML in pieces that end between tags, with every ``data`` attribute emptied."""
    held = b""
    while chunk := stream.read(_CHUNK):
        buffer, start, pieces = held + chunk, 0, []
        while data := _DATA.search(buffer, start):
            pieces.append(buffer[start : data.end()])
            start = buffer.find(data[1], data.end())
            while start < 0 and (buffer := stream.read(_CHUNK)):
                start = buffer.find(data[1])
            if len(pieces) > 1000 or buffer is not data.string:
                yield _mended(b"".join(pieces))
                pieces.clear()
        cut = max(buffer.rfind(b"<"), start)
        if len(buffer) - cut > limits.LINE_BYTES:
            cut = len(buffer)  # The parser refuses a tag this long.
        held = buffer[cut:]
        yield _mended(b"".join([*pieces, buffer[start:cut]]))
    yield _mended(held)


def undisguised(text: str) -> str:
    """Restore the control characters in a parsed value."""
    return (
        text.translate(_UNDISGUISED) if not text.isascii() and _HAS_DISGUISE.search(text) else text
    )


def _mended(xml: bytes) -> bytes:
    if len(xml.translate(None, _CONTROLS)) < len(xml):
        xml = re.sub(b"[%s]" % re.escape(_CONTROLS), lambda c: b"&#%d;" % ord(c[0]), xml)
    return _REFERENCES.sub(lambda references: _joined(references[0]), xml)


@lru_cache(maxsize=1024)
def _joined(references: bytes) -> bytes:
    """Rewrite a run of references, in which old versions give an emoji as two UTF-16 halves."""
    numbers = references[2:-1].split(b";&#")
    codes = (int(n[1:], 16) if n.startswith(b"x") else int(n) for n in numbers)
    halves = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    text = halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return b"".join(b"&#%d;" % ord(character) for character in text.translate(_DISGUISED))
