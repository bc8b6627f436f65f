"""The first half of a build: from Python to LLVM code that suits any 64-bit processor.

An entry point gets Python's own tuples and arrays, and looks into them for their data. That is
far quicker than taking some fifty arrays apart in Python for each call.
"""

import importlib
import pkgutil
import typing
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types
from numba.extending import intrinsic

from tilewright import _kernels
from tilewright._kernels.bits import EXTRACT_BITS, WORD
from tilewright._kernels.jit import CHECK_BOUNDS, ENTRY_POINTS, routine
from tilewright._kernels.library import WRONG_ARGUMENT
from tilewright._kernels.spans import SpanType

_SCALARS = {int: types.int64, bool: types.boolean, float: types.float64}
_LETTERS = {types.int64: "q", types.boolean: "?", types.float64: "d"}
# Offsets past an object's head, as NumPy 2 fixes them for its extensions: in an array, and in the
# description of its elements.
_DATA, _DIMENSIONS, _SHAPE, _DESCRIPTION, _FLAGS = 0, 8, 16, 40, 48
_KIND, _ITEM_SIZE = 8, 24
_CONTIGUOUS = 1
_BYTE, _INT = ir.IntType(8), ir.IntType(32)


def compile_group(groups: tuple[str, ...], group: str) -> Any:
    """Compile the entry points of one package, or for "", of those not in `groups`."""
    for found in pkgutil.walk_packages(_kernels.__path__, f"{_kernels.__name__}."):
        if not found.name.endswith(".compiled"):  # That one needs the library.
            importlib.import_module(found.name)
    llvm.add_symbol(EXTRACT_BITS, 1)  # Numba links what it compiles, though none of that is run.
    whole = llvm.parse_assembly("")
    for name, (function, holds_gil) in ENTRY_POINTS.items():
        package = function.__module__.split(".")[2]
        if group == (package if package in groups else ""):
            whole.link_in(_compiled(name, function, holds_gil))
    return whole


def _compiled(name: str, function: Any, holds_gil: bool) -> Any:
    hints = typing.get_type_hints(function.py_func, include_extras=True)
    hints.pop("return")
    kinds = [_kind(hint, f"{name}: {parameter}") for parameter, hint in hints.items()]
    unpacked = _unpacker(kinds, list(hints.values()))
    entry: Any = routine(lambda objects, *given: function(*unpacked(objects, given)))
    given = [types.float64 if kind == types.float64 else types.int64 for kind in kinds]
    entry.compile((types.int64, types.Tuple(given)))
    (result,) = entry.overloads.values()

    returned = result.signature.return_type
    results = [] if returned == types.none else list(getattr(returned, "types", [returned]))
    letters = ["q" if kind == types.boolean else _LETTERS.get(kind, "o") for kind in kinds]
    signature = (
        f"{''.join(letters)}:{''.join(map(_LETTERS.__getitem__, results))}:{'g' * holds_gil}"
    )
    text = f'@{name}_signature = constant [{len(signature) + 1} x i8] c"{signature}\\00"'
    module = llvm.parse_assembly(f"{result.library.get_llvm_str()}\n{text}")
    module.get_function(result.fndesc.llvm_func_name).name = f"{name}_entry"
    return module


def _kind(hint: Any, where: str) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if hasattr(hint, "__metadata__"):
        return SpanType(from_dtype(hint.__metadata__[0]))
    if not hasattr(hint, "_fields"):
        raise TypeError(f"{where} needs an annotation that gives its elements, such as Int32s")
    members = (_kind(member, f"{where}.{field}") for field, member in _fields(hint).items())
    return types.BaseTuple.from_types(list(members), hint)


def _fields(hint: Any) -> dict[str, Any]:
    return typing.get_type_hints(hint, include_extras=True)


def _unpacker(kinds: list[Any], hints: list[Any]) -> Any:
    def emit(context: Any, builder: Any, call: Any, args: Any) -> Any:
        values = []
        for position, value in enumerate(cgutils.unpack_tuple(builder, args[1])):
            if kinds[position] in _LETTERS:
                values.append(context.cast(builder, value, call.args[1][position], kinds[position]))
            else:
                reader = _Reader(context, builder, args[0], WRONG_ARGUMENT + position)
                values.append(reader.read(value, kinds[position], hints[position]))
        return context.make_tuple(builder, call.return_type, values)

    return intrinsic(lambda _typing, objects, given: (types.Tuple(kinds)(objects, given), emit))


class _Reader:
    """Emits code that reads a Python object, and returns a status if it is not as expected."""

    def __init__(self, context: Any, builder: Any, objects: Any, status: int) -> None:
        self._context, self._builder, self._status = context, builder, status
        self._head, self._tuple_head, self._array_type = (self._at(objects, k) for k in (0, 8, 16))

    def read(self, address: Any, kind: Any, hint: Any) -> Any:
        builder = self._builder
        body = builder.add(address, self._head)
        if not isinstance(kind, SpanType):
            self._require(self._at(body, 0), WORD(len(kind)))
            first, hints = builder.add(address, self._tuple_head), list(_fields(hint).values())
            members = [
                self.read(self._at(first, 8 * k), *pair)
                for k, pair in enumerate(zip(kind, hints, strict=True))
            ]
            return self._context.make_tuple(builder, kind, members)
        dtype = hint.__metadata__[0]
        self._require(self._at(body, -8), self._array_type)
        self._require(self._at(body, _DIMENSIONS, _INT), _INT(1))
        self._require(builder.and_(self._at(body, _FLAGS, _INT), _INT(_CONTIGUOUS)), _INT(1))
        description = builder.add(self._at(body, _DESCRIPTION), self._head)
        self._require(self._at(description, _KIND, _BYTE), _BYTE(ord(dtype.kind)))
        self._require(self._at(description, _ITEM_SIZE), WORD(dtype.itemsize))
        data = self._at(body, _DATA, self._context.get_value_type(types.CPointer(kind.dtype)))
        length = [self._at(self._at(body, _SHAPE), 0)] if CHECK_BOUNDS else []
        return cgutils.make_anonymous_struct(builder, [data, *length])

    def _at(self, address: Any, offset: int, kind: Any = WORD) -> Any:
        place = self._builder.add(address, WORD(offset))
        return self._builder.load(self._builder.inttoptr(place, kind.as_pointer()))

    def _require(self, value: Any, wanted: Any) -> None:
        with cgutils.if_unlikely(self._builder, self._builder.icmp_unsigned("!=", value, wanted)):
            self._builder.ret(_INT(self._status))
