"""Finding and loading the compiled kernels, and calling them."""

import ctypes
import os
import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from tilewright._errors import InputError, choice
from tilewright._kernels.cpu import usable_tiers

TIER_VARIABLE, BOUNDS_VARIABLE = "TILEWRIGHT_CPU", "TILEWRIGHT_CHECK_BOUNDS"
WRONG_ARGUMENT = 1000  # An entry point returns this plus the argument's position.

_FOLDER = os.path.join(os.path.dirname(__file__), "lib")  # Only a wheel has it.
_TYPES: dict[str, Any] = {"o": ctypes.py_object, "q": ctypes.c_int64, "d": ctypes.c_double}
_RESULT = ctypes.c_int64 * 8
# What an entry point needs in order to look into tuples and arrays, whichever Python this is.
_OBJECTS = (ctypes.c_int64 * 3)(object.__basicsize__, tuple.__basicsize__, id(np.ndarray))


def load() -> tuple[str, Any]:
    """Load the library for the best tier that this processor can run, or the one that is forced."""
    find = _in_wheel if os.path.isdir(_FOLDER) else _in_checkout
    usable = usable_tiers(_open(find(None)))
    tier = choice(
        os.environ.get(TIER_VARIABLE) or usable[-1],
        f"on this processor, {TIER_VARIABLE}",
        usable,
    )
    return tier, _open(find(tier))


def _in_wheel(tier: str | None) -> str:
    if os.environ.get(BOUNDS_VARIABLE):
        raise InputError(f"{BOUNDS_VARIABLE} works only in a checkout, which can build the kernels")
    files = {os.path.splitext(name)[0]: name for name in os.listdir(_FOLDER)}
    return os.path.join(_FOLDER, files[tier or "baseline"])


def _in_checkout(tier: str | None) -> str:
    from tilewright._kernels.checkout import current_library

    return current_library(tier, bool(os.environ.get(BOUNDS_VARIABLE)))


def _open(path: str) -> Any:
    try:
        return ctypes.CDLL(path)
    except OSError as error:
        raise InputError(f"cannot load the kernels; install tilewright again: {error}") from None


def entry_point(library: Any, name: str) -> Callable[..., Any]:
    """Its signature, such as `ooq:q?:`, gives its arguments, its results and its use of the GIL."""
    text = ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(library, f"{name}_signature")))
    arguments, results, holds_gil = text.decode().split(":")
    prototype = ctypes.PYFUNCTYPE if holds_gil else ctypes.CFUNCTYPE
    types: list[Any] = [ctypes.c_void_p] * 3 + [_TYPES[letter] for letter in arguments]
    function = prototype(ctypes.c_int32, *types)((f"{name}_entry", library))
    unpack, count = struct.Struct(results).unpack_from, len(results)

    def call(*values: Any) -> Any:
        # An error, of which only the status is of interest, is written in the results' place.
        if (status := function(result := _RESULT(), result, _OBJECTS, *values)) > 0:
            if status < WRONG_ARGUMENT:
                raise IndexError(f"the kernel {name} went out of bounds")
            position = status - WRONG_ARGUMENT + 1
            raise TypeError(f"argument {position} of the kernel {name} is not as it is annotated")
        return unpack(result) if count > 1 else unpack(result)[0] if count else None

    return call
