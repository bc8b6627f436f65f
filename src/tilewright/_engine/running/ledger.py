"""A long count as a ledger: what has been counted, and the parts that are still to count.

A worker takes a part for a *task*, and hands in what it found and the parts that remain of it.
Only then does the ledger change, so at every moment it adds up to the whole count. Threads,
checkpoints and clusters all rest on that.
"""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

_HELD_SECONDS = 0.002


@dataclass(frozen=True, eq=False)
class Part:
    term: int  # the total to which it adds
    share: float  # of the whole work, at a guess


AnyPart = TypeVar("AnyPart", bound=Part)


class NoResultError(Exception):
    """Ends a task that has nothing to hand in."""


class Task:
    """What a worker and the dispatcher tell each other."""

    memory_limit: int | None = None  # the worker's own

    def __init__(self, seconds: float = math.inf) -> None:
        self.found = 0  # so far
        self.done = 0.0  # the fraction of the part
        self.likely_work = math.inf  # in all, if it can tell
        self.held = False  # Wait at the next check.
        self.recalled = False  # Hand in once that is cheap.
        self.cancelled = False  # Hand in now.
        self._end = time.monotonic() + seconds

    def report(self, done: float) -> None:
        self.done = done

    def is_over(self) -> bool:
        return self.recalled or time.monotonic() > self._end

    def check(self) -> None:
        while self.held and not self.cancelled:
            time.sleep(_HELD_SECONDS)
        if self.cancelled:
            raise NoResultError


class BriefTask(Task):
    """A task for the calling thread. It cancels itself before any limit could matter."""

    SECONDS = 0.1

    def __init__(self) -> None:
        super().__init__(self.SECONDS)

    def check(self) -> None:
        self.cancelled = self.is_over()
        super().check()


class Job(ABC, Generic[AnyPart]):
    """The count is the sum of the terms' totals, divided. A job can be pickled."""

    terms = 1
    divisor = 1
    side_files: Any = None  # the `SideFiles` of its checkpoint, unless it runs on a cluster

    @abstractmethod
    def first_parts(self) -> list[AnyPart]: ...

    @abstractmethod
    def advance(self, part: AnyPart, task: Task) -> tuple[int, list[AnyPart]]:
        """Work on a part. Return what was found, and the parts that remain. Any thread may."""

    def do_task(self, part: AnyPart, task: Task) -> tuple[int, list[AnyPart]]:
        """Advance, or hand the part back whole. An error in a future would keep its tables."""
        try:
            return self.advance(part, task)
        except NoResultError:
            return 0, [part]

    @abstractmethod
    def divide(self, part: AnyPart) -> list[AnyPart]:
        """Split a part for an idle worker, if that takes no work; or else return it alone."""

    def is_prompt(self, part: AnyPart) -> bool:
        """Tell whether a task hands a part in soon after its time is over."""
        return True

    def saved_form(self, part: AnyPart) -> tuple[int, list[AnyPart]]:
        """What a file keeps in place of a part: a count, and parts that make up the rest."""
        return 0, [part]

    @abstractmethod
    def fingerprint(self) -> Iterable[bytes]:
        """Everything on which the count, and the meaning of its parts, depend."""

    def earlier_fingerprints(self) -> list[Iterable[bytes]]:
        """Those that earlier releases gave this job. They are accepted, but never written."""
        return []

    def format_version(self, parts: Sequence[AnyPart]) -> int:
        """The earliest version of a checkpoint that can hold these parts."""
        return 1

    @abstractmethod
    def describe(self, part: AnyPart) -> dict[str, Any]:
        """Give a part's own fields as plain data."""

    @abstractmethod
    def read(self, term: int, share: float, fields: dict[str, Any]) -> AnyPart:
        """Undo `describe`. Raise ValueError unless the part is safe to run."""


@dataclass(frozen=True)
class Ledger(Generic[AnyPart]):
    """It is replaced, never changed, so that Ctrl-C cannot leave it half updated."""

    totals: tuple[int, ...]
    parts: tuple[AnyPart, ...]  # The last is taken first.

    def settled(self, part: AnyPart, found: int, rest: list[AnyPart]) -> "Ledger[AnyPart]":
        totals = (total + found * (term == part.term) for term, total in enumerate(self.totals))
        return Ledger(tuple(totals), (*(p for p in self.parts if p is not part), *rest))

    @property
    def share_left(self) -> float:
        return sum(part.share for part in self.parts)
