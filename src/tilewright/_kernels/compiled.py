"""The kernels' entry points, as `compiled.NAME`. Importing this loads their library."""

from typing import Any

from tilewright._kernels import library

TIER, _LIBRARY = library.load()


def __getattr__(name: str) -> Any:
    if not hasattr(_LIBRARY, f"{name}_entry"):
        raise AttributeError(f"there is no kernel {name}")
    function = globals()[name] = library.entry_point(_LIBRARY, name)
    return function
