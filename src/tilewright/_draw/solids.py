"""Cells as things to print or cut: outlines and meshes, in millimeters, with y and z upward."""

import math
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, OpType

from tilewright._draw.shelves import packed
from tilewright._grids.grid import Grid, in_layer
from tilewright._grids.regions import is_connected
from tilewright._grids.symmetry import Cell

# In cells. Where a surface would touch itself, it is parted by this much even without a gap.
_HAIR = 1 / 4096
_WALL, _FLOOR, _SPACE = 0.4, 0.2, 0.3
FLAT_HEIGHT = 0.5
_NECK = 0.2  # its radius
_SEGMENTS = 40  # around a ball
_MITER_LIMIT = 3  # so that a triangle's corner stays sharp


class Part(NamedTuple):
    """`body` is a `Manifold` to print, or a `CrossSection` to cut."""

    name: str
    color: str
    body: Any


class Workshop:
    """Makes bodies of cells `cell` wide. Two that are neighbors on the grid end up `gap` apart."""

    def __init__(self, grid: Grid, cell: float, gap: float) -> None:
        self._grid, self._cell, self._gap = grid, cell, gap
        self._flat = grid.flat or grid
        axes = np.array(self._flat.projection) * (1, -1)
        ring = np.array(self._flat.corners(*self._flat.origins[0])) @ axes
        # A hexagon is measured across, from side to side, and the others along a side.
        width = math.dist(ring[0], ring[1]) * (math.sqrt(3) if len(ring) == 6 else 1)
        self._axes = axes * cell / width

    def outlines(self, cells: Collection[Cell]) -> list[Any]:
        """Give a piece's layers, from the lowest."""
        return [self._area(layer, -1) for layer in self._layers(cells)]

    def solid(self, cells: Collection[Cell]) -> Any:
        if self._grid.dimensions == 2:
            return self._area(cells, -1).extrude(FLAT_HEIGHT * self._cell)
        if self._grid.is_round:
            return self._balls(cells)
        layers, inset = self._layers(cells), self._inset(cells, self._grid)
        # Each layer is shrunk on all sides, and joined to the next where both have a cell.
        slabs = [(layer, z, 1) for z, layer in enumerate(layers)]
        slabs += [(layer & layers[z], z, 2) for z, layer in enumerate(layers[1:])]
        bodies = [
            self._grown(layer, -inset)
            .extrude(count * self._cell - 2 * inset)
            .translate((0, 0, z * self._cell + inset))
            for layer, z, count in slabs
        ]
        return Manifold.batch_boolean(bodies, OpType.Add).as_original().simplify(0)

    def tray_outlines(self, floor: Collection[Cell]) -> tuple[Any, Any]:
        """Give the base and the frame of a tray around some flat cells."""
        pocket = self._area(floor, 1)
        base = pocket.hull().offset(_WALL * self._cell, JoinType.Miter)
        return base, base - pocket

    def tray(self, floor: Collection[Cell], depth: float) -> Any:
        base, thickness = self.tray_outlines(floor)[0], _FLOOR * self._cell
        pocket = self._area(floor, 1).extrude((depth + 1) * self._cell)
        return base.extrude(thickness + depth * self._cell) - pocket.translate((0, 0, thickness))

    def laid_out(self, parts: list[Part]) -> list[Part]:
        """Put parts side by side on the ground, in the order of reading."""
        bodies = (part.body for part in parts)
        bounds = (b.bounding_box() if isinstance(b, Manifold) else b.bounds() for b in bodies)
        boxes = [np.reshape(each, (2, -1)) for each in bounds]
        sizes = [(high[0] - low[0], high[1] - low[1]) for low, high in boxes]
        corners, laid = packed(sizes, _SPACE * self._cell), []
        depth = max(top + height for (_, top), (_, height) in zip(corners, sizes, strict=True))
        for part, (low, high), (left, top) in zip(parts, boxes, corners, strict=True):
            shift = (left - low[0], depth - top - high[1], *-low[2:])
            laid.append(part._replace(body=part.body.translate(shift)))
        return laid

    def _balls(self, cells: Collection[Cell]) -> Any:
        """Balls that touch are joined by a neck, which is clear of all other balls and necks."""
        (rows, cols), cell = self._axes, self._cell
        axes = np.array([[*rows, 0], [*cols, 0], [*(rows + cols) / 2, cell / math.sqrt(2)]])
        ball = Manifold.sphere((cell - self._gap) / 2, _SEGMENTS)
        necks = {}
        for step in (s for s in self._grid.steps[self._grid.sides][0] if s > (0, 0, 0)):
            x, y, z = step @ axes
            tilt, turn = math.degrees(math.acos(z / cell)), math.degrees(math.atan2(y, x))
            neck = Manifold.cylinder(cell, _NECK * cell, _NECK * cell, _SEGMENTS // 2)
            necks[step] = neck.rotate((0, tilt, turn))
        filled, bodies = set(cells), []
        for own in sorted(cells):
            joined = (
                n for step, n in necks.items() if tuple(map(int.__add__, own, step)) in filled
            )
            bodies += [body.translate(own @ axes) for body in (ball, *joined)]
        return Manifold.batch_boolean(bodies, OpType.Add).as_original().simplify(cell * _HAIR)

    def _layers(self, cells: Collection[Cell]) -> list[set[Cell]]:
        if self._grid.dimensions == 2:
            return [set(cells)]
        layers = defaultdict[int, set[Cell]](set)
        for cell in cells:
            layers[cell[2]].add(in_layer(cell))
        return [layers[z] for z in sorted(layers)]

    def _area(self, cells: Collection[Cell], outward: int) -> Any:
        return self._grown(cells, outward * self._inset(cells, self._flat))

    def _inset(self, cells: Collection[Cell], grid: Grid) -> float:
        is_needed = self._gap or _touches_itself(cells, grid)
        return max(self._gap / 2, _HAIR * self._cell) if is_needed else 0.0

    def _grown(self, cells: Collection[Cell], distance: float) -> Any:
        # Corners are whole numbers until the cells are merged, so that no sliver is left between.
        rings = [self._flat.corners(*cell) for cell in sorted(cells)]
        merged = CrossSection([np.array(_anticlockwise(ring), float) for ring in rings])
        area = merged.simplify(_HAIR / 16).transform(np.column_stack([self._axes.T, (0, 0)]))
        # A transform that mirrors turns every ring around.
        turn = 1 if area.area() > 0 else -1
        area = CrossSection([ring[::turn].copy() for ring in area.to_polygons()])
        area = area.offset(distance, JoinType.Miter, _MITER_LIMIT) if distance else area
        return area.simplify(self._cell * _HAIR / 16)


def _anticlockwise(ring: tuple[Cell, ...]) -> tuple[Cell, ...]:
    (ax, ay), (bx, by), (cx, cy) = ring[:3]
    return ring if (bx - ax) * (cy - ay) > (by - ay) * (cx - ax) else ring[::-1]


def _touches_itself(cells: Collection[Cell], grid: Grid) -> bool:
    """Tell whether the filled cells around some corner, or the empty ones, fall into two groups."""
    filled, around = set(cells), defaultdict[Cell, set[Cell]](set)
    for cell in filled.union(*(grid.neighbors(cell, grid.hinges) for cell in filled)):
        for corner in grid.corners(*cell):
            around[corner].add(cell)
    sides = (
        side for ring in around.values() if ring & filled for side in (ring & filled, ring - filled)
    )
    return any(side and not is_connected(side, grid, grid.sides) for side in sides)
