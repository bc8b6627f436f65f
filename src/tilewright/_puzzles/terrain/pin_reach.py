"""What the pinned cells of a map imply for cells that may be far from them."""

import itertools
from collections import deque
from collections.abc import Callable

import numpy as np

from tilewright._grids.seams import Position
from tilewright._kernels.layout import Ints

OUTSIDE = -2  # among the pins, a square that is no cell of the map


def possible_patterns(
    patterns: Ints, usable: Ints, offsets: Ints, pins: Ints, check: Callable[[], None]
) -> dict[Position, Ints] | None:
    """Mark the patterns that are left for each cell that the pins restrict, by arc consistency.

    Return None if some cell has none. `offsets` lead from a cell's center to its slots, in halves.
    """
    steps, (rows, cols) = offsets.tolist(), pins.shape
    shows = patterns[..., None] == np.arange(patterns.max() + 1)  # [pattern, slot, color]
    sharing = [
        ((y - v) // 2, (x - u) // 2, slot, their_slot)
        for (slot, (y, x)), (their_slot, (v, u)) in itertools.permutations(enumerate(steps), 2)
        if (y - v) % 2 == (x - u) % 2 == 0
    ]
    left = {
        (y, x): np.arange(len(patterns)) == pins[y, x] for y, x in np.argwhere(pins >= 0).tolist()
    }
    changed = deque(left)
    while changed:
        check()
        y, x = changed.popleft()
        colors = shows[left[y, x]].any(axis=0)
        for down, right, slot, their_slot in sharing:
            near = y + down, x + right
            if 0 <= near[0] < rows and 0 <= near[1] < cols and pins[near] != OUTSIDE:
                before = left.get(near, usable)
                after = before & colors[slot, patterns[:, their_slot]]
                if not after.any():
                    return None
                if (after != before).any():
                    left[near] = after
                    changed.append(near)
    return left
