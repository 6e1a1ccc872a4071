"""The words of a language or community, and how common each is."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from textkin.errors import ModelMismatch
from textkin.saved import SavedFormat
from textkin.words.language import RESPELT, spelling
from textkin.words.tokens import TOKENIZER_VERSION

RATE_UNIT = 10**9
PUBLIC_SENDERS = 5
PUBLIC_SHARE = 0.05

_FORMAT = SavedFormat("lexicon", 1)


def public_frequency(documents: int) -> float:
    """Return how many of a corpus's senders must use a word before it may be published."""
    return max(PUBLIC_SENDERS, PUBLIC_SHARE * documents)


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Words, commonest first, with their typical rates and document frequencies.

    A rate is a whole number of uses per `RATE_UNIT` words, so that a lexicon's bytes are the
    same everywhere. A frequency says how many of the corpus's `documents` (senders) use the
    word; a stock lexicon has no corpus, and all of these are 0.
    """

    language: str
    words: tuple[str, ...]
    rates: tuple[int, ...]
    frequencies: tuple[int, ...]
    documents: int
    stop_words: frozenset[str]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each word's place in `words`."""
        return {word: position for position, word in enumerate(self.words)}

    @cached_property
    def distinct_rates(self) -> frozenset[int]:
        """The rates that occur: a few thousand, as rare words share theirs."""
        return frozenset(self.rates)

    @cached_property
    def digest(self) -> str:
        """The BLAKE2b-256 hash of `to_bytes`, in hexadecimal."""
        return hashlib.blake2b(self.to_bytes(), digest_size=32).hexdigest()

    def listed(self, words: Sequence[str]) -> Sequence[str]:
        """Return each word as the lexicon spells it, where it has it under another spelling."""
        if self.language not in RESPELT:
            return words
        known, language = self._by_spelling, self.language
        return [
            word if word in self.positions else known.get(spelling(word, language), word)
            for word in words
        ]

    def respelt(self, bag: Mapping[str, int]) -> Counter[str]:
        """Return a bag of words with each as it is `listed`."""
        merged: Counter[str] = Counter()
        for word, count in zip(self.listed(list(bag)), bag.values(), strict=True):
            merged[word] += count
        return merged

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        return {spelling(word, self.language): word for word in reversed(self.words)}

    def public(self) -> "Lexicon":
        """Keep only the words of at least 5 senders and 5% of them, which may be published."""
        if not self.documents:
            return self
        least = public_frequency(self.documents)
        kept = [at for at, frequency in enumerate(self.frequencies) if frequency >= least]
        return replace(
            self,
            words=tuple(self.words[at] for at in kept),
            rates=tuple(self.rates[at] for at in kept),
            frequencies=tuple(self.frequencies[at] for at in kept),
        )

    def to_bytes(self) -> bytes:
        """Return the lexicon file."""
        header = {
            "tokenizer": TOKENIZER_VERSION,
            "language": self.language,
            "documents": self.documents,
            "stop_words": sorted(self.stop_words),
            "rates": self.rates,
            "frequencies": self.frequencies,
        }
        return _FORMAT.pack(header, {"words.txt": "\n".join(self.words).encode()})

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The lexicon") -> "Lexicon":
        """Read a lexicon file, which may come from a stranger; errors call it `name`."""
        with _FORMAT.unpack(data, name) as (header, parts):
            tokenizer = header["tokenizer"]
            lexicon = cls(
                language=header["language"],
                words=tuple(parts["words.txt"].decode().split()),
                rates=tuple(header["rates"]),
                frequencies=tuple(header["frequencies"]),
                documents=header["documents"],
                stop_words=frozenset(header["stop_words"]),
            )
            if not lexicon._is_sound():
                raise ValueError
        if tokenizer != TOKENIZER_VERSION:
            raise ModelMismatch(f"{name} cuts words as another textkin version does", "upgrade")
        return lexicon

    def _is_sound(self) -> bool:
        numbers = (self.documents, *self.rates, *self.frequencies)
        return (
            len(self.words) == len(self.positions) == len(self.rates) == len(self.frequencies)
            and all(type(number) is int and 0 <= number <= RATE_UNIT for number in numbers)
            and all(isinstance(word, str) for word in (self.language, *self.stop_words))
            and self.language.isalpha()
            and len(self.language) <= 3
        )
