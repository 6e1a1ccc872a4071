"""The choices behind a model."""

from dataclasses import dataclass
from typing import Literal

from textkin.errors import InvalidValue
from textkin.files import StrPath
from textkin.words.language import THAI, UNKNOWN, languages
from textkin.words.tfidf import PAPER_K

Preset = Literal["default", "paper"]
Method = Literal["wmd", "profile", "match"]

DEFAULT_K = 150
LARGEST_K = 2000


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to build a model and signatures; what is left out comes from the model or preset.

    `k` is the number of words in a signature. `vectors` is a .vec or .bin file to use as the
    embedding. `language` is a code such as ``en``, identified from the text if not given.
    `only_language` drops conversations in other languages, as the paper preset does by default.
    """

    preset: Preset | None = None
    k: int | None = None
    vectors: StrPath | None = None
    language: str | None = None
    only_language: bool | None = None

    def __post_init__(self) -> None:
        if self.preset not in (None, "default", "paper"):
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
    def filters(self) -> bool:
        """Whether conversations in other languages are dropped."""
        return self.preset == "paper" if self.only_language is None else self.only_language

    @property
    def size(self) -> int:
        """The number of words in a signature."""
        return self.k or (PAPER_K if self.preset == "paper" else DEFAULT_K)
