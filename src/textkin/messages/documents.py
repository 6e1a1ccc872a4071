"""Parsing JSON and XML within the limits, with errors that name the file."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from xml.parsers import expat

from textkin.messages import limits
from textkin.messages.errors import UnreadableInput
from textkin.messages.source import TOO_DEEP, Source

_HIGH, _LOW = r"\\u[dD][89abAB]..", r"\\u[dD][c-fC-F].."
_LONE_SURROGATE = re.compile(rf"\\u[dD](?:[89abAB]..(?!{_LOW})|[c-fC-F]..(?<![^\\]{_HIGH}{_LOW}))")
_SURROGATES = re.compile(rf"(\\\\|{_HIGH}{_LOW})|{_HIGH}|{_LOW}")
DECODER = json.JSONDecoder(strict=False)


def has_half_emoji(text: str) -> bool:
    """Tell whether JSON has a lone surrogate, as a tool that cuts texts short leaves one."""
    return _LONE_SURROGATE.search(text) is not None


def invalid_json(source: Source, line: int) -> UnreadableInput:
    """Make the error for JSON that breaks at a line."""
    cause = f"is cut off or is not valid JSON at line {line:,}"
    return source.refusal(cause, "export it again, or mend that line")


def loads(text: str) -> Any:
    """Parse JSON. Half an emoji becomes U+FFFD."""
    if has_half_emoji(text):
        text = _SURROGATES.sub(lambda found: found[1] or "\ufffd", text)
    return DECODER.decode(text)


def parse_json(source: Source, text: str | None = None, *, line: int = 1) -> Any:
    """Parse a file, or the `text` in it that starts at `line`."""
    text = source.text() if text is None else text
    try:
        return loads(text)
    except ValueError as error:
        raise invalid_json(source, line + getattr(error, "lineno", 1) - 1) from None
    except RecursionError:
        raise source.refusal(*TOO_DEEP) from None


def json_lines(source: Source) -> Iterator[list[Any]]:
    """Yield the values of a JSON Lines file, some hundreds at a time."""
    number = 1
    for block in source.blocks():
        lines = block.removesuffix("\n").split("\n")
        try:
            # One call for many lines is twice as fast, as the parser then reuses the keys.
            values = loads(f"[{','.join(lines)}]")
        except (ValueError, RecursionError):
            values = []
        if len(values) != len(lines):
            values = [
                parse_json(source, line.lstrip("\ufeff"), line=place)
                for place, line in enumerate(lines, number)
                if line.strip()
            ]
        number += len(lines)
        yield values


def parse_xml(
    source: Source,
    chunks: Iterable[bytes],
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    characters: Callable[[str], None] | None = None,
) -> None:
    """Call the handlers for each tag and run of text. A file that defines entities is refused."""
    depth = 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.XML_DEPTH:
            raise source.refusal(
                f"nests XML past the limit of {limits.XML_DEPTH} levels", "export it again"
            )
        start(tag, attributes)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if end:
            end(tag)

    def refuse_entities(*_: object) -> None:
        raise source.refusal("defines XML entities, which are never expanded", "export it again")

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entities
    fed = 0
    try:
        for chunk in chunks:
            parser.Parse(chunk if fed else chunk.lstrip())
            fed += len(chunk)
            source.check_size(fed, held=True)
            if fed - parser.CurrentByteIndex > limits.LINE_BYTES:
                raise source.refusal(
                    f"has a tag longer than the limit of {limits.LINE_BYTES // 10**6} MB",
                    "export it again",
                )
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise source.refusal(
            f"is cut off or is not valid UTF-8 XML at line {error.lineno:,}", "export it again"
        ) from None
