"""A listing from start to finish: on the calling thread at first, and on more if it lasts."""

from collections.abc import Generator

from tilewright._cover.problem import Problem
from tilewright._cover.tables import Tables
from tilewright._running.background import WarmUp, call_aside
from tilewright._running.control import Control
from tilewright._solve.crew import Crew
from tilewright._solve.plan import Plan
from tilewright._solve.searcher import SLICE_WORK, Batch, Searcher

UNLIMITED = 2**62

# Past this size one step can outlast a prompt answer to Ctrl-C, so none runs on the caller.
LARGE_ENTRIES = 500_000


def begin(tables: Tables, seed: int | None) -> tuple[Plan, Searcher]:
    plan = Plan(tables, True, seed)
    searcher = Searcher(plan)
    searcher.start(plan.root)
    return plan, searcher


warm_up = WarmUp(lambda: list(begin(Problem()._tables(), None)[1].run(1).named(())))


def search(
    tables: Tables, control: Control, seed: int | None, limit: int
) -> Generator[Batch, None, None]:
    """Yield the solutions in order, in batches, until there are at least `limit`."""
    warm_up()
    control.start()
    large = len(tables.entry_item) > LARGE_ENTRIES
    if large:
        plan, searcher = call_aside(lambda: begin(tables, seed), lambda: control.check(0, float))
    else:
        plan, searcher = begin(tables, seed)

    found = 0
    while not large and (control.threads == 1 or searcher.work < 2 * SLICE_WORK):
        # Batches double, so that taking only the first few solutions costs little.
        batch = searcher.run(min(found + 1, limit - found))
        found += batch.found
        yield batch
        if searcher.finished or found >= limit:
            control.finish(min(found, limit))
            return
        control.check(found, lambda: 1 - searcher.share_left())

    crew = Crew(plan, searcher, control.threads, limit - found)
    try:
        crew.start()
        while (collected := crew.collect()) is not None:
            found += collected.found
            yield collected
            if found >= limit:
                break
            control.check(found, lambda: 1 - crew.share_left())
    finally:
        crew.close()
    control.finish(min(found, limit))
