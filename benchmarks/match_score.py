"""A match's scores: whom they find, whether they follow volume, and if their readings hold."""

from itertools import combinations

import numpy as np
from scipy.stats import spearmanr

from benchmarks.harness import table
from benchmarks.match_pairs import CHATS, halves, messages, part, parts, retests, score, some
from textkin.affinity.corpus import Corpus
from textkin.affinity.evaluation import own_half_first, split_halves
from textkin.affinity.recipe import Recipe
from textkin.style.background import Background
from textkin.style.profile import style_profile, style_scores

SIZES = (25, 100, 400)


def finding(corpus):
    """Score one chat from a background of the other."""
    other = halves(CHATS[corpus == CHATS[0]])
    background = Background.fit({sender: [*own[0], *own[1]] for sender, own in other.items()})

    def profiles(people):
        return np.array([style_profile(texts, background) for texts in people])

    # The people and messages of `textkin evaluate --halves`.
    texts = [{}, {}]
    for side, half in zip(
        texts, split_halves(Corpus(messages(corpus), Recipe()).kept), strict=True
    ):
        for message in half:
            side.setdefault(message.sender, []).append(message.text)
    earlier, later = (list(side.values()) for side in texts)
    known = profiles(earlier)
    among = style_scores(known, known)
    volume = spearmanr(list(map(len, earlier)), among.sum(axis=1) - among.diagonal())[0]
    busy = [row for row, own in enumerate(later) if len(own) >= SIZES[-1]]
    others = np.arange(len(known)) != np.array(busy)[:, None]

    def mean_score(size):
        runs = [later[row][at : at + size] for at in range(0, SIZES[-1], size) for row in busy]
        return style_scores(profiles(runs), known)[np.tile(others, (SIZES[-1] // size, 1))].mean()

    found = own_half_first(style_scores(profiles(later), known))
    means = " / ".join(f"{mean_score(size):.2f}" for size in SIZES)
    return [corpus, f"{found:.1%} of {len(known)}", f"{volume:+.2f}", means]


def truth(name, corpus):
    """Return how the readings fare among strangers, for one person twice, and on other messages."""
    people, make = some(corpus), part(name, corpus)
    earlier, later = (parts(make, [own[side] for own in people]) for side in (0, 1))
    strangers = [score(*pair) for pair in combinations(filter(None, earlier), 2)]
    selves = [score(*pair) for pair in zip(earlier, later, strict=True) if all(pair)]
    tries = [(score(*first), score(*again)) for first, again in retests(name, corpus)]
    held = [first.interval[0] <= again.similarity <= first.interval[1] for first, again in tries]
    return [
        f"{np.median([told.percentile for told in strangers]):.0f}",
        f"{np.mean([told.percentiles[0] >= 90 for told in strangers]):.0%}",
        f"{np.mean([told.percentiles[1] < 50 for told in selves]):.0%}",
        f"{np.mean(held):.0%}",
    ]


def main():
    sizes = " / ".join(map(str, SIZES))
    header = ["Style", "Other half found", "Score against volume", f"Mean from {sizes} messages"]
    table(header, list(map(finding, CHATS)))
    titles = {"style": "Style", "stock": "Subjects", "paper": "Paper"}
    cases = [(name, corpus) for name in titles for corpus in CHATS]
    cases[2:2] = [("style", "nus, Chinese"), ("style", "bundestag")]
    table(
        ["Reading", "Median place", "“Remarkably alike”", "Oneself “less alike”", "Interval holds"],
        [[f"{titles[name]}, {corpus}", *truth(name, corpus)] for name, corpus in cases],
    )


if __name__ == "__main__":
    main()
