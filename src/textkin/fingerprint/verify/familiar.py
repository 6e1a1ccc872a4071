"""Whether texts are in a language that someone is known to write."""

from collections import Counter
from collections.abc import Sequence

from textkin.style.features import spell
from textkin.words.tokens import count_words

_COMMONEST, _FEWEST_WORDS, _FEWEST_KNOWN_WORDS = 100, 9, 10
# Shares of what the person's commonest words make up of their own text.
_STRANGE, _RELATED = 0.12, 0.7
_MOSTLY = 0.6


def words_of(texts: Sequence[str]) -> Counter[str]:
    """Return the bag of words, without emoji and emoticons."""
    return Counter({word: n for word, n in count_words(texts).items() if word[0].isalpha()})


class Language:
    """The language of some known texts, as their commonest words: it need have no name."""

    def __init__(self, texts: Sequence[str]) -> None:
        bag = words_of(texts)
        self._texts, self._commonest = texts, dict(bag.most_common(_COMMONEST))
        self._letters = set("".join(bag))
        self.has_words = bag.total() >= _FEWEST_KNOWN_WORDS
        # A word's first use does not show that it would be used again.
        self._share = (sum(self._commonest.values()) - len(self._commonest)) / max(bag.total(), 1)

    def is_foreign(self, texts: Sequence[str], bag: Counter[str]) -> bool:
        """Say whether texts, whose words are `bag`, are in another language."""
        found = sum(count for word, count in bag.items() if word in self._commonest)
        expected = self._share * bag.total()
        if found < _STRANGE * expected and bag.total() >= _FEWEST_WORDS:
            return True
        if found >= _RELATED * expected:
            return False
        letters = "".join(bag)
        if sum(letter not in self._letters for letter in letters) > _MOSTLY * len(letters):
            return True
        # Related languages share small words, so their lists must tell them apart.
        known, asked = (spell(own).shares[1] for own in (self._texts, texts))
        return any(share > _MOSTLY > 4 * known.get(code, 0) for code, share in asked.items())
