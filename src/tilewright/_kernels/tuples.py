"""Turning listed solutions into tuples, several times as fast as Python can.

Objects are known by their `id`, which in CPython is their address.
"""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from tilewright._kernels.bits import WORD, call_named
from tilewright._kernels.jit import kernel_with_gil
from tilewright._kernels.layout import Ints
from tilewright._kernels.spans import as_spans

_HEAD_BYTES = tuple.__basicsize__  # A tuple's members follow its head.


def _member(builder: Any, holder: Any, index: Any, python: Any) -> Any:
    first = builder.inttoptr(builder.add(holder, WORD(_HEAD_BYTES)), python.pyobj.as_pointer())
    return builder.gep(first, [index])


@intrinsic
def _new_tuple(_typing: Any, length: Any) -> Any:
    """Return 0, with no exception pending, if there is no memory."""

    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        made = call_named(builder, "PyTuple_New", python.pyobj, *args)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, made)):
            python.err_clear()
        return builder.ptrtoint(made, WORD)

    return types.int64(types.int64), emit


@intrinsic
def _share_member(_typing: Any, new: Any, place: Any, old: Any, index: Any) -> Any:
    """Fill an empty place of a new tuple from an old one."""

    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        member = builder.load(_member(builder, args[2], args[3], python))
        builder.store(member, _member(builder, args[0], args[1], python))
        python.incref(member)
        return context.get_dummy_value()

    return types.none(*[types.int64] * 4), emit


@intrinsic
def _give_to_list(_typing: Any, holder: Any, place: Any, member: Any) -> Any:
    def emit(context: Any, builder: Any, _call: Any, args: Any) -> Any:
        python = context.get_python_api(builder)
        holder, member = (builder.inttoptr(arg, python.pyobj) for arg in args[::2])
        python.list_setitem(holder, args[1], member)
        return context.get_dummy_value()

    return types.none(*[types.int64] * 3), emit


@kernel_with_gil
def fill_with_tuples(rows: int, count: int, names: int, array: Ints, start: int) -> int:
    """Put the next `count` solutions of an output in the list `rows`, as tuples of `names`.

    Return where the following solution starts, or -1 if memory ran out.
    """
    numbers = as_spans(array)
    for row in range(count):
        length = 0
        while numbers[start + length] >= 0:
            length += 1
        options = _new_tuple(length)
        if not options:
            return -1
        for place in range(length):
            _share_member(options, place, names, numbers[start + place])
        _give_to_list(rows, row, options)
        start += length + 1
    return start
