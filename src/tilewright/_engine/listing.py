"""Listing a term's solutions with the engine that the method asks for."""

from collections.abc import Generator
from contextlib import closing

from tilewright._engine.batch import Batch
from tilewright._engine.listing_lead import ListingLead
from tilewright._engine.running.run import Run
from tilewright._engine.search.stream import UNLIMITED, Stream
from tilewright._engine.strategy import settle
from tilewright._engine.terms import Term
from tilewright._model.tables import Tables

_REMEMBERED = 10_000


def listing(term: Term, run: Run, limit: int) -> Generator[Batch, None, None]:
    """Yield the solutions that the term keeps, up to a limit."""
    listed, shown = 0, set[bytes]()
    if run.recount is int:
        run.recount = lambda _: listed
    with closing(batches(term.tables, run, UNLIMITED if term.keep else limit, term.uncut)) as found:
        for batch in found:
            kept = Batch.joined(_kept(term, batch, shown)) if term.keep else batch
            yield (kept := kept.first(limit - listed))
            listed += kept.found
            if listed == limit:
                return


def _kept(term: Term, batch: Batch, shown: set[bytes]) -> list[bytes]:
    """Keep one solution of each class.

    A search can spend ages among solutions that are not kept. So the first classes are shown as
    soon as they are met, and remembered.
    """
    assert term.keep is not None
    rows, kept = batch.rows(), []
    while term.stand_in and len(rows) and (room := _REMEMBERED - len(shown)):
        met = dict.fromkeys(Batch.of_rows(term.stand_in(rows[:room])).unpack())
        kept += [packed for packed in met if packed not in shown]
        shown.update(met)
        rows = rows[room:]
    return kept + [p for p in Batch.of_rows(term.keep(rows)).unpack() if p not in shown]


def batches(
    tables: Tables, run: Run, limit: int, uncut: Tables | None = None
) -> Generator[Batch, None, None]:
    """Yield solutions by the run's method, until there are at least `limit`."""
    method, seed = run.settings.method, run.settings.seed
    if method == "cpsat":
        from tilewright._engine import cpsat
        from tilewright._engine.reasoning.solvers import CpSat

        return cpsat.solutions(CpSat(tables, run), run)
    if method == "auto":
        return settle(ListingLead(tables, run, limit, first_solutions, uncut), run)
    return Stream(tables, run, seed, limit).rest()


def first_solutions(tables: Tables, run: Run, limit: int) -> Batch:
    """Find so many solutions, or all if there are fewer, for a question on the way to another."""
    with closing(listing(Term(tables), run, limit)) as found:
        return Batch.joined([packed for batch in found for packed in batch.unpack()])
