"""Spans: one-dimensional arrays as bare pointers.

A Numba array is seven words and wraps negative indices at every access. A span is one word
and does not, so kernels compile sooner and run faster. Every integer reads as an int64.
In a bounds-checked build a span also carries its length, and a negative index is an error too.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import intrinsic, lower_builtin, models, register_model

from tilewright._kernels.bits import call_named
from tilewright._kernels.jit import CHECK_BOUNDS

RUN = 16


class SpanType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.element = types.int64 if isinstance(dtype, types.Integer) else dtype
        super().__init__(f"Span({dtype})")


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, span: SpanType) -> None:
        length = [("length", types.intp)] if CHECK_BOUNDS else []
        super().__init__(manager, span, [("data", types.CPointer(span.dtype)), *length])


def address(context: Any, builder: Any, span: Any, index: Any, width: int = 1) -> Any:
    """Emit the address of `width` elements of a span, starting at an index."""
    if CHECK_BOUNDS:
        length = builder.extract_value(span, 1)
        for end in (index, builder.add(index, ir.Constant(index.type, width - 1))):
            cgutils.do_boundscheck(context, builder, end, length)
    return builder.gep(builder.extract_value(span, 0), [index], inbounds=True)


@infer_global(operator.getitem)
class _ReadSpan(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span = args[0]
        return signature(span.element, span, types.int64) if isinstance(span, SpanType) else None


@infer_global(operator.setitem)
class _WriteSpan(AbstractTemplate):
    def generic(self, args: Any, _keywords: Any) -> Any:
        span = args[0]
        if isinstance(span, SpanType):
            return signature(types.none, span, types.int64, span.element)
        return None


@lower_builtin(operator.getitem, SpanType, types.int64)
def _read(context: Any, builder: Any, call: Any, args: Any) -> Any:
    span = call.args[0]
    value = context.unpack_value(builder, span.dtype, address(context, builder, *args))
    return context.cast(builder, value, span.dtype, span.element)


@lower_builtin(operator.setitem, SpanType, types.int64, types.Any)
def _write(context: Any, builder: Any, call: Any, args: Any) -> Any:
    span = call.args[0]
    value = context.cast(builder, args[2], span.element, span.dtype)
    context.pack_value(builder, span.dtype, value, address(context, builder, *args[:2]))
    return context.get_dummy_value()


@intrinsic
def prefetch(_typing: Any, span: Any, index: Any) -> Any:
    """Start to bring an element into the cache."""

    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        place = builder.bitcast(address(context, builder, *args), cgutils.voidptr_t)
        for_writing, keep_close, data = map(ir.IntType(32), (1, 3, 1))
        call_named(builder, "llvm.prefetch.p0", ir.VoidType(), place, for_writing, keep_close, data)
        return context.get_dummy_value()

    return types.none(span, types.int64), emit


@intrinsic
def copy_run(_typing: Any, target: Any, to: Any, source: Any, start: Any) -> Any:
    """Copy RUN elements at once."""

    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        run = ir.VectorType(context.get_data_type(source.dtype), RUN).as_pointer()
        into, out_of = (
            builder.bitcast(address(context, builder, span, index, RUN), run)
            for span, index in (args[:2], args[2:])
        )
        builder.store(builder.load(out_of, align=1), into, align=1)
        return context.get_dummy_value()

    return (
        (types.none(target, types.int64, source, types.int64), emit) if target == source else None
    )
