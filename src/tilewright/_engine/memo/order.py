"""Choosing the order of a sweep from the structure of a problem."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilewright._engine.memo.remainder import Remainder, index
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import Ordering

_AGINGS = (0.0, 0.02, 0.3)
_WIDESPREAD = 0.65
_OPTIONAL_HANDICAP = 3.0
_ORDER_WORK, _ORDER_WORK_PER_ENTRY, _ORDERS_SHARE = 200_000, 250, 0.04
# Measured over the benchmark's families: the work for each state of the model, which varies by 30
# times either way.
_STATE_WORK = 250
MOST_COST = 100
_NOTHING = np.zeros(0, np.int32)


class Grown(NamedTuple):
    cost: float  # the logarithm of its states, by a model
    order: Ints


class Lifetimes(NamedTuple):
    """How an order deals out the options in stages, and how long that keeps each item open."""

    sequence: Ints  # the options, stage by stage
    starts: Ints  # stage -> its first place in that; one extra at the end
    first: Ints  # item -> its first stage
    last: Ints  # and its last, or -1 if it has none
    component: Ints  # Items of different components are never open together.
    share: Ints  # of its component's stages


def likely_work(cost: float) -> float:
    return _STATE_WORK * math.exp(min(cost, MOST_COST))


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
    component = np.cumsum(np.append([0], np.cumsum(opening - closing)[:-1] == 0))
    share = (last - first) / np.bincount(component)[component[first]]
    starts = np.append(np.flatnonzero(begins), remainder.options)
    return Lifetimes(sequence, starts, first, last, component[first], share)


class Orders:
    """Orders of the items that lead the stages. One is grown at once, for a first idea."""

    def __init__(self, remainder: Remainder) -> None:
        self.remainder, items = remainder, len(remainder.holders)
        self._lists = index(remainder.entry_option, remainder.entry_item, remainder.options, items)
        reach = np.diff(self._lists["option_start"])[remainder.entry_option]
        self._spread = np.bincount(remainder.entry_item, reach, items)
        self.first = self._grow(remainder.lower > 0, _NOTHING, 0.0)

    def best(self) -> Ints | None:
        """Return None if every order found is too wide.

        Growing orders stops once it has taken a small share of what the best so far promises.
        """
        price = _ORDER_WORK + _ORDER_WORK_PER_ENTRY * len(self.remainder.entry_item)
        best, spent, trials = self.first, price, self._trials()
        while spent < _ORDERS_SHARE * likely_work(best.cost) and (trial := next(trials, None)):
            best, spent = min(best, trial, key=lambda grown: grown.cost), spent + price
        return best.order if best.cost < math.inf else None

    def _trials(self) -> Iterator[Grown]:
        remainder = self.remainder
        needed = remainder.lower > 0
        yield from self._variants(needed, self.first)
        # An item with colors needs a stage for each option. One that may stay uncovered makes a
        # good leader only if it seldom does, like an optional cell of a board.
        if ((plain := remainder.colors == 0) & ~needed & (remainder.holders > 0)).any():
            first = self._grow(plain, _NOTHING, 0.0)
            for cost, order in itertools.chain([first], self._variants(plain, first)):
                yield Grown(cost + _OPTIONAL_HANDICAP, order)

    def _variants(self, may_lead: Ints, first: Grown) -> Iterator[Grown]:
        if first.cost < math.inf:
            # Items that stay open long, like pieces, are best left to close by themselves.
            is_local = may_lead & (lifetimes(self.remainder, first.order).share < _WIDESPREAD)
            has_changed = may_lead.sum() > is_local.sum() > may_lead.sum() / 2
            may_lead = is_local if has_changed else may_lead
            for aging in _AGINGS:
                grown = first
                if aging or has_changed:
                    yield (grown := self._grow(may_lead, _NOTHING, aging))
                # A front starts round and ends straight, so the way back makes a good start.
                yield self._grow(may_lead, grown.order[: len(grown.order) // 2 : -1], aging)
        yield self._grow(may_lead, np.arange(len(may_lead)), 0.0)

    def _grow(self, may_lead: Ints, opening: Ints, aging: float) -> Grown:
        remainder, opening = self.remainder, opening[may_lead[opening]]
        starts = np.concatenate(
            [opening, np.lexsort((self._spread, ~may_lead, remainder.component))]
        ).astype(np.int32)
        scratch = ("order", "front", "opened", "tally", "touched", "best")
        arrays = Ordering(
            **self._lists,
            **{name: np.zeros(len(may_lead) + 1, np.int32) for name in scratch},
            doubt=remainder.doubt,
            may_lead=may_lead.astype(np.int32),
            starts=starts,
            left=remainder.holders.astype(np.int32),
            decided=np.zeros(remainder.options, np.int32),
        )
        steps, cost = compiled.grow_order(arrays, len(starts), len(opening), aging)
        return Grown(cost, arrays.order[:steps])
