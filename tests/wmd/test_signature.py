import copy
import dataclasses
import os
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest

from textkin import Signature, distance, distance_matrix
from textkin.affinity.distance import solve_transport
from textkin.errors import DamagedFile, InvalidValue, ModelMismatch
from textkin.saved import SavedFormat
from textkin.wmd.signature import FORMAT

STORED = Path(__file__).parent.parent / "stored" / "signature-1.zip"


def test_a_signature_is_normalised_and_immutable():
    vectors = np.array([[3e200, 4e200], [0, 1e-200]])
    made = Signature(vectors, [1.5e308, 0.5e308])
    vectors[0] = 1
    for signature in (made, pickle.loads(pickle.dumps(made, protocol=2))):
        assert signature.vectors == pytest.approx(np.array([[0.6, 0.8], [0, 1]]))
        assert signature.weights == pytest.approx([0.75, 0.25])
        assert not signature.vectors.flags.writeable and not signature.weights.flags.writeable
        with pytest.raises(dataclasses.FrozenInstanceError):
            signature.model = "other"


def test_a_copy_outlives_a_signature_that_was_in_use():
    original, other = Signature(np.eye(400), np.ones(400)), Signature(np.eye(400)[:1], [1])
    expected = distance(original, other)
    copies = copy.deepcopy(original), pickle.loads(pickle.dumps(original))
    assert all(each.addresses[0, 0] == each.vectors.ctypes.data for each in copies)
    del original
    assert [distance(each, other) for each in copies] == [expected] * 2


@pytest.mark.parametrize(
    "convert",
    [np.asfortranarray, np.ndarray.tolist, np.float16, lambda x: np.repeat(x, 2, -1)[..., ::2]],
)
def test_any_layout_and_type_of_array_gives_the_same_distance(convert):
    random = np.random.default_rng(0)
    vectors, weights = random.integers(1, 9, (2, 6, 5)), random.integers(1, 9, (2, 6))
    plain = map(Signature, vectors, weights)
    converted = map(Signature, map(convert, vectors), map(convert, weights))
    assert distance(*converted) == distance(*plain)


BAD_VALUES = [
    ([[1, 0], [1]], [1, 1]),
    ([], []),
    ([[]], [1]),
    ([[1, 0]], [1, 1]),
    ([[0, 0]], [1]),
    ([[1, np.nan]], [1]),
    ([[1, np.inf]], [1]),
    ([[1], [1]], [1, np.nan]),
    ([[1], [1]], [2, -1]),
    ([[1]], [0]),
    ([[1]] * 5001, [1] * 5001),
]
BAD_TYPES = [([1, 0], [1]), ([["a"]], [1]), ([[1j]], [1]), (None, None), ([[1]], 1)]


@pytest.mark.parametrize(("vectors", "weights"), BAD_VALUES + BAD_TYPES)
def test_bad_input_is_refused(vectors, weights):
    with pytest.raises(InvalidValue):
        Signature(vectors, weights)


@pytest.mark.parametrize(("value", "cost"), [(1, "manhattan"), (1e30, "euclidean")])
def test_an_unknown_cost_or_one_out_of_range_is_refused(value, cost):
    with pytest.raises(InvalidValue):
        Signature([[value]], [1], cost=cost)


@pytest.mark.parametrize(
    "problem", [([[np.nan]], [1], [1]), ([[1, 2]], [1], [1]), ([[]], [1], []), ([1], [1], [1])]
)
def test_a_bad_cost_matrix_is_refused(problem):
    with pytest.raises(InvalidValue):
        solve_transport(*problem)


def test_different_models_are_refused():
    one, two, unnamed = (Signature([[1, 0]], [1], model=name) for name in ("one", "two", None))
    assert distance(one, unnamed) == 0
    for other in (two, Signature([[1, 0, 0]], [1]), Signature([[1, 0]], [1], cost="euclidean")):
        with pytest.raises(ModelMismatch):
            distance(one, other)
        with pytest.raises(ModelMismatch):
            distance_matrix([one, unnamed, other])
    with pytest.raises(InvalidValue, match="list is not a signature"):
        distance(one, [[1, 0]])


def test_a_saved_signature_is_small_private_and_nearly_the_same(tmp_path):
    random, path = np.random.default_rng(0), tmp_path / "Zoë's signature"
    signature = Signature(random.normal(size=(50, 100)), random.random(50), model="0" * 32)
    signature.save(path)
    loaded = Signature.load(path)
    assert path.stat().st_size < 11_000
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    assert loaded.model == signature.model
    assert distance(loaded, signature) < 1e-6


def test_the_stored_sample_opens():
    signature = Signature.load(STORED)
    assert signature.vectors == pytest.approx(np.array([[0.6, 0.8, 0], [0, 0, -1]]), abs=1e-3)
    assert (signature.weights.tolist(), signature.model) == ([0.75, 0.25], "invented")


def packed(vectors=(1, 0), weights=(1,), kind=FORMAT, **changes):
    header = {"model": None, "words": 1, "dimensions": 2, **changes}
    parts = {
        "vectors": struct.pack(f"<{len(vectors)}e", *vectors),
        "weights": struct.pack(f"<{len(weights)}d", *weights),
    }
    return kind.pack(header, parts)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        packed()[:-30],
        packed(vectors=(0, 0)),
        packed(vectors=(1, np.nan)),
        packed(vectors=(1, 0, 0)),
        packed(weights=(-1,)),
        packed(weights=(np.inf,)),
        packed(words=10**12),
        packed(words=1.0),
        packed(words="1"),
        packed(model=["list"]),
        packed(cost="manhattan"),
        packed(cost="euclidean"),
        packed(kind=SavedFormat("model", 1)),
    ],
    ids=lambda _: "",
)
def test_a_damaged_file_is_refused_by_name(data, tmp_path):
    assert len(Signature.unpack(packed())) == 1
    (tmp_path / "theirs").write_bytes(data)
    with pytest.raises(DamagedFile, match="theirs"):
        Signature.load(tmp_path / "theirs")


def test_a_newer_or_overlong_signature_is_refused():
    with pytest.raises(DamagedFile, match="newer"):
        Signature.unpack(packed(kind=SavedFormat("signature", 3)))
    with pytest.raises(DamagedFile):
        Signature.unpack(STORED.read_bytes(), max_words=1)


def test_a_euclidean_signature_is_saved_as_it_is():
    signature = Signature([[0, 0], [3e5, 0.1]], [3, 1], cost="euclidean", model="invented")
    assert signature.pack() == STORED.with_name("signature-2.zip").read_bytes()
    loaded = Signature.unpack(signature.pack())
    assert (loaded.vectors == signature.vectors).all() and loaded.space == signature.space


def test_a_cosine_signature_is_still_written_for_the_first_release():
    with SavedFormat("signature", 1).unpack(Signature([[1, 0]], [1]).pack(), "it") as (_, parts):
        assert parts["vectors"] == struct.pack("<2e", 1, 0)
