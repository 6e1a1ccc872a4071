"""The words, phrases and emoji by which a friend would recognise someone.

A term is claimed for a sender only if they use it in more messages than chance would deal them,
allowing for every term and sender that was tried.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.words.running import RunningText, is_picture, is_unspaced
from textkin.words.tokens import tokenize

_LONGEST = 7
_FEWEST_USES = 4
_FALSE_DISCOVERIES = 0.05
_TIMES_AS_OFTEN = 2.5
_LEAST_SPREAD = 0.2  # Of a sender's messages, first use to last: one evening's subject is not them.
_MOST_OF_ITS_USES = 0.8  # A longer phrase with this share of a term's uses stands in for it.
_SAYING = 1.3  # A frequent phrase is easier to recognise than as frequent a word.
_MOST_PHRASES, _MOST_EMOJI = 20, 5


@dataclass(frozen=True)
class Phrase:
    """A word, phrase or emoji in a share `rate` of a sender's messages, and `others` of the rest.

    `text` is spelt as it is usually typed, and `folded` is the same in lower case.
    """

    text: str
    folded: str
    rate: float
    others: float
    is_emoji: bool = False

    @property
    def is_catchphrase(self) -> bool:
        """Whether it is frequent, and all but theirs alone."""
        return self.rate >= max(0.05, 10 * self.others)


class _Uses(NamedTuple):
    """For each sender and term that they use: where it first occurs, and in how many messages."""

    sender: Array
    start: Array
    length: Array
    own: Array
    total: Array
    spread: Array


def characteristic_phrases(
    texts: Mapping[str, Sequence[str]], running: RunningText | None = None
) -> dict[str, list[Phrase]]:
    """Return each sender's phrases, the most telling first; `texts` are oldest first.

    `running` is the same texts, one sender's after another's, if they have been cut already.

    >>> texts = {"Ada": ["to be fair, yes", "no", "ok"] * 30, "Bo": ["yes", "no", "ok"] * 30}
    >>> {name: [p.text for p in found] for name, found in characteristic_phrases(texts).items()}
    {'Ada': ['to be fair'], 'Bo': []}
    """
    running = running or RunningText.from_texts(list(chain.from_iterable(texts.values())))
    sizes = np.array([len(own) for own in texts.values()])
    owners = np.repeat(np.arange(len(sizes)), sizes)
    lengths = np.bincount(owners[running.messages], running.numbers > 0, len(sizes))
    # Long messages hold more of every word, so the greater share is the one that chance deals.
    shares = np.maximum(sizes / sizes.sum(), lengths / max(lengths.sum(), 1)).clip(1e-9, 1 - 1e-9)
    parts, totals = zip(*_count(running, owners), strict=True)
    uses = _Uses(*map(np.concatenate, zip(*parts, strict=True)))

    share, elsewhere = shares[uses.sender], uses.total - uses.own
    expected = elsewhere * share / (1 - share)
    spread = uses.spread >= _LEAST_SPREAD * sizes[uses.sender]
    kept = np.flatnonzero((uses.own >= _TIMES_AS_OFTEN * expected) & spread)
    chances = _log_tail(uses.own[kept], uses.total[kept], share[kept])
    kept = kept[_beyond_chance(chances, np.concatenate(totals), shares)]

    names = set(tokenize(" ".join(texts)))
    rate, is_common = cache(running.rate), cache(running.is_common)
    scored: list[list[tuple[float, tuple[str, ...], Phrase]]] = [[] for _ in sizes]
    columns = (column[kept].tolist() for column in (*uses[:5], expected))
    for sender, start, length, own, total, usual in zip(*columns, strict=True):
        words = tuple(running.words[at] for at in running.numbers[start : start + length])
        size = int(sizes[sender])
        joiner = "" if is_unspaced(words[0]) else " "
        phrase = Phrase(
            joiner.join(map(running.as_typed, words)),
            joiner.join(words),
            own / size,
            (total - own) / (len(owners) - size),
            is_picture(words[0]),
        )
        # In a chat of two languages, the others may simply not be writing in this one.
        usual = max(usual, lengths[sender] * rate(words[0]) * (length == 1))
        telling = [word for word in words if not is_common(word) and word not in names]
        if own >= _TIMES_AS_OFTEN * usual and _reads_well(phrase, words, telling):
            # That nobody else says it counts for more than how often they do.
            score = sqrt(own) * log((own + 0.5) / (usual + 0.5))
            score *= _SAYING if length > 1 and phrase.is_catchphrase else 1
            scored[sender].append((score, words, phrase))
    return {sender: _choose(own) for sender, own in zip(texts, scored, strict=True)}


def _count(running: RunningText, owners: Array) -> Iterator[tuple[_Uses, Array]]:
    """Yield the uses of the terms of each length, and each term's number of messages.

    Only a term that is frequent enough can begin a longer one.
    """
    numbers = running.numbers.astype(np.int64)
    starts = np.flatnonzero(numbers)
    keys = numbers[starts]
    for length in range(1, _LONGEST + 1):
        order = np.argsort(keys, kind="stable")  # By term, then by sender and message.
        starts, keys = starts[order], keys[order]
        terms = np.cumsum(np.diff(keys, prepend=-1) != 0, dtype=np.int64) - 1
        messages = running.messages[starts]
        once = np.flatnonzero(np.diff(terms * len(owners) + messages, prepend=-1))
        totals = np.bincount(terms[once])
        cells = terms[once] * len(owners) + owners[messages[once]]
        bounds = np.flatnonzero(np.diff(cells, prepend=-1, append=-1))
        own = np.diff(bounds)
        enough = own >= _FEWEST_USES
        first, last = once[bounds[:-1][enough]], once[bounds[1:][enough] - 1]
        yield (
            _Uses(
                owners[messages[first]],
                starts[first],
                np.full(len(first), length),
                own[enough],
                totals[terms[first]],
                messages[last] - messages[first],
            ),
            totals[totals >= _FEWEST_USES],
        )
        following = numbers[starts + length]
        grows = (totals[terms] >= _FEWEST_USES) & (following > 0)
        starts = starts[grows]
        keys = terms[grows] * len(running.words) + following[grows]


def _log_tail(hits: Array, tries: Array, share: Array) -> Array:
    """Bound the binomial chance of `hits` or more, which are above the mean, from above."""
    factorials = np.cumsum(np.log(np.arange(tries.max(initial=0) + 1).clip(1)))
    ways = factorials[tries] - factorials[hits] - factorials[tries - hits]
    exactly = ways + hits * np.log(share) + (tries - hits) * np.log1p(-share)
    tail: Array = exactly - np.log1p(-(tries - hits) / (hits + 1) * share / (1 - share))
    return tail


def _beyond_chance(chances: Array, totals: Array, shares: Array) -> Array:
    """Return the places of the log chances that pass Benjamini and Hochberg's rule.

    As in Tarone's test, a sender and term count as a trial only if they could give so low a chance.
    """
    sizes, terms = np.unique(totals, return_counts=True)
    lowest = np.outer(sizes, np.log(shares)).ravel()
    by_lowest, order = np.argsort(lowest), np.argsort(chances, kind="stable")
    trials = np.cumsum([1, *np.repeat(terms, len(shares))[by_lowest]])
    tried = trials[np.searchsorted(lowest[by_lowest], chances[order] + 1e-9)]
    allowed = np.log(_FALSE_DISCOVERIES * np.arange(1, len(order) + 1) / tried)
    # However many phrases others have, each one must be unlikely by itself too.
    passed = np.flatnonzero(chances[order] <= np.minimum(allowed, np.log(1e-3)))
    return order[: passed.max(initial=-1) + 1]


def _reads_well(phrase: Phrase, words: Sequence[str], telling: Sequence[str]) -> bool:
    """Refuse grammar, names and scraps, unless they are so frequent as to be a saying."""
    if phrase.is_emoji:
        return True
    if is_unspaced(words[0]):
        whole = len(words) == 1 and len(words[0]) > 1 and bool(telling)
        return whole or (phrase.is_catchphrase and len(phrase.folded) > 2)
    return max(map(len, telling), default=0) > 1 or (len(words) > 2 and phrase.is_catchphrase)


def _choose(scored: list[tuple[float, tuple[str, ...], Phrase]]) -> list[Phrase]:
    """Take the best first, each at its full length, and none that repeats part of another."""
    scored.sort(key=lambda entry: (-round(entry[0], 6), -len(entry[1]), entry[1]))
    longest: dict[tuple[str, ...], tuple[tuple[str, ...], Phrase]] = {}
    rates = {words: phrase.rate for _, words, phrase in scored}
    for _, words, phrase in sorted(scored, key=lambda entry: (len(entry[1]), entry[0])):
        for part in _parts(words):
            if phrase.rate >= _MOST_OF_ITS_USES * rates.get(part, 0):
                longest[part] = words, phrase
    chosen: list[Phrase] = []
    taken: set[tuple[str, ...]] = set()
    whole: set[tuple[str, ...]] = set()
    for _, best, _ in scored:
        words, phrase = longest[best]
        parts = set(_parts(words))
        repeats = words in taken or parts & whole or any(len(part) > 1 for part in parts & taken)
        room = _MOST_EMOJI if phrase.is_emoji else _MOST_PHRASES
        if not repeats and sum(other.is_emoji == phrase.is_emoji for other in chosen) < room:
            chosen.append(phrase)
            taken |= parts
            whole.add(words)
    return chosen


def _parts(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (words[start:end] for end in range(1, len(words) + 1) for start in range(end))
