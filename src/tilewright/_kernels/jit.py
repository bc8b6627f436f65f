"""The ways to compile a function. Only a build imports this, and with it Numba.

Kernels run without Numba's runtime: they allocate nothing and count no references.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

CHECK_BOUNDS = bool(numba.config.BOUNDSCHECK)

# The name of each entry point -> it, and whether it holds the GIL.
ENTRY_POINTS: dict[str, tuple[Any, bool]] = {}

_COMMON: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_COMMON |= {"no_cfunc_wrapper": True, "no_cpython_wrapper": True}


def kernel(function: _Function) -> _Function:
    """Mark an entry point, which Python calls as `compiled.NAME`. It runs without the GIL."""
    return _entry_point(function, False)


def kernel_with_gil(function: _Function) -> _Function:
    """Mark an entry point that makes Python objects."""
    return _entry_point(function, True)


def _entry_point(function: _Function, holds_gil: bool) -> _Function:
    if function.__name__ in ENTRY_POINTS:
        raise TypeError(f"two entry points are named {function.__name__}")
    ENTRY_POINTS[function.__name__] = (compiled := routine(function)), holds_gil
    return compiled


def routine(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    return cast(_Function, numba.njit(**_COMMON)(function))


def inline(function: _Function) -> _Function:
    """Compile a step of a hot loop into its callers."""
    return cast(_Function, numba.njit(forceinline=True, **_COMMON)(function))
