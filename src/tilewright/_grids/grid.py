"""`Grid`: the facts that set one grid apart. No algorithm is written once per grid."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tilewright._errors import choice
from tilewright._grids.symmetry import Cell, Symmetry, generate_group

KINDS = ("free", "one-sided", "fixed")


@dataclass(frozen=True, eq=False, repr=False)
class Grid:
    """A cell's first `dimensions` coordinates place it. Among triangles and prisms a further
    one says which of the two `origins` it is a translate of. A solid's third is its layer."""

    name: str
    letter: str  # in labels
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

    flat: "Grid | None" = None  # of a solid: the grid of one layer
    is_round: bool = False
    # Half turns that are no symmetries of the grid, and yet carry some shapes back onto it. Each
    # has a cell's height along its axis, as a factor for each coordinate, and the step of height 3.
    half_turns: tuple[tuple[Cell, Cell], ...] = ()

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
        return (self.flat or self) is SQUARE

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

    @property
    def hinges(self) -> str:
        """The loosest contact, by which hinged pieces are joined."""
        return self.contacts[-1][0]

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

    def poses(self, cells: Sequence[Cell]) -> list[Sequence[Cell]]:
        """List cells as they are, and after each of the `half_turns` that keeps them on the grid.

        The rotations of these are all the ways in which a piece can lie. Cells keep their order.
        """
        found = [cells]
        for factors, step in self.half_turns:
            heights = [sum(map(int.__mul__, factors, cell)) for cell in cells]
            if len({height % 3 for height in heights}) == 1:
                found.append(
                    [
                        tuple(2 * (height // 3) * s - c for s, c in zip(step, cell, strict=True))
                        for height, cell in zip(heights, cells, strict=True)
                    ]
                )
        return found

    def __reduce__(self) -> tuple[Any, ...]:
        return grid_named, (self.name,)


_FLAT_CONTACTS = (("edges", 2), ("corners", 1))
_SINE = math.sqrt(3) / 2
_HEX_SIDE = 0.62

SQUARE = Grid(
    name="square",
    letter="s",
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
    letter="h",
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
    letter="t",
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
    letter="c",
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
    flat=SQUARE,
)

_TO_BALLS = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 1), (0, -1, 1), (-1, -1, 1)]

# Square layers. Each lies in the hollows of the one below, half a row and half a column further on.
SPHERE = Grid(
    name="sphere",
    letter="b",
    coordinates=("row", "col", "layer"),
    dimensions=3,
    origins=((0, 0, 0),),
    turns=(
        lambda row, col, layer: (col, -row - layer, layer),
        lambda row, col, layer: (-row - layer, -row, row + col + layer),
    ),
    mirror=lambda row, col, layer: (row, -col - layer, layer),
    # These are the twelve points at which a ball touches others.
    corners=lambda row, col, layer: tuple(
        (2 * row + way * a, 2 * col + way * b, 2 * layer + way * c)
        for a, b, c in _TO_BALLS
        for way in (1, -1)
    ),
    projection=((-0.171, 0.2206), (0.4698, 0.0803), (0.1494, -0.1617)),
    contacts=(("points", 1),),
    reading_order=CUBE.reading_order,
    text_position=CUBE.text_position,
    cell_at=CUBE.cell_at,
    glyphs=("● ",),
    flat=SQUARE,
    is_round=True,
    half_turns=(
        ((0, 1, 1), (-1, 1, 2)),
        ((1, 0, 1), (1, -1, 2)),
        ((0, 1, 0), (1, 3, -2)),
        ((1, 0, 0), (3, 1, -2)),
    ),
)

PRISM = Grid(
    name="prism",
    letter="p",
    coordinates=("q", "r", "layer", "h"),
    dimensions=3,
    origins=((0, 0, 0, 0), (0, 0, 0, 1)),
    turns=(
        lambda q, r, layer, h: (-r - 1, q + r + h, layer, 1 - h),
        lambda q, r, layer, h: (-q - r - h - 1, r, -layer, h),
    ),
    mirror=lambda q, r, layer, h: (-q - r - h - 1, r, layer, h),
    corners=lambda q, r, layer, h: tuple(
        (*corner, z) for z in (layer, layer + 1) for corner in TRIANGLE.corners(q, r, h)
    ),
    projection=((1.16, 0.16), (0.31, 0.6), (0, -1.03)),
    contacts=(("faces", 3), *_FLAT_CONTACTS),
    reading_order=(2, 1, 0, 3),
    text_position=lambda q, r, layer, h: (layer, r, 2 * q + r + h),
    cell_at=lambda layer, line, column: ((column - line) // 2, line, layer, (column - line) % 2),
    glyphs=TRIANGLE.glyphs,
    flat=TRIANGLE,
)

GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRIANGLE, CUBE, SPHERE, PRISM)}


def in_layer(cell: Cell) -> Cell:
    """Give a solid's cell as one of the `flat` grid."""
    return cell[:2] + cell[3:]


def on_grid(cells: Iterable[Cell], own: Grid, wanted: Grid) -> list[Cell] | None:
    """Give cells as those of another grid, if they can be. Flat ones lie in its lowest layer."""
    if own is HEX and wanted is SPHERE:
        return [(0, *cell) for cell in cells]  # Its planes of hexagons slope.
    if own is wanted.flat:
        return [(*cell[:2], 0, *cell[2:]) for cell in cells]
    return list(cells) if own is wanted else None


def grid_named(name: str) -> Grid:
    return GRIDS[choice(name, "the grid", GRIDS)]
