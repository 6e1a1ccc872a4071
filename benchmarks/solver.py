"""The exact solver against POT and gensim, and the paper's figure 2."""

import math
import os
import sys
from collections import defaultdict
from itertools import combinations

import numpy as np
import ot
from gensim.models import KeyedVectors
from ot.lp.emd_wrap import emd_c
from threadpoolctl import threadpool_limits

import textkin
from benchmarks.harness import CORPORA, ROOT, best_time, run, scratch, table
from textkin import Model, Recipe, Signature, distance, distance_matrix
from textkin.jit import compiled
from textkin.wmd.packing import PlainSignature
from textkin.wmd.simplex import optimise
from textkin.wmd.solving.lanes import pointer
from textkin.wmd.solving.solver import lay_out, solve_tile, workspace

SENDERS = {10: 50, 50: 40, 100: 24, 150: 18, 200: 14, 400: 8}  # By k; POT sets the pace.
TARGETS = {10: "3x", 50: "5x", 100: "3x", 200: "3x", 400: "3x"}
MOST_PIVOTS = 10**8  # POT's default can stop short of the optimum.
COLOURS = {"textkin": "#1f77b4", "POT": "#e07b00", "gensim": "#2a9d4b"}


def senate_signatures():
    messages = list(textkin.read(CORPORA["senate"]))
    histories = defaultdict(list)
    for message in messages:
        histories[message.sender].append(message)
    model = Model.fit(messages, Recipe(k=max(SENDERS)))
    longest = sorted(histories.values(), key=len, reverse=True)[:60]
    return [model.sign(history) for history in longest]


def heaviest(signature, k):
    kept = np.argsort(-signature.weights, kind="stable")[:k]
    assert len(kept) == k
    return Signature(signature.vectors[kept], signature.weights[kept])


def invented(k, count, *, dimensions=100, distinct=None, noise=0.0, equal=False):
    random = np.random.default_rng(k)
    pool = random.normal(size=(distinct or k * count, dimensions))
    rows = random.permutation(k * count).reshape(count, k) % len(pool)
    return [
        Signature(
            pool[row] + noise * random.normal(size=(k, dimensions)),
            np.ones(k) if equal else random.random(k),
        )
        for row in rows
    ]


def prepared_pairs(signatures):
    return list(combinations([(s.vectors.astype(float), s.weights.copy()) for s in signatures], 2))


def pot_loop(pairs, **options):
    return [
        ot.emd2(a, b, 1 - x @ y.T, numItermax=MOST_PIVOTS, **options) for (x, a), (y, b) in pairs
    ]


def gensim_loop(signatures):
    every = np.concatenate([signature.vectors for signature in signatures])
    vectors, words = np.unique(every, axis=0, return_inverse=True)
    keyed = KeyedVectors(vectors.shape[1])
    keyed.add_vectors([str(word) for word in range(len(vectors))], vectors)
    documents = words.astype(str).reshape(len(signatures), -1).tolist()
    return lambda: [keyed.wmdistance(*pair) for pair in combinations(documents, 2)]


def against_pot(signatures):
    """Return our seconds a pair, POT's, and the largest difference between the answers."""
    pairs, theirs = prepared_pairs(signatures), []
    ours = distance_matrix(signatures, 1)[np.triu_indices(len(signatures), 1)]
    pot = best_time(lambda: theirs.append(pot_loop(pairs)))
    seconds = best_time(lambda: distance_matrix(signatures, 1))
    return seconds / len(pairs), pot / len(pairs), np.abs(ours - theirs[0]).max()


def measure(signatures):
    ours, pot, difference = against_pot(signatures)
    pairs = prepared_pairs(signatures)
    ready = [(a, b, 1 - x @ y.T) for (x, a), (y, b) in pairs]
    others = {
        "single": lambda: [distance(*pair) for pair in combinations(signatures, 2)],
        "unchecked": lambda: pot_loop(pairs, check_marginals=False, center_dual=False),
        "bare": lambda: [emd_c(*problem, MOST_PIVOTS, 1) for problem in ready],
        "gensim": gensim_loop(signatures),
    }
    times = {name: best_time(work) / len(pairs) for name, work in others.items()}
    return {"textkin": ours, "POT": pot, "difference": difference, **times}


def micro(seconds):
    return f"{seconds * 1e6:,.{1 if seconds < 1e-4 else 0}f}"


