"""A tiling puzzle with only those assemblies that come apart by sliding."""

import threading
from bisect import insort
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import NoReturn

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.listing import listing
from tilewright._engine.model import Listing, Model
from tilewright._engine.puzzle import Puzzle
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.run import POLL_SECONDS, Run
from tilewright._engine.search.stream import UNLIMITED
from tilewright._engine.symmetry.placements import PAD
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError, Stopped, check_limit
from tilewright._grids.grid import CUBE, SQUARE
from tilewright._kernels.layout import Ints
from tilewright._kernels.sliding.state import MOST_PIECES
from tilewright._puzzles.tiling.assembly import Assembly, Slide, assembly_of
from tilewright._puzzles.tiling.burr_reader import NOT_TAKEN_APART
from tilewright._puzzles.tiling.costs import only_cost, piece_costs
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.sliding import MAX_SIDE, MOST_ROWS, Slider

_HINT_SECONDS = 2
_AHEAD = 16  # shares of assemblies, for each further thread

_Found = tuple[Ints, dict[int, list[Slide]]]  # assemblies, and the slides of those that come apart


class ApartPuzzle(Puzzle[Assembly]):
    """What `TilingPuzzle.apart` gives."""

    def __init__(self, model: TilingModel, notes: list[str]) -> None:
        self.notes = [note for note in notes if note != NOT_TAKEN_APART]
        self.__model = _ApartModel(model)

    def problem(self) -> NoReturn:
        raise InputError(
            "whether an assembly comes apart is no part of its exact-cover problem, "
            "so leave that out to ask this"
        )

    def _own_model_(self) -> "_ApartModel":
        return self.__model


class _ApartModel(Model[Assembly]):
    up_to = TilingModel.up_to

    def __init__(self, model: TilingModel) -> None:
        self._model, design = model, model.design
        if design.grid not in (SQUARE, CUBE):
            raise InputError(f"pieces slide on the cube and square grids, not {design.grid.name}")
        if design.wrap:
            raise InputError("the pieces on a wrapped board cannot be taken apart")
        if np.ptp(model.placements.board.points, axis=0).max() >= MAX_SIDE:
            raise InputError(f"the limit for taking apart is {MAX_SIDE:,} cells along a side")
        groups = {group for piece in model.placements.pieces for group in piece.groups}
        check_limit(len(groups), MOST_PIECES, "groups", "taking apart")

    def footprint(self) -> tuple[int, int]:
        return self._model.footprint()

    def hints(self, run: Run) -> list[str]:
        with suppress(Stopped):
            if self._model.solve(run.trial(_HINT_SECONDS)):
                return ["the pieces fit together, but cannot be slid apart"]
        return self._model.hints(run)

    def formula(self, run: Run) -> Formula:
        raise InputError("taking apart has no estimate, checkpoint or cluster")

    def listing(self, run: Run, limit: int) -> Listing[Assembly]:
        term = self._model.built(run, partial(self._model.term, run.settings.up_to))
        with closing(self._taken_apart(term, run, True)) as found:
            for rows, slides in found:
                numbers = list(slides)[:limit]
                tilings = self._model.tilings(row[row != PAD].tolist() for row in rows[numbers])
                yield len(numbers), map(assembly_of, tilings, slides.values())
                if not (limit := limit - len(numbers)):
                    return

    def count(self, run: Run) -> int:
        if run.settings.checkpoint is not None or run.settings.cluster is not None:
            self.formula(run)
        total = 0
        run.recount = lambda _: total
        for term, weight in self._cases(run):
            with closing(self._taken_apart(term, run, False)) as found:
                for _, slides in found:
                    total += weight * len(slides)
        return total

    def cheapest(self, run: Run, size: int) -> list[Assembly]:
        placements = self._model.placements
        names = (piece.name for piece in placements.pieces)
        costs, best = dict(zip(names, piece_costs(placements), strict=False)), list[Assembly]()
        is_flat = only_cost(placements) is not None
        try:
            for found in self.first(run, size if is_flat else UNLIMITED):
                insort(best, found, key=lambda each: sum(costs[p.name] for p in each.pieces))
                del best[size:]
        except Stopped as stop:
            stop.best = best
            raise
        return best

    def _cases(self, run: Run) -> Iterable[tuple[Term, int]]:
        """An assembly's images come apart if it does, unless they swap pieces of two groups."""
        model, up_to = self._model, run.settings.up_to
        if up_to or any(piece.groups for piece in model.placements.pieces):
            # A count is in no hurry for the first classes, and the plain filter is quicker.
            return [(replace(model.built(run, partial(model.term, up_to)), stand_in=None), 1)]
        (term,) = model.formula(run).terms
        return (
            (Term(term.tables.with_clues([], out.tolist())), times) for out, times in term.cases
        )

    def _taken_apart(
        self, term: Term, run: Run, wants_moves: bool
    ) -> Generator[_Found, None, None]:
        """Share the assemblies among threads as they are listed, and yield them in order."""
        own, task, pending = threading.local(), Task(), deque[Future[_Found]]()

        def take_apart(rows: Ints) -> _Found:
            if not hasattr(own, "slider"):
                own.slider = Slider(self._model.placements, wants_moves, memory)
            return rows, own.slider.apart(rows, task.check)

        def memory() -> int:
            return table_budget(run.settings.memory_limit) // run.threads

        def finished(most_left: int) -> Iterator[_Found]:
            while pending and (len(pending) > most_left or pending[0].done()):
                run.check()
                if wait([pending[0]], POLL_SECONDS).done:
                    yield pending.popleft().result()

        pool = ThreadPoolExecutor(run.threads, "tilewright-apart")
        try:
            with closing(listing(term, run, UNLIMITED)) as batches:
                for batch in batches:
                    for rows in self._shares(batch, run.threads):
                        pending.append(pool.submit(take_apart, rows))
                        yield from finished(_AHEAD * (run.threads - 1))
                    yield from finished(len(pending))
            yield from finished(0)
        finally:
            task.cancelled = True
            pool.shutdown(wait=False, cancel_futures=True)

    def _shares(self, batch: Batch, threads: int) -> Iterator[Ints]:
        rows = batch.rows()
        rows[rows >= self._model.placements.of_pieces] = PAD  # holes
        size = min(MOST_ROWS, 1 + len(rows) // (4 * threads - 3))
        return (rows[first : first + size] for first in range(0, len(rows), size))
