"""`EdgePuzzle`: a board to fill with square tiles whose edges match."""

from collections.abc import Iterable, Mapping
from typing import Any

from tilewright._engine.puzzle import Puzzle
from tilewright._errors import plural
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution
from tilewright._puzzles.edge_matching.answer import EdgeTiling
from tilewright._puzzles.edge_matching.model import EdgeModel
from tilewright._puzzles.edge_matching.rules import CountedTiles, Rules
from tilewright._puzzles.edge_matching.words import EdgeWords


class EdgePuzzle(Puzzle[EdgeTiling]):
    """An edge-matching puzzle. The verbs give an `EdgeTiling`, and take `up_to`.

    tiles: a list of tiles, one copy of each, or a dict of tile -> copies or "any". A tile is its
        colors from the top clockwise: "abca", "red blue red red", or a list of four.
    board: "4x6" or `(rows, cols)`. Every cell is filled; tiles may be left over.
    rotate, flip: whether tiles may be turned, and turned over.
    border: the color that must show all around the board.
    wrap: True, "horizontal" or "vertical", to make opposite edges of the board meet.
    match: "same", or "complement" if A meets a, 3 meets -3 and owl-head meets owl-tail.
    pins: a dict of `(row, col)` -> the tile there, as it lies.
    """

    def __init__(
        self,
        tiles: Iterable[Any] | Mapping[Any, int | str] | CountedTiles,
        board: str | tuple[int, int],
        *,
        rotate: bool = True,
        flip: bool = False,
        border: str | int | None = None,
        wrap: bool | str = False,
        match: str = "same",
        pins: Mapping[tuple[int, int], Any] | None = None,
    ) -> None:
        self.__rules = Rules(tiles, board, rotate, flip, border, wrap, match, pins)
        self.__model = EdgeModel(self.__rules)

    @property
    def notes(self) -> list[str]:
        """Colors that may not meet as they were meant to, and plain reasons for no solution."""
        return self.__rules.doubts() + self.__rules.obstacles()

    def problem(self) -> Problem:
        """An option is a tile on a cell, and is named `(cell, edges)`."""
        return self.__rules.problem(int)

    def answer(self, solution: Solution) -> EdgeTiling:
        return self.__model.tiling(solution.options)

    def __repr__(self) -> str:
        rules, kinds = self.__rules, plural(len(self.__rules.supply), "kind")
        return f"<EdgePuzzle: {rules.rows}x{rules.cols}, {kinds} of tile>"

    def _own_model_(self) -> EdgeModel:
        return self.__model

    def _own_words_(self) -> EdgeWords:
        return EdgeWords(self.__rules)
