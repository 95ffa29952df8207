"""The functions of `hints` and the operations of `simd`, as LLVM instructions."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model

from . import hints, simd
from .codegen import declare
from .simd import WIDTH

_INDEX = ir.IntType(32)


class LanesOf(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


@register_model(LanesOf)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesOf) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), WIDTH))


_FLOATS, _TRUTHS = LanesOf(types.float64), LanesOf(types.boolean)


def _emits(function: Any, *classes: Any, returns: Any) -> Callable[[Callable[..., Any]], None]:
    """Register code for `function` on arguments of these classes. `returns` is a type, or makes one from theirs."""

    def signature_of(*args: Any) -> Any:
        if len(args) != len(classes) or not all(map(isinstance, args, classes)):
            return None
        return (returns if isinstance(returns, types.Type) else returns(*args))(*args)

    def register(emit: Callable[..., Any]) -> None:
        declare(function, signature_of)
        lower_builtin(function, *classes)(lambda context, builder, call, args: emit(context, builder, call.args, *args))

    return register


@_emits(hints.rarely, types.Boolean, returns=types.boolean)
def _rarely(context: Any, builder: Any, kinds: Any, condition: Any) -> Any:
    truth = condition.type
    expect = builder.module.declare_intrinsic("llvm.expect", [truth], ir.FunctionType(truth, [truth, truth]))
    return builder.call(expect, [condition, cgutils.false_bit])


@_emits(hints.count_ones, types.Integer, returns=types.int64)
def _count_ones(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    return builder.ctpop(word)


@_emits(hints.trailing_zeros, types.Integer, returns=types.int64)
def _trailing_zeros(context: Any, builder: Any, kinds: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)


def _shuffle(builder: Any, vector: Any, order: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(order)), list(order)))


def _repeated(builder: Any, number: Any, times: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(number.type, 1), None), number, _INDEX(0))
    return _shuffle(builder, single, [0] * times)


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    """Lanes stay as they are, and a number is repeated in each lane."""
    if kind == LanesOf(dtype):
        return value
    return _repeated(builder, context.cast(builder, value, kind, dtype), WIDTH)


def _elements(context: Any, builder: Any, kind: Any, array: Any, indices: list[Any]) -> list[Any]:
    if kind.ndim != 1 or kind.layout != "C":
        raise TypeError(f"Lanes come from a contiguous row, not from {kind}")
    parts = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        for index in indices:
            cgutils.do_boundscheck(context, builder, index, builder.extract_value(parts.shape, 0))
    return [builder.gep(parts.data, [index], inbounds=True) for index in indices]


def _neighbours(context: Any, builder: Any, kind: Any, array: Any, first: Any) -> Any:
    start, _ = _elements(context, builder, kind, array, [first, builder.add(first, first.type(WIDTH - 1))])
    return builder.bitcast(start, context.get_value_type(LanesOf(kind.dtype)).as_pointer())


def _scattered(context: Any, builder: Any, kinds: Any, array: Any, indices: Any, first: Any) -> list[Any]:
    """One address at a time: the gather and scatter instructions of many CPUs are slower than that."""
    places = _elements(context, builder, kinds[1], indices, [builder.add(first, first.type(i)) for i in range(WIDTH)])
    return _elements(context, builder, kinds[0], array, [builder.zext(builder.load(at), first.type) for at in places])


@_emits(simd.load, types.Array, types.Integer, returns=lambda array, _: LanesOf(array.dtype))
def _load(context: Any, builder: Any, kinds: Any, array: Any, first: Any) -> Any:
    return builder.load(_neighbours(context, builder, kinds[0], array, first), align=1)


@_emits(simd.store, types.Array, types.Integer, LanesOf, returns=types.none)
def _store(context: Any, builder: Any, kinds: Any, array: Any, first: Any, vector: Any) -> None:
    builder.store(vector, _neighbours(context, builder, kinds[0], array, first), align=1)


@_emits(simd.gather, types.Array, types.Array, types.Integer, returns=lambda array, *_: LanesOf(array.dtype))
def _gather(context: Any, builder: Any, kinds: Any, *args: Any) -> Any:
    vector = ir.Constant(context.get_value_type(LanesOf(kinds[0].dtype)), None)
    for lane, address in enumerate(_scattered(context, builder, kinds, *args)):
        vector = builder.insert_element(vector, builder.load(address), _INDEX(lane))
    return vector


@_emits(simd.scatter, types.Array, types.Array, types.Integer, LanesOf, returns=types.none)
def _scatter(context: Any, builder: Any, kinds: Any, array: Any, indices: Any, first: Any, vector: Any) -> None:
    for lane, address in enumerate(_scattered(context, builder, kinds, array, indices, first)):
        builder.store(builder.extract_element(vector, _INDEX(lane)), address)


@_emits(simd.where, LanesOf, types.Type, types.Type, returns=_FLOATS)
def _where(context: Any, builder: Any, kinds: Any, condition: Any, *choices: Any) -> Any:
    pairs = zip(choices, kinds[1:], strict=True)
    return builder.select(condition, *(_as_lanes(context, builder, *pair, types.float64) for pair in pairs))


@_emits(simd.count, LanesOf, returns=types.int64)
def _count(context: Any, builder: Any, kinds: Any, condition: Any) -> Any:
    return builder.ctpop(builder.zext(builder.bitcast(condition, ir.IntType(WIDTH)), ir.IntType(64)))


@_emits(simd.bits, LanesOf, returns=types.uint64)
def _bits(context: Any, builder: Any, kinds: Any, condition: Any) -> Any:
    return builder.zext(builder.bitcast(condition, ir.IntType(WIDTH)), ir.IntType(64))


@_emits(simd.truncate, LanesOf, returns=_FLOATS)
def _truncate(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    return builder.sitofp(builder.fptosi(vector, ir.VectorType(_INDEX, WIDTH)), vector.type)


@_emits(simd.power_of_two, LanesOf, returns=_FLOATS)
def _power_of_two(context: Any, builder: Any, kinds: Any, exponents: Any) -> Any:
    words = ir.VectorType(ir.IntType(64), WIDTH)
    biased = builder.add(builder.fptosi(exponents, words), words([1023] * WIDTH))
    return builder.bitcast(builder.shl(biased, words([52] * WIDTH)), exponents.type)


@_emits(simd.total, LanesOf, returns=types.float64)
def _total(context: Any, builder: Any, kinds: Any, vector: Any) -> Any:
    while (width := vector.type.count) > 1:
        lower, upper = range(width // 2), range(width // 2, width)
        vector = builder.fadd(_shuffle(builder, vector, lower), _shuffle(builder, vector, upper))
    return builder.extract_element(vector, _INDEX(0))


@_emits(simd.totals, types.UniTuple, returns=_FLOATS)
def _totals(context: Any, builder: Any, kinds: Any, eight: Any) -> Any:
    """Each round halves every sum's terms as `total` does, and packs what is left of two vectors into one."""
    vectors = cgutils.unpack_tuple(builder, eight)
    while len(vectors) > 1:
        half = len(vectors) // 2
        lower = [lane for lane in range(2 * WIDTH) if lane % (2 * half) < half]
        orders = [ir.VectorType(_INDEX, WIDTH)(order) for order in (lower, [lane + half for lane in lower])]
        pairs = zip(vectors[::2], vectors[1::2], strict=True)
        vectors = [builder.fadd(*(builder.shuffle_vector(*pair, order) for order in orders)) for pair in pairs]
    return vectors[0]


