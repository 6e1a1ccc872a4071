"""Raw pointers and explicit SIMD for compiled code.

The solver's loops are a few registers long, where a compiler's own vectoriser spends more on
set-up than it saves. The primitives emit LLVM's portable vector instructions, which it lowers
for whatever processor it finds. Only compiled code can call them.

Arithmetic on lanes takes ``+ - * /``, `min` and `max`, and spreads a scalar operand over all
lanes. Of a number and NaN, `min` and `max` return the second operand.
"""

# mypy: allow-untyped-calls

import inspect
import operator
import platform
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import models, register_model

from textkin.arrays import Array
from textkin.jit import define

_FEATURES = vars(config)["CPU_FEATURES"]
if _FEATURES is None:
    _FEATURES = binding.get_host_cpu_features().flatten() if vars(config)["ENABLE_AVX"] else ""
LANES = 16 if "+avx512f" in _FEATURES else 8 if "+avx" in _FEATURES else 4
"""How many float32 values fill a register."""

HAS_WHOLE_PRODUCTS = platform.machine().lower() in ("x86_64", "amd64") and (
    {4: "", 8: "+avx2", 16: "+avx512bw"}[LANES] in _FEATURES
)
"""Whether `add_whole_products` is one instruction, and so twice as fast as multiplying floats."""

Pointer = Any
"""An address that compiled code indexes like an array, with no check on the index."""

_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_MANTISSA = 2.0**23
_ONE = 127 << 23  # The bits of 1.0.


class Lanes(types.Type):
    """The Numba type of `count` floats that are worked on together."""

    def __init__(self, dtype: Any, count: int = LANES) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        item = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(item, lanes.count))


_SINGLES = Lanes(types.float32)


def on_cache_line(allocate: Callable[..., Array], *shape: int) -> Array:
    """Return a float32 array from `np.empty` or `np.zeros` that starts a 64-byte cache line."""
    memory = allocate(prod(shape) + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: prod(shape)].reshape(shape)


def _define(name: Any, result: Any, emit: Callable[..., Any], *patterns: Any) -> None:
    """Define `name` by what it emits; `result` is its type, or finds that from its arguments'."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.result_type = context.get_value_type(signature.return_type)
        values = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        value = emit(builder, *values)
        return context.get_dummy_value() if signature.return_type == types.none else value

    like = inspect.Signature(list(inspect.signature(emit).parameters.values())[1:])
    finder = (lambda *_: result) if isinstance(result, types.Type) else result
    define(name, like, finder, lower, *patterns)


def _primitive(result: Any) -> Callable[[Any], Callable[..., Any]]:
    """Make a function that emits LLVM callable, less its first argument, from compiled code."""

    def define(emit: Any) -> Any:
        _define(emit, result, emit)
        return emit

    return define


def _shuffle(builder: Any, a: Any, b: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(places))(places))


def _spread(builder: Any, value: Any, kind: Any = _FLOATS) -> Any:
    """Convert a scalar or narrower lanes to the vector type `kind`."""
    if isinstance(value.type, ir.VectorType):
        return builder.fpext(value, kind)
    if isinstance(kind.element, ir.IntType):
        value = builder.trunc(value, kind.element)
    elif isinstance(value.type, ir.IntType):
        value = builder.sitofp(value, kind.element)
    else:
        resize = builder.fptrunc if isinstance(value.type, ir.DoubleType) else builder.fpext
        value = resize(value, kind.element)
    first = builder.insert_element(kind(ir.Undefined), value, _INT(0))
    return _shuffle(builder, first, first, [0] * kind.count)


def _places(builder: Any, start: Any) -> Any:
    return builder.add(_spread(builder, start, _INTS), _INTS(list(range(LANES))))


def _address(builder: Any, base: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(base, [index]), kind.as_pointer())


def _least(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _widest(*operands: Any) -> Any:
    lanes = [operand for operand in operands if isinstance(operand, Lanes)]
    return max(lanes, key=lambda operand: operand.dtype.bitwidth, default=None)


def _define_operator(name: Any, emit: Callable[..., Any]) -> None:
    def spread_and_emit(builder: Any, a: Any, b: Any) -> Any:
        return emit(builder, *(_spread(builder, x, builder.result_type) for x in (a, b)))

    pairs = (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)
    _define(name, _widest, spread_and_emit, *pairs)


for _name, _emit in {
    operator.add: lambda builder, a, b: builder.fadd(a, b, flags=["contract"]),
    operator.sub: lambda builder, a, b: builder.fsub(a, b, flags=["contract"]),
    operator.mul: lambda builder, a, b: builder.fmul(a, b, flags=["contract"]),
    operator.truediv: lambda builder, a, b: builder.fdiv(a, b),
    min: _least,
    max: lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
}.items():
    _define_operator(_name, _emit)


@_primitive(lambda a: types.CPointer(a.dtype) if a.layout == "C" and a.aligned else None)
def pointer(builder: Any, array: Any) -> Any:
    """Return the address of an array's first item. Only an aligned, C-ordered array compiles."""
    return array


