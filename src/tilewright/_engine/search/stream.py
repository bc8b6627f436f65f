"""A listing by the plain search: on the calling thread at first, and on more in the end."""

import math
from collections.abc import Generator

from tilewright._engine.batch import Batch
from tilewright._engine.running.background import call_aside
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.pool import ListingPool
from tilewright._engine.search.searcher import SLICE_WORK, Searcher
from tilewright._model.tables import Tables

UNLIMITED = 2**62

# Past this size one step can outlast a prompt answer to Ctrl-C, so none runs on the caller.
LARGE_ENTRIES = 500_000


class Stream:
    """The solutions in order, in batches, until there are at least `limit`."""

    def __init__(self, tables: Tables, run: Run, seed: int | None, limit: int) -> None:
        def begin() -> tuple[Plan, Searcher]:
            searcher = Searcher(plan := Plan(tables, True, seed))
            searcher.start(plan.root)
            return plan, searcher

        self._is_large = len(tables.entry_item) > LARGE_ENTRIES
        self._plan, self.searcher = call_aside(begin, run.check) if self._is_large else begin()
        self._run, self._limit, self.found = run, limit, 0
        self.likely_limit = limit  # It does not look past so many unless it is asked for more.

    def check(self) -> None:
        self._run.check(self.found, lambda: 1 - self.searcher.share_left())

    def some(self, work: float, enough: int = UNLIMITED) -> Generator[Batch, None, None]:
        """Search on one thread, for so much work or until it has found enough in all."""
        searcher, enough = self.searcher, min(enough, self._limit)
        end = searcher.work + work
        while not searcher.finished and self.found < enough and searcher.work < end:
            # Batches double, so that taking only the first few solutions costs little.
            wanted = min(self.found + 1, max(1, self.likely_limit - self.found))
            before = searcher.work
            batch = self._slice_aside(wanted) if self._is_large else searcher.run(wanted)
            self.found += batch.found
            self._run.work += searcher.work - before
            yield batch
            if not searcher.finished and self.found < self._limit:
                self.check()

    def _slice_aside(self, wanted: int) -> Batch:
        """The searcher's levels cannot be read while its kernel changes them."""
        searcher, done = self.searcher, 1 - self.searcher.share_left()
        return call_aside(
            lambda: searcher.run(wanted), lambda: self._run.check(self.found, lambda: done)
        )

    def rest(self) -> Generator[Batch, None, None]:
        run, searcher = self._run, self.searcher
        if not self._is_large:
            yield from self.some(math.inf if run.threads == 1 else 2 * SLICE_WORK - searcher.work)
        if searcher.finished or self.found >= self._limit:
            return
        pool = ListingPool(self._plan, searcher, run.threads, self._limit - self.found)
        try:
            pool.start()
            while (collected := pool.collect()) is not None:
                self.found += collected.found
                yield collected
                if self.found >= self._limit:
                    break
                run.check(self.found, lambda: 1 - pool.share_left())
        finally:
            pool.close()
