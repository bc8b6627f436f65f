"""One call of a verb, from its start to its end: its clock, its progress and its stop."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from tilewright._engine.running.memory import model_budget
from tilewright._engine.running.settings import Progress, Settings
from tilewright._errors import Stopped, plural

# How long the calling thread may wait on others before it looks at the clock and for Ctrl-C.
POLL_SECONDS = 0.02
_REPORT_SECONDS = 0.1
_ALMOST_DONE = 0.999
_SHARED_BYTES, _THREAD_BYTES = 18, 10  # that a search takes for each entry
_NEGLIGIBLE_BYTES = 16 << 20

# Who is told what the runs that start from here on try, and what settles them.
listener: ContextVar[Callable[[str], object] | None] = ContextVar("listener", default=None)


class Run:
    """Its clock starts when it is made. Only the calling thread uses it.

    Work is canceled by an exception from `check`: `Stopped`, Ctrl-C, or the progress callback's.
    """

    def __init__(self, settings: Settings, noun: str = "solution") -> None:
        self.settings, self.noun, self.threads = settings, noun, settings.threads
        self.advice = ""  # for the message of a stop
        # A puzzle that keeps only some of the solutions says here how many it has kept.
        self.recount: Callable[[int], int] = int
        self.listener = listener.get()
        self.work = 0.0  # counted so far by a listing on one thread
        self._time_limit = math.inf if settings.time_limit is None else settings.time_limit
        self._started = time.monotonic()
        self._next_report = _REPORT_SECONDS
        self._fraction = self._head_start = 0.0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._time_limit - self.seconds)

    def trial(self, seconds: float, **changes: Any) -> "Run":
        """Start a silent run for a side question. It ends no later than this one."""
        changes = {"progress": None, "checkpoint": None, "cluster": None} | changes
        limit = min(seconds, self.seconds_left)
        trial = Run(self.settings._replace(time_limit=limit, **changes), self.noun)
        trial.listener = None
        return trial

    def aside(self, check: Callable[[], object], **changes: Any) -> "Run":
        """Make a silent run for a step of this one. It leaves limits and progress to `check`."""
        settings = self.settings._replace(threads=self.threads, checkpoint=None, cluster=None)
        return _Step(settings._replace(**changes), check)

    def tell(self, event: str) -> None:
        if self.listener is not None:
            self.listener(f"{self.seconds:.2f} s: {event}")

    def make_room(self, model_bytes: int, entries: int = 0) -> None:
        """Refuse a problem that would not fit, or else keep to as many threads as do."""
        least = model_bytes + entries * (_SHARED_BYTES + _THREAD_BYTES)
        if least + entries * _THREAD_BYTES * (self.threads - 1) < _NEGLIGIBLE_BYTES:
            return
        spare = max(model_budget(self.settings.memory_limit), _NEGLIGIBLE_BYTES) - least
        if spare < 0:
            limit = self.settings.memory_limit
            room = "is free" if limit is None else f"the memory limit of {limit >> 20:,}M leaves"
            need = f"about {least >> 20:,}M more memory"
            raise Stopped(f"stopped: the problem needs {need}, which is more than {room}")
        self.threads = min(self.threads, 1 + spare // max(1, entries * _THREAD_BYTES))

    def resume_at(self, fraction: float) -> None:
        """Note that so much was done before this run."""
        self._head_start = min(max(0.0, fraction), _ALMOST_DONE)
        self._fraction = max(self._fraction, self._head_start)

    def default_time_limit(self, seconds: float) -> None:
        if self.settings.time_limit is None:
            self._time_limit = seconds

    def check_time(self, count: int) -> float:
        """Raise `Stopped` if the time is up, or else return the seconds so far."""
        seconds = self.seconds
        if seconds > self._time_limit:
            count = self.recount(count)
            found = f"at least {plural(count, self.noun)}" if count else f"no {self.noun} yet"
            message = f"stopped at the time limit of {self._time_limit:g} s, with {found}"
            raise Stopped(message + self.advice, count, seconds)
        return seconds

    def check(self, count: int = 0, fraction_done: Callable[[], float] = float) -> None:
        """Keep to the time limit, and report progress if it is due."""
        seconds, report = self.check_time(count), self.settings.progress
        if report is not None and seconds >= self._next_report:
            self._next_report = seconds + _REPORT_SECONDS
            self._fraction = max(self._fraction, min(fraction_done(), _ALMOST_DONE))
            gain = self._fraction - self._head_start
            left = seconds * (1 - self._fraction) / gain if gain > 1e-12 else None
            report(Progress(self._fraction, self.recount(count), seconds, left))

    def finish(self, count: int) -> None:
        """Make the last report. The verb that started the run does this."""
        if self.settings.progress is not None:
            self.settings.progress(Progress(1.0, count, self.seconds, 0.0))


class _Step(Run):
    def __init__(self, settings: Settings, check: Callable[[], object]) -> None:
        super().__init__(settings)
        self.listener, self._check = None, check

    def check(self, count: int = 0, fraction_done: Callable[[], float] = float) -> None:
        self._check()