@_emits(simd.list_ones, types.Integer, types.Integer, types.Array, types.Integer, returns=types.none)
def _list_ones(context: Any, builder: Any, kinds: Any, word: Any, offset: Any, array: Any, first: Any) -> None:
    """Many entries are written at a time, used or not: a loop that stops at the last one mispredicts its end."""
    can_compress = "+avx512vbmi2" in context.codegen().magic_tuple()[2]
    source = cgutils.alloca_once_value(builder, _compressed_positions(builder, word) if can_compress else word)
    place, end = cgutils.alloca_once_value(builder, first), builder.add(first, builder.ctpop(word))
    width = simd.LIST_ROOM if can_compress else WIDTH

    def write_next() -> Any:
        """Emit one round, and return whether entries are left."""
        at, rest = builder.load(place), builder.load(source)
        addresses = _elements(context, builder, kinds[2], array, [builder.add(at, at.type(i)) for i in range(width)])
        if can_compress:
            positions = builder.zext(_shuffle(builder, rest, range(width)), ir.VectorType(_INDEX, width))
            entries = builder.add(positions, _repeated(builder, builder.trunc(offset, _INDEX), width))
            builder.store(entries, builder.bitcast(addresses[0], entries.type.as_pointer()), align=1)
            rest = _shuffle(builder, rest, [(i + width) % 64 for i in range(64)])
        else:
            for address in addresses:
                position = builder.add(offset, builder.cttz(rest, cgutils.false_bit))
                builder.store(builder.trunc(position, _INDEX), address)
                rest = builder.and_(rest, builder.sub(rest, rest.type(1)))
        builder.store(rest, source)
        builder.store(following := builder.add(at, at.type(width)), place)
        return builder.icmp_signed("<", following, end)

    # The first round is nearly always the last. Outside the loop, it prepares nothing for a second.
    more, done = builder.append_basic_block(), builder.append_basic_block()
    builder.cbranch(write_next(), more, done).set_weights([1, 20])
    builder.position_at_end(more)
    builder.cbranch(write_next(), more, done)
    builder.position_at_end(done)


