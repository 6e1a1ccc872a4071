"""What a private match's score means, beside the scores of pairs of people in public chats."""

from bisect import bisect

from textkin.words.lexicon import Lexicon

# From benchmarks/match_score.py, on the NUS SMS Corpus and freeCodeCamp's Gitter rooms.
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
STOCK_SCORES = (0.584, 0.611, 0.625, 0.647, 0.672, 0.702, 0.731, 0.746, 0.775)
COMMUNITY_SCORES = (0.438, 0.460, 0.472, 0.492, 0.519, 0.552, 0.586, 0.610, 0.657)

_VERDICTS = {
    90: "You text remarkably alike",
    75: "You text alike",
    25: "You text about as alike as most people in one community",
    10: "You text rather differently",
    0: "You text very differently",
}


def reading(similarity: float, lexicon: Lexicon) -> str:
    """Say in a sentence or two what a private match's score means."""
    scores = COMMUNITY_SCORES if lexicon.documents else STOCK_SCORES
    passed = bisect(scores, similarity)
    percentile = PERCENTILES[passed - 1] if passed else 0
    verdict = next(words for least, words in _VERDICTS.items() if percentile >= least)
    if percentile >= 50:
        place = f"higher than {percentile}%"
    else:
        place = f"lower than {100 - PERCENTILES[passed]}%"
    caveat = "" if lexicon.language == "en" else " For other languages that is only a rough guide."
    return f"{verdict}: this is {place} of the pairs in two public English chats.{caveat}"
