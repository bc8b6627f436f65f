"""How much memory the tables of a run may take."""

import ctypes
import re
from contextlib import suppress

from tilewright._errors import InputError, quote, whole_number
from tilewright._running import cgroups

_SAFE_SHARE = 0.6  # of what is free
_RESERVE = 0.25  # of a limit, for what the tables' own accounts miss
_UNITS = "BKMGT"


def read_memory_size(size: int | str) -> int:
    """Read a number of bytes, or a size such as "500M" or "1.5 GB"."""
    if isinstance(size, str):
        parts = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]*)?) ?(?:([KMGT])I?)?B?", size.strip().upper())
        if not parts:
            raise InputError(f"the memory limit must be a size such as 500M, not {quote(size)}")
        size = int(float(parts[1]) * 1024 ** _UNITS.index(parts[2] or "B"))
    return whole_number(size, "the memory limit in bytes", 1 << 20, 1 << 60)


def return_freed_memory() -> None:
    """glibc keeps freed blocks, which count against a limit, until it is told to return them."""
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


def table_budget(limit: int | None) -> int:
    """A limit is for the whole process, but the tables always get a twentieth of it."""
    import psutil

    if limit is not None:
        return_freed_memory()
    process = psutil.Process()
    held = process.memory_info()
    free = min(psutil.virtual_memory().available, cgroups.free_memory(held.rss))
    if hasattr(process, "rlimit") and (space := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, space - held.vms)
    if limit is None:
        return int(_SAFE_SHARE * free)
    return int((1 - _RESERVE) * min(free, max(limit - held.rss, limit // 20)))