def _compressed_positions(builder: Any, word: Any) -> Any:
    """The positions of the set bits, as the first of 64 bytes. It is one instruction on the CPUs that come here."""
    positions = ir.Constant(ir.VectorType(ir.IntType(8), 64), list(range(64)))
    arguments = [positions, builder.bitcast(word, ir.VectorType(ir.IntType(1), 64)), positions]
    kind = ir.FunctionType(positions.type, [argument.type for argument in arguments])
    compress = cgutils.get_or_insert_function(builder.module, kind, "llvm.experimental.vector.compress.v64i8")
    return builder.call(compress, arguments)


def _register_operator(function: Any, instruction: Callable[..., Any], compares: bool = False) -> None:
    def lanes_among(*kinds: Any) -> Any:
        return next(kind for kind in kinds if isinstance(kind, LanesOf))

    def emit(context: Any, builder: Any, kinds: Any, *operands: Any) -> Any:
        dtype, pairs = lanes_among(*kinds).dtype, zip(operands, kinds, strict=True)
        return instruction(builder, *(_as_lanes(context, builder, *pair, dtype) for pair in pairs))

    for classes in ((LanesOf, LanesOf), (LanesOf, types.Number), (types.Number, LanesOf)):
        _emits(function, *classes, returns=_TRUTHS if compares else lanes_among)(emit)


def _comparison(symbol: str) -> Callable[..., Any]:
    def compare(builder: Any, left: Any, right: Any) -> Any:
        is_whole = isinstance(left.type.element, ir.IntType)
        return (builder.icmp_unsigned if is_whole else builder.fcmp_ordered)(symbol, left, right)

    return compare


_register_operator(operator.add, ir.IRBuilder.fadd)
_register_operator(operator.sub, ir.IRBuilder.fsub)
_register_operator(operator.mul, ir.IRBuilder.fmul)
_register_operator(operator.truediv, ir.IRBuilder.fdiv)
_register_operator(operator.and_, ir.IRBuilder.and_)
_register_operator(operator.eq, _comparison("=="), compares=True)
_register_operator(operator.le, _comparison("<="), compares=True)
