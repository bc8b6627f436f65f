"""Pieces on any grid, as marks."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import INK, PAPER, Line, Mark, Point, Polygon, Text, ink_on, shaded
from tilewright._grids.grid import Grid
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell

Pieces = Sequence[Collection[Cell]]

_FACE_BRIGHTNESS = (0.92, 0.72, 1.35)  # facing along each axis


class Look(NamedTuple):
    color: str | None
    text: str


class View:
    """Where the corners of some cells fall on the page, at one unit to a cell's side."""

    def __init__(
        self,
        grid: Grid,
        pieces: Pieces,
        looks: Mapping[Cell, Look] | None = None,
        frame: Collection[Cell] = (),
    ):
        """A cell has its piece's color, unless `looks` has one. The `frame` only takes room."""
        self._grid, self._pieces, self._looks = grid, pieces, looks or {}
        self._is_layer = bool(frame)  # Its pieces may hang together through other layers.
        parts = [*pieces, self._looks, frame]
        corners = {corner for part in parts for cell in part for corner in grid.corners(*cell)}
        xs, ys = zip(*map(self._project, corners), strict=True)
        self._left, self._top = min(xs), min(ys)
        self.width, self.height = max(xs) - self._left, max(ys) - self._top

    def marks(self, colors: Sequence[str], left: float, top: float, scale: float) -> list[Mark]:
        def place(corners: Iterable[Cell]) -> list[Point]:
            return [
                (left + scale * (x - self._left), top + scale * (y - self._top))
                for x, y in map(self._project, corners)
            ]

        grid, pen = self._grid, min(1.2, scale / 14)
        colored = {
            c: color for piece, color in zip(self._pieces, colors, strict=False) for c in piece
        }
        colored |= {cell: look.color or PAPER for cell, look in self._looks.items()}
        if grid.dimensions == 3:
            return [
                Polygon(_in_a_ring(place(corners)), color, INK, 0.7 * pen)
                for corners, color in _visible_faces(grid, colored)
            ]
        fills: list[Mark] = [
            Polygon(place(grid.corners(*cell)), color, shaded(color, 0.8), 0.5 * pen)
            for cell, color in colored.items()
        ]
        borders = (side for piece in self._pieces for side in border(grid, piece))
        marks = fills + [Line(place(side), INK, pen) for side in borders]
        for piece in () if self._is_layer else self._pieces:
            for corner, cells in _hinges(grid, piece):
                color = colored[next(iter(piece))]
                (x, y), middles = place([corner])[0], [_middle(place(c)) for c in cells]
                pins = [[(x, y), (x + 0.3 * (a - x), y + 0.3 * (b - y))] for a, b in middles]
                marks += [Line(pin, INK, 0.14 * scale + 2 * pen) for pin in pins]
                marks += [Line(pin, color, 0.14 * scale) for pin in pins]
        if texts := {cell: look.text for cell, look in self._looks.items() if look.text}:
            face, room = Typeface(texts.values()), scale / len(grid.origins) ** 0.5
            size = room * min(0.55, 0.8 / max(0.1, *map(face.width, texts.values())))
            for cell, text in texts.items():
                (x, y), ink = _middle(place(grid.corners(*cell))), ink_on(colored[cell])
                marks.append(Text(x, y + 0.36 * size, text, size, ink, fonts=face.families(text)))
        return marks

    def _project(self, corner: Cell) -> Point:
        terms = list(zip(corner, self._grid.projection, strict=True))
        return sum(n * x for n, (x, _) in terms), sum(n * y for n, (_, y) in terms)


def border(grid: Grid, piece: Collection[Cell]) -> list[tuple[Cell, ...]]:
    sides: Counter[tuple[Cell, ...]] = Counter()
    for cell in piece:
        ring = grid.corners(*cell)
        sides.update(tuple(sorted((ring[k - 1], ring[k]))) for k in range(len(ring)))
    return [side for side, cells in sides.items() if cells == 1]


def _hinges(grid: Grid, piece: Collection[Cell]) -> list[tuple[Cell, list[tuple[Cell, ...]]]]:
    """List the corners that alone hold a piece together, each with the outlines of its cells."""
    if not piece or is_connected(piece, grid, grid.sides):
        return []
    sides = Counter(corner for side in border(grid, piece) for corner in side)
    hinges: dict[Cell, list[tuple[Cell, ...]]] = {c: [] for c, n in sides.items() if n > 2}
    for ring in (grid.corners(*cell) for cell in piece):
        for corner in hinges.keys() & ring:
            hinges[corner].append(ring)
    return list(hinges.items())


def _middle(points: list[Point]) -> Point:
    x, y = (sum(values) / len(points) for values in zip(*points, strict=True))
    return x, y


def _visible_faces(grid: Grid, colored: dict[Cell, str]) -> list[tuple[list[Cell], str]]:
    """List faces from the back to the front. The viewer is far out along all three axes."""
    faces = []
    for cell in sorted(colored, key=sum):
        for axis, brightness in enumerate(_FACE_BRIGHTNESS):
            if tuple(value + (k == axis) for k, value in enumerate(cell)) not in colored:
                corners = [c for c in grid.corners(*cell) if c[axis] > cell[axis]]
                faces.append((corners, shaded(colored[cell], brightness)))
    return faces


def _in_a_ring(points: list[Point]) -> list[Point]:
    x, y = _middle(points)
    return sorted(points, key=lambda point: math.atan2(point[1] - y, point[0] - x))
