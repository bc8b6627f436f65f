"""`Grid`: the facts that set one grid apart. No algorithm is written once per grid."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tilewright._errors import choice
from tilewright._grids.symmetry import Cell, Symmetry, generate_group

KINDS = ("free", "one-sided", "fixed")


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """A cell's first `dimensions` coordinates place it. On the triangle grid a further one says
    which of the two `origins` it is a translate of."""

    name: str
    coordinates: tuple[str, ...]
    dimensions: int
    origins: tuple[Cell, ...]
    # These must all keep one point in place, or they would generate translations too.
    turns: tuple[Callable[..., Cell], ...]
    mirror: Callable[..., Cell]

    # A cell's corners as whole numbers, in order around it if it is flat, and where on the
    # page (x rightward, y downward) one unit of each of those numbers leads.
    corners: Callable[..., tuple[Cell, ...]]
    projection: tuple[tuple[float, float], ...]
    # How cells can touch, closest first, with the number of corners that they then share.
    contacts: tuple[tuple[str, int], ...]

    # Text pictures: the coordinates from the slowest-changing to the fastest, a cell's
    # (layer, line, column), and the cell there, if there is one.
    reading_order: tuple[int, ...]
    text_position: Callable[..., tuple[int, int, int]]
    cell_at: Callable[[int, int, int], Cell | None]
    glyphs: tuple[str, ...]  # one for each origin

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return generate_group(self.turns, self.mirror, len(self.coordinates))

    def group(self, kind: str) -> tuple[Symmetry, ...]:
        """The symmetries under which shapes of a kind are the same."""
        size = len(self.symmetries)
        sizes = {"free": size, "one-sided": size // 2, "fixed": 1}
        return self.symmetries[: sizes[choice(kind, "the kind", KINDS)]]

    @property
    def is_rectangular(self) -> bool:
        """Whether its cells stand in plain rows and columns, as in a table."""
        return self is SQUARE or self is CUBE

    def origin_of(self, cell: Cell) -> int:
        return cell[-1] if len(self.origins) > 1 else 0

    @cached_property
    def steps(self) -> dict[str, list[list[Cell]]]:
        """For each contact and each origin, the steps to the cells that touch at least so."""
        shifts = itertools.product((-1, 0, 1), repeat=self.dimensions)
        nearby = [(*s, *origin[self.dimensions :]) for s in shifts for origin in self.origins]
        return {
            contact: [
                [
                    tuple(map(int.__sub__, cell, origin))
                    for cell in nearby
                    if cell != origin
                    and len({*self.corners(*cell)} & {*self.corners(*origin)}) >= shared
                ]
                for origin in self.origins
            ]
            for contact, shared in self.contacts
        }

    @property
    def sides(self) -> str:
        """The closest contact, by which ordinary polyforms are joined."""
        return self.contacts[0][0]

    def neighbors(self, cell: Cell, contact: str) -> list[Cell]:
        steps = self.steps[contact][self.origin_of(cell)]
        return [tuple(map(int.__add__, cell, step)) for step in steps]

    def normalized(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        """Sort cells, and slide them until each coordinate's least value is 0."""
        columns: list[Any] = list(zip(*cells, strict=True))
        for axis in range(self.dimensions):
            if least := min(columns[axis]):
                columns[axis] = [value - least for value in columns[axis]]
        return tuple(sorted(zip(*columns, strict=True)))

    def __reduce__(self) -> tuple[Any, ...]:
        return grid_named, (self.name,)


_FLAT_CONTACTS = (("edges", 2), ("corners", 1))
_SINE = math.sqrt(3) / 2
_HEX_SIDE = 0.62

SQUARE = Grid(
    name="square",
    coordinates=("row", "col"),
    dimensions=2,
    origins=((0, 0),),
    turns=(lambda row, col: (col, -row),),
    mirror=lambda row, col: (row, -col),
    corners=lambda row, col: ((row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)),
    projection=((0, 1), (1, 0)),
    contacts=_FLAT_CONTACTS,
    reading_order=(0, 1),
    text_position=lambda row, col: (0, row, col),
    cell_at=lambda _, line, column: (line, column),
    glyphs=("██",),
)

HEX = Grid(
    name="hex",
    coordinates=("q", "r"),
    dimensions=2,
    origins=((0, 0),),
    turns=(lambda q, r: (-r, q + r),),
    mirror=lambda q, r: (-q, q + r),
    corners=lambda q, r: tuple(
        (2 * q + r + x, 3 * r + y) for x, y in ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
    ),
    projection=((_HEX_SIDE * _SINE, 0), (0, _HEX_SIDE / 2)),
    contacts=_FLAT_CONTACTS[:1],
    reading_order=(1, 0),
    text_position=lambda q, r: (0, r, 2 * q + r),
    cell_at=lambda _, line, column: None if (column - line) % 2 else ((column - line) // 2, line),
    glyphs=("●",),
)

TRIANGLE = Grid(
    name="triangle",
    coordinates=("q", "r", "h"),
    dimensions=2,
    origins=((0, 0, 0), (0, 0, 1)),
    turns=(lambda q, r, h: (-r - 1, q + r + h, 1 - h),),
    mirror=lambda q, r, h: (-q - r - h - 1, r, h),
    corners=lambda q, r, h: ((q + h, r + h), (q + 1, r), (q, r + 1)),
    projection=((1.4, 0), (0.7, 1.4 * _SINE)),
    contacts=_FLAT_CONTACTS,
    reading_order=(1, 0, 2),
    text_position=lambda q, r, h: (0, r, 2 * q + r + h),
    cell_at=lambda _, line, column: ((column - line) // 2, line, (column - line) % 2),
    glyphs=("▼", "▲"),
)

# Rows run toward the viewer, columns to the right, and layers upward.
CUBE = Grid(
    name="cube",
    coordinates=("row", "col", "layer"),
    dimensions=3,
    origins=((0, 0, 0),),
    turns=(lambda row, col, layer: (col, -row, layer), lambda row, col, layer: (col, layer, row)),
    mirror=lambda row, col, layer: (row, -col, layer),
    corners=lambda *cell: tuple(itertools.product(*[(value, value + 1) for value in cell])),
    projection=((-0.53, 0.40), (0.85, 0.25), (0, -0.88)),
    contacts=(("faces", 4), *_FLAT_CONTACTS),
    reading_order=(2, 0, 1),
    text_position=lambda row, col, layer: (layer, row, col),
    cell_at=lambda layer, line, column: (line, column, layer),
    glyphs=("██",),
)

GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRIANGLE, CUBE)}


def grid_named(name: str) -> Grid:
    return GRIDS[choice(name, "the grid", GRIDS)]
