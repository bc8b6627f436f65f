"""A compact board of a given area, as a start for someone who has only the pieces."""

import itertools
import math

from tilewright._grids.grid import Grid
from tilewright._grids.symmetry import Cell

_MOST_OBLONG = 3  # the longest side, over the shortest


def compact_board(area: int, grid: Grid) -> set[Cell]:
    """Take the evenest box of that area, or failing one, an even box that is not quite full."""
    units = math.ceil(area / len(grid.origins))
    even = math.ceil(units ** (1 / grid.dimensions))
    choices = range(1, _MOST_OBLONG * even)
    boxes = itertools.combinations_with_replacement(choices, grid.dimensions)
    exact = [box for box in boxes if math.prod(box) == units and box[-1] <= _MOST_OBLONG * box[0]]
    sides = min(exact, key=sum, default=(even,) * grid.dimensions)
    cells = (
        (*place, *origin[grid.dimensions :])
        for place in itertools.product(*map(range, sides))
        for origin in grid.origins
    )
    return set(itertools.islice(cells, area))
