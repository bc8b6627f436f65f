"""`TilingPuzzle`: a board, and the pieces that are to fill it."""

from collections.abc import Iterable, Mapping
from typing import Any

from tilewright._engine.puzzle import Puzzle, model_of
from tilewright._errors import InputError, plural
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution
from tilewright._puzzles.shapes.shape import Shape
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.notation import read_design
from tilewright._puzzles.tiling.pieces import PlacedPiece
from tilewright._puzzles.tiling.words import TilingWords


class TilingPuzzle(Puzzle[Tiling]):
    """A tiling or packing puzzle. The verbs give a `Tiling`, and take `up_to`.

    board: a size such as "6x10" or "3x4x5", a picture in which `?` may stay empty, rows of 0s and
        1s, an array, a `Shape`, or cells. A piece's shape takes the same forms.
    pieces: a set's name such as "pentominoes", or a list of such names, of `Shape`s, and of dicts
        with a "shape" and perhaps its own "name", "count", "rotate", "flip", "cost", "color" and
        "group". Also pieces' names, as ["U", "X", "U"], or a picture with a letter for each piece.
    grid: "square", "hex", "triangle", "cube", "sphere" or "prism". By default, that of the size or
        the named set. A board of spheres may also be "pyramid N" or "tetrahedron N".
    optional: cells that may stay empty.
    count: a number, `(least, most)` or "any", for each piece that gives none.
    rotate, flip: the same. By default pieces flip in the plane, but not in space.
    placed: pieces that are placed in advance: those of a `Tiling`, or dicts of "name" and "cells".
    card: such pieces as a picture of their letters, laid on the board from its top left.
    gaps: how many cells stay empty, anywhere: a number, `(least, most)` or "fewest".
    wrap: True, "horizontal" or "vertical", to make opposite edges of the board meet.
    """

    def __init__(
        self,
        board: str | Iterable[Any] | Shape | Design,
        pieces: Any,
        *,
        grid: str | None = None,
        optional: Iterable[Iterable[int]] = (),
        count: int | tuple[int, int] | str = 1,
        rotate: bool = True,
        flip: bool | None = None,
        placed: Iterable[Mapping[str, Any] | PlacedPiece] = (),
        card: str | None = None,
        gaps: int | tuple[int, int] | str | None = None,
        wrap: bool | str = False,
    ) -> None:
        settings: dict[str, Any] = {"grid": grid, "optional": optional, "placed": placed}
        settings |= {"count": count, "rotate": rotate} | ({} if flip is None else {"flip": flip})
        settings |= {"card": card, "gaps": gaps, "wrap": wrap}
        design = board if isinstance(board, Design) else read_design(board, pieces, settings)
        self.__model = TilingModel(design)

    @property
    def notes(self) -> list[str]:
        """Shapes that could be read in another way, and a plain reason for no solution."""
        return [*self.__model.design.remarks, *filter(None, [self.__model.obstacle])]

    def problem(self) -> Problem:
        """The cells and the pieces are the items, and each way to lay a piece is an option."""
        return self.__model.problem()

    def answer(self, solution: Solution) -> Tiling:
        return next(self.__model.tilings([solution.options]))

    def apart(self) -> Puzzle[Any]:
        """The same puzzle, with only the assemblies that come apart by sliding.

        Each is a `Tiling` that also has a `level` and its `moves`.
        """
        from tilewright._puzzles.tiling.apart import ApartPuzzle

        if model_of(self) is not self.__model:
            raise InputError(
                "a subclass with a `problem` or `answer` of its own cannot use `apart`"
            )
        return ApartPuzzle(self.__model, self.notes)

    def __repr__(self) -> str:
        design, pieces = self.__model.design, self.__model.placements.pieces
        cells = plural(len(design.board), f"{design.grid.name} cell")
        return f"<TilingPuzzle: {plural(len(pieces), 'piece')} on {cells}>"

    def _own_model_(self) -> TilingModel:
        return self.__model

    def _own_words_(self) -> TilingWords:
        return TilingWords(self.__model)
