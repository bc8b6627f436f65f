"""The work spent on one word search. Only work steers the search: a clock can only stop it."""

from tilewright._cover.tables import Int32s, Tables
from tilewright._running.control import Control
from tilewright._running.dice import Dice
from tilewright._solve.restarts import Prices, Restarts

_WORK_PER_ENTRY = 150  # to set a problem up


class Effort:
    def __init__(self, control: Control, seed: int) -> None:
        self.control, self.seed = control, seed
        self.dice = Dice(seed, "word search")
        self.work = 0
        self.found = 0

    def afresh(self) -> "Effort":
        """Start over as a new run with this seed would, but on the same clock."""
        return Effort(self.control, self.seed)

    def spend(self, work: int = 0) -> None:
        self.work += work
        self.control.check(self.found, float)

    def restarts(self, tables: Tables, bias: Int32s) -> Restarts:
        self.spend(_WORK_PER_ENTRY * len(tables.entry_item))
        return Restarts(tables, bias, self.dice)

    def search(self, restarts: Restarts, prices: Prices, work: int) -> Int32s | None:
        before = restarts.work
        restarts.search(prices, work, self.spend)
        self.spend(restarts.work - before)
        return restarts.options
