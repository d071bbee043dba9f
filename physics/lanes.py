"""Eight float32 values side by side, as a type that kernels compute with.

`Lanes` take +, − and *, which fuse into multiply-adds. LLVM lowers them to AVX or to pairs of
NEON registers. They exist inside kernels only.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import unpack_tuple
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
_FUSE = ("contract",)


class _LanesType(types.Type):
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _row(context: Any, builder: Any, table_type: Any, table: Any, row: Any) -> Any:
    data = context.make_array(table_type)(context, builder, table).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row], inbounds=True)


def _shuffle(builder: Any, first: Any, second: Any, order: Sequence[int]) -> Any:
    indices = ir.Constant(ir.VectorType(_INDEX, LANES), list(order))
    return builder.shuffle_vector(first, second, indices)


@intrinsic
def load(typing_context: Any, table: Any, row: Any) -> Any:
    """A row of a contiguous float32 table that is LANES wide."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row(context, builder, table, *arguments), align=4)

    return _LANES(table, types.intp), generate


def loader(count: int) -> Any:
    """A function like `load` that gives so many rows in a tuple, which stays in registers."""

    def typed(typing_context: Any, table: Any, first: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            start = _row(context, builder, table, *arguments)
            rows = [builder.load(builder.gep(start, [_INDEX(n)]), align=4) for n in range(count)]
            return context.make_tuple(builder, signature.return_type, rows)

        return types.UniTuple(_LANES, count)(table, types.intp), generate

    return intrinsic(typed)


@intrinsic
def slid(typing_context: Any, window: Any, lanes: Any) -> Any:
    """A tuple of Lanes without its first, and with one more at its end."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kept = [builder.extract_value(arguments[0], n) for n in range(1, len(window))]
        return context.make_tuple(builder, window, [*kept, arguments[1]])

    return window(window, _LANES), generate


@intrinsic
def differenced(typing_context: Any, start: Any, taps: Any, window: Any) -> Any:
    """start + Σ taps[r] (window[R + r] − window[R − 1 − r]) for R taps, written out in full."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, weights, rows = arguments[0], *(unpack_tuple(builder, a) for a in arguments[1:])
        for r, weight in enumerate(weights):
            difference = builder.fsub(rows[len(taps) + r], rows[len(taps) - 1 - r])
            sums = builder.fadd(sums, builder.fmul(weight, difference, flags=_FUSE), flags=_FUSE)
        return sums

    return _LANES(_LANES, taps, window), generate


@intrinsic
def store(typing_context: Any, table: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row(context, builder, table, *arguments[:2]), align=4)

    return types.void(table, types.intp, _LANES), generate


@intrinsic
def splat(typing_context: Any, value: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        single = context.cast(builder, arguments[0], value, types.float32)
        first = builder.insert_element(ir.Constant(_VECTOR, None), single, _INDEX(0))
        return _shuffle(builder, first, first, [0] * LANES)

    return _LANES(value), generate


@intrinsic
def total(typing_context: Any, lanes: Any) -> Any:
    """The sum over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums = arguments[0]
        for distance in (4, 2, 1):
            partners = [lane ^ distance for lane in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, sums, sums, partners))
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_LANES), generate


def shuffler(order: Sequence[int]) -> Any:
    """A function of two Lanes that picks `order` from their sixteen values."""

    def typed(typing_context: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _shuffle(builder, arguments[0], arguments[1], order)

        return _LANES(_LANES, _LANES), generate

    return intrinsic(typed)


def _define(operation: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing_context: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=_FUSE)

        return _LANES(_LANES, _LANES), generate

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares the signatures
        return (lambda left, right: apply(left, right)) if left == right == _LANES else None


for _operation in (operator.add, operator.iadd):
    _define(_operation, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
