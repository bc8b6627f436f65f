"""The settings of one run: its method, threads, limits and progress callback."""

import math
import numbers
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tilewright._errors import InputError, Stopped, choice, plural, quote, whole_number
from tilewright._running.atomic import path_text
from tilewright._running.cores import usable_cores
from tilewright._running.memory import model_budget, read_memory_size

METHODS = ("auto", "search", "memo", "cpsat")
MAX_THREADS = 1024

# How long the calling thread may wait on others before it looks at the clock and for Ctrl-C.
POLL_SECONDS = 0.02

_REPORT_SECONDS = 0.1
_ALMOST_DONE = 0.999
_SHARED_BYTES, _THREAD_BYTES = 18, 10  # that a search takes for each entry
_NEGLIGIBLE_BYTES = 16 << 20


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


class Control:
    """Checks the settings of a run, and keeps to them. Only the calling thread uses it."""

    def __init__(
        self,
        threads: int | None,
        time_limit: float | None,
        progress: ProgressCallback | None,
        noun: str = "solution",
        method: str = "auto",
        memory_limit: int | str | None = None,
    ) -> None:
        self.method = choice(method, "the method", METHODS)
        self.memory_limit = None if memory_limit is None else read_memory_size(memory_limit)
        self.checkpoint: str | None = None
        self.cluster: Any = None
        self.advice = ""  # for the message of a stop
        if time_limit is not None and not (
            isinstance(time_limit, numbers.Real) and time_limit >= 0
        ):
            raise InputError(f"the time limit must be 0 or more seconds, not {quote(time_limit)}")
        if progress is not None and not callable(progress):
            raise InputError(f"progress must be a function, not {quote(progress)}")
        if threads is None:
            threads = min(usable_cores(), MAX_THREADS)
        self.threads = whole_number(threads, "the number of threads", 1, MAX_THREADS)
        self._time_limit = math.inf if time_limit is None else float(min(time_limit, 1e300))
        self.has_time_limit = time_limit is not None
        self._progress = progress
        self.noun = noun
        # A puzzle that keeps only some of the solutions says here how many it has kept.
        self.recount: Callable[[int], int] = int
        self._part: tuple[float, float] | None = None
        self.start()

    def set_long_run(self, checkpoint: str | os.PathLike[str] | None, cluster: Any) -> None:
        self.checkpoint = None if checkpoint is None else path_text(checkpoint)
        self.cluster = cluster

    def make_room(self, model_bytes: int, entries: int = 0) -> None:
        """Refuse a problem that would not fit, or else keep to as many threads as do."""
        least = model_bytes + entries * (_SHARED_BYTES + _THREAD_BYTES)
        if least + entries * _THREAD_BYTES * (self.threads - 1) < _NEGLIGIBLE_BYTES:
            return
        spare = max(model_budget(self.memory_limit), _NEGLIGIBLE_BYTES) - least
        if spare < 0:
            limit = self.memory_limit
            room = "is free" if limit is None else f"the memory limit of {limit >> 20:,}M leaves"
            need = f"about {least >> 20:,}M more memory"
            raise Stopped(f"stopped: the problem needs {need}, which is more than {room}")
        self.threads = min(self.threads, 1 + spare // max(1, entries * _THREAD_BYTES))

    def start(self) -> None:
        if self._part:
            return
        self._started = time.monotonic()
        self._next_report = _REPORT_SECONDS
        self._fraction = self._head_start = 0.0

    def resume_at(self, fraction: float) -> None:
        """Note that so much was done before this run."""
        self._fraction = self._head_start = min(max(0.0, fraction), _ALMOST_DONE)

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
            raise Stopped(message + self.advice, count, seconds)
        return seconds

    def check(self, count: int, fraction_done: Callable[[], float]) -> None:
        """Keep to the time limit, and report progress if it is due."""
        seconds = self.check_time(count)
        if self._progress is not None and seconds >= self._next_report:
            self._next_report = seconds + _REPORT_SECONDS
            done, share = self._part or (0, 1)
            self._fraction = max(self._fraction, min(done + share * fraction_done(), _ALMOST_DONE))
            gain = self._fraction - self._head_start
            left = seconds * (1 - self._fraction) / gain if gain > 1e-12 else None
            self._progress(Progress(self._fraction, self.recount(count), seconds, left))

    def finish(self, count: int) -> None:
        if self._progress is not None and not self._part:
            seconds = time.monotonic() - self._started
            self._progress(Progress(1.0, self.recount(count), seconds, 0.0))
