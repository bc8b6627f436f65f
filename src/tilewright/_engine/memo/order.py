"""Choosing the order of a sweep from the structure of a problem."""

import math
from typing import NamedTuple

import numpy as np

from tilewright._engine.memo.remainder import Remainder, index
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import Ordering

_AGINGS = (0.0, 0.02, 0.3)
_WIDESPREAD = 0.65
_OPTIONAL_HANDICAP = 3.0


class Lifetimes(NamedTuple):
    """How an order deals out the options in stages, and how long that keeps each item open."""

    sequence: Ints  # the options, stage by stage
    starts: Ints  # stage -> its first place in that; one extra at the end
    first: Ints  # item -> its first stage
    last: Ints  # and its last, or -1 if it has none
    component: Ints  # Items of different components are never open together.
    share: Ints  # of its component's stages


def lifetimes(remainder: Remainder, order: Ints) -> Lifetimes:
    items = len(remainder.holders)
    rank, step = np.full(items, items), np.full(remainder.options, items)
    rank[order] = np.arange(len(order))
    np.minimum.at(step, remainder.entry_option, rank[remainder.entry_item])
    sequence = np.argsort(step, kind="stable")
    shares_stage = np.zeros(items + 1, dtype=bool)
    shares_stage[: len(order)] = remainder.is_exclusive[order]
    begins = (np.diff(step[sequence], prepend=-1) > 0) | ~shares_stage[step[sequence]]
    stages, stage = int(begins.sum()), np.empty_like(step)
    stage[sequence] = np.cumsum(begins) - 1

    first, last = np.full(items, stages), np.full(items, -1)
    np.minimum.at(first, remainder.entry_item, stage[remainder.entry_option])
    np.maximum.at(last, remainder.entry_item, stage[remainder.entry_option])
    opening, closing = (np.bincount(end[last >= 0], minlength=stages + 1) for end in (first, last))
    component = np.cumsum(np.append(0, np.cumsum(opening - closing)[:-1] == 0))
    share = (last - first) / np.bincount(component)[component[first]]
    starts = np.append(np.flatnonzero(begins), remainder.options)
    return Lifetimes(sequence, starts, first, last, component[first], share)


def best_order(remainder: Remainder) -> Ints | None:
    """List the items that lead the stages, or return None if every order found is too wide."""
    items, nothing = len(remainder.holders), np.zeros(0, np.int32)
    lists = index(remainder.entry_option, remainder.entry_item, remainder.options, items)
    doubt = np.log2(np.maximum(np.maximum(remainder.upper, 1) + 1, remainder.colors))
    reach = np.diff(lists["option_start"])[remainder.entry_option]
    spread = np.bincount(remainder.entry_item, reach, items)

    def grow(may_lead: Ints, opening: Ints, aging: float) -> tuple[float, Ints]:
        opening = opening[may_lead[opening]]
        starts = np.concatenate(
            [opening, np.lexsort((spread, ~may_lead, remainder.component))]
        ).astype(np.int32)
        scratch = ("order", "front", "opened", "tally", "touched", "best")
        arrays = Ordering(
            **lists,
            **{name: np.zeros(items + 1, np.int32) for name in scratch},
            doubt=doubt,
            may_lead=may_lead.astype(np.int32),
            starts=starts,
            left=remainder.holders.astype(np.int32),
            decided=np.zeros(remainder.options, np.int32),
        )
        steps, cost = compiled.grow_order(arrays, len(starts), len(opening), aging)
        return cost, arrays.order[:steps]

    # An item with colors needs a stage for each option. One that may stay uncovered makes a
    # good leader only if it seldom does, like an optional cell of a board.
    needed, trials = remainder.lower > 0, []
    for may_lead, handicap in [(needed, 0.0), (remainder.colors == 0, _OPTIONAL_HANDICAP)]:
        if handicap and not (may_lead & ~needed & (remainder.holders > 0)).any():
            continue
        found = [grow(may_lead, nothing, 0.0)]
        if found[0][0] < math.inf:
            # Items that stay open long, like pieces, are best left to close by themselves.
            is_local = may_lead & (lifetimes(remainder, found[0][1]).share < _WIDESPREAD)
            if may_lead.sum() > is_local.sum() > may_lead.sum() / 2:
                may_lead, found = is_local, []
            for aging in _AGINGS:
                cost, order = grow(may_lead, nothing, aging)
                # A front starts round and ends straight, so the way back makes a good start.
                found += [(cost, order), grow(may_lead, order[: len(order) // 2 : -1], aging)]
        found.append(grow(may_lead, np.arange(items), 0.0))
        trials += [(cost + handicap, order) for cost, order in found]
    cost, order = min(trials, key=lambda trial: trial[0])
    return order if cost < math.inf else None
