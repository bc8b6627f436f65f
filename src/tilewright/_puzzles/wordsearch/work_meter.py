"""The work spent on one word search. Only work steers the search: a clock can only stop it."""

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import Run
from tilewright._engine.search.restarts import Prices, Restarts
from tilewright._model.tables import Int32s, Tables

_WORK_PER_ENTRY = 150  # to set a problem up


class WorkMeter:
    def __init__(self, run: Run, seed: int) -> None:
        self.run, self.seed = run, seed
        self.chance = SeededRandom(seed, "word search")
        self.work = 0
        self.found = 0

    def afresh(self) -> "WorkMeter":
        """Start over as a new run with this seed would, but on the same clock."""
        return WorkMeter(self.run, self.seed)

    def spend(self, work: int = 0) -> None:
        self.work += work
        self.run.check(self.found, float)

    def restarts(self, tables: Tables, bias: Int32s) -> Restarts:
        self.spend(_WORK_PER_ENTRY * len(tables.entry_item))
        return Restarts(tables, bias, self.chance)

    def search(self, restarts: Restarts, prices: Prices, work: int) -> Int32s | None:
        before = restarts.work
        restarts.search(prices, work, self.spend)
        self.spend(restarts.work - before)
        return restarts.options
