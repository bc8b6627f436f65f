"""Looking for one solution with value ordering and restarts, for any puzzle to use.

A plain search that errs near the root never gets back there. These runs take the option that
looks best, and start over, a little differently, once too much has failed.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, give_clues
from tilewright._kernels import compiled
from tilewright._kernels.search import state
from tilewright._model.tables import Int32s, Tables

_FAILURES = 256  # for the shortest run
_MEMORY = 0.9  # what is left of the weights after a restart

Pause = Callable[[], object]


class Prices(NamedTuple):
    """How options are compared. The cheapest is tried first, after adding its own bias."""

    closing: int = 0  # for each item that it closes to others, rather than shares by color
    crowding: int = 0  # the same, weighted by how many other options hold the item
    noise: int = 0  # the most that is added at random


class Restarts:
    """`options` is the solution once there is one; `impossible` is set if there is none."""

    def __init__(self, tables: Tables, bias: Int32s, chance: SeededRandom) -> None:
        self._plan = Plan(tables, listing=False, seed=None)
        self._arrays = self._plan.allocate_probe(bias)
        self._status, self._state = self._arrays.status[0], self._arrays.run[0]
        self._state["random"] = 1 + chance.below(2**62)
        self._runs, self._outcome = 0, state.GAVE_UP
        self.options: Int32s | None = None
        self.impossible = False

    @property
    def work(self) -> int:
        return int(self._status["work"])

    def search(self, prices: Prices, work: int, pause: Pause) -> None:
        """Make new runs until one settles the problem, or so much more work has been done."""
        self._outcome, self.options = state.GAVE_UP, None
        self._go_on([prices], work, pause)

    def learn(self, prices: Sequence[Prices], work: int, pause: Pause) -> None:
        """Go on, to the next solution. Runs take the prices in turn, and branch where they fail."""
        self._state["weighted"] = True
        if self.options is not None:
            self._outcome, self.options = state.GAVE_UP, None
        self._go_on(prices, work, pause)

    def _go_on(self, prices: Sequence[Prices], work: int, pause: Pause) -> None:
        run, deadline, weight = self._state, self.work + work, self._arrays.weight
        while self.work < deadline and self._outcome in (state.RUNNING, state.GAVE_UP):
            if self._outcome == state.GAVE_UP:
                run["closing"], run["crowding"], run["noise"] = prices[self._runs % len(prices)]
                self._runs += 1
                run["failures_left"] = _FAILURES * _luby(-(-self._runs // len(prices)))
                weight[:] = 1 + _MEMORY * (weight - 1)
                give_clues(self._arrays, self._plan.root)
            self._outcome = compiled.probe_slice(self._arrays, SLICE_WORK)
            pause()
        if self._outcome == state.FOUND:
            self.options = np.sort(self._arrays.chosen[: self._status["taken"]])
        self.impossible = self._outcome == state.EXHAUSTED


def _luby(run: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: it grows without bound, so the search is complete."""
    while run & (run + 1):
        run -= (1 << run.bit_length() - 1) - 1
    return (run + 1) // 2
