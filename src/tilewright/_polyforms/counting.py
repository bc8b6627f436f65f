"""`count_shapes`: the size of a family, without building its members.

By Burnside's lemma, the number of shapes is the mean, over the symmetries, of the number of
fixed shapes that each carries onto themselves. The identity's share is nearly all of the work.
"""

import itertools
import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from tilewright._grids.symmetry import Symmetry, conjugacy_classes
from tilewright._kernels.polyforms import state
from tilewright._polyforms import board as boards
from tilewright._polyforms import listing
from tilewright._polyforms.families import FAMILIES, Family, check_request
from tilewright._polyforms.listing import SLICE_WORK
from tilewright._running.background import WarmUp
from tilewright._running.control import Control, ProgressCallback
from tilewright._running.jobs import run_jobs

_SMALLEST_COUNTED = 4  # The kernel counts the last three cells by a formula.
_PARTS = 256
# A walk that is dealt out at this size or more has parts of much the same weight, and its top,
# which each part repeats, is still small.
_SPLIT_NODES = 10_000


def count_shapes(
    family: str,
    size: int,
    kind: str = "free",
    *,
    holes: bool = True,
    threads: int | None = None,
    time_limit: float | None = None,
    progress: ProgressCallback | None = None,
) -> int:
    """Count what `shapes` would yield. The last three keywords are those of `solve`."""
    found, size = check_request(family, size, kind)
    control = Control(threads, time_limit, progress, "shape")
    (_warm_up if holes and size >= _SMALLEST_COUNTED else listing.warm_up)()
    control.start()
    return _count(found, size, kind, holes, control)


def _count(family: Family, size: int, kind: str, holes: bool, control: Control) -> int:
    board, group = boards.Board(family, size), family.grid.group(kind)
    if not holes or size < _SMALLEST_COUNTED:
        # Holes show only in a finished shape, so each free one is looked at.
        shares = itertools.product(board.roots, _shares(board, size))
        jobs = [partial(_count_visited, board, *share, len(group), holes) for share in shares]
        return run_jobs(jobs, control)
    classes = itertools.product(board.roots, conjugacy_classes(group)[1:])
    shares = itertools.product(board.roots, _shares(board, size - 3))
    # The uneven jobs go first, so that no thread is left alone with one at the end.
    jobs = [partial(_count_symmetric, board, *rooted) for rooted in classes]
    jobs += [partial(_count_fixed, board, *share) for share in shares]
    return run_jobs(jobs, control, divisor=len(group))


def _shares(board: boards.Board, levels: int) -> list[boards.Share]:
    """Deal out a walk of so many levels."""
    # Each further cell multiplies the number of shapes by about this much.
    growth_rate = 0.85 * board.degree
    depth = math.ceil(math.log(_SPLIT_NODES, growth_rate))
    if depth + 2 > levels:
        return [boards.WHOLE]
    return [boards.Share(part, _PARTS, depth) for part in range(_PARTS)]


def _count_fixed(board: boards.Board, root: int, share: boards.Share) -> Iterator[int]:
    from tilewright._kernels.polyforms.counting import count_fixed

    growth = board.growth(root, share)
    while not boards.is_finished(growth):
        yield count_fixed(growth, SLICE_WORK)


def _count_symmetric(board: boards.Board, root: int, alike: list[Symmetry]) -> Iterator[int]:
    """Count for one symmetry of a class, about each axis or center that it could have."""
    from tilewright._kernels.polyforms.counting import count_symmetric

    usable, image = board.usable[root], board.image(alike[0])
    orbits = state.Orbits(image, usable, np.zeros(board.cells, np.uint8))
    growth = board.growth(root, boards.WHOLE)
    growth.fresh[root] = 1  # The kernel queues it along with its orbit.
    # Where the root is carried fixes the axis or center.
    for shift in (np.flatnonzero(usable) - image[root]).tolist():
        if shift % len(board.roots) == 0:
            boards.rewind(growth)
            while not boards.is_finished(growth):
                found = count_symmetric(
                    growth, orbits, board.cells, alike[0].order, shift, SLICE_WORK
                )
                yield len(alike) * found


def _count_visited(
    board: boards.Board, root: int, share: boards.Share, kept: int, holes: bool
) -> Iterator[int]:
    visitor = listing.Visitor(board, root, share, holes)
    while not boards.is_finished(visitor.growth):
        yield visitor.run(len(board.grid.symmetries), kept, text_limit=0)[0]


_warm_up = WarmUp(lambda: _count(FAMILIES["polyominoes"], 4, "free", True, Control(1, None, None)))
