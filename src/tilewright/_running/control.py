"""The time limit, the progress callback and the number of threads of one run."""

import math
import numbers
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tilewright._errors import InputError, Stopped, plural, quote, whole_number

MAX_THREADS = 1024

# How long the calling thread may wait on others before it looks at the clock and for Ctrl-C.
POLL_SECONDS = 0.02

_REPORT_SECONDS = 0.1
_ALMOST_DONE = 0.999


@dataclass(frozen=True)
class Progress:
    """What a progress callback is told.

    `fraction` estimates the share of the work that is done. It never falls, and is 1 only at
    the end. `count` is what has been found so far.
    """

    fraction: float
    count: int
    seconds: float


ProgressCallback = Callable[[Progress], object]


class Control:
    """Checks the settings of a run, and keeps to them. Only the calling thread uses it."""

    def __init__(
        self,
        threads: int | None,
        time_limit: float | None,
        progress: ProgressCallback | None,
        noun: str = "solution",
    ) -> None:
        if time_limit is not None and not (
            isinstance(time_limit, numbers.Real) and time_limit >= 0
        ):
            raise InputError(f"the time limit must be 0 or more seconds, not {quote(time_limit)}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {quote(progress)}")
        if threads is None:
            threads = min(_usable_cores(), MAX_THREADS)
        self.threads = whole_number(threads, "the number of threads", 1, MAX_THREADS)
        self._time_limit = math.inf if time_limit is None else float(min(time_limit, 1e300))
        self.has_time_limit = time_limit is not None
        self._progress = progress
        self.noun = noun
        # A puzzle that keeps only some of the solutions says here how many it has kept.
        self.recount: Callable[[int], int] = int
        self._part: tuple[float, float] | None = None
        self.start()

    def start(self) -> None:
        if self._part:
            return
        self._started = time.monotonic()
        self._next_report = _REPORT_SECONDS
        self._fraction = 0.0

    def default_time_limit(self, seconds: float) -> None:
        if not self.has_time_limit:
            self._time_limit, self.has_time_limit = seconds, True

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave the time of a block, such as one that compiles, off the clock."""
        began = time.monotonic()
        yield
        self._started += time.monotonic() - began

    @contextmanager
    def part(self, done: float, share: float) -> Iterator[None]:
        """Let a search within the block be a share of this run, on the same clock."""
        self._part = done, share
        try:
            yield
        finally:
            self._part = None

    def check_time(self, count: int) -> float:
        """Raise `Stopped` if the time is up, or else return the seconds so far."""
        seconds = time.monotonic() - self._started
        if seconds > self._time_limit:
            count = self.recount(count)
            found = f"at least {plural(count, self.noun)}" if count else f"no {self.noun} yet"
            message = f"stopped at the time limit of {self._time_limit:g} s, with {found}"
            raise Stopped(message, count, seconds)
        return seconds

    def check(self, count: int, fraction_done: Callable[[], float]) -> None:
        """Keep to the time limit, and report progress if it is due."""
        seconds = self.check_time(count)
        if self._progress is not None and seconds >= self._next_report:
            self._next_report = seconds + _REPORT_SECONDS
            done, share = self._part or (0, 1)
            self._fraction = max(self._fraction, min(done + share * fraction_done(), _ALMOST_DONE))
            self._progress(Progress(self._fraction, self.recount(count), seconds))

    def finish(self, count: int) -> None:
        if self._progress is not None and not self._part:
            self._progress(Progress(1.0, self.recount(count), time.monotonic() - self._started))


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
