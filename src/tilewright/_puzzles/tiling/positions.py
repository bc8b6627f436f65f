"""Questions about a position: a puzzle with some of its pieces placed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from tilewright._engine.listing import listing
from tilewright._engine.running.run import Run
from tilewright._engine.search.stream import UNLIMITED
from tilewright._engine.terms import Term
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.pieces import PlacedPiece

Position = frozenset[int]  # the numbers of its placements, without the puzzle's own placed pieces


class Positions:
    """A solution is a position too. Its empty cells are left out, since its pieces decide them."""

    def __init__(self, model: TilingModel, run: Run, check: Callable[[], object]) -> None:
        model.begin(run)
        self._model, self._run, self._check = model, run, check
        self.tables = model.built(run, lambda step: model.term(None, step)).tables
        self._given = frozenset(model.placements.placed)
        real = min(self.tables.options, model.placements.of_pieces)
        self.placements = frozenset(range(real)) - self._given

    def solutions(
        self,
        position: Iterable[int] = (),
        without: Iterable[int] = (),
        seed: int | None = None,
        limit: int = UNLIMITED,
    ) -> Iterator[Position]:
        self._check()
        term = Term(self.tables.with_clues([*position], [*without]))
        with closing(listing(term, self._run.aside(self._check, seed=seed), limit)) as batches:
            for batch in batches:
                yield from map(self.placements.intersection, batch.positions())

    def solve(self, position: Iterable[int] = (), without: Iterable[int] = ()) -> Position | None:
        return next(iter([*self.solutions(position, without, None, 1)]), None)

    def tiling(self, solution: Position) -> Tiling:
        return next(self._model.tilings([sorted(solution | self._given)]))


class Hint(NamedTuple):
    """There is no `piece` if the position is a solution already."""

    piece: PlacedPiece | None
    is_forced: bool = False  # It lies there in every solution.


def hint(model: TilingModel, run: Run) -> Hint | None:
    """Find a piece to add to those that are placed, or None if they lead to no solution."""
    positions = Positions(model, run, run.check)
    if (solution := positions.solve()) is None:
        return None
    if positions.solve(without=positions.placements) is not None:
        return Hint(None)
    shared = solution  # by all the solutions so far
    while shared and (other := positions.solve(without=[min(shared)])) is not None:
        shared &= other
    (piece,) = next(model.tilings([[min(shared or solution)]])).pieces
    return Hint(piece, bool(shared))
