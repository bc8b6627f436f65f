"""Pieces on any grid, as marks."""

import math
import operator
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import (
    INK,
    PAPER,
    Line,
    Mark,
    Point,
    Polygon,
    Text,
    ink_on,
    outline_on,
    shaded,
)
from tilewright._grids.grid import Grid
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell

Pieces = Sequence[Collection[Cell]]

_BRIGHTNESS = (1.35, 0.72, 0.92, 1.08)  # of the top, and of the sides from right to left
_BALL_NEARNESS = (0.83, 0.302, 0.898)  # what each coordinate adds, as the sphere grid is seen
# From a ball's rim to its highlight: a disc's radius, its shift up and to the left, its brightness.
_BALL_SHADES = ((0.5, 0, 0.78), (0.44, 0.035, 0.92), (0.33, 0.08, 1.06), (0.11, 0.17, 1.7))
_CIRCLE = [(math.cos(k * math.tau / 36), math.sin(k * math.tau / 36)) for k in range(36)]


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
        self._project = partial(_projected, grid)
        self._is_layer = bool(frame)  # Its pieces may hang together through other layers.
        parts = [*pieces, self._looks, frame]
        cells = {cell for part in parts for cell in part}
        if grid.is_round:
            middles = (_middle([*map(self._project, grid.corners(*cell))]) for cell in cells)
            points = [(x + reach, y + reach) for x, y in middles for reach in (-0.5, 0.5)]
        else:
            points = [*map(self._project, {c for cell in cells for c in grid.corners(*cell)})]
        xs, ys = zip(*points, strict=True)
        self.overlaps = grid.is_round or grid.dimensions == 3
        self._left, self._top = min(xs), min(ys)
        self.width, self.height = max(xs) - self._left, max(ys) - self._top

    def marks(self, colors: Sequence[str], left: float, top: float, scale: float) -> list[Mark]:
        def place(corners: Iterable[Cell]) -> list[Point]:
            return [
                (left + scale * (x - self._left), top + scale * (y - self._top))
                for x, y in map(self._project, corners)
            ]

        grid, pen = self._grid, min(1.2, scale / 14)
        colored = {cell: look.color or PAPER for cell, look in self._looks.items()}
        for piece, color in zip(self._pieces, colors, strict=False):
            colored |= {cell: color for cell in piece if cell not in self._looks}
        if grid.dimensions == 3 and grid.is_round:
            nearest_last = sorted(colored, key=lambda c: sum(map(operator.mul, c, _BALL_NEARNESS)))
            balls = ((_middle(place(grid.corners(*c))), colored[c]) for c in nearest_last)
            return [disc for middle, color in balls for disc in _ball(middle, color, scale, pen)]
        if grid.dimensions == 3:
            return [
                Polygon(
                    _in_a_ring(place(corners)), shaded(color, light), outline_on(color), 0.7 * pen
                )
                for corners, color, light in _visible_faces(grid, colored)
            ]
        marks, outlined = list[Mark](), {cell for piece in self._pieces for cell in piece}
        for cell, color in colored.items():
            ring, rim = place(grid.corners(*cell)), (shaded(color, 0.8), 0.5 * pen)
            if grid.is_round:
                ring = _circle(_middle(ring), scale / 2)
                rim = (outline_on(color), pen) if cell in outlined else rim
            marks.append(Polygon(ring, color, *rim))
        for piece in () if grid.is_round else self._pieces:
            ink = outline_on(colored.get(next(iter(piece), ()), PAPER))
            marks += [Line(place(side), ink, pen) for side in border(grid, piece)]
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


def _projected(grid: Grid, corner: Cell) -> Point:
    terms = list(zip(corner, grid.projection, strict=True))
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


def _circle(middle: Point, radius: float) -> list[Point]:
    return [(middle[0] + radius * x, middle[1] + radius * y) for x, y in _CIRCLE]


def _ball(middle: Point, color: str, scale: float, pen: float) -> Iterator[Mark]:
    for radius, shift, brightness in _BALL_SHADES:
        ring = _circle((middle[0] - scale * shift, middle[1] - scale * shift), scale * radius)
        paint = shaded(color, brightness)
        yield Polygon(ring, paint, *((paint, 0) if shift else (outline_on(color), 0.7 * pen)))


def _visible_faces(grid: Grid, colored: dict[Cell, str]) -> Iterator[tuple[list[Cell], str, float]]:
    """Yield faces from the back to the front. Seen from above, no layer hides a higher one."""
    (_, first), (_, second), _ = grid.projection

    def nearness(cell: Cell) -> tuple[int, float]:
        return cell[2], sum(first * a + second * b for a, b, _ in grid.corners(*cell))

    for cell in sorted(colored, key=nearness):
        corners = grid.corners(*cell)
        for step, own, brightness in _front_faces(grid)[grid.origin_of(cell)]:
            if tuple(map(int.__add__, cell, step)) not in colored:
                yield [corners[k] for k in own], colored[cell], brightness


@cache
def _front_faces(grid: Grid) -> list[list[tuple[Cell, list[int], float]]]:
    """For each origin and each face in sight: the step across it, its corners, its brightness."""
    found = []
    for origin, steps in zip(grid.origins, grid.steps[grid.sides], strict=True):
        corners, faces = grid.corners(*origin), []
        ground = [_projected(grid, (a, b, 0)) for a, b, _ in corners]
        x, y = _middle(ground)
        for step in steps:
            beyond = grid.corners(*map(int.__add__, origin, step))
            own = [k for k, corner in enumerate(corners) if corner in beyond]
            (left, start), *_, (right, end) = sorted(ground[k] for k in own)
            slope = round((end - start) / (right - left), 6)
            if step[2] > 0 or (not step[2] and start + slope * (x - left) > y):
                faces.append((step, own, None if step[2] else slope))
        found.append(faces)
    slopes = sorted({slope for faces in found for *_, slope in faces if slope is not None})
    light = dict(zip([None, *slopes], _BRIGHTNESS, strict=False))
    return [[(step, own, light[slope]) for step, own, slope in faces] for faces in found]


def _in_a_ring(points: list[Point]) -> list[Point]:
    x, y = _middle(points)
    return sorted(points, key=lambda point: math.atan2(point[1] - y, point[0] - x))
