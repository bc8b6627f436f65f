"""The limits of Linux's control groups: those of the process's own, and of every ancestor."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

_PROCESS = Path("/proc/self")
_NO_LIMIT = 1 << 62  # Version 1 writes a vast number where version 2 writes "max".
# The limit, what is in use, and the line of memory.stat for the file cache that is dropped first.
_MEMORY_FILES = (
    ("memory.max", "memory.current", "inactive_file"),
    ("memory.high", "memory.current", "inactive_file"),  # Past this a process is slowed to a crawl.
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
)


def free_memory(own: int) -> float:
    """The bytes left under the tightest limit. `own` stands in for a use that cannot be read."""
    free = math.inf
    for limit, usage, cache_line in _memory_limits(_PROCESS):
        used = own
        with suppress(OSError, ValueError):
            used = int(usage.read_bytes())
            stat = _text(usage.with_name("memory.stat"))
            used -= sum(map(int, re.findall(rf"^{cache_line} (\d+)$", stat, re.MULTILINE)))
        with suppress(OSError, ValueError):
            free = min(free, max(0, int(limit.read_bytes()) - used))
    return free


def cpu_quota() -> float:
    """How many cores' worth of time the tightest quota allows."""
    return _cpu_quota(_PROCESS)


# Every tiny solve asks, so the groups that have limits are looked for only once.
@cache
def _memory_limits(process: Path) -> list[tuple[Path, Path, str]]:
    return [
        (folder / limit, folder / usage, cache_line)
        for folder in _folders(process, "memory")
        for limit, usage, cache_line in _MEMORY_FILES
        if (text := _text(folder / limit).strip()).isdecimal() and int(text) < _NO_LIMIT
    ]


@cache
def _cpu_quota(process: Path) -> float:
    cores = math.inf
    for folder in _folders(process, "cpu"):
        names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        with suppress(ValueError):
            quota, period = (int(word) for name in names for word in _text(folder / name).split())
            if quota > 0 < period:
                cores = min(cores, quota / period)
    return cores


def _folders(process: Path, controller: str) -> Iterator[Path]:
    """The process's group and its ancestors, as far as they are mounted, in both versions."""
    mounts = re.findall(
        r"^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S* (\S+)$",
        _text(process / "mountinfo"),
        re.MULTILINE,
    )
    groups = re.findall(r"^\d+:([^:\n]*):(.*)$", _text(process / "cgroup"), re.MULTILINE)
    for root, point, kind, options in mounts:
        if kind == "cgroup" and controller not in options.split(","):
            continue
        for controllers, group in groups:
            if (controller if kind == "cgroup" else "") in controllers.split(","):
                # A container sees only a subtree, and may be told a path from outside it.
                below = PurePosixPath()
                with suppress(ValueError):
                    below = PurePosixPath(group).relative_to(_unescaped(root))
                if ".." not in below.parts:
                    yield from (Path(_unescaped(point), part) for part in (below, *below.parents))


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="surrogateescape")
    except OSError:
        return ""
