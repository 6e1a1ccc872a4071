import threading
import tracemalloc

import numpy as np
import pytest

from textkin import Signature, distance, distance_matrix
from textkin.affinity.distance import distance_block
from textkin.errors import InvalidValue
from textkin.threads import share_out


@pytest.fixture(scope="module")
def signatures():
    """Of unequal sizes, and enough for several tiles a side."""
    random = np.random.default_rng(0)
    sizes = random.integers(1, 80, 90)
    return [Signature(random.normal(size=(k, 20)), random.random(k)) for k in sizes]


@pytest.fixture(scope="module")
def singly(signatures):
    return np.array([[distance(a, b) for b in signatures] for a in signatures])


@pytest.mark.parametrize("workers", [1, 2, None])
def test_the_matrix_holds_the_very_distances_of_single_calls(signatures, singly, workers):
    above = np.triu(singly, 1)
    assert (distance_matrix(signatures, workers) == above + above.T).all()


def test_a_block_holds_them_too(signatures, singly):
    assert (distance_block(signatures[:50], signatures[20:]) == singly[:50, 20:]).all()


def test_distance_is_symmetric_and_zero_on_the_diagonal(singly):
    assert singly == pytest.approx(singly.T, abs=1e-8)
    assert not singly.diagonal().any()


def test_no_pairs(signatures):
    assert distance_matrix([]).shape == (0, 0)
    assert distance_matrix(signatures[:1]).tolist() == [[0]]
    assert distance_block([], signatures).shape == (0, 90)


@pytest.mark.parametrize("workers", [0, -1, 1.5, "2"])
def test_a_bad_number_of_workers_is_refused(signatures, workers):
    with pytest.raises(InvalidValue, match="workers"):
        distance_matrix(signatures, workers)


def test_progress_rises_to_the_number_of_pairs_on_the_calling_thread(signatures):
    calls = []
    distance_matrix(signatures, progress=lambda *call: calls.append((*call, threading.get_ident())))
    _, done, totals, threads = zip(*calls, strict=True)
    assert list(done) == sorted(done) and done[0] == 0 and done[-1] == 90 * 89 // 2
    assert set(totals) == {done[-1]} and set(threads) == {threading.get_ident()}


def test_ctrl_c_stops_every_thread(signatures):
    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        distance_matrix(signatures * 40, progress=interrupt)  # Minutes of work, if it went on.
    assert threading.active_count() == before


def test_an_error_in_any_thread_reaches_the_caller():
    for bad in range(20):
        with pytest.raises(ZeroDivisionError):
            share_out(lambda task, _: 1 // task, range(-bad, 50), 2, lambda done: None)


def test_scratch_memory_does_not_grow_with_the_list():
    random = np.random.default_rng(0)
    many = [Signature(random.normal(size=(5, 1000)), np.ones(5))] * 3000  # 60 MB, if stacked.
    distance(many[0], many[1])
    tracemalloc.start()
    distance_block(many[:2], many, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6
