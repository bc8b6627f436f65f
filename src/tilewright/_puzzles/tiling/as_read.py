"""A puzzle's board and pieces as they were understood, in text."""

import itertools
from collections.abc import Collection, Iterator

from tilewright._errors import plural
from tilewright._grids.board import Board
from tilewright._grids.grid import Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.pieces import Piece

_WIDTH, _GAP = 80, 3
_LONGEST_SIDE, _MOST_CELLS, _MOST_PIECES = 40, 1600, 30


def as_read(board: Board, pieces: list[Piece]) -> Iterator[str]:
    optional = set(itertools.compress(board.cells, board.optional))
    yield f"the board was read as {plural(len(board.cells), board.grid.name + ' cell')}:"
    yield from _side_by_side([_picture(board.cells, optional, board.grid)])
    yield "the pieces were read as:"
    yield from _side_by_side(
        [[_heading(p), *_picture(p.cells, set(), board.grid)] for p in pieces[:_MOST_PIECES]]
    )
    if pieces[_MOST_PIECES:]:
        yield f"  and {len(pieces) - _MOST_PIECES:,} more"


def _heading(piece: Piece) -> str:
    return f"{piece.name} ({plural(len(piece.cells), 'cell')})"


def _picture(cells: Collection[Cell], optional: set[Cell], grid: Grid) -> list[str]:
    """Layers stand side by side, the lowest first."""
    sides = [max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)][: grid.dimensions]
    if max(sides) > _LONGEST_SIDE or len(cells) > _MOST_CELLS:
        return [f"within {'x'.join(map(str, sides))}"]
    return [
        " | ".join("".join("?" if c in optional else "#" if c else "." for c in p) for p in line)
        for line in zip(*text_layers(cells, grid), strict=True)
    ]


def _side_by_side(blocks: list[list[str]]) -> Iterator[str]:
    width = max(len(line) for block in blocks for line in block) + _GAP
    across = max(1, _WIDTH // width)
    for first in range(0, len(blocks), across):
        for parts in itertools.zip_longest(*blocks[first : first + across], fillvalue=""):
            yield "  " + "".join(part.ljust(width) for part in parts).rstrip()
