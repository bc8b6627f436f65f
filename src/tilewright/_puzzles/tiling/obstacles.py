"""Simple reasons why a board cannot be tiled."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np

from tilewright._errors import plural, quote
from tilewright._grids.board import Board
from tilewright._grids.grid import Grid
from tilewright._grids.pictures import text_layers
from tilewright._grids.symmetry import Cell
from tilewright._puzzles.tiling.pieces import Piece
from tilewright._puzzles.tiling.placements import Placements

_MOST_STEPS, _MOST_BITS = 20_000, 4_000_000  # for the sums that are tried
_WIDTH, _GAP = 80, 3
_LONGEST_SIDE, _MOST_CELLS, _MOST_PIECES = 40, 1600, 30


def obstacle(placements: Placements) -> str | None:
    """The first two are the usual signs of a misread shape, so they show what was read."""
    if reason := _area(placements) or _stranded(placements):
        return "\n".join([reason, *_as_read(placements.board, placements.pieces)])
    return _parity(placements)


def _sums(steps: list[tuple[set[int], int, int]]) -> int | None:
    """Return a bit for each total of so many picks from each set, unless that takes too long."""
    if sum(most * len(values) for values, _, most in steps) > _MOST_STEPS:
        return None
    totals = 1
    for values, least, most in steps:
        reached, totals = totals, totals if least == 0 else 0
        for copies in range(1, most + 1):
            shifted, reached = reached, 0
            for value in values:
                reached |= shifted << value
            totals |= reached if copies >= least else 0
    return totals


def covered_areas(placements: Placements) -> int | None:
    """Return a bit for each area that the pieces can add up to, unless that takes too long."""
    cells = placements.to_cover[1]
    totals = _sums(
        [({len(p.cells)}, p.least, min(p.most, cells // len(p.cells))) for p in placements.pieces]
    )
    return totals and totals & (2 << cells) - 1


def _area(placements: Placements) -> str | None:
    pieces, (needed, cells) = placements.pieces, placements.to_cover
    least = sum(piece.least * len(piece.cells) for piece in pieces)
    most = sum(piece.most * len(piece.cells) for piece in pieces)
    amount = f"{needed:,}" if needed == cells else f"{needed:,} to {cells:,}"
    to_fill = amount + " besides its gaps" * (cells < len(placements.board.cells))
    if least > cells or most < needed:
        bound = "" if least == most else "at least " if least > cells else "at most "
        area = plural(least if least > cells else most, "cell")
        return f"the areas differ: the pieces have {bound}{area}, and the board has {to_fill}"
    if (totals := covered_areas(placements)) is not None and not totals >> needed:
        return f"the areas differ: no choice of the pieces adds up to {amount} cells"
    return None


def _stranded(placements: Placements) -> str | None:
    board = placements.board
    for number, piece in enumerate(placements.pieces):
        if piece.least and not placements.counts[number]:
            return f"piece {quote(piece.name)} fits nowhere"
    unreached = ~board.optional
    for number in range(len(placements.pieces)):
        for cells in placements.cells_of(number) if unreached.any() else ():
            unreached[cells] = False
    if unreached.any():
        return f"no piece can cover cell {list(board.cells[unreached.argmax()])}"
    return None


def _parity(placements: Placements) -> str | None:
    """Color the board in two, and see whether the pieces can cover as many dark cells as it has."""
    board = placements.board
    if board.optional.any():
        return None
    sides = board.grid.steps[board.grid.sides][0]
    weights = np.ones(len(board.grid.coordinates), int)
    if len(board.grid.origins) > 1:
        weights[:2] = 0
    if any(np.dot(step, weights) % 2 == 0 for step in sides):
        return None  # The grid has no checkerboard.
    dark = board.points @ weights % 2
    darks, lights = int(dark.sum()), len(board.cells) - int(dark.sum())
    base = len(board.cells) + 1
    steps, area, surplus = [], 0, 0
    for number, piece in enumerate(placements.pieces):
        size, own = len(piece.cells), set[int]()
        for cells in placements.cells_of(number):
            own.update(np.flatnonzero(np.bincount(dark[cells].sum(axis=1))).tolist())
        most = min(piece.most, len(board.cells) // size)
        # In one number: a placement's dark cells, and above them its light ones.
        steps.append(({count + base * (size - count) for count in own}, piece.least, most))
        area += most * size
        surplus += most * max((abs(2 * count - size) for count in own), default=0)
    totals = _sums(steps) if area * base <= _MOST_BITS else None
    is_missed = totals is not None and not totals >> darks + base * lights & 1
    if surplus < abs(darks - lights) or is_missed:
        return (
            f"checkerboard parity: the board has {lights:,} cells of one color and {darks:,} "
            "of the other, which the pieces cannot add up to"
        )
    return None


def _as_read(board: Board, pieces: list[Piece]) -> Iterator[str]:
    """Show the board and the pieces as they were understood."""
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
