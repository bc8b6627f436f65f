"""Vectors of LANES int64 values, with `+ - & | ^ ~ << >>`.

They are LLVM's portable vectors, so they use AVX-512, AVX2, SSE2 or NEON as the CPU allows.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tilewright._kernels.bits import WORD, call_named
from tilewright._kernels.layout import LANES
from tilewright._kernels.spans import address

_VECTOR = ir.VectorType(WORD, LANES)
_HALVES = ir.VectorType(ir.IntType(32), 2 * LANES)
_ZERO = _VECTOR([0] * LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, _VECTOR)


_lanes = _LanesType()


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    @type_callable(function)
    def result_type(_context: Any) -> Any:
        return lambda left, right: _lanes if left == right == _lanes else None

    @lower_builtin(function, _LanesType, _LanesType)
    def emit(_context: Any, builder: Any, _call: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*args)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")


@type_callable(operator.invert)
def _inverted_type(_context: Any) -> Any:
    return lambda lanes: _lanes if lanes == _lanes else None


@lower_builtin(operator.invert, _LanesType)
def _invert(_context: Any, builder: Any, _call: Any, args: Any) -> Any:
    return builder.xor(args[0], _VECTOR([-1] * LANES))


def _lowered(call: Any, emit: Callable[..., Any]) -> Any:
    return call, lambda _context, builder, _call, args: emit(builder, *args)


def _vector_address(context: Any, builder: Any, span: Any, index: Any) -> Any:
    return builder.bitcast(address(context, builder, span, index, LANES), _VECTOR.as_pointer())


@intrinsic
def load(_typing: Any, span: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        return builder.load(_vector_address(context, builder, *args), align=8)

    return (_lanes(span, types.int64), emit) if span.dtype == types.int64 else None


@intrinsic
def store(_typing: Any, span: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        builder.store(args[2], _vector_address(context, builder, *args[:2]), align=8)
        return context.get_dummy_value()

    return (types.none(span, types.int64, _lanes), emit) if span.dtype == types.int64 else None


@intrinsic
def splat(_typing: Any, value: Any) -> Any:
    """The same value in every lane."""

    def emit(builder: Any, value: Any) -> Any:
        first = builder.insert_element(_ZERO, value, ir.IntType(32)(0))
        everywhere = ir.VectorType(ir.IntType(32), LANES)([0] * LANES)
        return builder.shuffle_vector(first, _ZERO, everywhere)

    return _lowered(_lanes(types.int64), emit)


@intrinsic
def lane(_typing: Any, lanes: Any, index: Any) -> Any:
    return _lowered(types.int64(_lanes, types.int64), lambda b, x, k: b.extract_element(x, k))


@intrinsic
def lane_numbers(_typing: Any) -> Any:
    return _lowered(_lanes(), lambda _: _VECTOR(list(range(LANES))))


@intrinsic
def popcounts(_typing: Any, lanes: Any) -> Any:
    name = f"llvm.ctpop.v{LANES}i64"
    return _lowered(_lanes(_lanes), lambda builder, x: call_named(builder, name, _VECTOR, x))


@intrinsic
def total(_typing: Any, lanes: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{LANES}i64"
    return _lowered(types.int64(_lanes), lambda builder, x: call_named(builder, name, WORD, x))


def _rotation(step: int, funnel: str) -> Any:
    def emit(builder: Any, lanes: Any, bits: Any) -> Any:
        order = ir.VectorType(ir.IntType(32), LANES)([(k - step) % LANES for k in range(LANES)])
        moved = builder.shuffle_vector(lanes, _ZERO, order)
        return call_named(builder, f"llvm.{funnel}.v{LANES}i64", _VECTOR, moved, moved, bits)

    return _lowered(_lanes(_lanes, _lanes), emit)


@intrinsic
def rotated(_typing: Any, lanes: Any, bits: Any) -> Any:
    """Move each lane up by one, and rotate it by so many bits modulo 64, the same for all."""
    return _rotation(1, "fshl")


@intrinsic
def rotated_back(_typing: Any, lanes: Any, bits: Any) -> Any:
    return _rotation(-1, "fshr")


@intrinsic
def where_positive(_typing: Any, test: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.icmp_signed(">", test, _ZERO), then, otherwise)

    return _lowered(_lanes(_lanes, _lanes, _lanes), emit)


def _lane_mask(comparison: str) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        holds = builder.icmp_signed(comparison, lanes, _ZERO)
        return builder.zext(builder.bitcast(holds, ir.IntType(LANES)), WORD)

    return _lowered(types.int64(_lanes), emit)


@intrinsic
def zero_lanes(_typing: Any, lanes: Any) -> Any:
    """A word with a bit for each lane that is zero."""
    return _lane_mask("==")


@intrinsic
def positive_lanes(_typing: Any, lanes: Any) -> Any:
    """A word with a bit for each lane that is above zero."""
    return _lane_mask(">")


@intrinsic
def smaller(_typing: Any, left: Any, right: Any) -> Any:
    """The minimum lane by lane, of values that fit in an int32: AVX2 has no 64-bit minimum."""

    def emit(builder: Any, *args: Any) -> Any:
        halves = [builder.bitcast(arg, _HALVES) for arg in args]
        least = call_named(builder, f"llvm.smin.v{2 * LANES}i32", _HALVES, *halves)
        return builder.bitcast(least, _VECTOR)

    return _lowered(_lanes(_lanes, _lanes), emit)


@intrinsic
def smallest(_typing: Any, lanes: Any) -> Any:
    """The minimum over the lanes, of values that fit in an int32."""

    def emit(builder: Any, lanes: Any) -> Any:
        narrow = builder.trunc(lanes, ir.VectorType(ir.IntType(32), LANES))
        name = f"llvm.vector.reduce.smin.v{LANES}i32"
        return builder.sext(call_named(builder, name, ir.IntType(32), narrow), WORD)

    return _lowered(types.int64(_lanes), emit)