@_primitive(lambda base, index, dtype=None: types.CPointer(dtype.dtype) if dtype else base)
def shifted(builder: Any, base: Any, index: Any, dtype: Any = None) -> Any:
    """Return the address of ``base[index]``, as a pointer to `dtype` if that is given."""
    return builder.bitcast(builder.gep(base, [index]), builder.result_type)


@_primitive(lambda address, dtype: types.CPointer(dtype.dtype))
def from_address(builder: Any, address: Any, dtype: Any) -> Any:
    """Turn an integer into a pointer to `dtype`."""
    return builder.inttoptr(address, builder.result_type)


@_primitive(lambda base: base)
def aligned(builder: Any, base: Any) -> Any:
    """Round an address up to the start of a 64-byte cache line."""
    whole = ir.IntType(64)
    address = builder.add(builder.ptrtoint(base, whole), whole(63))
    return builder.inttoptr(builder.and_(address, whole(-64)), base.type)


@_primitive(_SINGLES)
def spread(builder: Any, value: Any) -> Any:
    """Return a float32 copy of `value` in every lane."""
    return _spread(builder, value)


@_primitive(lambda base, index: Lanes(base.dtype))
def load(builder: Any, base: Any, index: Any) -> Any:
    """Read `LANES` items from ``base[index]`` on."""
    return builder.load(_address(builder, base, index, builder.result_type), align=4)


@_primitive(lambda base, index: Lanes(base.dtype, 2 * LANES))
def load_double(builder: Any, base: Any, index: Any) -> Any:
    """Read twice `LANES` items."""
    return load(builder, base, index)


@_primitive(lambda base, index, end, fill: Lanes(base.dtype))
def load_until(builder: Any, base: Any, index: Any, end: Any, fill: Any) -> Any:
    """Read `LANES` items, but put `fill` for those from ``base[end]`` on, which are not touched."""
    kind, whole = builder.result_type, builder.add(index, index.type(LANES))
    if LANES == 4:  # Such processors have no masked load, and would branch on each lane.
        found = cgutils.alloca_once(builder, kind)
        with builder.if_else(builder.icmp_signed("<=", whole, end)) as (full, partial):
            with full:
                builder.store(load(builder, base, index), found)
            with partial:
                builder.store(_masked_load(builder, base, index, end, fill), found)
        return builder.load(found)
    return _masked_load(builder, base, index, end, fill)


def _masked_load(builder: Any, base: Any, index: Any, end: Any, fill: Any) -> Any:
    kind = builder.result_type
    inside = builder.icmp_signed("<", _places(builder, index), _spread(builder, end, _INTS))
    arguments = [
        _address(builder, base, index, kind),
        _INT(4),
        inside,
        _spread(builder, fill, kind),
    ]
    signature = ir.FunctionType(kind, [argument.type for argument in arguments])
    name = f"llvm.masked.load.v{LANES}{kind.element.intrinsic_name}.p0"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@_primitive(types.none)
def store(builder: Any, base: Any, index: Any, lanes: Any) -> None:
    """Write lanes from ``base[index]`` on, rounding them if `base` is narrower."""
    kind = ir.VectorType(base.type.pointee, lanes.type.count)
    builder.store(builder.fptrunc(lanes, kind), _address(builder, base, index, kind), align=4)


@_primitive(Lanes(types.float64))
def widen(builder: Any, lanes: Any) -> Any:
    """Convert lanes to float64."""
    return builder.fpext(lanes, builder.result_type)


