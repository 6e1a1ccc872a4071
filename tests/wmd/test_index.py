import pickle

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from tests.wmd.invented import brute_force, signatures
from textkin import Index, Signature, distance
from textkin.errors import InvalidValue, ModelMismatch
from textkin.wmd.costs import COSTS
from textkin.wmd.indexing import search, segments, tuned_query
from textkin.wmd.indexing.query import Query

shapes = st.fixed_dictionaries(
    {
        "k": st.sampled_from([1, 3, 16, 17, 40]),
        "dimensions": st.sampled_from([1, 2, 20, 300]),
        "shared": st.booleans(),
        "cone": st.sampled_from([0.0, 3.0, 1000.0]),
        "cost": st.sampled_from(COSTS),
        "scale": st.sampled_from([1e-8, 1, 1e8]),
        "seed": st.integers(0, 1000),
    }
)


@given(shape=shapes, n=st.sampled_from([1, 5, 500]), most=st.sampled_from([100, 1 << 18]))
def test_nearest_is_brute_force(shape, n, most):
    stranger, *members = signatures(120, **shape)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segments, "MOST_VECTORS", most)
        index = Index(iter(members))
    for query in (stranger, members[7]):
        assert index.nearest(query, n) == brute_force(query, members, n)


@given(shape=shapes)
def test_no_bound_exceeds_an_independent_solvers_distance(shape):
    signature, *others = signatures(20, **shape)
    (segment,) = segments.pack(others)
    everyone, exact = np.arange(len(others)), []
    for other in others:
        costs = cdist(signature.vectors, other.vectors, signature.cost)
        unit = costs.max() or 1
        exact.append(unit * ot.emd2(signature.weights, other.weights, costs / unit))
    for kind in Query, tuned_query.TunedQuery:
        query = kind(signature, segment.longest)
        found = [query.centre_bounds(segment)]
        for expected in 0, 10**6:
            query.expect(segment, expected)
            found += [query.dual_bounds(segment, everyone, cutoff) for cutoff in (-1.0, np.inf)]
        assert (np.array(found) <= np.array(exact) + query.slack / 2).all()


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("shared", [True, False])
def test_few_candidates_are_solved(shared, cost):
    query, *members = signatures(2000, k=30, shared=shared, cost=cost)
    run = search.Search(query, list(segments.pack(members)), 10)
    assert run.run() == brute_force(query, members, 10)
    assert run.solved < 100


def test_a_table_too_large_to_hold_changes_nothing(monkeypatch):
    monkeypatch.setattr(tuned_query, "_LARGEST_TABLE", 0)
    query, *members = signatures(100)
    assert Index(members).nearest(query, 5) == brute_force(query, members, 5)


@pytest.mark.parametrize("cost", COSTS)
def test_either_solver_finds_the_nearest(either_solver, cost):
    query, *members = signatures(150, cost=cost)
    run = search.Search(query, list(segments.pack(members)), 5)
    assert run.run() == brute_force(query, members, 5) and run.solved < 30


def test_ties_go_by_position():
    near, far = signatures(2)
    index = Index([far, near] * 100)
    assert [position for position, _ in index.nearest(near, 3)] == [1, 3, 5]
    assert [position for position, _ in index.neighbours(3, 2)] == [1, 5]
    assert [position for position, _ in index.neighbours(-1, 2)] == [1, 3]


def test_differences_below_single_precision_are_kept():
    vectors = np.random.default_rng(0).normal(size=(2, 50))
    members = [Signature(vectors, [1, 1 + step * 1e-9]) for step in range(200)]
    query = Signature(vectors[1:], [1])
    assert [position for position, _ in Index(members).nearest(query, 3)] == [199, 198, 197]


@given(steps=st.lists(st.integers(1, 20) | st.sets(st.integers(0, 30)), max_size=8))
def test_additions_and_removals_behave_as_in_a_list(steps):
    query, *supply = signatures(170)
    index, mirror, unused = Index(), [], iter(range(len(supply)))
    for step in steps:
        if isinstance(step, int):
            added = [next(unused) for _ in range(step)]
            index.add([supply[at] for at in added], names=map(str, added))
            mirror += added
        else:
            index.remove(at for at in step if at < len(mirror))
            mirror = [kept for at, kept in enumerate(mirror) if at not in step]
    assert list(index.names) == list(map(str, mirror))
    assert index.nearest(query, 4) == brute_force(query, [supply[at] for at in mirror], 4)


def test_members_come_back_unchanged_also_from_a_pickle():
    query, *members = signatures(10, shared=False)
    index = pickle.loads(pickle.dumps(Index(members)))
    assert [distance(query, kept) for kept in index] == [distance(query, m) for m in members]
    assert index.nearest(query, 2) == brute_force(query, members, 2)


def test_refusals_leave_the_index_as_it_was():
    ours, theirs = (Signature([[1, 0]], [1], model=name) for name in ("ours", "theirs"))
    index = Index([ours])
    for stranger in (theirs, Signature([[1, 0, 0]], [1])):
        with pytest.raises(ModelMismatch):
            index.add([ours, stranger])
        with pytest.raises(ModelMismatch):
            index.nearest(stranger)
    with pytest.raises(InvalidValue, match="2 names for 1"):
        index.add([ours], names=["a", "b"])
    with pytest.raises(InvalidValue, match="n is -1"):
        index.nearest(ours, -1)
    with pytest.raises(IndexError):
        index.remove([0, 1])
    assert len(index) == 1
    assert index.nearest(ours, 0) == Index().nearest(ours) == []
