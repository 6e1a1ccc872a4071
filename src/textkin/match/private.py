"""The private protocol: for each measure, both sides learn the dot product of their two vectors."""

import math
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import ClassVar

from textkin.errors import InvalidValue
from textkin.match import scores
from textkin.match.digests import STOCK_DIGESTS
from textkin.match.elgamal import DotProduct
from textkin.match.measures import Measure, Part
from textkin.match.scores import MatchScore
from textkin.match.sodium import ITEM, Sodium
from textkin.saved import SavedFormat
from textkin.style import profile as style
from textkin.words import profile as subjects
from textkin.words.lexicon import Lexicon
from textkin.words.tokens import count_words

_FORMAT = SavedFormat("profile", 2)
_FACTS = struct.Struct("<II")


@dataclass(frozen=True)
class _Vector:
    """Integers that leave the device only under encryption, behind two `facts` that do not."""

    size: ClassVar[int]
    scheme: ClassVar[DotProduct]

    values: tuple[int, ...] = field(repr=False)
    basis: str

    def __post_init__(self) -> None:
        limit, reach = self.scheme.limit, self.scheme.reach
        sound = all(type(value) is int and abs(value) <= limit for value in self.values)
        sound = sound and len(self.values) == self.size and self._square() <= reach
        if not sound or not all(type(fact) is int and 0 <= fact <= reach for fact in self.facts):
            raise InvalidValue("No text gives this profile", "make it with Profile.from_texts")

    @classmethod
    def offer_size(cls) -> int:
        """Return the bytes in anyone's `offer`."""
        return _FACTS.size + ITEM * (1 + 2 * cls.size)

    @property
    def facts(self) -> tuple[int, int]:
        """What the partner needs besides the dot product, to make sense of it."""
        raise NotImplementedError

    def interpret(self, dot: int, theirs: tuple[int, int]) -> MatchScore:
        """Return the score, given the partner's `facts`."""
        raise NotImplementedError

    def offer(self, key: bytes, sodium: Sodium) -> bytes:
        """Return the facts and the encrypted values."""
        return _FACTS.pack(*self.facts) + self.scheme.encrypt(self.values, key, sodium)

    def answer(self, offer: bytes, sodium: Sodium) -> bytes:
        """Return the dot product, under the partner's key."""
        return self.scheme.evaluate(offer[_FACTS.size :], self.values, sodium)

    def score(self, key: bytes, offer: bytes, answer: bytes, sodium: Sodium) -> MatchScore:
        """Decrypt the dot product and interpret it."""
        dot = self.scheme.decrypt(answer, self.values, key, sodium)
        return self.interpret(dot, _FACTS.unpack_from(offer))

    def _square(self) -> int:
        return sum(map(mul, self.values, self.values))


@dataclass(frozen=True)
class StyleVector(_Vector):
    """What `textkin.style.profile.style_profile` gives."""

    size = style.BUCKETS
    scheme = DotProduct(style.LIMIT, style.LONGEST**2)

    noise: int = 0

    @property
    def facts(self) -> tuple[int, int]:
        """The squared length and the noise."""
        return self._square(), self.noise

    def interpret(self, dot: int, theirs: tuple[int, int]) -> MatchScore:
        """Score the squared distance."""
        squares, noise = map(sum, zip(self.facts, theirs, strict=True))
        return scores.of_style(squares - 2 * dot - noise, noise)


@dataclass(frozen=True)
class SubjectVector(_Vector):
    """What `textkin.words.profile.match_profile` gives, and the `amount` of text behind it."""

    size = subjects.BUCKETS
    scheme = DotProduct(subjects.SCALE, math.ceil(1.1 * subjects.SCALE**2))

    amount: int = scores.LEAST_AMOUNT

    @property
    def facts(self) -> tuple[int, int]:
        """The amount, and nothing."""
        return self.amount, 0

    def interpret(self, dot: int, theirs: tuple[int, int]) -> MatchScore:
        """Score the cosine."""
        is_stock = self.basis in STOCK_DIGESTS.values()
        amounts = self.amount, theirs[0]
        return scores.of_subjects(subjects.similarity_of(dot), amounts, is_stock=is_stock)


@dataclass(frozen=True)
class Profile:
    """What a person has agreed to compare: their `style`, their `subjects`, or both.

    Subjects are compared only if both profiles hold them. A partner who cheats can then test for
    a word, so show `DISCLOSURES["subjects"]` and get consent before you add them.
    """

    style: StyleVector | None = None
    subjects: SubjectVector | None = None

    def __post_init__(self) -> None:
        if not self.parts:
            raise InvalidValue("This profile is empty", "make it with Profile.from_texts")

    @classmethod
    def from_texts(cls, texts: Sequence[str], *, subjects: Lexicon | None = None) -> "Profile":
        """Profile the style of someone's texts, oldest first, and with a lexicon their subjects.

        Raises `TooLittleText`, and for subjects `WrongLanguage`.
        """
        *values, noise = style.style_profile(texts).tolist()
        own = StyleVector(tuple(values), style.style_basis(), noise)
        return cls(own, cls.of(count_words(texts), subjects).subjects if subjects else None)

    @classmethod
    def of(cls, bag: Mapping[str, int], lexicon: Lexicon) -> "Profile":
        """Profile subjects alone, from a bag of words, which shows no style."""
        values = tuple(subjects.match_profile(bag, lexicon))
        amount = scores.amount_of(subjects.known_words(bag, lexicon))
        return cls(subjects=SubjectVector(values, lexicon.digest, amount))

    @property
    def parts(self) -> dict[Measure, Part]:
        """The vectors that it holds."""
        held: dict[Measure, Part | None] = {"style": self.style, "subjects": self.subjects}
        return {measure: part for measure, part in held.items() if part}

    def to_bytes(self) -> bytes:
        """Return the profile as a file to keep on the device."""
        return _FORMAT.pack({measure: vars(part) for measure, part in self.parts.items()}, {})

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The saved profile") -> "Profile":
        """Read what `to_bytes` wrote; errors call it `name`. Version 1 held only subjects."""
        with _FORMAT.unpack(data, name) as (header, _):
            if header["version"] == 1:
                header = {"subjects": {"values": header["values"], "basis": header["lexicon"]}}
            held = {
                measure: {**part, "values": tuple(part["values"])}
                for measure in ("style", "subjects")
                if (part := header.get(measure))
            }
            return cls(
                StyleVector(**held["style"]) if "style" in held else None,
                SubjectVector(**held["subjects"]) if "subjects" in held else None,
            )
