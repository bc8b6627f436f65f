"""A floor of randomly turned tiles, before and after their repair, and why a cell had to go."""

import itertools
from typing import Any

import numpy as np

from tilewright._draw.marks import FAINT_INK, INK, Line, Mark, Page, Point, Polygon, Text, shaded
from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import check_limit, plural
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tile_match.puzzle import TileRepair
from tilewright._puzzles.tile_match.stranding import Removal

_LARGEST_SIDE = 128
_FLOOR, _MARGIN, _TOP = 360.0, 24.0, 46.0
STRANDED_COLOR, LATER_COLOR = "#e0382e", "#f5a623"
LEGEND = "Red: stranded by some neighbor. Orange: stranded once those go."
# For a cell that is uncolored, colored, stranded at once, and stranded later.
_COLORS = ("#f6f3ec", "#34526f", STRANDED_COLOR, LATER_COLOR)
UNCOLORED, COLORED, STRANDED, GONE = range(4)

_TILE, _RIM = 120.0, 3.0
_STEPS = {"above": (-1, 0), "below": (1, 0), "left": (0, -1), "right": (0, 1)}
_GONE_COLOR = "#d8cdb4"


def _tiles_before(repair: TileRepair) -> np.ndarray:
    return np.array([[[c == "X" for c in row] for row in rows] for rows in repair.before], int)


def floor_page(repair: TileRepair, seed: int) -> Page:
    size = len(repair.before[0])
    check_limit(size, _LARGEST_SIDE, "cells a side", "drawing a floor")
    tiles = _tiles_before(repair)
    for removal in repair.removals:
        tiles[removal.tile, *removal.cell] = 2 if removal.round == 1 else 3
    chance, across = SeededRandom(seed, "floor"), 4 if size <= 24 else 3

    def laid() -> Any:
        tile = tiles[chance.below(len(tiles))]
        is_flipped = repair.flip and chance.below(2)
        turns = chance.below(4) if repair.rotate else 2 * (repair.flip and chance.below(2))
        return np.rot90(np.fliplr(tile) if is_flipped else tile, turns)

    before = np.block([[laid() for _ in range(across)] for _ in range(across)])
    page = Page(2 * _FLOOR + 3 * _MARGIN, _TOP + _FLOOR + 40)
    count = plural(len(repair.removals), "cell")
    after = np.where(before > COLORED, UNCOLORED, before)
    sides = [(before, "Before", LEGEND), (after, "After", f"{count} uncolored")]
    for k, (floor, title, caption) in enumerate(sides):
        left = _MARGIN + k * (_FLOOR + _MARGIN)
        page.marks += _floor(floor, across, left)
        page.marks.append(Text(left + _FLOOR / 2, _TOP - 12, title, 15, bold=True))
        page.marks.append(Text(left + _FLOOR / 2, _TOP + _FLOOR + 20, caption, 9.5, FAINT_INK))
    return page


def _floor(floor: np.ndarray, across: int, left: float) -> list[Mark]:
    cell, marks = _FLOOR / len(floor), list[Mark]()
    for row, values in enumerate(floor.tolist()):
        x, top, bottom = left, _TOP + row * cell, _TOP + (row + 1) * cell
        for value, run in itertools.groupby(values):
            start, x = x, x + cell * len(list(run))
            corners = [(start, top), (x, top), (x, bottom), (start, bottom)]
            marks.append(Polygon(corners, _COLORS[value], _COLORS[value], 0.3))
    for k in range(across + 1):
        offset, color = k * _FLOOR / across, "#9aa5af" if 0 < k < across else INK
        marks.append(Line([(left + offset, _TOP), (left + offset, _TOP + _FLOOR)], color, 0.7))
        marks.append(Line([(left, _TOP + offset), (left + _FLOOR, _TOP + offset)], color, 0.7))
    return marks


def laid_tiles(repair: TileRepair, removal: Removal) -> dict[tuple[int, int], Ints]:
    """Lay the tiles as they are by the removal's round, each at its step from the cell's own."""
    tiles = _tiles_before(repair)
    for earlier in repair.removals:
        if earlier.round < removal.round:
            tiles[earlier.tile, *earlier.cell] = GONE
    laid = {(0, 0): tiles[removal.tile].copy()}
    laid[0, 0][removal.cell] = STRANDED
    for neighbor in removal.neighbors:
        steps = [_STEPS[word] for word in neighbor.position.split()]
        down, right = map(sum, zip(*steps, strict=True))
        tile = np.fliplr(tiles[neighbor.tile]) if neighbor.mirrored else tiles[neighbor.tile]
        laid[down, right] = np.rot90(tile, -neighbor.degrees // 90)
    return laid


def stranding_page(repair: TileRepair, removal: Removal) -> Page:
    """Draw a stranded cell's tile, among neighbors that leave the cell touching nothing."""
    laid, size = laid_tiles(repair, removal), len(repair.before[0])
    downs, rights = zip(*laid, strict=True)
    cell = _TILE / size
    colors = (*_COLORS[:2], _COLORS[2 if removal.round == 1 else 3], _GONE_COLOR)

    def box(top: int, left: int, bottom: int, right: int) -> list[Point]:
        """Outline some cells, counted from the corner of the stranded cell's tile."""
        ring = [(top, left), (top, right), (bottom, right), (bottom, left), (top, left)]
        return [
            (_RIM + cell * x - _TILE * min(rights), _RIM + cell * y - _TILE * min(downs))
            for y, x in ring
        ]

    page = Page(2 * _RIM + _TILE * len(set(rights)), 2 * _RIM + _TILE * len(set(downs)))
    for (down, right), tile in laid.items():
        for state, color in enumerate(colors):
            # The neighbors are paler, so that the cell's own tile stands out.
            paint = shaded(color, 1.7) if down or right else color
            for y, x in (np.argwhere(tile == state) + np.array([down, right]) * size).tolist():
                page.marks.append(Polygon(box(y, x, y + 1, x + 1), paint, paint, 0.3))
    for down, right in laid:
        y, x = down * size, right * size
        page.marks.append(Line(box(y, x, y + size, x + size), INK, 1))
    row, col = removal.cell
    page.marks.append(Line(box(row - 1, col - 1, row + 2, col + 2), colors[STRANDED], 2))
    return page
