"""What a sweep of a small problem is likely to cost, from one order and without sweeping."""

import math

from tilewright._engine.memo.attempt import SETUP_WORK
from tilewright._engine.memo.order import Orders
from tilewright._engine.memo.remainder import Remainder
from tilewright._engine.memo.sweep import STAGE_WORK
from tilewright._engine.search.plan import Plan, Subproblem

# Measured over the benchmark's families: the work for each state of the order's model, which
# varies by 30 times either way, and the least share of its logarithm that a better order leaves.
_STATE_WORK, _LEAST_SHARE = 250, 0.75
_MOST_COST = 100


class Forecast:
    def __init__(self, plan: Plan, clues: Subproblem) -> None:
        self.orders = Orders(Remainder(plan, clues))
        cost, order = self.orders.first
        cost = min(cost, _MOST_COST)
        self.sure_work = SETUP_WORK * len(plan.tables.entry_item) + STAGE_WORK * len(order)
        self.likely_work = _STATE_WORK * math.exp(cost)
        self.least_work = math.exp(_LEAST_SHARE * cost)
