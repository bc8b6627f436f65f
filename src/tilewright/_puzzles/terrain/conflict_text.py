"""Putting a conflict into words."""

from typing import NamedTuple

import numpy as np

from tilewright._errors import listed, plural
from tilewright._grids.seams import describe_missing, missing_pattern
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.conflicts import Core
from tilewright._puzzles.terrain.lattice import Lattice
from tilewright._puzzles.terrain.painting import Cell, Painting
from tilewright._puzzles.terrain.seams import BadSeams
from tilewright._puzzles.terrain.tileset import Pattern

_MOST_NAMED = 8  # cells in a message


class Conflict(NamedTuple):
    """The empty cells cannot all be filled so as to fit the painted ones.

    Without any empty ones, two painted cells do not fit where a pin or a wrap needs them to.
    """

    painted: list[Cell]
    empty: list[Cell]
    text: str


def describe(
    core: Core, painting: Painting, lattice: Lattice, labels: Ints, patterns: list[Pattern]
) -> Conflict:
    """`labels` are those of the painting, and `patterns` those that may be laid."""
    painted, empty = ([painting.cell(number) for number in part] for part in core)
    verb = "pinned" if painting.layer is None else "painted"
    # A bad seam that no empty cell touches is not what keeps them from being filled.
    touched = set(lattice.points[core.empty].ravel().tolist())
    seams = {
        cell: [point if point in touched else (cell, point) for point in points]
        for cell, points in zip(
            [*painted, *empty], lattice.points[np.concatenate(core)].tolist(), strict=True
        )
    }
    fixed = dict(zip(painted, labels[core.painted].tolist(), strict=True))
    missing = missing_pattern(seams, patterns, fixed, {})
    if not empty or (missing and missing[0] in fixed):
        is_named = np.zeros(lattice.cells, bool)
        is_named[core.painted] = True
        seam = next(iter(BadSeams(painting, lattice, labels, is_named)))
        where = " where the map wraps" * bool(lattice.are_apart(core.painted[None, [0, -1]])[0])
        text = f"two {verb} tiles do not fit each other{where}"
        text += f", so no tile at {name_cells(empty)} can fit both" * bool(empty)
        return Conflict(painted, empty, f"{text}: {seam.describe(painting)}")

    why = f"no tiles fit {name_cells(empty)} together"
    if missing:
        cell, needs = missing
        why = describe_missing(cell, painting.terrain.named(needs), False)
        drawn = painting.tiles.patterns(painting.terrain)
        if any(all(pattern[k] in needs[k] for k in needs) for pattern in drawn):
            why += " with a probability above 0"
    cause = f"with what is {verb} at {name_cells(painted)}, " * bool(painted)
    return Conflict(painted, empty, cause + why)


def name_cells(cells: list[Cell]) -> str:
    names = [str(list(cell)) for cell in cells[:_MOST_NAMED]]
    more = len(cells) - _MOST_NAMED
    return listed(names + [plural(more, "other cell")] * (more > 0))
