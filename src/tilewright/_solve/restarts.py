"""Looking for one solution with value ordering and restarts, for any puzzle to use.

A plain search that errs near the root never gets back there. These runs take the option that
looks best, and start over, a little differently, once too much has failed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tilewright._cover.problem import Problem
from tilewright._cover.tables import Int32s, Tables
from tilewright._kernels.search import state
from tilewright._running.background import WarmUp
from tilewright._running.dice import Dice
from tilewright._solve.plan import Plan
from tilewright._solve.searcher import SLICE_WORK, give_clues

_FAILURES = 256  # for the shortest run


@dataclass(frozen=True)
class Prices:
    """How options are compared. The cheapest is tried first, after adding its own bias."""

    closing: int = 0  # for each item that it closes to others, rather than shares by color
    crowding: int = 0  # the same, weighted by how many other options hold the item
    noise: int = 0  # the most that is added at random


class Restarts:
    """`options` is the solution once there is one; `impossible` is set if there is none."""

    def __init__(self, tables: Tables, bias: Int32s, dice: Dice) -> None:
        self._plan = Plan(tables, listing=False, seed=None)
        self._arrays = self._plan.allocate_probe(bias)
        self._status, self._run = self._arrays.status[0], self._arrays.run[0]
        self._run["random"] = 1 + dice.below(2**62)
        self._runs = 0
        self.options: Int32s | None = None
        self.impossible = False

    @property
    def work(self) -> int:
        return int(self._status["work"])

    def search(self, prices: Prices, work: int, between_slices: Callable[[], object]) -> None:
        """Make runs until one settles the problem, or so much more work has been done."""
        from tilewright._kernels.search.probe import probe_slice

        run, deadline, outcome = self._run, self.work + work, state.GAVE_UP
        run["closing"], run["crowding"], run["noise"] = (
            prices.closing,
            prices.crowding,
            prices.noise,
        )
        self.options = None
        while self.work < deadline and outcome in (state.RUNNING, state.GAVE_UP):
            if outcome == state.GAVE_UP:
                self._runs += 1
                run["failures_left"] = _FAILURES * _luby(self._runs)
                give_clues(self._arrays, self._plan.root)
            outcome = probe_slice(self._arrays, SLICE_WORK)
            between_slices()
        if outcome == state.FOUND:
            self.options = np.sort(self._arrays.chosen[: self._status["taken"]])
        self.impossible = outcome == state.EXHAUSTED


def _luby(run: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ...: it grows without bound, so the search is complete."""
    while run & (run + 1):
        run -= (1 << run.bit_length() - 1) - 1
    return (run + 1) // 2


def _exercise() -> None:
    Restarts(Problem()._tables(), np.zeros(0, np.int32), Dice(0, "")).search(Prices(), 1, int)


warm_up = WarmUp(_exercise)
