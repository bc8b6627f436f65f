"""What a caller chooses for a run: its method, threads, limits and progress callback."""

import numbers
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tilewright._engine.running.cores import usable_cores
from tilewright._engine.running.memory import read_memory_size
from tilewright._errors import InputError, choice, quote, whole_number
from tilewright._files.atomic import path_text

METHODS = ("auto", "search", "memo", "cpsat")
MAX_THREADS = 1024
MAX_SEED = 2**128


@dataclass(frozen=True)
class Progress:
    """What a progress callback is told.

    `fraction` estimates the share of the work that is done. It never falls, and is 1 only at
    the end. `count` is what has been found so far. `seconds_left` is a guess from the pace so
    far, or None while there is nothing to go by.
    """

    fraction: float
    count: int
    seconds: float
    seconds_left: float | None = None


ProgressCallback = Callable[[Progress], object]


class Settings(NamedTuple):
    """They never change. A user's values come in through `checked`."""

    method: str = "auto"
    threads: int = 1
    time_limit: float | None = None
    memory_limit: int | None = None
    seed: int | None = None
    up_to: str | None = None
    progress: ProgressCallback | None = None
    checkpoint: str | None = None
    cluster: Any = None

    def refuse_cpsat(self) -> None:
        if self.method == "cpsat":
            raise InputError("the method cpsat does not count or sample; use auto, search or memo")


def checked(
    method: str = "auto",
    threads: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    seed: int | None = None,
    up_to: str | None = None,
    progress: ProgressCallback | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    cluster: Any = None,
) -> Settings:
    if time_limit is not None and not (isinstance(time_limit, numbers.Real) and time_limit >= 0):
        raise InputError(f"the time limit must be 0 or more seconds, not {quote(time_limit)}")
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function, not {quote(progress)}")
    if threads is None:
        threads = min(usable_cores(), MAX_THREADS)
    return Settings(
        choice(method, "the method", METHODS),
        whole_number(threads, "the number of threads", 1, MAX_THREADS),
        None if time_limit is None else float(min(time_limit, 1e300)),
        None if memory_limit is None else read_memory_size(memory_limit),
        None if seed is None else whole_number(seed, "the seed", -MAX_SEED, MAX_SEED),
        None if up_to is None else choice(up_to, "up_to", ("rotation", "symmetry")),
        progress,
        None if checkpoint is None else path_text(checkpoint),
        cluster,
    )
