"""What a corpus says about its words: the lexicon, and the typical sender's profile."""

import numpy as np

from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.language import stop_words, word_rates
from textkin.words.lexicon import RATE_UNIT, Lexicon, public_frequency

MIN_WORDS = 100
"""The least text from which a sender's rates are taken, or a sender is scored."""

_LARGEST_LEXICON = 60_000
# The language at large counts as this many senders. Without it, two people could only be each
# other's opposites.
_PRIOR_SENDERS = 4
# It keeps this much say in the rates of any corpus, so that the corpus's own subjects stand out.
_PRIOR_SHARE = 0.2
_STOP_RATE = 2e-3


def talkers(counts: Counts) -> Counts:
    """Keep the senders whose rates can be trusted or, if there are none, all who wrote a word."""
    least = MIN_WORDS if counts.totals.max() >= MIN_WORDS else 1
    return counts.select(np.flatnonzero(counts.totals >= least))


def corpus_lexicon(counts: Counts, language: str) -> tuple[Lexicon, Array]:
    """Return the lexicon, and the mean over senders of the square root of each word's rate."""
    shares = talkers(counts).shares()
    roots = shares.holding(np.sqrt(shares.values))
    known = word_rates(language)
    prior = np.array([known.get(word, 0.0) for word in counts.words])
    pull = _PRIOR_SENDERS / (len(shares) + _PRIOR_SENDERS)
    centre = (1 - pull) * roots.column_sums() / len(shares) + pull * np.sqrt(prior)
    pull = max(pull, _PRIOR_SHARE)
    rates = (1 - pull) * shares.column_sums() / len(shares) + pull * prior

    widespread = np.lexsort((-rates, -counts.frequencies))[:_LARGEST_LEXICON]
    order = widespread[np.lexsort((widespread, -rates[widespread]))]
    words = tuple(counts.words[at] for at in order)
    documents = int(np.count_nonzero(counts.totals))
    # Stop words are published with the lexicon, so those taken from a corpus must be widely used.
    everyones = (rates > _STOP_RATE) & (counts.frequencies >= public_frequency(documents))
    lexicon = Lexicon(
        language=language,
        words=words,
        rates=tuple(np.ceil(rates[order] * RATE_UNIT).astype(np.int64).tolist()),
        frequencies=tuple(counts.frequencies[order].tolist()),
        documents=documents,
        stop_words=stop_words(language)
        or frozenset(counts.words[at] for at in np.flatnonzero(everyones).tolist()),
    )
    return lexicon, centre[order].astype(np.float32)
