"""A sweep that may turn out too slow, or too large."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tilewright._engine.memo.factors import factors
from tilewright._engine.memo.growth import Growth
from tilewright._engine.memo.order import Orders
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.memo.saving import resumed, run_saving
from tilewright._engine.memo.schedule import MOST_KEY_BITS, Schedule
from tilewright._engine.memo.sweep import Sweep
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import NoResultError, Task
from tilewright._engine.running.memory import return_freed_memory
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import LIMB_BITS, LIMB_MASK
from tilewright._model.tables import Tables

if TYPE_CHECKING:
    from tilewright._engine.running.side_files import SideFile

SETUP_WORK, _SETUP_BYTES = 3000, 150  # for each entry
_MOST_MOVES = 1 << 19  # that are traced at once
_FREE_SHARE = 0.01  # of the patience, within which growth says little
_BRIEF_SECONDS = 0.05  # A sweep this short has had little memory to free.
_HALVING_COST = 4  # Halving goes on until the halves fit, and they repeat much of one another.


class _TooSlowError(Exception):
    pass


@dataclass
class Attempt:
    """It has one of the first three, or else was given up."""

    count: int | None = None
    halves: tuple[Ints, Ints] | None = None  # the options that each excludes
    factors: Sequence[Tables] = ()
    needs_patience: bool = False  # whether more of it could help
    work: float = 0.0
    _remainder: Remainder | None = None
    _sweep: Sweep | None = None

    @property
    def at_once(self) -> int:
        """How many solutions to ask of it at a time."""
        assert self._sweep is not None
        return 1 + _MOST_MOVES // (1 + len(self._sweep.steps))

    def draw(self, samples: int, chance: SeededRandom, task: Task) -> list[Ints]:
        """Draw solutions uniformly, from a sweep that has kept its steps."""
        rows: list[Ints] = []
        while size := min(self.at_once, samples - len(rows)):
            rows += self._walk_back(size, lambda _, paths: chance.uniform_below(paths), task)
        return rows

    def of_ranks(self, ranks: Sequence[int], task: Task) -> list[Ints]:
        """Give the solutions that have these numbers, from 0."""
        left = list(ranks)

        def digit(walker: int, paths: int) -> int:
            left[walker], rank = divmod(left[walker], paths)
            return rank

        return self._walk_back(len(left), digit, task)

    def _walk_back(self, samples: int, choose: Callable[[int, int], int], task: Task) -> list[Ints]:
        sweep, remainder = self._sweep, self._remainder
        assert sweep is not None and remainder is not None and self.count
        schedule, limbs = sweep.schedule, 1 + max((step.limbs for step in sweep.steps), default=0)
        walkers = np.zeros((samples, 3 + limbs), np.int64)
        moves = np.zeros((len(sweep.steps), samples), np.int32)
        walkers[:, :2] = sweep.last_state
        for number, step in reversed(list(enumerate(sweep.steps))):
            task.check()
            if step.paths > 1:  # Otherwise the ranks are all 0 by now, or still in use.
                ranks = [choose(k, step.paths) << schedule.key_bits for k in range(samples)]
                for limb in range(limbs + 1):
                    walkers[:, 2 + limb] = [rank >> LIMB_BITS * limb & LIMB_MASK for rank in ranks]
            compiled.trace(*step[:4], walkers.ravel(), samples, 3 + limbs, moves[number])
        options = np.where(moves, moves + np.array(schedule.starts[:-1], int)[:, None] - 1, -1)
        position = schedule.position.astype(np.int32)
        return [np.append(remainder.taken, position[row[row >= 0]]) for row in options.T]


def attempt_sweep(
    plan: Plan,
    clues: Subproblem,
    task: Task,
    *,
    memory: int,
    threads: int,
    patience: float,
    keep: bool = False,
    orders: Orders | None = None,
    file: "SideFile | None" = None,
) -> Attempt:
    """Sweep, unless it comes to look like more work than `patience`.

    With `keep` it can be drawn from, and only the memory and the patience decide how it ends.
    `orders` are those of the same clues, if they have been begun. It goes on from what `file`
    holds, and is saved there.
    """
    began, result = time.monotonic(), None
    # The error is dropped and raised anew, because its traceback holds all the tables.
    with suppress(NoResultError):
        result = _attempt(plan, clues, task, memory, threads, patience, keep, orders, file)
    if time.monotonic() - began > _BRIEF_SECONDS:
        return_freed_memory()
    if result is None:
        raise NoResultError
    return result


def _attempt(
    plan: Plan,
    clues: Subproblem,
    task: Task,
    memory: int,
    threads: int,
    patience: float,
    keep: bool,
    orders: Orders | None,
    file: "SideFile | None",
) -> Attempt:
    entries = len(plan.tables.entry_item)
    if (setup := SETUP_WORK * entries) > patience and not (file and file.exists):
        return Attempt(needs_patience=True)
    if (memory := memory - _SETUP_BYTES * entries) < 0:
        return Attempt()
    remainder = orders.remainder if orders else Remainder(plan, clues)
    if remainder.failed:
        return Attempt(0)
    if not keep and (parts := factors(remainder)):
        return Attempt(factors=parts)
    if file and (saved := resumed(file, remainder, memory, threads, task)):
        sweep, schedule = saved[0], saved[0].schedule
        patience = max(patience + sweep.work, saved[1])  # What is done costs nothing more.
    elif (order := (orders or Orders(remainder)).best()) is not None:
        schedule = Schedule(remainder, order, min(MOST_KEY_BITS, memory.bit_length() - 8))
        sweep = Sweep(schedule, memory, 1 if keep else threads, keep)
    else:
        return Attempt()
    earlier, growth = sweep.work, Growth(schedule.stages)  # The first is of other runs.

    def pause() -> None:
        task.check()
        likely = feared = sweep.likely_work
        growth.note(sweep.done, sweep.work, sweep.work + sweep.stage_work)
        if sweep.ends:
            feared = sweep.work + sweep.ends.likely_work * sweep.ends.growth.feared
        elif sweep.work_so_far > _FREE_SHARE * patience:
            feared *= growth.feared
        if feared > patience:
            raise _TooSlowError
        if sweep.ends:
            task.done, task.likely_work = sweep.ends.work / likely, likely - earlier
            return
        done = min(sweep.work / likely, sweep.done / schedule.stages)
        task.done = done**2
        task.likely_work = sweep.work / done - earlier if done else task.likely_work

    try:
        if file:
            run_saving(sweep, pause, file, patience)
        else:
            sweep.run(pause)
    except _TooSlowError:
        return Attempt(needs_patience=True, work=setup + sweep.work_so_far)
    except MemoryError:
        is_worth_it = _HALVING_COST * sweep.likely_work < patience
        return Attempt(halves=schedule.halves(sweep.done) if is_worth_it else None)
    return Attempt(sweep.count, _remainder=remainder, _sweep=sweep if keep else None)
