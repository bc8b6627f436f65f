"""Leaving a small count's search in its first milliseconds, if a sweep will be far quicker."""

import math
import time

from tilewright._engine.cover_job import CoverJob
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._engine.terms import Term

_MOST_ITEMS, _MOST_ENTRIES = 4096, 100_000  # A forecast is made on the calling thread.
_FORECAST_WORK, _FORECAST_WORK_PER_ENTRY = 2_500_000, 300
_WORTH_A_FORECAST = 25  # times its work
# A young search's pace may be far off, so then a sweep must look many times better.
_LEAST_DOUBT, _SURE_SECONDS = 2, 0.004
_SHORT_WORK = 2 * WORK_PER_SECOND


class EarlyLook:
    """It watches the pace of a formula's first term, which is most of the work."""

    def __init__(self, job: CoverJob, term: Term, share: float) -> None:
        self._job, self._share, self._began = job, share, time.monotonic()
        entries = len(term.tables.entry_item)
        is_small = term.tables.items <= _MOST_ITEMS and entries <= _MOST_ENTRIES
        price = _FORECAST_WORK + _FORECAST_WORK_PER_ENTRY * entries
        self._worth = _WORTH_A_FORECAST * price if is_small and not term.is_listed else math.inf
        self._least_work = 0.0
        self.patience = 0.0  # for the sweep, once that is favored
        self.seconds = self.guess = 0.0  # the search so far, and its work to come on each thread

    def favors_sweep(self, share_left: float) -> bool:
        now, searchers = time.monotonic(), self._job.searchers
        self.seconds = max(now - self._began, 1e-6)
        done = max(1 - share_left / self._share, 1e-30)
        self.guess = self.seconds * WORK_PER_SECOND * (1 - done) / done / searchers
        if self.guess > self._worth:
            forecast = self._job.forecast(0)
            self._began += time.monotonic() - now
            self._least_work = forecast.least_work
            doubt = _LEAST_DOUBT + (_SURE_SECONDS / self.seconds) ** 2
            if _LEAST_DOUBT * forecast.sure_work + doubt * forecast.likely_work < self.guess:
                self.guess = min(self.guess, _SHORT_WORK / 4 + 8 * forecast.likely_work)
                self.patience = self.guess / _LEAST_DOUBT
        return self.patience > 0

    def rules_out_sweep(self, work: float) -> bool:
        """Tell whether a search of so much work is short, and a sweep could hardly be shorter."""
        return work / self._job.searchers < min(self._least_work, _SHORT_WORK)
