"""Why one cell is stranded: its tile, among neighbors that leave it touching nothing."""

import numpy as np

from tilewright._draw.marks import INK, Line, Page, Point, Polygon, shaded
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tile_match.picture import COLORS
from tilewright._puzzles.tile_match.puzzle import Removal, TileRepair

UNCOLORED, COLORED, STRANDED, GONE = range(4)

_TILE, _MARGIN = 120.0, 3.0
_STEPS = {"above": (-1, 0), "below": (1, 0), "left": (0, -1), "right": (0, 1)}
_GONE_COLOR = "#d8cdb4"


def laid_tiles(repair: TileRepair, removal: Removal) -> dict[tuple[int, int], Ints]:
    """Lay the tiles as they are by the removal's round, each at its step from the cell's own."""
    tiles = np.array([[[c == "X" for c in row] for row in rows] for rows in repair.before], int)
    for earlier in repair.removals:
        if earlier.round < removal.round:
            tiles[earlier.tile, *earlier.cell] = GONE
    laid = {(0, 0): tiles[removal.tile].copy()}
    laid[0, 0][removal.cell] = STRANDED
    for neighbor in removal.neighbors:
        down, right = map(
            sum, zip(*map(_STEPS.__getitem__, neighbor.position.split()), strict=True)
        )
        tile = np.fliplr(tiles[neighbor.tile]) if neighbor.mirrored else tiles[neighbor.tile]
        laid[down, right] = np.rot90(tile, -neighbor.degrees // 90)
    return laid


def stranding_page(repair: TileRepair, removal: Removal) -> Page:
    laid, size = laid_tiles(repair, removal), len(repair.before[0])
    downs, rights = zip(*laid, strict=True)
    cell = _TILE / size
    colors = (*COLORS[:2], COLORS[2 if removal.round == 1 else 3], _GONE_COLOR)

    def box(top: int, left: int, bottom: int, right: int) -> list[Point]:
        """Outline some cells, counted from the corner of the stranded cell's tile."""
        ring = [(top, left), (top, right), (bottom, right), (bottom, left), (top, left)]
        return [
            (_MARGIN + cell * x - _TILE * min(rights), _MARGIN + cell * y - _TILE * min(downs))
            for y, x in ring
        ]

    page = Page(2 * _MARGIN + _TILE * len(set(rights)), 2 * _MARGIN + _TILE * len(set(downs)))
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
