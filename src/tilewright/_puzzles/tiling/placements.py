"""Every way to lay every piece, as the options of an exact-cover problem.

A cell is an item, secondary if it may stay empty. A piece is an item with its count as bounds,
unless it may be used any number of times.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from tilewright._engine.symmetry.placements import PAD, BoardPlacements, Move
from tilewright._errors import InputError, blaming, check_limit
from tilewright._grids.board import Board, Laying, as_array, images_of, transformed
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables, make_tables
from tilewright._puzzles.tiling.design import Design, fills_its_box
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, Piece
from tilewright._puzzles.tiling.symmetry import moves

MAX_ENTRIES = 30_000_000


def board_of(design: Design) -> Board:
    """With gaps, any cell may stay empty."""
    grid, optional = design.grid, design.optional
    if design.gaps is not None:
        optional = set() if design.gaps == (0, 0) else design.board
    if design.wrap and grid.dimensions == 3:
        raise InputError("only a flat board can wrap")
    if design.wrap and not grid.is_rectangular and not fills_its_box(design.board):
        raise InputError(f'to wrap, a {grid.name} board must be a parallelogram such as "4x6"')
    down, across = grid.reading_order[:2]
    wraps = {False: (), True: (down, across), "horizontal": (across,), "vertical": (down,)}
    with blaming("the board"):
        return Board(grid, design.board, optional, design.colors, wraps[design.wrap])


class Placements(BoardPlacements):
    """`placed` lists the placements that are given in advance.

    A cell of a piece may lie on a cell of the board if `fits[its color, the board's]`.

    If few cells can stay empty, a last piece of one cell, the *hole*, fills those. That lets the
    search branch on every cell, and notice when too many are empty. It also counts the `gaps`, the
    least and the most empty cells of a board whose cells are all optional.
    """

    def __init__(
        self,
        board: Board,
        pieces: list[Piece],
        fits: Ints | None,
        most_holes: int | None,
        gaps: tuple[int, int] | None = None,
    ) -> None:
        area, needed = len(board.cells), int(np.count_nonzero(~board.optional))
        self.to_cover = (max(0, area - gaps[1]), area - gaps[0]) if gaps else (needed, area)
        self.board, self.pieces = board, _with_tight_counts(board, pieces, self.to_cover[0])
        self.entries = 0
        self._layings = [self._lay(piece, fits) for piece in self.pieces]
        optional = np.flatnonzero(board.optional)
        spare = len(board.cells) - sum(p.least * len(p.cells) for p in self.pieces)
        least_holes = 0
        if gaps:  # A bound that the pieces' areas keep by themselves only slows the search.
            if area - sum(p.most * len(p.cells) for p in self.pieces) < gaps[0]:
                least_holes = gaps[0]
            most_holes = gaps[1] if least_holes or gaps[1] < spare else None
        holes = min(spare, len(optional) if most_holes is None else most_holes)
        are_few = 3 * holes <= len(optional) or most_holes is not None
        self.has_holes = len(optional) > 0 and are_few
        self.bounds = [(piece.least, piece.most) for piece in self.pieces]
        self._sizes = [len(piece.cells) for piece in self.pieces]
        self.counts = [len(laying.starts) for laying in self._layings]
        self.of_pieces = sum(self.counts)  # The hole's placements come after so many.
        if self.has_holes:
            starts, one = np.arange(len(optional) * (holes > 0)), np.zeros((1, 1), int)
            self._layings.append(Laying(optional, one, one, starts, 0 * starts))
            self._sizes.append(1)
            self.counts.append(len(starts))
            self.bounds.append((least_holes, max(holes, least_holes)))
        self.required, self.placed = ~board.optional | self.has_holes, list[int]()
        self.width = max(self._sizes)
        _check_entries(self.width * len(self) // 2)

    def __len__(self) -> int:
        return sum(self.counts)

    def cells_of(self, piece: int) -> Iterator[Ints]:
        """Yield a piece's placements some at a time, as sorted rows of cells."""
        return map(self._layings[piece].cells, self._layings[piece].parts())

    def find(self, piece: int, cells: set[Cell]) -> int | None:
        """Give the number of the piece's placement on just these cells, if there is one."""
        if len(cells) != self._sizes[piece]:
            return None
        wanted, before = np.sort(self.board.find(np.array([*cells]))), sum(self.counts[:piece])
        for rows in self.cells_of(piece):
            for row in np.flatnonzero((rows == wanted).all(axis=1)):
                return before + int(row)
            before += len(rows)
        return None

    def wholes(self, piece: Piece, cells: list[Cell]) -> tuple[tuple[Cell, ...], ...]:
        """If a placement crosses a joined edge, give its whole shape once at each of its parts."""
        board, sliding, found = self.board, self.board.grid.dimensions, []
        for move in piece.moves(board.grid) if board.wraps else ():
            moved = transformed(np.array(piece.cells), move)
            for shift in np.array(cells) - moved[0]:
                home = board.wrapped(whole := moved + shift)
                if not shift[sliding:].any() and sorted(map(tuple, home.tolist())) == cells:
                    found.append([whole + step for step in np.unique(home - whole, axis=0)])
        parts = min(found, key=len, default=[])
        return tuple(tuple(map(tuple, part.tolist())) for part in parts) if parts[1:] else ()

    # These are most of the memory, so they wait until a run has made sure of it.
    @cached_property
    def cells(self) -> Ints:  # type: ignore[override]
        cells, row = np.full((len(self), self.width), PAD, np.int32), 0
        for piece, size in enumerate(self._sizes):
            for part in self.cells_of(piece):
                cells[row : row + len(part), -size:] = part
                row += len(part)
        return cells

    @cached_property
    def piece(self) -> Ints:  # type: ignore[override]
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def moves(self, check: Callable[[], object]) -> Iterator[Move]:
        every = moves(self, self.board, self._layings, len(self.pieces), check)
        return (move for move in every if set(move[2][self.placed].tolist()) == set(self.placed))

    def tables(self, groups: Ints | None = None) -> Tables:
        return self.tables_and_items(groups)[0]

    def tables_and_items(self, groups: Ints | None = None) -> tuple[Tables, Ints]:
        """Also give the item of each cell and then of each piece, or PAD."""
        count = len(self.board.cells)
        lower, upper = (np.array(side, np.int64) for side in zip(*self.bounds, strict=True))
        cells, pieces = self.cells, self.piece[:, None]
        if groups is not None:
            cells = np.where(groups[..., None] == PAD, PAD, cells[groups])
            cells = cells.reshape(len(groups), cells.shape[1] * cells.shape[2])
            pieces = np.sort(np.where(groups == PAD, PAD, self.piece[groups]), axis=1)
            repeats = (pieces[:, 1:] == pieces[:, :-1]) & (pieces[:, 1:] != PAD)
            lower[pieces[:, 1:][repeats]] = 0
            pieces[:, 1:][repeats] = PAD

        is_primary = np.concatenate([self.required, np.ones(len(lower), bool)])
        # An option needs a primary item, which a board with optional cells may not supply.
        unbounded = (lower == 0) & (upper >= count // np.array(self._sizes)) & is_primary.all()
        is_item = np.concatenate([np.ones(count, bool), ~unbounded])
        primary = np.flatnonzero(is_item & is_primary)
        order = np.concatenate([primary, np.flatnonzero(is_item & ~is_primary)])
        item = np.full(len(is_item) + 1, PAD, np.int32)  # The last one keeps PAD as it is.
        item[order] = np.arange(len(order))
        rows = item[np.column_stack([cells, np.where(pieces == PAD, PAD, count + pieces)])]

        def bound(of_pieces: Ints) -> Ints:
            whole = np.concatenate([np.ones(count, np.int64), of_pieces])
            return np.asarray(np.minimum(whole[primary], len(rows) + 1))

        bounds, held = (bound(lower), bound(np.maximum(upper, 1))), rows != PAD
        return make_tables(len(order), *bounds, held.sum(axis=1), rows[held]), item[:-1]

    def _lay(self, piece: Piece, fits: Ints | None) -> Laying:
        board, size = self.board, len(piece.cells)
        if not piece.most or size > len(board.cells):
            return Laying.of_rows(np.zeros((0, size), np.int32), 0)
        moves = piece.moves(board.grid)
        images = np.vstack([images_of(as_array(pose), moves) for pose in piece.poses(board.grid)])
        if board.wraps:
            laying = self._lay_around(images)
        else:
            colors = np.array([piece.colors.get(cell, 0) for cell in piece.cells])
            laying = board.lay(images, colors, lambda places: _check_entries(places * size))
        if fits is not None and len(laying.starts) and laying.colors.any():
            by_cell = (
                fits[laying.colors[laying.ways[part]], board.colors[laying.cells(part)]]
                for part in laying.parts()
            )
            suits = np.concatenate([part.all(axis=1) for part in by_cell])
            laying = laying._replace(starts=laying.starts[suits], ways=laying.ways[suits])
        self.entries += len(laying.starts) * size
        _check_entries(self.entries)
        return laying

    def _lay_around(self, images: Ints) -> Laying:
        """Around a narrow board, several ways may lead to the same cells."""
        board, size, spots, found = self.board, images.shape[2], set[bytes](), list[Ints]()
        _check_entries(len(board.cells) * size)
        shapes: dict[tuple[Cell, ...], Ints] = {}
        for points in images.mT:
            shapes.setdefault(board.grid.normalized(map(tuple, points.tolist())), points)
        for rows in map(board.lay_around, shapes.values()):
            last = {row.tobytes(): k for k, row in enumerate(rows)}
            found.append(rows[sorted(k for spot, k in last.items() if spot not in spots)])
            spots.update(last)
            _check_entries(len(spots) * size)
        return Laying.of_rows(np.vstack(found), len(board.cells))


def _with_tight_counts(board: Board, pieces: list[Piece], needed: int) -> list[Piece]:
    """Raise each least count to what the area demands, were all the others used to the most."""
    (lone, *others), area = pieces, len(board.cells)
    copies, stray = divmod(area, len(lone.cells))
    if not (others or stray or board.optional.any()) and max(2, lone.least) <= copies <= lone.most:
        return [replace(lone, least=0, most=ANY_NUMBER)]  # The area keeps the count by itself.
    most_area = sum(piece.most * len(piece.cells) for piece in pieces)
    spare = most_area - needed
    if spare < 0:
        return pieces
    return [
        replace(p, least=max(p.least, p.most - spare // len(p.cells)))
        if p.most < len(board.cells)
        else p
        for p in pieces
    ]


def _check_entries(entries: int) -> None:
    check_limit(entries, MAX_ENTRIES, "cells in all the placements together")
