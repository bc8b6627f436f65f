"""`TilingPuzzle`: a board, and the pieces that are to fill it."""

import copy
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from tilewright._cover.problem import Problem
from tilewright._errors import InputError, Stopped, check_keys, plural, quote, suggestion
from tilewright._grids.grid import CUBE
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._polyforms.cell_input import cells_from_list
from tilewright._polyforms.shape import Shape
from tilewright._running.control import Control
from tilewright._solve.counting import count_formula
from tilewright._solve.puzzle import CoverPuzzle
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Formula, Term
from tilewright._tiling.answer import PlacedPiece, Tiling
from tilewright._tiling.board import Board, read_board
from tilewright._tiling.census import Census
from tilewright._tiling.notation import doubts, in_one_notation
from tilewright._tiling.obstacles import obstacle
from tilewright._tiling.pieces import MAX_PIECES, Piece, read_count, read_pieces, read_switch
from tilewright._tiling.placements import PAD, Placements

_FLIP_TRIAL_SECONDS = 2


class TilingPuzzle(CoverPuzzle[Tiling]):
    """A tiling or packing puzzle. The verbs give a `Tiling`, and take `up_to`.

    board: a size such as "6x10" or "3x4x5", a picture in which `?` may stay empty, rows of 0s and
        1s, or cells. A piece's shape takes the same forms.
    pieces: a set's name such as "pentominoes", or a list of such names, of `Shape`s, and of dicts
        with a "shape" and perhaps its own "name", "count", "rotate" and "flip".
    grid: "square", "hex", "triangle" or "cube". By default, that of the size or the named set.
    optional: cells that may stay empty.
    count: a number, `(least, most)` or "any", for each piece that gives none.
    rotate, flip: the same. By default pieces flip in the plane, but not on the cube grid.
    placed: dicts with the "name" and "cells" of pieces that are placed in advance.
    """

    _has_symmetry = True
    _remarks: tuple[str, ...] = ()

    def __init__(
        self,
        board: str | Iterable[Iterable[int]],
        pieces: Any,
        *,
        grid: str | None = None,
        optional: Iterable[Iterable[int]] = (),
        count: int | tuple[int, int] | str = 1,
        rotate: bool = True,
        flip: bool | None = None,
        placed: Iterable[Mapping[str, Any]] = (),
    ) -> None:
        pieces = [pieces] if isinstance(pieces, (str, Mapping, Shape)) else pieces
        if not isinstance(pieces, Iterable):
            raise InputError(f"the pieces must be a set's name or a list, not {quote(pieces)}")
        pieces = list(itertools.islice(pieces, MAX_PIECES + 1))
        board, pieces, on = in_one_notation(board, pieces, grid)
        try:
            area = Board(on, *read_board(board, optional, on), {})
        except InputError as error:
            raise InputError(f"the board: {error}") from None
        may_flip = on is not CUBE if flip is None else read_switch(flip, "flip")
        usual = Piece("", (), *read_count(count), read_switch(rotate, "rotate"), may_flip)
        self._set_up(area, read_pieces(pieces, on, usual), placed)
        self._remarks = tuple(doubts(board, pieces, on))

    def _set_up(
        self,
        board: Board,
        pieces: list[Piece],
        placed: Any = (),
        fits: Ints | None = None,
        most_holes: int | None = None,
    ) -> None:
        if not isinstance(placed, Iterable) or isinstance(placed, (str, Mapping)):
            raise InputError(f"the placed pieces must be a list of tables, not {quote(placed)}")
        self._given = board, pieces, list(placed), fits, most_holes
        self._placements = Placements(board, pieces, fits, most_holes)
        covered: set[Cell] = set()
        self._placed = [self._find(entry, k, covered) for k, entry in enumerate(self._given[2], 1)]
        self._known_pieces: dict[int, PlacedPiece] = {}
        self._obstacle = obstacle(self._placements)
        self._census = Census(self._placements, self._placed)

    @property
    def notes(self) -> list[str]:
        """Shapes that could be read in another way, and a plain reason for no solution."""
        return [*self._remarks, *filter(None, [self._obstacle])]

    def __repr__(self) -> str:
        board, pieces = self._given[:2]
        cells = plural(len(board.cells), f"{board.grid.name} cell")
        return f"<TilingPuzzle: {plural(len(pieces), 'piece')} on {cells}>"

    def _find(self, entry: Any, number: int, covered: set[Cell]) -> int:
        placements, where = self._placements, f"placed piece {number}"
        check_keys(entry, where, ["name", "cells"], [])
        names = [piece.name for piece in placements.pieces]
        if (name := entry["name"]) not in names:
            raise InputError(f"{where}: there is no piece {quote(name)}{suggestion(name, names)}")
        try:
            cells = cells_from_list(entry["cells"], placements.board.grid)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if (option := placements.find(names.index(name), cells)) is None:
            raise InputError(f"{where}: {quote(name)} cannot lie on those cells of the board")
        if covered & cells:
            raise InputError(f"two placed pieces cover cell {list(min(covered & cells))}")
        covered |= cells
        return option

    def _piece_at(self, option: int) -> PlacedPiece:
        placements = self._placements
        cells = sorted(
            placements.board.cells[k] for k in placements.cells[option].tolist() if k != PAD
        )
        return PlacedPiece(placements.pieces[placements.piece[option]].name, tuple(cells))

    def _footprint(self) -> tuple[int, int]:
        entries = 0 if self._obstacle else len(self._placements) * (self._placements.width + 1)
        return 16 * entries, entries

    def _plain_term(self) -> Term | None:
        """The problem, if it is too plain for symmetry: impossible, or with nothing to lay."""
        if self._obstacle or not len(self._placements):
            return Term(Problem(["obstacle"] if self._obstacle else [])._tables())
        return None

    def _formula(self, up_to: str | None) -> Formula:
        return Formula([term]) if (term := self._plain_term()) else self._census.formula(up_to)

    def _term(self, up_to: str | None) -> Term:
        return self._plain_term() or self._census.term(up_to)

    def _term_for_one(self, seed: int | None) -> Term:
        # With a seed, any tiling should be able to come up.
        if seed is not None:
            return self._term(None)
        return self._plain_term() or self._census.term_for_one()

    def _clock(self, control: Control) -> Callable[[], object]:
        """Hold the work on a huge puzzle's symmetries to the time limit. It precedes the search."""
        control.start()
        return partial(control.check_time, 0) if self._census.is_huge else lambda: None

    def _count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        if self._plain_term():
            return super()._count(control, seed, up_to)
        return count_formula(self._census.formula(up_to, self._clock(control)), control)

    def _solutions(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Tiling, None, None]:
        if up_to and limit > 1 and not self._plain_term():
            self._census.symmetries(self._clock(control))
        yield from super()._solutions(control, seed, limit, up_to)

    def _sample(self, control: Control, seed: int, size: int, up_to: str | None) -> list[Tiling]:
        if up_to and not self._plain_term():
            self._census.symmetries(self._clock(control))
        return super()._sample(control, seed, size, up_to)

    def _answers(self, batch: Batch) -> Iterator[Tiling]:
        placements, board, known = self._placements, self._placements.board, self._known_pieces
        real = int(np.count_nonzero(placements.piece < len(placements.pieces)))
        optional = sorted(itertools.compress(board.cells, board.optional))
        for options in batch.positions():
            pieces = tuple(
                [
                    known.get(k) or known.setdefault(k, self._piece_at(k))
                    for k in options
                    if k < real
                ]
            )
            used = {cell for piece in pieces for cell in piece.cells} if optional else set()
            yield Tiling(pieces, tuple(c for c in optional if c not in used), board.grid.name)

    def _would_work_with_flips(self) -> bool:
        """Try briefly whether mirrored pieces would help."""
        board, pieces, placed, fits, most_holes = self._given
        if all(piece.flip for piece in pieces):
            return False
        twin = copy.copy(self)
        try:
            twin._set_up(
                board, [replace(piece, flip=True) for piece in pieces], placed, fits, most_holes
            )
            return (
                twin._solve(Control(None, _FLIP_TRIAL_SECONDS, None, method="search"), None)
                is not None
            )
        except (Stopped, InputError):
            return False

    @cached_property
    def _problem(self) -> Problem:
        """The same problem under names, for export. The options are the placements, in order."""
        placements, (tables, item) = self._placements, self._placements.tables()
        things = [
            *placements.board.cells,
            *(f"{piece.name}" for piece in placements.pieces),
            ("hole",),
        ]
        names = [things[k] for k in np.argsort(item, kind="stable") if item[k] != PAD]
        bounds = zip(tables.lower.tolist(), tables.upper.tolist(), strict=True)
        problem = Problem(dict(zip(names, bounds, strict=False)), names[tables.primaries :])
        for entries in np.split(tables.entry_item, tables.option_start[1:])[:-1]:
            problem.add([names[k] for k in entries.tolist()])
        problem.force(*self._placed)
        return problem
