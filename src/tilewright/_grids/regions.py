"""How a set of cells hangs together, and what it encloses."""

from collections.abc import Collection

from tilewright._grids.grid import Grid
from tilewright._grids.pictures import check_size
from tilewright._grids.symmetry import Cell


def is_connected(cells: Collection[Cell], grid: Grid, contact: str) -> bool:
    unreached = set(cells)
    reached = [unreached.pop()]
    while reached and unreached:
        near = unreached.intersection(grid.neighbors(reached.pop(), contact))
        unreached -= near
        reached += near
    return not unreached


def find_holes(cells: Collection[Cell], grid: Grid) -> list[list[Cell]]:
    """List the empty regions from which no path leads out across the sides of cells."""
    filled = set(cells)
    # A cell sees the outside if its line is empty to one side, so that a shape with a vast
    # bounding box costs no more than a tight one.
    spans: dict[tuple[int, int], tuple[int, int]] = {}
    for cell in cells:
        layer, line, column = grid.text_position(*cell)
        first, last = spans.get((layer, line), (column, column))
        spans[layer, line] = min(first, column), max(last, column)

    def sees_outside(cell: Cell) -> bool:
        layer, line, column = grid.text_position(*cell)
        first, last = spans.get((layer, line), (column, column))
        return not first < column < last

    holes = []
    explored: set[Cell] = set()
    rim = {near for cell in cells for near in grid.neighbors(cell, grid.sides)} - filled
    for start in sorted(rim):
        if start in explored:
            continue
        region, seen = [start], {start}
        for cell in region:
            # An earlier search that came this way has found a way out.
            if cell in explored or sees_outside(cell):
                break
            fresh = set(grid.neighbors(cell, grid.sides)) - filled - seen
            seen |= fresh
            region += fresh
            check_size(len(region))
        else:
            holes.append(sorted(region))
        explored |= seen
    return sorted(holes)
