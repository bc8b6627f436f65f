"""Presolve: a smaller problem whose solutions map back exactly."""

import numpy as np

from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.presolved import Presolved
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import SLICE_WORK
from tilewright._engine.search.shuffle import shuffled
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.reasoning.state import Blocking
from tilewright._model.tables import Tables

_MOST_PASSES = 8
_BLOCKING_WORK, _BLOCKING_WORK_PER_ENTRY = 2 * SLICE_WORK, 1000  # for a pass
_WORTH_A_PASS = 0.01  # of the options, gone in the last one


def presolve(tables: Tables, seed: int | None, merge_twins: bool, task: Task) -> Presolved:
    """Make the forced moves, and drop the options that block an item, for as long as that pays."""
    done = Presolved(tables, np.arange(tables.options), np.zeros(0, int))
    plan = Plan(tables, False, None)
    excluded: Ints = tables.unusable
    for number in range(_MOST_PASSES):
        remainder = Remainder(plan, Subproblem(plan.root.chosen, excluded))
        task.check()
        if remainder.failed:
            done.failed = True
            return done
        done.taken = np.append(done.taken, done.position[remainder.taken])
        done.tables = remainder.part(remainder.position)[0]
        done.position = done.position[remainder.position]
        plan = Plan(done.tables, False, None)
        is_slowing = number and len(excluded) < _WORTH_A_PASS * done.tables.options
        if is_slowing or number == _MOST_PASSES - 1 or not len(excluded := _blocking(plan, task)):
            break
    if merge_twins:
        _merge_twins(done)
    if seed is not None:
        done.tables, order = shuffled(done.tables, seed)
        done.position = done.position[order]
    return done


def _blocking(plan: Plan, task: Task) -> Ints:
    tables = plan.tables
    suspects, listed_for = np.zeros((2, tables.options), np.int32)
    state = Blocking(
        plan.matrix,
        tables.bounds()[1] == 1,
        np.zeros(tables.options, bool),
        suspects,
        listed_for,
        np.zeros(tables.items, np.int32),
        np.zeros(2, np.int64),
    )
    most = _BLOCKING_WORK + _BLOCKING_WORK_PER_ENTRY * len(tables.entry_item)
    while not compiled.block_slice(state, tables.primaries, SLICE_WORK) and state.cursor[1] < most:
        task.check()
    return np.flatnonzero(state.is_blocked).astype(np.int32)


def _merge_twins(done: Presolved) -> None:
    """Keep one of each set of equal options, if they rule one another out."""
    tables, chance = done.tables, SeededRandom(0, "twins")
    if not tables.options:
        return
    starts, item, color = tables.option_start, tables.entry_item, tables.entry_color
    marks = chance.fractions(tables.items)[item] * (1 + chance.fractions(tables.colors))[color]
    hashes = np.add.reduceat((marks * 2**52).astype(np.int64), starts[:-1])
    clashes = np.logical_or.reduceat((tables.bounds()[1][item] == 1) & (color == 0), starts[:-1])
    _, group, sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    equal: dict[frozenset[tuple[int, int]], list[int]] = {}
    for option in np.flatnonzero(clashes & (sizes[group] > 1)).tolist():
        own = slice(starts[option], starts[option + 1])
        entries = frozenset(zip(item[own].tolist(), color[own].tolist(), strict=True))
        equal.setdefault(entries, []).append(option)
    if spare := [option for twins in equal.values() for option in twins[1:]]:
        for twins in (done.position[twins].tolist() for twins in equal.values()):
            done.twins[twins[0]] = twins
        done.tables = tables.only(kept := np.delete(np.arange(tables.options), spare))
        done.position = done.position[kept]
