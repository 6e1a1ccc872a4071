"""The choices behind a model."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from textkin.affinity.presets import PRESETS, Preset
from textkin.errors import InvalidValue
from textkin.files import StrPath
from textkin.messages.message import Message
from textkin.words.language import THAI, UNKNOWN, in_language, languages

Method = str
"""A name in `textkin.affinity.methods.METHODS`."""

LARGEST_K = 2000


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to build a model and signatures; what is left out comes from the model or preset.

    `k` is the number of words in a signature. `vectors` is a .vec or .bin file to use as the
    embedding. `language` is a code such as ``en``, identified from the text if not given.
    `only_language` drops conversations in other languages, as the paper preset does by default.
    """

    preset: Literal["default", "paper"] | None = None
    k: int | None = None
    vectors: StrPath | None = None
    language: str | None = None
    only_language: bool | None = None

    def __post_init__(self) -> None:
        if self.preset not in (None, *PRESETS):
            raise InvalidValue(f"There is no preset {self.preset!r}", "choose default or paper")
        if self.k is not None and not 1 <= self.k <= LARGEST_K:
            raise InvalidValue(f"k is {self.k}", f"choose from 1 to {LARGEST_K} words")
        codes = sorted([*languages(), THAI])
        if self.language not in (None, UNKNOWN, *codes):
            raise InvalidValue(
                f"{self.language!r} is not a known language code",
                f"choose one of {', '.join(codes)}, or {UNKNOWN} for any other language",
            )

    @property
    def rules(self) -> Preset:
        """What the preset decides."""
        return PRESETS[self.preset or "default"]

    @property
    def filters(self) -> bool:
        """Whether conversations in other languages are dropped."""
        return self.rules.only_language if self.only_language is None else self.only_language

    @property
    def reads_twice(self) -> bool:
        """Whether a stream's messages must be kept."""
        return self.filters or self.rules.reads_texts

    @property
    def size(self) -> int:
        """The number of words in a signature."""
        return self.k or self.rules.k

    def kept(self, messages: Iterable[Message]) -> Iterable[Message]:
        """Apply the language filter; a stream stays one unless it must be read twice."""
        if self.filters:
            return in_language(messages, self.language)
        return list(messages) if self.reads_twice else messages
