from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textkin.match.elgamal import DotProduct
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


SCHEME = DotProduct(limit=16, reach=500)
KEY = b"key"


def encrypted_dot(x, y, scheme=SCHEME, sodium=SODIUM):
    product = scheme.evaluate(scheme.encrypt(x, KEY, sodium), y, sodium)
    return scheme.decrypt(product, x, KEY, sodium)


values = st.integers(-16, 16) | st.sampled_from([-16, -1, 0, 1, 16])


@given(st.lists(st.tuples(values, values), min_size=1, max_size=8))
def test_the_result_is_the_plain_dot_product_or_a_refusal_when_out_of_reach(pairs):
    x, y = zip(*pairs, strict=True)
    dot = sum(a * b for a, b in pairs)
    if abs(dot) <= SCHEME.reach:
        assert encrypted_dot(x, y) == dot
    else:
        with pytest.raises(DamagedEnvelope, match="no score"):
            encrypted_dot(x, y)


@pytest.mark.parametrize("reach", [7, 8, 40])
def test_the_search_has_no_gap(reach):
    scheme, dots = DotProduct(2, reach), range(-reach, reach + 1)
    assert [encrypted_dot([dot], [1], scheme) for dot in dots] == list(dots)
    for dot in (-reach - 1, reach + 1):
        with pytest.raises(DamagedEnvelope, match="no score"):
            encrypted_dot([dot], [1], scheme)


def test_the_table_of_invalid_points_is_what_it_says():
    assert len(set(TORSION)) == 8
    assert TORSION[-1] == (1).to_bytes(32, "little")
    assert all(len(point) == 32 for point in INVALID.values())


def damaged(data, point):
    return [data[:at] + point + data[at + 32 :] for at in range(0, len(data), 32)]


@pytest.mark.parametrize("point", INVALID.values(), ids=INVALID)
def test_an_invalid_key_or_reply_is_refused(point):
    public = SCHEME.encrypt([3, 4], KEY, SODIUM)
    with pytest.raises(DamagedEnvelope, match="invalid curve point"):
        SCHEME.evaluate(damaged(public, point)[0], [0, -16], SODIUM)
    for reply in damaged(SCHEME.evaluate(public, [1, 2], SODIUM), point):
        with pytest.raises(DamagedEnvelope, match="invalid curve point"):
            SCHEME.decrypt(reply, [3, 4], KEY, SODIUM)


@pytest.mark.parametrize("y", [[-16, -16], [0, 0], [3, 16]])
def test_whatever_the_values_a_stray_point_is_refused_or_leaves_no_trace(y):
    public = SCHEME.encrypt([3, 4], KEY, SODIUM)
    for spoilt in damaged(public, INVALID["off the curve"]):
        with pytest.raises(DamagedEnvelope, match="invalid curve point"):
            SCHEME.evaluate(spoilt, y, SODIUM)
    key, *points = items(public)
    for torsion in TORSION:
        shifted = b"".join(SODIUM.accumulate(point + torsion)[32:] for point in points)
        reply = SCHEME.evaluate(key + shifted, y, SODIUM)
        assert SCHEME.decrypt(reply, [3, 4], KEY, SODIUM) == 3 * y[0] + 4 * y[1]


def test_no_point_is_ever_sent_twice():
    first, second = (SCHEME.encrypt([0, 0, 0], key, SODIUM) for key in (b"one", b"two"))
    replies = [SCHEME.evaluate(first, [1, 2, 3], SODIUM) for _ in range(2)]
    points = items(b"".join([first, second, *replies]))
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
        encrypted_dot(x, y, sodium=sodium)
        return sodium.sizes

    assert work([0, 0], [0, 0]) == work([16, 0], [16, 5]) == work([16, 1], [-16, 1])
