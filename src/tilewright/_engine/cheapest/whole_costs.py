"""The engines take whole costs from 0. Here any others are turned into those, and back."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.cheapest.by_parts import CheapestByParts
from tilewright._engine.running.run import Run
from tilewright._errors import Stopped
from tilewright._kernels.layout import Ints
from tilewright._model.storage import MAX_NUMBER, Cost
from tilewright._model.tables import Tables

_ROOMY_SUM = 2**50  # Costs that add up to less suit CP-SAT too.
_LEAST_DIGITS = 9


def cheapest(
    tables: Tables,
    given: Mapping[int, Cost],
    size: int,
    run: Run,
    answers: Callable[[Batch], Iterable[Any]],
) -> list[Any]:
    """`given` has the costs that are not 0, by option."""
    costs, options = np.zeros(tables.options, np.int64), tables.options
    is_whole = all(cost.__class__ is int for cost in given.values())
    scale, values = (1, given.values()) if is_whole else _scaled(list(given.values()))
    costs[np.fromiter(given, np.int64)] = np.fromiter(values, np.int64)
    offset = _add_taxes(tables, costs)
    if len(negative := np.flatnonzero(costs < 0)):
        tables, offset = _with_opposites(tables, negative), offset + sum(costs[negative].tolist())
        costs = np.append(np.maximum(costs, 0), -costs[negative])
    best = CheapestByParts(tables, costs, size)

    def found() -> list[Any]:
        rows = best.solutions().rows()
        return list(answers(Batch.of_rows(np.where(rows < options, rows, -1))))

    try:
        best.find(run)
    except Stopped as stop:
        stop.best, least = found(), best.bound() + offset
        # Each cost may have been rounded up by a half.
        rounding = 0 if is_whole else Fraction(len(given), 2)
        stop.bound = least if is_whole else math.nextafter((least - rounding) / scale, -math.inf)
        raise
    return found()


def _scaled(costs: list[Cost]) -> tuple[Any, list[int]]:
    """Multiply by a power of 10, so that decimals such as 0.1 stay exact, and round."""
    sizes = list(map(abs, costs))
    power = math.floor(math.log10(_ROOMY_SUM) - math.log10(math.fsum(sizes)))
    if power + math.log10(min(sizes)) < _LEAST_DIGITS:
        power = math.floor(math.log10(MAX_NUMBER) - math.log10(max(sizes)) - 1e-9)
    context, power = Context(prec=60), max(0, power)
    return Fraction(10**power), [round(context.scaleb(Decimal(str(c)), power)) for c in costs]


def _add_taxes(tables: Tables, costs: Ints) -> int:
    """Lift negative costs by a tax on an item with equal bounds. Return what to add to a sum."""
    if costs.min(initial=0) >= 0:
        return 0
    owner, item = tables.owners(), tables.entry_item
    entries = np.flatnonzero(tables.is_exact[item] & (costs[owner] < 0))
    entries = entries[np.unique(owner[entries], return_index=True)[1]]
    tax = np.zeros(tables.items, np.int64)
    np.maximum.at(tax, item[entries], -costs[owner[entries]])
    if (np.bincount(owner, tax[item], tables.options) + costs).max() > MAX_NUMBER:
        return 0
    np.add.at(costs, owner, tax[item])
    return -sum(map(math.prod, zip(tax.tolist(), tables.lower.tolist(), strict=False)))


def _with_opposites(tables: Tables, options: Ints) -> Tables:
    """Add an option for leaving out each of these, so that it can bear the cost instead."""
    count, ones = len(options), np.ones(len(options), int)
    opposites = np.arange(tables.options, tables.options + count)
    more = np.tile(np.arange(count), 2)
    return tables.with_items(ones, ones, np.append(options, opposites), more, count)
