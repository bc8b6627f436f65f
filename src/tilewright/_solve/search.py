"""A search from start to finish: on the calling thread at first, and on more if it lasts."""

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
_LARGE_ENTRIES = 500_000


def _begin(problem: Problem | Tables, listing: bool, seed: int | None) -> tuple[Plan, Searcher]:
    plan = Plan(problem._tables() if isinstance(problem, Problem) else problem, listing, seed)
    searcher = Searcher(plan)
    searcher.start(plan.root)
    return plan, searcher


warm_up = WarmUp(lambda: _begin(Problem(), False, None)[1].run(1))


def search(
    problem: Problem | Tables,
    control: Control,
    seed: int | None,
    listing: bool,
    limit: int = UNLIMITED,
) -> Generator[Batch, None, None]:
    """Yield the solutions in order, in batches. A listing ends once it has reached `limit`."""
    warm_up()
    control.start()
    entries = problem._entry_item if isinstance(problem, Problem) else problem.entry_item
    large = len(entries) > _LARGE_ENTRIES
    if large:
        plan, searcher = call_aside(
            lambda: _begin(problem, listing, seed), lambda: control.check(0, float)
        )
    else:
        plan, searcher = _begin(problem, listing, seed)

    found = 0
    while not large and (control.threads == 1 or searcher.work < 2 * SLICE_WORK):
        # Batches double, so that taking only the first few solutions costs little.
        batch = searcher.run(min(found + 1, limit - found))
        found += batch.found
        yield batch
        if searcher.finished or (listing and found >= limit):
            control.finish(found)
            return
        control.check(found, lambda: 1 - searcher.share_left())

    crew = Crew(plan, searcher, control.threads, limit - found)
    try:
        crew.start()
        while (collected := crew.collect()) is not None:
            found += collected.found
            yield collected
            if listing and found >= limit:
                break
            control.check(found, lambda: 1 - crew.share_left())
    finally:
        crew.close()
    control.finish(found)
