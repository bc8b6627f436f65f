"""What a sweep of a small problem is likely to cost, from one order and without sweeping."""

import math

from tilewright._engine.memo.attempt import SETUP_WORK
from tilewright._engine.memo.order import MOST_COST, Orders, likely_work
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.memo.sweep import STAGE_WORK
from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import WORK_PER_SECOND

_COLOR_COST = 20  # The model understates colors, which are all in doubt from their first use.
_TRUSTED_WORK = WORK_PER_SECOND / 3
_LEAST_SHARE = 0.75  # of the logarithm of an order's cost, that a better order leaves


class Forecast:
    def __init__(self, plan: Plan, clues: Subproblem) -> None:
        self.orders = Orders(remainder := Remainder(plan, clues))
        cost, order = self.orders.first
        cost = min(cost, MOST_COST)
        self.sure_work = SETUP_WORK * len(plan.tables.entry_item) + STAGE_WORK * len(order)
        self.likely_work = likely_work(cost) * (_COLOR_COST if remainder.colors.any() else 1)
        self.least_work = math.exp(_LEAST_SHARE * cost)
        # The model overstates far only where items may stay uncovered, or in a long sweep.
        if plan.tables.is_exact.all():
            self.least_work = max(self.least_work, min(self.likely_work / 3, _TRUSTED_WORK))
