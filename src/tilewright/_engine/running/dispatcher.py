"""Handing a ledger's parts to workers, and keeping to the run's limits meanwhile."""

import math
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, Generic, Protocol

from tilewright._engine.running.ledger import AnyPart, BriefTask, Job, Ledger, Task
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._errors import InputError, Stopped

if TYPE_CHECKING:
    from tilewright._engine.running.checkpoint import Checkpoint

_SAVE_SECONDS = 1.0
_PARTING_SECONDS = 0.1


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many tasks should be under way at once."""

    def submit(self, part: Any, seconds: float, scarce: bool) -> tuple[Any, Task]:
        """Start a task, and return its future. With `scarce`, other workers are left idle."""

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        """Wait briefly, and return the futures that are done."""

    def close(self) -> None: ...


class _Threads:
    def __init__(self, job: Job[Any], size: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._job, self.size = job, size
        self._pool = ThreadPoolExecutor(size, "tilewright-count")

    def submit(self, part: Any, seconds: float, scarce: bool) -> tuple[Any, Task]:
        task = Task(seconds)
        return self._pool.submit(self._job.do_task, part, task), task

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        from concurrent.futures import FIRST_COMPLETED, wait

        return wait(futures, POLL_SECONDS, FIRST_COMPLETED).done

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class _Watched(Task):
    def __init__(self, seconds: float, is_enough: Callable[[float], bool]) -> None:
        super().__init__(seconds)
        self._is_enough = is_enough

    def report(self, done: float) -> None:
        self.cancelled = self._is_enough(done)


class Dispatcher(Generic[AnyPart]):
    """Used by the calling thread alone."""

    def __init__(self, job: Job[AnyPart], run: Run) -> None:
        self._job, self._run = job, run
        self.ledger: Ledger[AnyPart]
        self.workers: Workers | None = None
        self._checkpoint: Checkpoint[AnyPart] | None = None
        self._tasks: dict[Any, tuple[AnyPart, Task]] = {}
        self._next_save = 0.0
        self._known = 0  # a lower bound from work that has since been replaced

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Open the ledger. However the block ends, the workers stop and the ledger is saved."""
        job, run = self._job, self._run
        with ExitStack() as stack:
            saved = None
            if run.settings.checkpoint is not None:
                from tilewright._engine.running.checkpoint import Checkpoint
                from tilewright._engine.running.side_files import SideFiles

                self._checkpoint = Checkpoint(run.settings.checkpoint, job)
                saved = stack.enter_context(self._checkpoint.held())
                if run.settings.cluster is None:
                    job.side_files = SideFiles(run.settings.checkpoint)
            self.ledger = saved or Ledger((0,) * job.terms, tuple(job.first_parts()))
            if run.settings.cluster is not None and self.ledger.parts:
                from tilewright._engine.running.cluster import Cluster

                self.workers = Cluster(job, run)
            stack.callback(self._close)
            run.resume_at(1 - self.ledger.share_left)
            self._save()
            yield

    @property
    def count(self) -> int:
        """The count, or while parts remain, a lower bound."""
        found = sum(task.found for _, task in self._tasks.values())
        count = (sum(self.ledger.totals) + found) // self._job.divisor
        return max(count, self._known) if self.ledger.parts else count

    def work_alone(self, seconds: float, is_enough: Callable[[float], bool]) -> None:
        """Work on the calling thread, which spares a small job the cost of starting others.

        `is_enough` is told now and then what share is left.
        """
        task = _Watched(seconds, lambda done: is_enough(self.ledger.share_left - part.share * done))
        while self.ledger.parts and not (task.is_over() or task.cancelled):
            part = self.ledger.parts[-1]
            self.ledger = self.ledger.settled(part, *self._job.advance(part, task))

    def try_briefly(self) -> None:
        """Do the next part on the calling thread, or leave it whole if it proves too long."""
        part = self.ledger.parts[-1]
        self.ledger = self.ledger.settled(part, *self._job.do_task(part, BriefTask()))

    def work(self, seconds: float = math.inf) -> None:
        """Have the workers count until nothing is left, or so much time has passed.

        Tasks that cannot hand in by then are held until the next call.
        """
        end = time.monotonic() + seconds
        for _, task in self._tasks.values():
            task.held = False
        while self.ledger.parts and (time.monotonic() < end or self._has_prompt_tasks()):
            workers = self.workers = self.workers or _Threads(self._job, self._run.threads)
            if (left := end - time.monotonic()) > 0:
                self._hand_out(workers, min(left, _SAVE_SECONDS) if self._checkpoint else left)
            if time.monotonic() > self._next_save:
                self._save()
            self.check()
            try:
                self._collect(workers)
            except Stopped as stop:
                stop.count = self._run.recount(self.count)
                raise
        for _, task in self._tasks.values():
            task.held = True

    def check(self) -> None:
        self._run.check(self.count, self._fraction_done)

    @property
    def likely_work(self) -> float:
        """What the tasks that are held expect to need."""
        return min((task.likely_work for _, task in self._tasks.values()), default=math.inf)

    def set_total(self, term: int, total: int, parts: Collection[AnyPart] = ()) -> None:
        """Take a term's count from elsewhere, with any parts that remain in place of its own."""
        self._known = self.count
        totals = (*self.ledger.totals[:term], total, *self.ledger.totals[term + 1 :])
        self.ledger = Ledger(totals, (*(p for p in self.ledger.parts if p.term != term), *parts))
        for future, (part, task) in list(self._tasks.items()):
            if part.term == term:
                task.cancelled = True
                del self._tasks[future]

    def _has_prompt_tasks(self) -> bool:
        return any(self._job.is_prompt(part) for part, _ in self._tasks.values())

    def _waiting(self) -> list[AnyPart]:
        begun = {part for part, _ in self._tasks.values()}
        return [part for part in self.ledger.parts if part not in begun]

    def _hand_out(self, workers: Workers, seconds: float) -> None:
        idle = workers.size - len(self._tasks)
        if idle <= 0:
            return
        waiting = self._waiting()
        dividing = waiting.copy()
        while dividing and len(waiting) < idle:
            dividing.remove(part := max(dividing, key=lambda part: part.share))
            if len(pieces := self._job.divide(part)) > 1:
                self.ledger = self.ledger.settled(part, 0, pieces)
                waiting = [*(other for other in waiting if other is not part), *pieces]
                dividing += pieces
        busy = sorted(self._tasks.values(), key=lambda pair: pair[0].share * (pair[1].done - 1))
        for part in waiting[::-1][:idle]:
            future, task = workers.submit(part, seconds, len(waiting) < idle)
            self._tasks[future] = part, task
        busy = busy or list(self._tasks.values())
        for _, task in busy[: max(0, idle - len(waiting))]:
            task.recalled = True

    def _collect(self, workers: Workers) -> None:
        for future in filter(self._tasks.__contains__, workers.wait(list(self._tasks))):
            part, _ = self._tasks.pop(future)
            self.ledger = self.ledger.settled(part, *future.result())

    def _fraction_done(self) -> float:
        under_way = sum(part.share * task.done for part, task in self._tasks.values())
        return 1 - self.ledger.share_left + under_way

    def _save(self) -> None:
        if self._checkpoint and self._checkpoint.save(self.ledger) and self._job.side_files:
            self._job.side_files.keep_only(self.ledger.parts)
        self._next_save = time.monotonic() + _SAVE_SECONDS / 2

    def _close(self) -> None:
        files = self._job.side_files
        try:
            with files.stopping(not self.ledger.parts) if files else nullcontext():
                for _, task in self._tasks.values():
                    task.cancelled = True
                end = time.monotonic() + _PARTING_SECONDS
                with suppress(InputError, Stopped):  # The end's first cause is the one to tell.
                    while self.workers and self._tasks and time.monotonic() < end:
                        self._collect(self.workers)
        finally:
            try:
                self._save()
            finally:
                if self.workers:
                    self.workers.close()
