"""The exact solver against POT, and the paper's figure 2."""

import math
import os
import subprocess
import sys
from collections import defaultdict
from copy import copy
from itertools import combinations

import numpy as np
import ot
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

import textkin
from benchmarks.harness import CORPORA, ROOT, best_time, run, scratch, table
from textkin import Model, Recipe, Signature, distance_matrix, jit
from textkin.wmd import Index, emd2

SENDERS = {10: 40, 50: 30, 100: 16, 150: 12, 200: 10, 400: 6}  # By k; POT sets the pace.
MOST_PIVOTS = 10**8  # POT's default can stop short of the optimum.
OTHERWISE = {
    "AVX2 only": {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"},
    "128-bit SSE2 only": {"NUMBA_CPU_NAME": "generic"},
    "NumPy alone": {"NUMBA_DISABLE_JIT": "1"},
}
COLOURS = {"textkin": "#1f77b4", "POT": "#e07b00", "gensim": "#2a9d4b"}


def senate_signatures():
    messages = list(textkin.read(CORPORA["senate"]))
    histories = defaultdict(list)
    for message in messages:
        histories[message.sender].append(message)
    model = Model.fit(messages, Recipe(k=max(SENDERS)))
    longest = sorted(histories.values(), key=len, reverse=True)[: max(SENDERS.values())]
    return [model.sign(history) for history in longest]


def heaviest(signature, k):
    kept = np.argsort(-signature.weights, kind="stable")[:k]
    assert len(kept) == k
    return Signature(signature.vectors[kept], signature.weights[kept])


def invented(k, count, *, dimensions=100, distinct=None, noise=0.0):
    random = np.random.default_rng(k)
    pool = random.normal(size=(distinct or k * count, dimensions))
    rows = random.permutation(k * count).reshape(count, k) % len(pool)
    return [
        Signature(pool[row] + noise * random.normal(size=(k, dimensions)), random.random(k))
        for row in rows
    ]


def gensim_seconds(signatures):
    every = np.concatenate([signature.vectors for signature in signatures])
    vectors, words = np.unique(every, axis=0, return_inverse=True)
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([str(word) for word in range(len(vectors))], vectors)
    documents = words.astype(str).reshape(len(signatures), -1).tolist()
    pairs = list(combinations(documents, 2))
    return best_time(lambda: [keyed.wmdistance(*pair) for pair in pairs], 2) / len(pairs)


def race(ours, theirs, tolerance):
    """Return each solver's seconds a problem, having checked that their answers agree."""
    answers = ours()
    assert np.allclose(answers, theirs(), rtol=0, atol=tolerance)
    return best_time(ours, 5) / len(answers), best_time(theirs, 2) / len(answers)


def from_vectors(signatures, fresh=False):
    """Time all pairs. `fresh` copies hold nothing that an earlier run worked out."""
    pairs = list(combinations([(s.vectors.astype(float), s.weights.copy()) for s in signatures], 2))
    above = np.triu_indices(len(signatures), 1)
    return race(
        lambda: distance_matrix(map(copy, signatures) if fresh else signatures, 1)[above],
        lambda: [ot.emd2(a, b, 1 - x @ y.T, numItermax=MOST_PIVOTS) for (x, a), (y, b) in pairs],
        1e-6,
    )


def from_costs(k, dimensions):
    """Time `emd2` on the squared distances between Gaussian points."""
    random = np.random.default_rng(k)
    problems = [
        (*random.dirichlet(np.ones(k), 2), ot.dist(*random.normal(size=(2, k, dimensions))))
        for _ in range(max(2000 // k, 1))
    ]
    return race(
        lambda: [emd2(*problem) for problem in problems],
        lambda: [ot.emd2(*problem, numItermax=MOST_PIVOTS) for problem in problems],
        1e-9,
    )


def otherwise(signatures):
    """Time the same pairs in processes that have narrower registers, or no compiler."""
    with scratch() as folder:
        Index(signatures).save(f"{folder}/index")
        command = [sys.executable, "-m", "benchmarks.solver", f"{folder}/index"]
        for name, variables in OTHERWISE.items():
            found = subprocess.check_output(command, env=os.environ | variables, cwd=ROOT)
            yield f"senate, k=50, {name}", tuple(map(float, found.split()))


def first_call():
    first = "import textkin as t; s = t.Signature([[1]], [1]); t.distance(s, s)"
    with scratch() as folder:
        cold = run(sys.executable, "-c", first, env=os.environ | {"NUMBA_CACHE_DIR": folder})
    theirs = run(sys.executable, "-c", "import ot; ot.emd2([1.], [1.], [[1.]])")
    return cold.seconds, theirs.seconds


def draw_figure(times):
    def x(k):
        return round(64 + k * 1.15)

    def y(seconds):
        return round(20 - 52 * (math.log10(seconds) + 1))

    parts = ['<rect width="600" height="330" fill="#fff"/>']
    for power, label in enumerate(["1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms"], -6):
        parts.append(f'<path d="M64 {y(10**power)}H524" stroke="#ddd"/>')
        parts.append(f'<text x="56" y="{y(10**power) + 4}" text-anchor="end">{label}</text>')
    parts += [f'<text x="{x(k)}" y="298" text-anchor="middle">{k}</text>' for k in times]
    parts.append('<text x="294" y="320" text-anchor="middle">Signature size k</text>')
    for name, colour in COLOURS.items():
        points = [(x(k), y(measured[name])) for k, measured in times.items()]
        line = " ".join(f"{left},{top}" for left, top in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in points]
        nudge = {"gensim": -2, "POT": 10}.get(name, 4)  # These two run close together.
        parts.append(f'<text x="534" y="{points[-1][1] + nudge}" fill="{colour}">{name}</text>')
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" viewBox="0 0 600 330" '
        'font-family="sans-serif" font-size="13" fill="#333">'
    )
    figure = "\n".join([opening, *parts, "</svg>\n"])
    (ROOT / "docs" / "solver.svg").write_text(figure, encoding="utf-8")
    print("![Time for one comparison of two senators, by signature size](solver.svg)\n")


def main():
    senate = senate_signatures()
    real = {k: [heaviest(signature, k) for signature in senate[:n]] for k, n in SENDERS.items()}
    times = {k: from_vectors(signatures) for k, signatures in real.items()}
    draw_figure(
        {
            k: {"textkin": ours, "POT": pot, "gensim": gensim_seconds(real[k])}
            for k, (ours, pot) in times.items()
        }
    )
    rows = {
        **{f"senate, k={k}": times[k] for k in (50, 150, 400)},
        **dict(otherwise(real[50])),
        "Gaussian, k=50": from_vectors(invented(50, 30)),
        "768 dimensions, k=150": from_vectors(invented(150, 12, dimensions=768)),
        "12 tight clusters, k=150": from_vectors(invented(150, 12, distinct=12, noise=1e-4)),
        "3 distinct vectors, k=2,000": from_vectors(invented(2000, 2, distinct=3), fresh=True),
        **{
            f"`emd2`, {d} dimensions, k={k:,}": from_costs(k, d)
            for d in (2, 100)
            for k in (50, 2000)
        },
        "First call after installing": first_call(),
    }
    table(
        ["Problem", "µs", "Times POT's speed"],
        [
            [name, f"{ours * 1e6:,.0f}", f"{pot / ours:.{1 if ours < pot else 2}f}"]
            for name, (ours, pot) in rows.items()
        ],
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:]:
            signatures = list(Index.load(sys.argv[1]))
            print(*from_vectors(signatures if jit.enabled() else signatures[:10]))
        else:
            main()
