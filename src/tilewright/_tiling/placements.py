"""Every way to lay every piece, as the options of an exact-cover problem.

A cell is an item, secondary if it may stay empty. A piece is an item with its count as bounds,
unless it may be used any number of times.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._tiling.board import Board, Laying, check_entries, transformed
from tilewright._tiling.pieces import ANY_NUMBER, Piece

PAD = -1
COLOR_BITS = 6


class Placements:
    """`cells` has a sorted row for each placement, padded in front; `piece` says whose it is.

    A cell of a piece may lie on a cell of the board if `fits[its color, the board's]`.

    If few cells can stay empty, a last piece of one cell, the *hole*, fills those. That lets the
    search branch on every cell, and notice when too many are empty.
    """

    def __init__(
        self, board: Board, pieces: list[Piece], fits: Ints | None, most_holes: int | None
    ) -> None:
        self.board, self.pieces = board, _with_tight_counts(board, pieces)
        self.entries = 0
        self._layings = [list(self._lay(piece, fits)) for piece in self.pieces]
        optional = np.flatnonzero(board.optional)
        spare = len(board.cells) - sum(p.least * len(p.cells) for p in self.pieces)
        holes = min(spare, len(optional) if most_holes is None else most_holes)
        self.has_holes = len(optional) > 0 and (
            3 * holes <= len(optional) or most_holes is not None
        )
        self.bounds = [(piece.least, piece.most) for piece in self.pieces]
        self._sizes = [len(piece.cells) for piece in self.pieces]
        self.counts = [sum(len(laying.starts) for laying, _ in own) for own in self._layings]
        if self.has_holes:
            one = np.zeros(1, np.int32)
            laying = Laying(optional, np.arange(len(optional) * (holes > 0)), one)
            self._layings.append([(laying, one)])
            self._sizes.append(1)
            self.counts.append(len(laying.starts))
            self.bounds.append((0, max(holes, 0)))
        self.width = max(self._sizes)
        check_entries(self.width * len(self) // 2)

    def __len__(self) -> int:
        return sum(self.counts)

    def cells_of(self, piece: int) -> Iterator[Ints]:
        """Yield a piece's placements an orientation at a time, as unsorted rows of cells."""
        return (laying.cells() for laying, _ in self._layings[piece])

    def find(self, piece: int, cells: set[Cell]) -> int | None:
        """Give the number of the piece's placement on just these cells, if there is one."""
        if len(cells) != self._sizes[piece]:
            return None
        wanted, before = np.sort(self.board.find(np.array([*cells]))), sum(self.counts[:piece])
        for rows in self.cells_of(piece):
            for row in np.flatnonzero((np.sort(rows, axis=1) == wanted).all(axis=1)):
                return before + int(row)
            before += len(rows)
        return None

    # These three are most of the memory, so they wait until a run has made sure of it.
    @cached_property
    def marks(self) -> Ints:
        """Like `cells`, but a mark is a cell together with the color of the piece there."""
        marks, row = np.full((len(self), self.width), PAD, np.int32), 0
        for laying, colors in itertools.chain(*self._layings):
            part = np.sort(laying.cells() << COLOR_BITS | colors, axis=1)
            marks[row : row + len(part), self.width - len(colors) :] = part
            row += len(part)
        return marks

    @cached_property
    def cells(self) -> Ints:
        return self.marks >> COLOR_BITS

    @cached_property
    def piece(self) -> Ints:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def tables(self, groups: Ints | None = None) -> tuple[Tables, Ints]:
        """Make the problem. Also return the item of each cell and then of each piece, or PAD.

        With `groups`, an option is a padded row of placements that are taken together. It counts
        once for a piece of which it has several, so such a piece gets no lower bound.
        """
        board, count = self.board, len(self.board.cells)
        lower, upper = (np.array(side, np.int64) for side in zip(*self.bounds, strict=True))
        cells, pieces = self.cells, self.piece[:, None]
        if groups is not None:
            cells = np.where(groups[..., None] == PAD, PAD, cells[groups])
            cells = cells.reshape(len(groups), cells.shape[1] * cells.shape[2])
            pieces = np.sort(np.where(groups == PAD, PAD, self.piece[groups]), axis=1)
            repeats = (pieces[:, 1:] == pieces[:, :-1]) & (pieces[:, 1:] != PAD)
            lower[pieces[:, 1:][repeats]] = 0
            pieces[:, 1:][repeats] = PAD

        is_primary = np.concatenate([~board.optional | self.has_holes, np.ones(len(lower), bool)])
        # An option needs a primary item, which a board with optional cells may not supply.
        unbounded = (lower == 0) & (upper >= count // np.array(self._sizes)) & is_primary.all()
        is_item = np.concatenate([np.ones(count, bool), ~unbounded])
        order = np.concatenate(
            [np.flatnonzero(is_item & kind) for kind in (is_primary, ~is_primary)]
        )
        item = np.full(len(is_item) + 1, PAD)  # The last one keeps PAD as it is.
        item[order] = np.arange(len(order))
        rows = item[np.column_stack([cells, np.where(pieces == PAD, PAD, count + pieces)])]
        primary = order[: np.count_nonzero(is_item & is_primary)]
        entries, nothing = rows[rows != PAD].astype(np.int32), np.zeros(0, np.int32)

        def bound(of_pieces: Ints) -> Ints:
            whole = np.concatenate([np.ones(count, np.int64), of_pieces])
            return np.asarray(np.minimum(whole[primary], len(rows) + 1), np.int32)

        return Tables(
            items=len(order),
            colors=1,
            lower=bound(lower),
            upper=bound(np.maximum(upper, 1)),
            option_start=np.cumsum(np.append(0, (rows != PAD).sum(axis=1)), dtype=np.int32),
            entry_item=entries,
            entry_color=np.zeros_like(entries),
            forced=nothing,
            unusable=nothing,
        ), item[:-1]

    def in_bounds(self, solutions: Ints) -> Ints:
        """Tell for each padded row of placements whether it uses each piece often enough."""
        row, place = np.nonzero(solutions != PAD)
        kinds = len(self.bounds)
        keys = row * kinds + self.piece[solutions[row, place]]
        uses = np.bincount(keys, minlength=len(solutions) * kinds).reshape(-1, kinds)
        lower, upper = np.array(self.bounds).T
        return np.asarray(((lower <= uses) & (uses <= upper)).all(axis=1))

    def _lay(self, piece: Piece, fits: Ints | None) -> Iterator[tuple[Laying, Ints]]:
        """Yield each orientation's places, and the colors of its cells."""
        board, sliding = self.board, slice(self.board.grid.dimensions)
        if not piece.most or len(piece.cells) > len(board.cells):
            return
        points, colors = (
            np.array(piece.cells),
            np.array([piece.colors.get(c, 0) for c in piece.cells]),
        )
        seen = set()
        for move in piece.moves(board.grid):
            moved = transformed(points, move)
            order = np.lexsort(moved.T[::-1])
            moved[:, sliding] -= moved[order[0], sliding].copy()
            if (key := (moved[order].tobytes(), colors[order].tobytes())) in seen:
                continue
            seen.add(key)
            laying = board.lay(moved)
            check_entries(len(laying.starts) * len(colors))
            if fits is not None:
                suits = fits[colors, board.colors[laying.cells()]].all(axis=1)
                laying = laying._replace(starts=laying.starts[suits])
            self.entries += len(laying.starts) * len(colors)
            check_entries(self.entries)
            yield laying, colors


def _with_tight_counts(board: Board, pieces: list[Piece]) -> list[Piece]:
    """Raise each least count to what the area demands, were all the others used to the most."""
    (lone, *others), area = pieces, len(board.cells)
    copies, stray = divmod(area, len(lone.cells))
    if not (others or stray or board.optional.any()) and max(2, lone.least) <= copies <= lone.most:
        return [replace(lone, least=0, most=ANY_NUMBER)]  # The area keeps the count by itself.
    most_area = sum(piece.most * len(piece.cells) for piece in pieces)
    spare = most_area - int(np.count_nonzero(~board.optional))
    if spare < 0:
        return pieces
    return [
        replace(p, least=max(p.least, p.most - spare // len(p.cells)))
        if p.most < len(board.cells)
        else p
        for p in pieces
    ]
