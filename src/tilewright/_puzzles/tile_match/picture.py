"""A floor of randomly turned tiles, before and after their repair."""

import itertools
from typing import Any

import numpy as np

from tilewright._draw.marks import FAINT_INK, INK, Line, Mark, Page, Polygon, Text
from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import InputError, plural
from tilewright._puzzles.tile_match.puzzle import TileRepair

_LARGEST_SIDE = 128
_FLOOR, _MARGIN, _TOP = 360.0, 24.0, 46.0
# For a cell that is uncolored, colored, stranded at once, and stranded later.
COLORS = ("#f6f3ec", "#34526f", "#e0382e", "#f5a623")


def floor_page(repair: TileRepair, seed: int) -> Page:
    size = len(repair.before[0])
    if size > _LARGEST_SIDE:
        raise InputError(f"the limit for drawing a floor is {_LARGEST_SIDE} cells a side")
    tiles = np.array(
        [[[cell == "X" for cell in row] for row in rows] for rows in repair.before], int
    )
    for removal in repair.removals:
        tiles[removal.tile, *removal.cell] = 2 if removal.round == 1 else 3
    chance, across = SeededRandom(seed, "floor"), 4 if size <= 24 else 3

    def laid() -> Any:
        tile = tiles[chance.below(len(tiles))]
        return np.rot90(
            np.fliplr(tile) if repair.flip and chance.below(2) else tile, chance.below(4)
        )

    before = np.block([[laid() for _ in range(across)] for _ in range(across)])
    page = Page(2 * _FLOOR + 3 * _MARGIN, _TOP + _FLOOR + 40)
    count = plural(len(repair.removals), "cell")
    for k, (floor, title, caption) in enumerate(
        [
            (before, "Before", "Red: stranded by some turn. Orange: stranded once those go."),
            (np.where(before > 1, 0, before), "After", f"{count} uncolored"),
        ]
    ):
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
            marks.append(Polygon(corners, COLORS[value], COLORS[value], 0.3))
    for k in range(across + 1):
        offset, color = k * _FLOOR / across, "#9aa5af" if 0 < k < across else INK
        marks.append(Line([(left + offset, _TOP), (left + offset, _TOP + _FLOOR)], color, 0.7))
        marks.append(Line([(left, _TOP + offset), (left + _FLOOR, _TOP + offset)], color, 0.7))
    return marks
