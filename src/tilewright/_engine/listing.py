"""Listing a term's solutions with the engine that the method asks for."""

from collections.abc import Generator
from contextlib import closing

from tilewright._engine import cpsat
from tilewright._engine.batch import Batch
from tilewright._engine.running.run import Run
from tilewright._engine.search.stream import UNLIMITED, search
from tilewright._engine.terms import Term
from tilewright._model.tables import Tables

_REMEMBERED = 10_000


def listing(term: Term, run: Run, limit: int) -> Generator[Batch, None, None]:
    """Yield the solutions that the term keeps, up to a limit."""
    listed, shown = 0, set[bytes]()
    if term.keep and run.recount is int:
        run.recount = lambda _: listed
    with closing(_batches(term.tables, run, UNLIMITED if term.keep else limit)) as found:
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
        met = dict.fromkeys(Batch.of(list(term.stand_in(rows[:room]))).unpack())
        kept += [packed for packed in met if packed not in shown]
        shown.update(met)
        rows = rows[room:]
    return kept + [p for p in Batch.of(list(term.keep(rows))).unpack() if p not in shown]


def _batches(tables: Tables, run: Run, limit: int) -> Generator[Batch, None, None]:
    seed = run.settings.seed
    if run.settings.method == "cpsat":
        yield from cpsat.solutions(tables, run, seed)
        return
    if limit == 1:
        run.advice = cpsat.ADVICE
    if limit > 1 or run.settings.method == "search":
        yield from search(tables, run, seed, limit)
    elif run.settings.method == "memo":
        from tilewright._engine.running.chance import SeededRandom
        from tilewright._engine.sampling import draw

        yield draw(Term(tables), run, SeededRandom(seed or 0, "solve"), 1)
    else:
        from tilewright._engine.first import first_solution

        yield first_solution(tables, run, seed)