def _fold(builder: Any, lanes: Any, combine: Any) -> Any:
    while (half := lanes.type.count // 2) > 0:
        low, high = list(range(half)), list(range(half, 2 * half))
        lanes = combine(_shuffle(builder, lanes, lanes, low), _shuffle(builder, lanes, lanes, high))
    return builder.extract_element(lanes, _INT(0))


@_primitive(lambda lanes: lanes.dtype)
def total(builder: Any, lanes: Any) -> Any:
    """Return the sum of the lanes."""
    return _fold(builder, lanes, builder.fadd)


@_primitive(lambda lanes: lanes.dtype)
def least(builder: Any, lanes: Any) -> Any:
    """Return the least of the lanes."""
    return _fold(builder, lanes, lambda a, b: _least(builder, a, b))


@_primitive(lambda lanes: lanes)
def square_root(builder: Any, lanes: Any) -> Any:
    """Return the square root of each lane."""
    kind = lanes.type
    name = f"llvm.sqrt.v{kind.count}{kind.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
    return builder.call(function, [lanes])


@_primitive(_SINGLES)
def below(builder: Any, lanes: Any, limit: Any) -> Any:
    """Put zero in the lanes that are not below `limit`."""
    return builder.select(
        builder.fcmp_ordered("<", lanes, _spread(builder, limit)), lanes, _FLOATS(0)
    )


@_primitive(types.none)
def transpose(builder: Any, rows: Any, target: Any, stride: Any) -> None:
    """Write the square at `rows`, which is `LANES` on a side, as columns `stride` apart."""
    lines = [
        builder.load(_address(builder, rows, _INT(i * LANES), _FLOATS), align=4)
        for i in range(LANES)
    ]
    half = LANES // 2
    weaves = [[start + i // 2 + i % 2 * LANES for i in range(LANES)] for start in (0, half)]
    for _ in range(half.bit_length()):
        lines = [
            _shuffle(builder, lines[i], lines[i + half], w) for i in range(half) for w in weaves
        ]
    for i, line in enumerate(lines):
        store(builder, target, builder.mul(stride, stride.type(i)), line)


@_primitive(_SINGLES)
def rough_exp2(builder: Any, lanes: Any) -> Any:
    """Return 2 to the power of lanes within ±126, joining whole powers with straight lines."""
    bits = builder.fptosi(builder.fmul(lanes, _FLOATS(_MANTISSA)), _INTS)
    return builder.bitcast(builder.add(bits, _INTS(_ONE)), _FLOATS)


@_primitive(_SINGLES)
def rough_log2(builder: Any, lanes: Any) -> Any:
    """Invert `rough_exp2`. The result is finite whatever the lanes hold."""
    bits = builder.sub(builder.bitcast(lanes, _INTS), _INTS(_ONE))
    return builder.fmul(builder.sitofp(bits, _FLOATS), _FLOATS(1 / _MANTISSA))


@_primitive(_SINGLES)
def pair_up(builder: Any, first: Any, second: Any) -> Any:
    """Hold two values in each lane, to 1%: the result reads as `first`; see `second_of`."""
    high = builder.and_(builder.bitcast(first, _INTS), _INTS(-1 << 16))
    low = builder.lshr(builder.bitcast(second, _INTS), _INTS(16))
    return builder.bitcast(builder.or_(high, low), _FLOATS)


@_primitive(_SINGLES)
def second_of(builder: Any, pairs: Any) -> Any:
    """Return the second values that `pair_up` was given."""
    return builder.bitcast(builder.shl(builder.bitcast(pairs, _INTS), _INTS(16)), _FLOATS)


@_primitive(_SINGLES)
def pair_whole(builder: Any, first: Any, second: Any) -> Any:
    """Round two values within ±32,767 to whole numbers, and hold both in the bits of each lane."""
    low, high = (
        builder.bitcast(builder.fadd(lanes, _FLOATS(1.5 * _MANTISSA)), _INTS)
        for lanes in (first, second)
    )
    bits = builder.or_(builder.and_(low, _INTS(0xFFFF)), builder.shl(high, _INTS(16)))
    return builder.bitcast(bits, _FLOATS)


@_primitive(lambda sums, pairs, pair: sums)
def add_whole_products(builder: Any, sums: Any, pairs: Any, pair: Any) -> Any:
    """Add the product of each of `pairs` with one pair to int32 sums, held in the lanes' bits.

    The lanes are twice `LANES`. Without `HAS_WHOLE_PRODUCTS`, nothing is added.
    """
    if not HAS_WHOLE_PRODUCTS:
        return sums
    halves = ir.VectorType(ir.IntType(16), 2 * LANES)
    name = {4: "sse2.pmadd.wd", 8: "avx2.pmadd.wd", 16: "avx512.pmaddw.d.512"}[LANES]
    kind = ir.FunctionType(_INTS, [halves, halves])
    multiply = cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.{name}")
    factor, places = builder.bitcast(_spread(builder, pair), halves), list(range(2 * LANES))
    parts = [
        builder.add(
            builder.bitcast(_shuffle(builder, sums, sums, part), _INTS),
            builder.call(
                multiply, [builder.bitcast(_shuffle(builder, pairs, pairs, part), halves), factor]
            ),
        )
        for part in (places[:LANES], places[LANES:])
    ]
    return builder.bitcast(_shuffle(builder, parts[0], parts[1], places), sums.type)


@_primitive(lambda sums: sums)
def from_whole(builder: Any, sums: Any) -> Any:
    """Turn the sums of `add_whole_products` into floats."""
    return builder.sitofp(builder.bitcast(sums, ir.VectorType(_INT, sums.type.count)), sums.type)


@_primitive(Lanes(types.float32, 2 * LANES))
def double_zeros(builder: Any) -> Any:
    """Return twice `LANES` zeros."""
    return builder.result_type(0)


def _tag(builder: Any, lanes: Any, tags: Any, mask: Any) -> Any:
    kept = builder.and_(builder.bitcast(lanes, _INTS), _spread(builder, builder.not_(mask), _INTS))
    return builder.bitcast(builder.or_(kept, tags), _FLOATS)


@_primitive(_SINGLES)
def tagged(builder: Any, lanes: Any, tag: Any, mask: Any) -> Any:
    """Put `tag` in the low bits `mask` of each lane, so that a minimum says where it came from."""
    return _tag(builder, lanes, _spread(builder, tag, _INTS), mask)


@_primitive(_SINGLES)
def numbered(builder: Any, lanes: Any, start: Any, mask: Any) -> Any:
    """Tag the lanes with `start`, `start` + 1 and so on."""
    return _tag(builder, lanes, _places(builder, start), mask)


@_primitive(types.int64)
def tag_of(builder: Any, value: Any, mask: Any) -> Any:
    """Return the tag of one lane's value."""
    return builder.and_(builder.zext(builder.bitcast(value, _INT), mask.type), mask)


@_primitive(_SINGLES)
def where(builder: Any, bits: Any, index: Any, inside: Any, outside: Any) -> Any:
    """Choose lanes by the bit set at `bits`, from its member `index`, a multiple of `LANES`, on."""
    word = ir.IntType(max(LANES, 8))
    words = builder.bitcast(bits, word.as_pointer())
    mask = builder.load(builder.gep(words, [builder.udiv(index, index.type(word.width))]))
    if word.width > LANES:
        mask = builder.lshr(mask, builder.trunc(builder.and_(index, index.type(LANES)), word))
    flags = builder.bitcast(
        builder.trunc(mask, ir.IntType(LANES)), ir.VectorType(ir.IntType(1), LANES)
    )
    return builder.select(flags, _spread(builder, inside), _spread(builder, outside))


@_primitive(types.none)
def toggle(builder: Any, target: Any, bits: Any, others: Any, words: Any) -> None:
    """Set `target` to the exclusive or of two bit sets, whole registers of int64 `words` long."""
    kind = ir.VectorType(words.type, LANES // 2)
    with cgutils.for_range_slice(builder, words.type(0), words, words.type(kind.count)) as (i, _):
        a, b = (builder.load(_address(builder, x, i, kind), align=8) for x in (bits, others))
        builder.store(builder.xor(a, b), _address(builder, target, i, kind), align=8)


@_primitive(types.int64)
def lowest_bit(builder: Any, word: Any) -> Any:
    """Return the place of the lowest bit that is set."""
    return builder.cttz(word, cgutils.true_bit)


@_primitive(types.none)
def prefetch(builder: Any, base: Any, index: Any) -> None:
    """Start to bring ``base[index]`` into the cache. Any address is harmless."""
    address = builder.bitcast(builder.gep(base, [index]), ir.IntType(8).as_pointer())
    signature = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    call = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    builder.call(call, [address, _INT(0), _INT(3), _INT(1)])
