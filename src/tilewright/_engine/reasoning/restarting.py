"""Restarts as a technique: runs that branch where earlier ones failed."""

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.search.restarts import Prices, Restarts
from tilewright._engine.technique import FEW, Finding, Settles, Technique
from tilewright._model.tables import Tables

_PRICES = (Prices(crowding=100, noise=30), Prices(crowding=100, noise=200))


class Restarting(Technique):
    name = "restarts"
    settles = Settles.SOME
    share = 2.0

    def __init__(self, tables: Tables, run: Run) -> None:
        self._tables, self._seed, self._found = tables, run.settings.seed or 0, 0
        self._restarts: Restarts | None = None

    def turn(self, work: float, task: Task) -> Finding:
        if (restarts := self._restarts) is None:
            bias = np.zeros(self._tables.options, np.int32)
            chance = SeededRandom(self._seed, "race")
            restarts = self._restarts = Restarts(self._tables, bias, chance)
        restarts.learn(_PRICES, int(work), task.check)
        self.spent = restarts.work
        if restarts.options is None:
            return Finding((), restarts.impossible)
        self._found += 1
        # Its runs are independent, so it may find the same solutions again and again.
        self.share = 2 / self._found
        self.gave_up = "it has found many solutions" if self._found == FEW else ""
        return Finding([Batch.of([restarts.options])])
