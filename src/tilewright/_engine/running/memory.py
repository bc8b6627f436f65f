"""How much memory the tables of a run may take."""

import ctypes
import re
from contextlib import suppress

from tilewright._engine.running import cgroups
from tilewright._errors import InputError, quote, whole_number

_SAFE_SHARE = 0.6  # of what is free
_RESERVE = 0.25  # of a limit, for what the tables' own accounts miss
_USUAL_MEMORY = 4 << 30
_UNITS = "BKMGT"
_M_ARENA_MAX = -8  # from malloc.h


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


def use_one_heap() -> None:
    """glibc gives threads heaps of their own, and each keeps up to 64 MB that it cannot return.

    This changes the whole process, so it is for our own programs, not for the library.
    """
    with suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def table_budget(limit: int | None) -> int:
    """The share of the room that a sweep may count on."""
    return int((_SAFE_SHARE if limit is None else 1 - _RESERVE) * model_budget(limit))


def memory_to_keep(limit: int | None) -> int:
    """The room for a sweep that gives solutions. It is the same from run to run, and on any large
    machine, so that they are too."""
    memory = 1 << max(1, table_budget(limit)).bit_length() - 1
    return memory if limit else min(memory, _USUAL_MEMORY)


def symmetry_budget(limit: int | None) -> int:
    """The room for remainders. Under a limit it comes out of what a sweep leaves in reserve."""
    return memory_to_keep(limit) // (4 if limit else 2)


def model_budget(limit: int | None) -> int:
    """A limit is for the whole process, but a run always gets a twentieth of it."""
    import psutil

    if limit is not None:
        return_freed_memory()
    process = psutil.Process()
    held = process.memory_info()
    free = min(psutil.virtual_memory().available, cgroups.free_memory(held.rss))
    if hasattr(process, "rlimit") and (space := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free = min(free, space - held.vms)
    return int(free if limit is None else min(free, max(limit - held.rss, limit // 20)))
