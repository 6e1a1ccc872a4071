"""Print the constants of match/scores.py and style/profile.py. Run it when a profile changes."""

import math
from itertools import combinations

import numpy as np
from scipy.optimize import minimize

from benchmarks.match_pairs import CHATS, part, parts, retests, score, some
from textkin import Signature
from textkin.match.paper import shared_weight
from textkin.match.scores import ERRORS, PERCENTILES, TYPICAL, scarcity


def shared(first, second):
    return shared_weight(Signature.unpack(first.data), Signature.unpack(second.data))


def typical(table):
    """Pool the two corpora equally, so that the larger does not decide."""
    pooled = []
    for corpus in CHATS:
        made = parts(part(table, corpus), [own[0] + own[1] for own in some(corpus, count=60)])
        pairs = combinations(filter(None, made), 2)
        scores = [shared(*pair) if table == "paper" else score(*pair).similarity for pair in pairs]
        pooled += list(np.quantile(scores, np.linspace(0, 1, 500)))
    return tuple(np.percentile(pooled, PERCENTILES).round(3).tolist())


def measured(table, first, second):
    """Return what an interval is drawn around, and the terms of its variance."""
    if table == "style":
        noise = first.noise + second.noise
        distance = np.square(np.subtract(first.values, second.values)).sum() - noise
        far = max(float(distance), 0)
        return distance, (far * noise, noise**2, far**2)
    value = (
        math.sqrt(shared(first, second)) if table == "paper" else score(first, second).similarity
    )
    return value, (1, scarcity([first.amount, second.amount]))


def variances(table):
    """Fit the terms' weights by likelihood, then scale them to cover nine retests in ten."""
    misses, terms = [], []
    for corpus in CHATS:
        for earlier, later in retests(table, corpus, 40):
            value, own = measured(table, *earlier)
            misses.append((value - measured(table, *later)[0]) ** 2)
            terms.append(own)
    misses, terms = np.array(misses, float), np.array(terms, float)

    def loss(logs):
        variance = terms @ np.exp(logs)
        return np.mean(np.log(variance) + misses / variance)

    weights = np.exp(minimize(loss, np.log(misses.mean() / terms.mean(axis=0))).x)
    weights *= np.quantile(misses / (terms @ weights), 0.9) / ERRORS**2
    return tuple(float(f"{weight:.2g}") for weight in weights)


def main():
    print("TYPICAL =", {table: typical(table) for table in TYPICAL})
    print("VARIANCES =", {table: variances(table) for table in TYPICAL if table != "style"})
    print("_CROSS, _OWN, _FLOOR =", variances("style"))


if __name__ == "__main__":
    main()
