"""Settling most of many small parts that only a quota joins: an item with several covers.

Give the quota the price at which the parts, each at its cheapest, about meet it. Say that no part
can shift the quota's covers by more than d. If a solution differs from that choice in over 4d + 1
parts, some of those can be put back at no cost, and the quota is still met. So the k cheapest
differ in few parts, and for each shift only the parts that make it most cheaply are in question.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tilewright._engine.cheapest.narrow import NarrowSweep
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.running.ledger import Task
from tilewright._engine.search.plan import Plan
from tilewright._kernels.cheapest.state import LOW_BITS
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_FEW_PARTS = 16


def settled(
    tables: Tables, quota: int, costs: Ints, size: int, memory: int, task: Task
) -> tuple[Ints, Ints]:
    """Return options to take and to exclude, which leave the least `size` costs as they are."""
    nothing = np.zeros(0, np.int64)
    tally = np.zeros(tables.options, bool)
    tally[tables.owners()[tables.entry_item == quota]] = True
    lower, upper = tables.lower.copy(), tables.upper.copy()
    lower[quota], upper[quota] = 0, tables.options
    plan = Plan(replace(tables, lower=lower, upper=upper), False, None)
    remainder = Remainder(plan, plan.root)
    sweep = NarrowSweep(remainder, costs, size, memory, tally)
    is_split = not remainder.failed and len(sweep.front.parts) >= _FEW_PARTS
    if not is_split or (ends := sweep.ends(task)) is None:
        return nothing, nothing
    ends = ends[np.lexsort((ends["key"], ends["slot"]))]
    part, covers = ends["slot"], ends["key"]
    cost = ends["low"].astype(object)  # for exact sums
    cost[ends["high"] > 0] += ends["high"][ends["high"] > 0].astype(object) << LOW_BITS
    given = int(tally[remainder.taken].sum())
    least, most = int(tables.lower[quota]) - given, int(tables.upper[quota]) - given
    choice = _priced_choice(part, covers, cost, least, most, task)
    options, forks, _ = sweep.walk(ends["step"][choice])

    change, extra = covers - covers[choice][part], cost - cost[choice][part]
    enough = size + size.bit_length() * (4 * int(np.ptp(change)) + 2)
    is_open = np.zeros(len(choice), bool)
    for amount in np.unique(change[change != 0]):
        task.check()
        rows = np.flatnonzero(change == amount)
        is_open[part[rows[_in_order(extra[rows])[:enough]]]] = True
    # A fork is a change that does not shift the quota. Each part's steps lie together.
    steps = sweep.front.steps
    forks = forks[np.lexsort((steps["low"][forks], steps["high"][forks]))]
    by_step = np.argsort(last := ends["step"][choice])
    owners = by_step[np.searchsorted(last[by_step], forks)]
    is_open[owners[np.sort(np.unique(owners, return_index=True)[1])[:enough]]] = True

    is_settled = np.zeros(tables.options, bool)
    is_settled[remainder.position] = ~is_open[sweep.part_of]
    taken = options[is_settled[options]]
    is_settled[taken] = False
    return taken, np.flatnonzero(is_settled)


def _priced_choice(part: Ints, covers: Ints, cost: Ints, least: int, most: int, task: Task) -> Ints:
    """Pick a row for each part: climb their lower hulls, the gentlest slopes first."""
    hull = np.arange(len(part))
    while True:
        task.check()
        is_edge, run, rise = np.diff(part[hull]) == 0, np.diff(covers[hull]), np.diff(cost[hull])
        bend = np.flatnonzero(is_edge[:-1] & is_edge[1:])
        above = bend[rise[bend] * run[bend + 1] > rise[bend + 1] * run[bend]]
        if not len(above):
            break
        hull = np.delete(hull, above + 1)
    choice = np.flatnonzero(np.diff(part, prepend=-1))
    tops, run, rise = hull[1:][is_edge], run[is_edge], rise[is_edge]
    order = _in_order(rise * (math.lcm(*np.unique(run).tolist()) // run.astype(object)))
    before = covers[choice].sum() + np.cumsum(run[order]) - run[order]
    climbed = tops[order[(before < least) | (rise[order] < 0) & (before < most)]]
    np.maximum.at(choice, part[climbed], climbed)
    return choice


def _in_order(numbers: Ints) -> Ints:
    """Sort Python's integers by their places, stably, and quickly if they fit in a word."""
    with suppress(OverflowError):
        numbers = numbers.astype(np.int64)
    return np.argsort(numbers, kind="stable")
