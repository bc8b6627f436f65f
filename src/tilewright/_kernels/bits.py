"""Bit operations on 64-bit words.

Words are int64 everywhere, because Numba turns a mix of int64 and uint64 into float64.
`>>` therefore copies the sign bit: use `shift_down` on masks.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from tilewright._kernels.jit import inline

WORD = ir.IntType(64)
LOW_HALF = (1 << 32) - 1
MIXER = 0x2545F4914F6CDD1D  # Multiplying by it spreads a word's bits upward, for a hash.

# Each tier of processors gets its own definition of this, when its library is made.
EXTRACT_BITS = "extract_bits"


def call_named(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emit a call to a function that is defined elsewhere."""
    prototype = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), args)


def _on_words(arity: int, emit: Callable[..., Any]) -> Any:
    def lower(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        return emit(context, builder, *args)

    return types.int64(*[types.int64] * arity), lower


@intrinsic
def popcount(_typing: Any, word: Any) -> Any:
    return _on_words(1, lambda _, builder, x: builder.ctpop(x))


@intrinsic
def lowest_bit(_typing: Any, word: Any) -> Any:
    """The position of the lowest set bit; 64 for zero."""
    return _on_words(1, lambda _, builder, x: builder.cttz(x, cgutils.false_bit))


@intrinsic
def bit_length(_typing: Any, word: Any) -> Any:
    return _on_words(1, lambda _, b, x: b.sub(WORD(64), b.ctlz(x, cgutils.false_bit)))


@intrinsic
def bit(_typing: Any, position: Any) -> Any:
    """The bit that stands for a position within its word."""
    return _on_words(1, lambda _, b, x: b.shl(WORD(1), b.and_(x, WORD(63))))


@intrinsic
def shift_down(_typing: Any, word: Any, distance: Any) -> Any:
    """Shift right by 0 to 63 places, filling with zeros."""
    return _on_words(2, lambda _, builder, x, n: builder.lshr(x, n))


@intrinsic
def extract_bits(_typing: Any, word: Any, selection: Any) -> Any:
    """Pack the selected bits of a word into the low end of the result, in order."""

    def emit(_context: Any, builder: Any, *args: Any) -> Any:
        call = call_named(builder, EXTRACT_BITS, WORD, *args)
        # Told that it touches no memory, LLVM can simplify around it before it is defined.
        for attribute in ("readnone", "nounwind"):
            call.callee.attributes.add(attribute)
        return call

    return _on_words(2, emit)


@inline
def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a
