"""Both ways of running the solver against POT, on problems full of ties."""

from dataclasses import replace

import numpy as np
import ot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from textkin import Signature, distance, similarity
from textkin.affinity.distance import solve_transport, transport_plan
from textkin.wmd import costs
from textkin.wmd.solving import entries, simplex
from textkin.wmd.solving.workspace import workspace

COSTS = {
    "uniform": lambda random, m, n: 2 * random.random((m, n)),
    "ties": lambda random, m, n: random.integers(0, 3, (m, n)).astype(float),
    "equal": lambda random, m, n: np.ones((m, n)),
    "zero": lambda random, m, n: np.zeros((m, n)),
    "negative": lambda random, m, n: random.normal(size=(m, n)),
    "line": lambda random, m, n: abs(random.random((m, 1)) - random.random(n)),
    "separable": lambda random, m, n: random.random((m, 1)) + random.random(n),
    # Float32 cannot tell these apart, so the float64 simplex has to do the work.
    "near ties": lambda random, m, n: random.integers(1, 3, (m, n)) + 5e-8 * random.random((m, n)),
    "wide range": lambda random, m, n: 10 ** random.uniform(-12, 2, (m, n)),
}
WEIGHTS = {
    "uniform": lambda random, k: random.random(k),
    "equal": lambda random, k: np.ones(k),
    "counts": lambda random, k: random.integers(1, 4, k),
    "zeros": lambda random, k: random.permutation([1, *random.integers(0, 2, k - 1)]),
    "skewed": lambda random, k: 10 ** random.uniform(-30, 0, k),
}
VECTORS = {
    "spread": lambda random, words: words,
    "repeated": lambda random, words: words[random.integers(0, 4, len(words))],
    "close": lambda random, words: words[0] + 1e-4 * words,
    "signs": lambda random, words: np.sign(words),
}

randoms = st.integers(0, 2**32).map(np.random.default_rng)
weightings = st.sampled_from(list(WEIGHTS.values()))
sizes = st.integers(1, 70) | st.sampled_from([1, 16, 17, 64, 65, 150])


def shares(weights):
    return weights / weights.sum()


def pot(cost, supply, demand):
    # POT's tolerance suits costs that start at zero.
    value, log = ot.emd2(supply, demand, cost - cost.min(), numItermax=10**8, log=True)
    assert log["warning"] is None
    return value + cost.min()


def check_plan(plan, cost, supply, demand, tolerance):
    assert np.bincount(plan.sources, plan.masses, len(supply)) == pytest.approx(supply, abs=1e-11)
    assert np.bincount(plan.targets, plan.masses, len(demand)) == pytest.approx(demand, abs=1e-11)
    assert supply[plan.sources].all() and demand[plan.targets].all()
    assert (np.diff(plan.masses) <= 0).all() and plan.masses[-1] > 0
    assert plan.costs == pytest.approx(cost[plan.sources, plan.targets], abs=tolerance)
    assert plan.masses @ plan.costs == pytest.approx(plan.distance, abs=1e-11)
    assert plan.distance == pytest.approx(pot(cost, supply, demand), abs=tolerance)
    u, v = plan.source_potentials, plan.target_potentials
    assert (u[:, None] + v <= cost + 20 * tolerance).all()
    assert supply @ u + demand @ v == pytest.approx(plan.distance, abs=20 * tolerance)


@pytest.mark.parametrize("kind", COSTS)
@given(randoms, sizes, sizes, weightings, weightings)
def test_a_cost_matrix_gives_pots_answer(
    either_solver, kind, random, m, n, weigh_rows, weigh_columns
):
    cost = COSTS[kind](random, m, n)
    supply, demand = shares(weigh_rows(random, m)), shares(weigh_columns(random, n))
    check_plan(solve_transport(cost, supply, demand), cost, supply, demand, 1e-9)


@pytest.mark.parametrize("kind", VECTORS)
@given(randoms, sizes, sizes, st.sampled_from([1, 2, 3, 16, 17, 100, 768]), weightings)
def test_vectors_give_pots_answer(either_solver, kind, random, m, n, d, weigh):
    vocabulary = VECTORS[kind](random, random.normal(size=(200, d)))
    x, y = (vocabulary[random.permutation(200)[:k]] for k in (m, n))
    supply, demand = weigh(random, m), weigh(random, n)
    a, b = Signature(x, supply), Signature(y, demand)
    plan = transport_plan(a, b)
    check_plan(plan, ot.dist(x, y, "cosine"), shares(supply), shares(demand), 1e-6)
    assert distance(a, b) == plan.distance
    assert similarity(a, b) == 1 - plan.distance / 2
    assert 0 <= plan.distance <= 2