def show_times(results):
    names = ["textkin", "single", "POT", "unchecked", "bare", "gensim"]
    header = ["`distance_matrix`", "`distance`", "POT", "POT, checks off", "POT's C++", "gensim"]
    table(
        ["µs a pair", *header],
        [
            [f"{kind}, k={k}", *(micro(t[name]) for name in names)]
            for (kind, k), t in results.items()
        ],
    )
    header = ["`distance_matrix` over POT", "Target", "Over POT's C++", "Target"]
    table(
        ["Times as fast", *header, "`distance` over POT", "Target", "Largest difference"],
        [
            [
                f"{kind}, k={k}",
                *(f"{t['POT'] / t['textkin']:.0f}x", TARGETS.get(k, "")),
                *(f"{t['bare'] / t['textkin']:.1f}x", "3x" if k == 50 else ""),
                *(f"{t['POT'] / t['single']:.0f}x", "3x"),
                f"{t['difference']:.0e}",
            ]
            for (kind, k), t in results.items()
        ],
    )


def show_awkward_inputs():
    cases = {
        "Equal weights": {"equal": True},
        "2 dimensions": {"dimensions": 2},
        "768 dimensions": {"dimensions": 768},
        "12 distinct vectors": {"distinct": 12},
        "12 clusters of near-duplicates": {"distinct": 12, "noise": 1e-4},
        "All vectors the same": {"distinct": 1},
    }
    rows = []
    for name, options in cases.items():
        ours, pot, difference = against_pot(invented(150, 12, **options))
        rows.append([name, micro(ours), micro(pot), f"{pot / ours:.1f}x", f"{difference:.0e}"])
    header = ["`distance_matrix`, µs", "POT, µs", "Times as fast", "Largest difference"]
    table(["Random, k=150", *header], rows)


@compiled
def prove(work, m, n, repeats):
    tree, _, rows, _ = lay_out(pointer(work), m, n)
    for _ in range(repeats):
        optimise(rows.cost, rows.stride, m, n, tree)


def proof_seconds(a, b):
    """Time the shared simplex alone, on the tree that a solve leaves in its workspace."""
    work = workspace(len(a), len(b), a.dimensions)
    solve_tile(a.addresses, b.addresses, a.dimensions, (0, 1, 0, 1), False, work, np.empty((1, 1)))
    return best_time(lambda: prove(work, len(a), len(b), 1000)) / 1000


def cores_and_page(signatures):
    many = signatures * 2
    one, two = (best_time(lambda n=n: distance_matrix(many, n), 5) for n in (1, 2))
    pairs = math.comb(len(many), 2)
    a, b = (PlainSignature.unpack(signature.pack()) for signature in signatures[:2])
    return [
        f"senate, k={len(a.weights)}",
        *(f"{pairs / one:,.0f}", f"{pairs / two:,.0f}", f"{one / two:.2f}x", "1.8x"),
        f"{proof_seconds(*signatures[:2]) * pairs / one:.0%}",
        f"{best_time(lambda: a.similarity(b)) * 1000:.0f}",
    ]


def show_start_up():
    first = "import textkin as t; s = t.Signature([[1]], [1]); t.distance(s, s)"
    with scratch() as folder:
        options = {"env": os.environ | {"NUMBA_CACHE_DIR": folder}}
        cold, *warm = (run(sys.executable, "-c", first, **options).seconds for _ in range(4))
    pot = min(run(sys.executable, "-c", "import ot").seconds for _ in range(3))
    names = ["First distance ever, compiling", "First distance, from the cache", "`import ot`"]
    times = (f"{seconds:.2f}" for seconds in (cold, min(warm), pot))
    table(["A new process", "Seconds"], zip(names, times, strict=True))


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
    with threadpool_limits(1):
        real = {k: measure([heaviest(s, k) for s in senate[:n]]) for k, n in SENDERS.items()}
        draw_figure(real)
        results = {("senate", k): times for k, times in real.items()}
        show_times(results | {("random", k): measure(invented(k, n)) for k, n in SENDERS.items()})
        show_awkward_inputs()
    table(
        ["Pairs a second", "One core", "Two cores", "Gain", "Target", "Proof", "Uncompiled, ms"],
        [cores_and_page([heaviest(s, k) for s in senate]) for k in (50, 150)],
    )
    show_start_up()


if __name__ == "__main__":
    main()
