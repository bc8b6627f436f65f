"""A listing from start to finish: on the calling thread at first, and on more if it lasts."""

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


def begin(tables: Tables, seed: int | None) -> tuple[Plan, Searcher]:
    plan = Plan(tables, True, seed)
    searcher = Searcher(plan)
    searcher.start(plan.root)
    return plan, searcher


def search(tables: Tables, run: Run, seed: int | None, limit: int) -> Generator[Batch, None, None]:
    """Yield the solutions in order, in batches, until there are at least `limit`."""
    large = len(tables.entry_item) > LARGE_ENTRIES
    if large:
        plan, searcher = call_aside(lambda: begin(tables, seed), run.check)
    else:
        plan, searcher = begin(tables, seed)

    found = 0
    while not large and (run.threads == 1 or searcher.work < 2 * SLICE_WORK):
        # Batches double, so that taking only the first few solutions costs little.
        batch = searcher.run(min(found + 1, limit - found))
        found += batch.found
        yield batch
        if searcher.finished or found >= limit:
            return
        run.check(found, lambda: 1 - searcher.share_left())

    pool = ListingPool(plan, searcher, run.threads, limit - found)
    try:
        pool.start()
        while (collected := pool.collect()) is not None:
            found += collected.found
            yield collected
            if found >= limit:
                break
            run.check(found, lambda: 1 - pool.share_left())
    finally:
        pool.close()
