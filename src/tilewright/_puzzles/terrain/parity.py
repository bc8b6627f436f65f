"""A counting argument that no search finds in time: a road that cannot end must leave a yard."""

import numpy as np

from tilewright._engine.memo.remainder import components
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.narrowing import Narrowing


def has_odd_one_out(narrowing: Narrowing, cells: Ints) -> bool:
    """Tell whether counting the labels of some terrain proves that the cells cannot be filled.

    If every pattern has an even number of them, so have the cells together. A point that two or
    four of them share cannot change that, so the other points must make it so.
    """
    patterns = narrowing.patterns
    colors = [c for c in np.unique(patterns) if not ((patterns == c).sum(axis=1) % 2).any()]
    if not colors:
        return False
    points, fits = narrowing.lattice.points[cells], narrowing.fits(cells)
    _, numbers, counts = np.unique(points.ravel(), return_inverse=True, return_counts=True)
    numbers = numbers.reshape(points.shape)
    on_rim, owners = counts[numbers] % 2 == 1, np.indices(points.shape)[0]
    parts = components(owners.ravel(), numbers.ravel(), len(cells), len(counts))[numbers[:, 0]]
    narrowing.work += 30 * points.size
    for color in colors:
        can_have, can_lack = fits @ (patterns == color), fits @ (patterns != color)
        is_open = np.bincount(parts, (on_rim & can_have & can_lack).sum(axis=1)) > 0
        if (np.bincount(parts, (on_rim & can_have).sum(axis=1))[~is_open] % 2).any():
            return True
    return False
