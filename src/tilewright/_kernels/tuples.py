"""Turning listed solutions into tuples, several times as fast as Python can.

Objects are known by their `id`, which in CPython is their address. Its functions are given by
their addresses too, so that the library needs to link to no version of Python.
"""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from tilewright._kernels.bits import WORD
from tilewright._kernels.jit import kernel_with_gil
from tilewright._kernels.layout import Int32s, Int64s


@intrinsic
def _call(_typing: Any, function: Any, arguments: Any) -> Any:
    """Call a C function of some words."""

    def emit(_context: Any, builder: Any, _call: Any, args: Any) -> Any:
        words = [builder.extract_value(args[1], k) for k in range(len(arguments))]
        prototype = ir.FunctionType(WORD, [WORD] * len(words))
        return builder.call(builder.inttoptr(args[0], prototype.as_pointer()), words)

    return types.int64(types.int64, types.UniTuple(types.int64, len(arguments))), emit


@intrinsic
def _copy_word(_typing: Any, target: Any, source: Any) -> Any:
    """Copy a word from one address to another, and return it."""

    def emit(_context: Any, builder: Any, _call: Any, args: Any) -> Any:
        into, out_of = (builder.inttoptr(address, WORD.as_pointer()) for address in args)
        builder.store(word := builder.load(out_of), into)
        return word

    return types.int64(types.int64, types.int64), emit


@kernel_with_gil
def fill_with_tuples(
    python: Int64s, rows: int, count: int, names: int, numbers: Int32s, start: int
) -> int:
    """Put the next `count` solutions of an output in the list `rows`, as tuples of `names`.

    `python` has PyTuple_New, Py_IncRef, PyList_SetItem, and the bytes before a tuple's members.
    Return where the following solution starts. If memory runs out, Python's error is left set.
    """
    new_tuple, add_reference, set_in_list, head = python[0], python[1], python[2], python[3]
    for row in range(count):
        length = 0
        while numbers[start + length] >= 0:
            length += 1
        options = _call(new_tuple, (length,))
        if not options:
            break
        for place in range(length):
            name = _copy_word(options + head + 8 * place, names + head + 8 * numbers[start + place])
            _call(add_reference, (name,))
        _call(set_in_list, (rows, row, options))
        start += length + 1
    return start
