from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.match.elgamal import REACH, EncryptedVector, evaluate
from textkin.match.errors import DamagedEnvelope
from textkin.match.sodium import NativeSodium, items

SODIUM = NativeSodium()
FIELD = 2**255 - 19
BASE = SODIUM.multiply_base((1).to_bytes(32, "little"))
ORDER_8 = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
TORSION = items(SODIUM.accumulate(ORDER_8 * 8))
INVALID = {
    **{f"small order {at}": point for at, point in enumerate(TORSION)},
    **{f"mixed order {at}": SODIUM.accumulate(BASE + TORSION[at])[32:] for at in range(7)},
    "off the curve": (2).to_bytes(32, "little"),
    "not canonical": (FIELD + 3).to_bytes(32, "little"),
}


def encrypted_dot(x, y):
    vector = EncryptedVector(x, SODIUM)
    return vector.decrypt(evaluate(vector.public, y, SODIUM))


values = st.integers(-1024, 1024) | st.sampled_from([-1024, -1, 0, 1, 1024])


@given(st.lists(st.tuples(values, values), min_size=1, max_size=8))
def test_the_result_is_the_plain_dot_product_or_a_refusal_when_out_of_reach(pairs):
    x, y = zip(*pairs, strict=True)
    dot = sum(a * b for a, b in pairs)
    if -REACH < dot <= REACH:
        assert encrypted_dot(x, y) == dot
    else:
        with pytest.raises(DamagedEnvelope, match="no score"):
            encrypted_dot(x, y)


@pytest.mark.parametrize("dot", [1 - REACH, -1536, -1, 0, 1, 1535, 1536, 1537, REACH])
def test_the_search_has_no_gap_at_its_ends_or_between_strides(dot):
    assert encrypted_dot([dot], [1]) == dot


def test_the_table_of_invalid_points_is_what_it_says():
    assert len(set(TORSION)) == 8
    assert TORSION[-1] == (1).to_bytes(32, "little")
    assert all(len(point) == 32 for point in INVALID.values())


@pytest.mark.parametrize("point", INVALID.values(), ids=INVALID)
def test_an_invalid_point_is_refused_in_every_place(point):
    vector = EncryptedVector([3, 4], SODIUM)
    product = evaluate(vector.public, [1, 2], SODIUM)

    def damaged(data):
        return [data[:at] + point + data[at + 32 :] for at in range(0, len(data), 32)]

    for public in damaged(vector.public):
        with pytest.raises(DamagedEnvelope, match="invalid curve point"):
            evaluate(public, [0, -1024], SODIUM)
    for reply in damaged(product):
        with pytest.raises(DamagedEnvelope, match="invalid curve point"):
            vector.decrypt(reply)


def test_no_point_is_ever_sent_twice():
    first, second = EncryptedVector([0, 0, 0], SODIUM), EncryptedVector([0, 0, 0], SODIUM)
    replies = [evaluate(first.public, [1, 2, 3], SODIUM) for _ in range(2)]
    points = items(b"".join([first.public, second.public, *replies]))
    assert len(set(points)) == len(points)


def test_the_work_does_not_depend_on_the_values():
    class Counting:
        def __init__(self):
            self.sizes = Counter()

        def __getattr__(self, name):
            def call(*arguments):
                self.sizes[name] += len(arguments[0])
                return getattr(SODIUM, name)(*arguments)

            return call

    def work(x, y):
        sodium = Counting()
        vector = EncryptedVector(x, sodium)
        vector.decrypt(evaluate(vector.public, y, sodium))
        return sodium.sizes

    assert work([0, 0], [0, 0]) == work([1024, 0], [1024, 5]) == work([1024, 1], [-1024, 1])
