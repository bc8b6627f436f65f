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
_LEAST_DOUBT, _SURE_SECONDS = 2, 0.007
_START_SECONDS, _MOST_SLOWNESS = 0.0005, 2
_MOST_RISKED = 50  # times the search so far
_LEEWAY, _LEAST_PATIENCE = 5, WORK_PER_SECOND / 20  # The first is times the forecast.
_SHORT_WORK = 2 * WORK_PER_SECOND


class EarlyLook:
    """It watches the pace of a formula's first term, which is most of the work."""

    def __init__(self, job: CoverJob, term: Term, share: float) -> None:
        self._job, self._share, self._began = job, share, time.monotonic()
        entries = len(term.tables.entry_item)
        is_small = term.tables.items <= _MOST_ITEMS and entries <= _MOST_ENTRIES
        price = _FORECAST_WORK + _FORECAST_WORK_PER_ENTRY * entries
        self._worth = _WORTH_A_FORECAST * price if is_small and not term.is_listed else math.inf
        self._least_work = self._guess = 0.0
        self.patience = 0.0  # for the sweep, once that is favored
        self.seconds = 0.0  # of the search so far

    def favors_sweep(self, share_left: float) -> bool:
        now, searchers = time.monotonic(), self._job.searchers
        # A pause of the machine, or a first touch of memory, must not pass for a slow search.
        most = _START_SECONDS + _MOST_SLOWNESS * self._job.searched / WORK_PER_SECOND
        self.seconds = min(max(now - self._began, 1e-6), most)
        done = max(1 - share_left / self._share, 1e-30)
        before, self._guess = self._guess, self.seconds * WORK_PER_SECOND * (1 - done) / done
        # A guess that has just fallen is likely to fall as far again.
        guess = self._guess * (self._guess / before if before > self._guess else 1) / searchers
        if guess > self._worth:
            forecast = self._job.forecast(0)
            self._began += time.monotonic() - now
            self._least_work = forecast.least_work
            doubt = _LEAST_DOUBT + (_SURE_SECONDS / self.seconds) ** 2
            sure, likely = forecast.sure_work, forecast.likely_work
            # The guess has no bound while the first branch lasts, so what is risked must have one.
            is_small = likely < _MOST_RISKED * self.seconds * WORK_PER_SECOND
            if is_small and _LEAST_DOUBT * sure + doubt * likely < guess:
                most = _LEEWAY * (sure + likely) + _LEAST_PATIENCE
                self.patience = min(guess / _LEAST_DOUBT, most)
        return self.patience > 0

    def rules_out_sweep(self, work: float) -> bool:
        """Tell whether a search of so much work is short, and a sweep could hardly be shorter."""
        return work / self._job.searchers < min(self._least_work, _SHORT_WORK)
