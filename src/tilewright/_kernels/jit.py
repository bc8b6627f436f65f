"""The ways to compile a function, and the cache policy behind them.

Kernels run without Numba's runtime: they allocate nothing and count no references.
"""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event

_Function = TypeVar("_Function", bound=Callable[..., Any])

CHECK_BOUNDS = bool(getattr(config, "BOUNDSCHECK", False))

_COMMON: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _source_digest() -> str:
    digest = hashlib.sha256(b"checked" if CHECK_BOUNDS else b"unchecked")
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


_DIGEST = _source_digest()


def kernel(function: _Function) -> _Function:
    """Compile an entry point that Python calls. It releases the GIL and is cached on disk."""
    return _cached(function, nogil=True)


def kernel_with_gil(function: _Function) -> _Function:
    """Compile an entry point that makes Python objects."""
    return _cached(function, nogil=False)


def _cached(function: _Function, nogil: bool) -> _Function:
    # Numba's cache sees neither callees in other files nor the bounds-check flag,
    # but it does name its files after the function.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast(_Function, numba.njit(cache=True, nogil=nogil, **_COMMON)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(_Function, numba.njit(nogil=nogil, **_COMMON)(function))


def routine(function: _Function) -> _Function:
    """Compile a function that only kernels call."""
    return cast(_Function, numba.njit(no_cpython_wrapper=True, **_COMMON)(function))


def inline(function: _Function) -> _Function:
    """Compile a step of a hot loop into its callers."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_COMMON)(function)
    return cast(_Function, compiled)


class _FirstCompilation(event.Listener):
    def __init__(self, callback: Callable[[], object] | None) -> None:
        self._callback = callback

    def on_start(self, event: Any) -> None:
        callback, self._callback = self._callback, None
        if callback is not None:
            callback()

    def on_end(self, event: Any) -> None:
        pass


def watching_compiler(callback: Callable[[], object] | None) -> AbstractContextManager[Any]:
    """Call back once if anything is compiled, rather than loaded from the cache."""
    listening = event.install_listener("numba:compile", _FirstCompilation(callback))
    return cast(AbstractContextManager[Any], listening)