@pytest.mark.parametrize("kind", VECTORS)
@given(
    randoms,
    sizes,
    sizes,
    st.sampled_from([1, 3, 17, 300]),
    weightings,
    st.sampled_from(["euclidean", "sqeuclidean"]),
    st.sampled_from([1e-9, 1, 1e9]),
)
def test_euclidean_costs_give_pots_answer(either_solver, kind, random, m, n, d, weigh, cost, scale):
    vocabulary = np.float32(scale * VECTORS[kind](random, random.normal(size=(200, d))))
    x, y = (vocabulary[random.permutation(200)[:k]] for k in (m, n))
    a, b = Signature(x, weigh(random, m), cost=cost), Signature(y, weigh(random, n), cost=cost)
    matrix = cdist(x, y, cost)
    unit = matrix.max() or 1
    plan = transport_plan(a, b)
    in_units = {
        name: getattr(plan, name) / unit
        for name in ("distance", "costs", "source_potentials", "target_potentials")
    }
    check_plan(replace(plan, **in_units), matrix / unit, a.weights, b.weights, 1e-6)
    assert similarity(a, b) == 1 / (1 + plan.distance)
    assert distance(a, a) <= 1e-12 * unit


@pytest.mark.parametrize(("m", "n"), [(400, 400), (700, 513), (5000, 2), (1, 5000)])
@pytest.mark.parametrize("kind", ["uniform", "ties"])
def test_large_and_lopsided_problems(kind, m, n):
    random = np.random.default_rng(0)
    cost, supply, demand = COSTS[kind](random, m, n), shares(np.ones(m)), shares(np.ones(n))
    check_plan(solve_transport(cost, supply, demand), cost, supply, demand, 1e-9)


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1e20, 1e300])
def test_costs_may_have_any_scale(either_solver, scale):
    cost, ones = np.random.default_rng(0).random((20, 20)), np.ones(20)
    expected = pot(cost, ones / 20, ones / 20)
    assert solve_transport(cost * scale, ones, ones).distance / scale == pytest.approx(expected)


def test_the_ends_of_the_scale(either_solver):
    random = np.random.default_rng(0)
    a = Signature(random.normal(size=(50, 100)), random.random(50))
    assert distance(a, a) == pytest.approx(0, abs=1e-12)
    assert similarity(Signature([[3, 0]], [1]), Signature([[0, 5]], [2])) == pytest.approx(0.5)
    assert similarity(Signature([[3, 0]], [1]), Signature([[-1, 0]], [2])) == pytest.approx(0)


@given(randoms, st.integers(1, 8), st.integers(1, 8), weightings)
def test_any_parents_lead_to_the_optimum_through_distinct_trees(random, m, n, weigh):
    """A wrong guess, even one that is no tree, costs only time."""
    cost = COSTS["ties"](random, m, n)
    supply, demand = shares(weigh(random, m)), shares(weigh(random, n))
    tree = simplex.Tree(*([0] * (m + n) for _ in range(8)), np.zeros(m + n))
    tree.parent[:] = random.integers(m, m + n, m).tolist() + random.integers(0, m, n).tolist()
    simplex.set_masses(supply.tolist(), demand.tolist(), m, n, tree)
    whole_costs, pivot, totals = cost.astype(int).ravel().tolist(), simplex.pivot, []

    def record():
        cells = [simplex.cell(node, above, m, n) for node, above in enumerate(tree.parent[:-1])]
        totals.append(sum(tree.flow[node] * whole_costs[cell] for node, cell in enumerate(cells)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(simplex, "pivot", lambda *arguments: (record(), pivot(*arguments)))
        simplex.optimise(cost.ravel(), n, m, n, tree, 0)
    record()
    assert totals == sorted(set(totals), reverse=True)
    assert totals[-1] / simplex.WHOLE_MASS == pytest.approx(pot(cost, supply, demand), abs=1e-9)


@settings(max_examples=200)
@given(randoms, sizes | st.just(600), sizes, st.integers(1, 200), st.integers(0, 15))
def test_the_solver_stays_in_its_workspace_and_ignores_what_was_there(random, m, n, d, offset):
    kind = offset % 3
    a, b = (
        Signature(random.integers(1, 3, (k, d)), random.random(k), cost=costs.COSTS[kind])
        for k in (m, n)
    )
    size, margin = len(workspace(m, n, d)), 2048 + offset
    junk = random.choice([np.nan, -np.inf, -1e30])
    memory = np.full(2 * (size + 2 * margin), junk, np.float32).view(np.float64)
    before, out = memory[:margin].tobytes(), np.zeros((1, 1))
    problem = a.addresses, b.addresses, d, kind, (0, 1, 0, 1), False
    entries.solve_tile(*problem, memory[margin:-margin], out)
    assert out.item() == transport_plan(a, b).distance
    assert memory[:margin].tobytes() == memory[-margin:].tobytes() == before


def test_long_signatures_with_repeated_vectors(either_solver):
    random = np.random.default_rng(0)
    words = random.normal(size=(5, 20))
    a, b = (Signature(words[random.integers(0, 5, k)], random.random(k)) for k in (300, 250))
    cost = ot.dist(a.vectors.astype(float), b.vectors.astype(float), "cosine")
    check_plan(transport_plan(a, b), cost, a.weights, b.weights, 1e-6)
    assert distance(a, b) == pytest.approx(pot(cost, a.weights, b.weights), abs=1e-6)
    assert len(a.merged()) == 5
