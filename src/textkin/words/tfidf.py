"""The affinity paper's choice of signature words (its equation 1 and section V-C)."""

import math
from collections.abc import Container, Mapping

PAPER_K = 50
P_MIN = 0.05


def tf_idf(
    bag: Mapping[str, int],
    frequencies: Mapping[str, int],
    documents: int,
    *,
    stop_words: Container[str] = (),
    p_min: float = P_MIN,
) -> dict[str, float]:
    """Return count / largest count * log(documents / frequency) for each eligible word.

    Stop words, and words in fewer than `p_min` of the documents, are not eligible.
    """
    counts = {word: count for word, count in bag.items() if word not in stop_words}
    largest = max(counts.values(), default=1)
    least = max(1, p_min * documents)
    return {
        word: count / largest * math.log(documents / frequencies[word])
        for word, count in counts.items()
        if frequencies.get(word, 0) >= least
    }


def top_words(
    bag: Mapping[str, int],
    frequencies: Mapping[str, int],
    documents: int,
    *,
    k: int = PAPER_K,
    stop_words: Container[str] = (),
    p_min: float = P_MIN,
) -> dict[str, float]:
    """Return the `k` words of highest `tf_idf`, best first, each with its share of their counts."""
    scores = tf_idf(bag, frequencies, documents, stop_words=stop_words, p_min=p_min)
    chosen = sorted(scores, key=lambda word: (-scores[word], -bag[word], word))[:k]
    total = sum(bag[word] for word in chosen)
    return {word: bag[word] / total for word in chosen}
