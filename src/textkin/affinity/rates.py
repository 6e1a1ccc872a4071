"""What a corpus says about its words: the lexicon, and the typical sender's profile."""

import numpy as np

from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.language import UNKNOWN, languages_of, spelling, stop_words, word_rates
from textkin.words.lexicon import RATE_UNIT, Lexicon, public_frequency

MIN_WORDS = 100
"""The least text from which a sender's rates are taken, or a sender is scored."""

_LARGEST_LEXICON = 60_000
# The language at large counts as this many senders. Without it, two people could only be each
# other's opposites.
_PRIOR_SENDERS = 4
# It keeps this much say in the rates of any corpus, so that the corpus's own subjects stand out.
_PRIOR_SHARE = 0.2
_SAY = 0.45
_STOP_RATE = 2e-3


def talkers(counts: Counts) -> Counts:
    """Keep the senders whose rates can be trusted or, if there are none, all who wrote a word."""
    least = MIN_WORDS if counts.totals.max() >= MIN_WORDS else 1
    return counts.select(np.flatnonzero(counts.totals >= least))


def _prior(counts: Counts, language: str) -> Array:
    """Return each word's rate in the language at large, or in the corpus's mixture of them."""
    mixture = languages_of(counts.whole_bag()) if language != UNKNOWN else {}
    prior = np.zeros(len(counts.words))
    for code, share in (mixture if language in mixture else {language: 1.0}).items():
        rates = word_rates(code)
        prior += [share * rates.get(spelling(word, code), 0.0) for word in counts.words]
    return prior


def corpus_lexicon(counts: Counts, language: str) -> tuple[Lexicon, Array]:
    """Return the lexicon, and the mean over senders of the square root of each word's rate."""
    people = talkers(counts)
    shares, prior = people.shares(), _prior(counts, language)
    roots = shares.holding(np.sqrt(shares.values))
    # Everyone else falls short of a quiet sender's chance words, and of a busy one's subjects.
    # An equal say would so make the busy alike, and a say by volume the quiet.
    say = people.totals**_SAY / (people.totals**_SAY).sum()
    pull = _PRIOR_SENDERS / (len(shares) + _PRIOR_SENDERS)
    centre = (1 - pull) * roots.column_sums() / len(shares) + pull * np.sqrt(prior)
    pull = max(pull, _PRIOR_SHARE)
    rates = (1 - pull) * shares.holding(
        shares.values * shares.each(say)
    ).column_sums() + pull * prior

    widespread = np.lexsort((-rates, -counts.frequencies))[:_LARGEST_LEXICON]
    order = widespread[np.lexsort((widespread, -rates[widespread]))]
    words = tuple(counts.words[at] for at in order)
    documents = int(np.count_nonzero(counts.totals))
    # Stop words are published with the lexicon, so those taken from a corpus must be widely used.
    everyones = (rates > _STOP_RATE) & (counts.frequencies >= public_frequency(documents))
    usual = stop_words(language)
    lexicon = Lexicon(
        language=language,
        words=words,
        rates=tuple(np.ceil(rates[order] * RATE_UNIT).astype(np.int64).tolist()),
        frequencies=tuple(counts.frequencies[order].tolist()),
        documents=documents,
        stop_words=usual.union(word for word in words if spelling(word, language) in usual)
        or frozenset(counts.words[at] for at in np.flatnonzero(everyones).tolist()),
    )
    return lexicon, centre[order].astype(np.float32)
