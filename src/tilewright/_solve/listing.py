"""Listing a term's solutions with the engine that the method asks for."""

import itertools
from collections.abc import Generator
from contextlib import closing

from tilewright._cover.tables import Tables
from tilewright._running.control import Control
from tilewright._running.dice import Dice
from tilewright._solve import cpsat
from tilewright._solve.first import first_solution
from tilewright._solve.sampling import draw
from tilewright._solve.search import UNLIMITED, search
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Term

_REMEMBERED = 10_000


def listing(
    term: Term, control: Control, seed: int | None, limit: int
) -> Generator[Batch, None, None]:
    """Yield the solutions that the term keeps, up to a limit."""
    listed, shown = 0, set[bytes]()
    if term.keep and not control.has_time_limit:
        control.recount = lambda _: listed
    with closing(_batches(term.tables, control, seed, UNLIMITED if term.keep else limit)) as found:
        for batch in found:
            kept = Batch.joined(_kept(term, batch, shown)) if term.keep else batch
            yield (kept := kept.first(limit - listed))
            listed += kept.found
            if term.keep and listed == limit:
                control.finish(listed)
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


def _batches(
    tables: Tables, control: Control, seed: int | None, limit: int
) -> Generator[Batch, None, None]:
    if control.method == "cpsat":
        control.start()
        found = 0
        for batch in itertools.islice(cpsat.solutions(tables, control, seed), limit):
            found += 1
            yield batch
        control.finish(found)
        return
    if limit == 1:
        control.advice = cpsat.ADVICE
    if limit > 1 or control.method == "search":
        yield from search(tables, control, seed, limit)
    elif control.method == "memo":
        yield draw(Term(tables), control, Dice(seed or 0, "solve"), 1)
    else:
        yield first_solution(tables, control, seed)
