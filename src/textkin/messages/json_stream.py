"""Parsing a large JSON file a few hundred records at a time.

A parsed record takes ten times the memory of the message in it, so each is reduced or used while
it is still in the processor's cache, and the file is never in memory whole.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from textkin.messages.documents import DECODER, has_half_emoji, invalid_json, loads
from textkin.messages.source import TOO_DEEP, Source

_WINDOW = 1 << 16
_SPACE = re.compile(r"[ \t\r\n]*")
_NEXT_RECORD = re.compile(r'\s*,\s*\{\s*"[^"\\]{0,40}"')


class JsonStream:
    """A cursor in a file's JSON, or in the `pieces` of text given in its place."""

    def __init__(self, source: Source, pieces: Iterable[str] | None = None) -> None:
        self._source = source
        self._pieces = iter(source.pieces() if pieces is None else pieces)
        self._text, self._place, self._line = "", 0, 1

    def _fill(self, size: int) -> bool:
        """Have `size` characters ahead, or say that the file ends before."""
        if (ahead := len(self._text) - self._place) >= size:
            return True
        more = []
        while ahead < size and (piece := next(self._pieces, "")):
            more.append(piece)
            ahead += len(piece)
        if more:
            self._line += self._text.count("\n", 0, self._place)
            self._text, self._place = "".join([self._text[self._place :], *more]), 0
        return ahead >= size

    def peek(self) -> str:
        """Return the next character that is no space, or nothing at the end."""
        while self._fill(1):
            space = _SPACE.match(self._text, self._place)
            self._place = space.end() if space else self._place
            if self._place < len(self._text):
                return self._text[self._place]
        return ""

    def _take(self, *signs: str) -> str:
        if (sign := self.peek()) not in signs:
            raise invalid_json(self._source, self._line + self._text.count("\n", 0, self._place))
        self._place += 1
        return sign

    def end(self) -> None:
        """Refuse a file that goes on after its value."""
        self._take("")

    def value(self) -> Any:
        """Parse the next value whole."""
        self.peek()
        size = _WINDOW
        while True:
            more = self._fill(size)
            try:
                value, end = DECODER.raw_decode(self._text, self._place)
                if not more or end + 3 < len(self._text):  # A number may go on.
                    text, self._place = self._text[self._place : end], end
                    return loads(text) if has_half_emoji(text) else value
            except RecursionError:
                raise self._source.refusal(*TOO_DEEP) from None
            except ValueError as error:
                if not more:
                    line = self._line + getattr(error, "lineno", 1) - 1
                    raise invalid_json(self._source, line) from None
            size = 4 * (len(self._text) - self._place)

    def members(self) -> Iterator[str]:
        """Yield an object's keys. The caller takes the value after each."""
        self._take("{")
        sign = self._take("}") if self.peek() == "}" else ","
        while sign == ",":
            key = self.value() if self.peek() == '"' else self._take('"')
            self._take(":")
            yield key
            sign = self._take(",", "}")

    def elements(self) -> Iterator[None]:
        """Stop before each element of a list, which the caller takes."""
        self._take("[")
        sign = self._take("]") if self.peek() == "]" else ","
        while sign == ",":
            yield
            sign = self._take(",", "]")

    def runs(self) -> Iterator[list[Any]]:
        """Yield a list's elements in runs."""
        joint, patience = "", 0
        for _ in self.elements():
            if joint and patience <= 0:
                if run := self._run(joint):
                    yield run
                    continue
                patience = 100
            patience -= 1
            yield [self.value()]
            if found := _NEXT_RECORD.match(self._text, self._place):
                joint = "}" + found[0]

    def _run(self, joint: str) -> list[Any]:
        """Parse up to the last `joint` in sight. Only a cut between two elements can parse."""
        self._fill(_WINDOW)
        cut = self._text.rfind(joint, self._place, self._place + _WINDOW) + 1
        try:
            run: list[Any] = loads(f"[{self._text[self._place : cut]}]")
        except (ValueError, RecursionError):
            return []
        self._place = cut if run else self._place
        return run

    def document(self, reduce: Callable[[Any], Any], *, under: Iterable[str] = ()) -> Any:
        """Parse the file, with `reduce` applied to each record of a list.

        That list is the file itself, or is a member called ``messages``, at the top or below the
        keys in `under`.
        """
        try:
            parsed = self._reduced("messages", reduce, set(under), top=True)
        except RecursionError:
            raise self._source.refusal(*TOO_DEEP) from None
        self.end()
        return parsed

    def _reduced(
        self, key: str, reduce: Callable[[Any], Any], under: set[str], *, top: bool = False
    ) -> Any:
        sign = self.peek()
        if sign == "[" and key == "messages":
            return [reduce(record) for run in self.runs() for record in run]
        if sign == "[" and key in under:
            return [self._reduced(key, reduce, under) for _ in self.elements()]
        if sign == "{" and (top or key in under):
            return {name: self._reduced(name, reduce, under) for name in self.members()}
        return self.value()
