"""`Design`: all that a tiling puzzle says, whether it comes from Python, a file or the page."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from tilewright._grids.cell_input import box_cells
from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tiling.pieces import DrawnPiece, Piece, PlacedPiece, Rules, all_pieces

MAX_CELLS = 100_000
_MOST_OBLONG = 3  # the longest side, over the shortest


@dataclass(frozen=True)
class Design:
    """`board` includes the `optional` cells. `rules` are for the pieces that lack their own."""

    grid: Grid
    board: set[Cell]
    optional: set[Cell] = field(default_factory=set)
    sets: list[str] = field(default_factory=list)
    drawn: list[DrawnPiece] = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)
    placed: list[PlacedPiece] = field(default_factory=list)
    remarks: tuple[str, ...] = ()  # on how it was read
    # Only BurrTools has these. A piece's cell may lie where `fits[its color, the board's]`.
    colors: Mapping[Cell, int] = field(default_factory=dict)
    fits: Ints | None = None
    most_holes: int | None = None
    gaps: tuple[int, int] | Literal["fewest"] | None = None  # board cells that stay empty
    wrap: bool | Literal["horizontal", "vertical"] = False

    def pieces(self) -> list[Piece]:
        return all_pieces(self.sets, self.drawn, self.grid, self.rules)

    @property
    def has_colors(self) -> bool:
        return any(any(own.values()) for own in (self.colors, *(p.colors for p in self.drawn)))

    def slid_home(self) -> "Design":
        """Move the board to the top left, where a size or a picture can state it."""
        slid = homeward(self.board, self.grid)
        return replace(
            self,
            board=set(map(slid, self.board)),
            optional=set(map(slid, self.optional)),
            colors={slid(cell): color for cell, color in self.colors.items()},
            placed=[PlacedPiece(p.name, tuple(map(slid, p.cells))) for p in self.placed],
        )


def homeward(cells: set[Cell], grid: Grid) -> Callable[[Cell], Cell]:
    """Give the slide that takes cells to the top left."""
    low = [min(axis) for axis in zip(*cells, strict=True)]
    if not fills_its_box(cells):
        places = [grid.text_position(*cell) for cell in cells]
        layer, line, column = map(min, zip(*places, strict=True))
        # On the hex grid, only every other column holds a cell.
        corner = grid.cell_at(layer, line, column) or grid.cell_at(layer, line, column - 1)
        low = list(corner or low)
    shift = [-value if axis < grid.dimensions else 0 for axis, value in enumerate(low)]
    return lambda cell: tuple(map(int.__add__, cell, shift))


def fills_its_box(cells: set[Cell]) -> bool:
    return len(cells) == math.prod(max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))


def compact_board(area: int, grid: Grid) -> set[Cell]:
    """Take the evenest box of that area, or failing one, an even box that is not quite full."""
    units = math.ceil(area / len(grid.origins))
    even = math.ceil(units ** (1 / grid.dimensions))
    choices = range(1, _MOST_OBLONG * even)
    boxes = itertools.combinations_with_replacement(choices, grid.dimensions)
    exact = [box for box in boxes if math.prod(box) == units and box[-1] <= _MOST_OBLONG * box[0]]
    sides = min(exact, key=sum, default=(even,) * grid.dimensions)
    return set(box_cells(list(sides), grid)[:area])
