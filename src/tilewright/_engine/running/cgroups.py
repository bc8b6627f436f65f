"""The limits of Linux's control groups: those of the process's own, and of every ancestor."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

_PROCESS = "/proc/self"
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
        with suppress(ValueError):
            used = int(_text(usage))
            stat = _text(f"{os.path.dirname(usage)}/memory.stat")
            used -= sum(map(int, re.findall(rf"^{cache_line} (\d+)$", stat, re.MULTILINE)))
        with suppress(ValueError):
            free = min(free, max(0, int(_text(limit)) - used))
    return free


def cpu_quota() -> float:
    """How many cores' worth of time the tightest quota allows."""
    return _cpu_quota(_PROCESS)


# Every tiny solve asks, so the groups that have limits are looked for only once.
@cache
def _memory_limits(process: str) -> list[tuple[str, str, str]]:
    return [
        (f"{folder}/{limit}", f"{folder}/{usage}", cache_line)
        for folder in _folders(process, "memory")
        for limit, usage, cache_line in _MEMORY_FILES
        if (text := _text(f"{folder}/{limit}").strip()).isdecimal() and int(text) < _NO_LIMIT
    ]


@cache
def _cpu_quota(process: str) -> float:
    cores = math.inf
    for folder in _folders(process, "cpu"):
        names = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        with suppress(ValueError):
            quota, period = (
                int(word) for name in names for word in _text(f"{folder}/{name}").split()
            )
            if quota > 0 < period:
                cores = min(cores, quota / period)
    return cores


def _folders(process: str, controller: str) -> Iterator[str]:
    """The process's group and its ancestors, as far as they are mounted, in both versions."""
    mount = r"^\S+ \S+ \S+ (\S+) (\S+) .* - (cgroup2?) \S* (\S+)$"
    mounts = re.findall(mount, _text(f"{process}/mountinfo"), re.MULTILINE)
    groups = re.findall(r"^\d+:([^:\n]*):(.*)$", _text(f"{process}/cgroup"), re.MULTILINE)
    for root, point, kind, options in mounts:
        if kind == "cgroup" and controller not in options.split(","):
            continue
        for controllers, group in groups:
            if (controller if kind == "cgroup" else "") in controllers.split(","):
                # A container sees only a subtree, and may be told a path from outside it.
                top, path = ([*filter(None, p.split("/"))] for p in (_unescaped(root), group))
                below = path[len(top) :] if path[: len(top)] == top else []
                for depth in range(len(below), -1, -1) if ".." not in below else ():
                    yield "/".join([_unescaped(point), *below[:depth]])


def _unescaped(path: str) -> str:
    return re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path)


def _text(path: str) -> str:
    try:
        with open(path, errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""
