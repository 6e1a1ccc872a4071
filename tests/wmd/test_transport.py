"""The stand-ins for POT's functions, against POT."""

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.wmd.test_exactness import COSTS, randoms, shares, sizes, weightings
from textkin.errors import InvalidValue
from textkin.wmd import emd, emd2, emd2_batch


@given(
    randoms,
    st.sampled_from(["uniform", "ties", "line", "equal"]),
    sizes,
    sizes,
    weightings,
    st.sampled_from([1, 1e-3, 37]),
)
def test_plans_costs_and_potentials_are_pots(either_solver, random, kind, m, n, weigh, mass):
    cost = COSTS[kind](random, m, n)
    a, b = (mass * shares(weigh(random, k)) for k in (m, n))
    expected = pytest.approx(ot.emd2(a, b, cost), abs=1e-9)
    plan, log = emd(a, b, cost, log=True)
    assert [emd2(a, b, cost), (plan * cost).sum(), log["cost"]] == [expected] * 3
    assert plan.sum(axis=1) == pytest.approx(a, abs=1e-10) and plan.min() >= 0
    assert plan.sum(axis=0) == pytest.approx(b, abs=1e-10)
    assert (log["u"][:, None] + log["v"] <= cost + 1e-9).all()
    assert [2 * a @ log["u"], 2 * b @ log["v"]] == [expected] * 2


@pytest.mark.parametrize("shape", [(6000, 3), (3, 6000)])
@pytest.mark.parametrize("kind", ["uniform", "ties"])
def test_lopsided_problems(shape, kind):
    random = np.random.default_rng(0)
    cost, (a, b) = COSTS[kind](random, *shape), (shares(random.random(k)) for k in shape)
    plan, log = emd(a, b, cost, log=True)
    expected = pytest.approx(ot.emd2(a, b, cost), abs=1e-9)
    assert [emd2(a, b, cost), (plan * cost).sum(), a @ log["u"] + b @ log["v"]] == [expected] * 3


def test_pots_conventions(either_solver):
    random = np.random.default_rng(0)
    cost, a = random.random((5, 7)), shares(random.random(5))
    several = np.column_stack([shares(random.random(7)) for _ in range(3)])
    for arguments in ([], [], cost), (a, [], cost.tolist()), (a, several, np.asfortranarray(cost)):
        assert emd2(*arguments) == pytest.approx(ot.emd2(*arguments), abs=1e-12)
    b = several[:, 0] * (1 + 1e-7)
    assert emd(a, b, cost, 10) == pytest.approx(ot.emd(a, b, cost), abs=1e-12)
    ours, theirs = (solve(a, b, cost, log=True)[1] for solve in (emd2, ot.emd2))
    assert ours["u"] == pytest.approx(theirs["u"]) and ours["v"] == pytest.approx(theirs["v"])
    assert cost.flags.writeable and a.flags.writeable


@pytest.mark.parametrize(
    ("a", "b", "cost", "cause"),
    [
        ([3, 1], [1, 1], [[0, 4], [2, 1]], "sum to 4 and to 2"),
        ([1e-9], [2e-9], [[1]], "sum to"),
        ([2, -1], [1], [[1], [1]], "negative"),
        ([np.nan], [1], [[1]], "not finite"),
        ([np.inf], [np.inf], [[1]], "not finite"),
        ([0], [0], [[1]], "all zero"),
        ([1], [0.5, 0.5], [[1, np.nan]], "NaN"),
        ([1], [0.5, 0.5], [[np.nan, 1]], "NaN"),
        ([1], [0.5, 0.5], [[1, -np.inf]], "infinity"),
        ([1], [1], [[1, 2]], "1 by 2"),
        ([1], [1], [1], "table"),
        ([1], ["a"], [[1]], "numbers"),
    ],
)
def test_bad_problems_are_refused(either_solver, a, b, cost, cause):
    for solve in emd, emd2:
        with pytest.raises(InvalidValue, match=cause):
            solve(a, b, cost)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_batch_gives_what_single_calls_give(either_solver, workers):
    random = np.random.default_rng(0)
    a, b = random.dirichlet(np.ones(4), 600), random.dirichlet(np.ones(6), 600)
    costs = random.random((600, 4, 6))
    assert emd2_batch(a, b, costs, workers).tolist() == list(map(emd2, a, b, costs))
    shared = [emd2([], demand, costs[0]) for demand in b]
    assert emd2_batch([], b, costs[0], workers).tolist() == shared
    uneven = [(shares(np.ones(k)), b[k], random.random((k, 6))) for k in range(1, 9)]
    assert emd2_batch(*zip(*uneven, strict=True), workers).tolist() == [emd2(*p) for p in uneven]
    assert emd2_batch([], [], []).shape == (0,)
    with pytest.raises(InvalidValue, match="different numbers"):
        emd2_batch(a, b[:5], costs)
    b[-1] *= 2
    with pytest.raises(InvalidValue, match="sum to"):
        emd2_batch(a, b, costs, workers)
