"""A file's first bytes, and the signs in them by which its format is known."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from textkin.messages.tables import Layout, find_columns, has_messages, message_layout, plain

ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_OFFICE_PARTS = (b"[Content_Types].xml", b"_rels/", b"docProps/", b"xl/", b"word/", b"ppt/")


@dataclass
class Opening:
    """A file's name in lower case, its first bytes, and the columns that the user named."""

    name: str
    head: bytes
    columns: Mapping[str, str]

    @cached_property
    def text(self) -> str:
        """The first bytes as text, without leading spaces. A container of texts has none."""
        if self.head.startswith((*ZIP_STARTS, b"%PDF-", b"{\\rtf")):
            return ""
        return self.head.decode("utf-8-sig", "replace").lstrip()

    def starts(self, pattern: str) -> bool:
        """Tell whether the text starts with a regular expression."""
        return re.match(pattern, self.text) is not None

    def holds(self, pattern: str) -> bool:
        """Tell whether a regular expression occurs in the text."""
        return re.search(pattern, self.text) is not None

    def has_tag(self, pattern: str) -> bool:
        """Tell whether this is XML or HTML with a tag that starts as `pattern` does."""
        return self.starts("<[?!a-zA-Z]") and self.holds(rf"<(?:{pattern})[\s>/]")

    @cached_property
    def is_binary(self) -> bool:
        """Whether the bytes are no text."""
        text = self.text
        return text.count("\0") + text.count("\ufffd") > len(text) / 5 or "\0" in text[:16]

    def is_office(self, folder: str) -> bool:
        """Tell whether this is a zip of Microsoft Office whose main parts are in `folder`."""
        if not self.head.startswith(ZIP_STARTS) or not self.head.startswith(_OFFICE_PARTS, 30):
            return False
        return re.search(rb"(?s)PK\x03\x04.{26}%b/" % folder.encode(), self.head) is not None

    @cached_property
    def is_json(self) -> bool:
        """Whether the text starts as a JSON object, or as a list of them."""
        return self.starts(r'(\[\s*)?\{\s*["}]|\[\s*\]')

    @cached_property
    def is_json_lines(self) -> bool:
        """Whether the text starts with a JSON object on each of two lines."""
        return self.is_json and self.starts(r"\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{")

    @cached_property
    def keys(self) -> dict[str, None]:
        """The JSON keys at any depth. A quote in a string is escaped, so only real keys match."""
        return dict.fromkeys(re.findall(r'"([^"\\\n]{1,80})"\s*:', self.text * self.is_json))

    def has_keys(self, *keys: str) -> bool:
        """Tell whether all of these JSON keys occur."""
        return all(key in self.keys for key in keys)

    def is_object(self, *keys: str) -> bool:
        """Tell whether this is one JSON object, with all of these keys somewhere in it."""
        return self.text[:1] == "{" and self.has_keys(*keys) and not self.is_json_lines

    def is_list(self, *keys: str) -> bool:
        """Tell whether this is a JSON list, with all of these keys somewhere in it."""
        return self.text[:1] == "[" and self.is_json and self.has_keys(*keys)

    @cached_property
    def has_message_keys(self) -> bool:
        """Whether the JSON has keys for a sender and a text."""
        return has_messages(find_columns(self.keys, self.columns), self.columns)

    def has_columns(self, *names: str) -> bool:
        """Tell whether this is a delimited table of messages with all of these columns."""
        return bool(self.layout and set(names) <= set(map(plain, self.layout.header)))

    @cached_property
    def layout(self) -> Layout | None:
        """The layout of a delimited table of messages, if this is one."""
        other = self.is_binary or self.is_json or self.starts(r"(?i)<(\?xml|!|html)")
        return None if other else message_layout(self.text, self.columns)
