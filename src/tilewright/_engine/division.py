"""Splitting a part in two for an idle worker, without searching it."""

from dataclasses import replace

import numpy as np

from tilewright._engine.parts import CoverPart
from tilewright._engine.search.plan import Plan
from tilewright._kernels.layout import Ints

_MOST_ITEMS = 64  # that are compared
_TAKEN = -1  # as an item's color: it matches none


def divide(plan: Plan, part: CoverPart) -> list[CoverPart]:
    """Split off the branches nearest the root, in halves. They would otherwise pass on whole."""
    if part.cases:
        return part.dealt(2)
    if top := part.forks_only(1):
        rest = replace(part, share=max(0, part.share - top[0].share), forks=part.forks[1:])
        return [*_halves(plan, top[0]), rest]
    return _halves(plan, part) if part.at_fork else [part]


def _halves(plan: Plan, part: CoverPart) -> list[CoverPart]:
    options = _branches(plan, part)
    if len(options) < 2:
        return [part]
    return [
        replace(part.without(half, part.share * (1 - len(half) / len(options))), sweep=False)
        for half in (options[::2], options[1::2])
    ]


def _branches(plan: Plan, part: CoverPart) -> Ints:
    """Find options of which each solution takes exactly one, or none if there are no such.

    Any open item that is covered once would be right, but only the one that the search branched
    on repeats no work. That is the item of the last excluded option with the fewest options left.
    """
    tables = plan.tables
    chosen, excluded, *_ = part.clues(tables)
    entries = tables.entries_of(chosen)
    items, colors = tables.entry_item[entries], tables.entry_color[entries]
    held = np.zeros(tables.items, np.int32)
    held[items] = np.where(colors, colors, _TAKEN)
    held[: tables.primaries][tables.upper > 1] = 0

    def live_holders(item: int) -> Ints:
        options = np.setdiff1d(plan.holders(item), excluded)
        entries = tables.entries_of(options)
        there = held[tables.entry_item[entries]]
        clashes = entries[(there != 0) & (there != tables.entry_color[entries])]
        return np.setdiff1d(options, np.searchsorted(tables.option_start, clashes, "right") - 1)

    items = tables.entry_item[tables.entries_of(excluded[-1:])]
    items = items[items < tables.primaries]
    items = items[(tables.lower[items] == 1) & (tables.upper[items] == 1)][:_MOST_ITEMS]
    return min(map(live_holders, items), key=len, default=items)
