"""Which terrains a sketch may put side by side.

Where three borders meet, a tile needs all three terrains. Without that tile the borders cannot end,
and would run on across the map as stripes. So a sketch does without one of them.
"""

import numpy as np

from tilewright._kernels.layout import Ints

_TIE = 1e-6  # of an area, for each terrain that its own borders on


def safe_borders(patterns: Ints, areas: Ints) -> Ints:
    """Tell for each two terrains whether they may meet.

    A tree of borders has no junctions, so that comes first, around the terrains with most area.
    A tile then adds its borders if one of its terrains may meet all the others.
    """
    has = np.zeros((len(patterns), len(areas)), np.float32)  # Products of floats are quickest.
    has[np.arange(len(patterns))[:, None], patterns] = 1
    is_joined = has.T @ has > 0
    is_safe = _tree(is_joined, areas + _TIE * is_joined.sum(axis=1))
    while True:
        is_added = (has * (has @ is_safe) == has.sum(axis=1, keepdims=True)).any(axis=1)
        more = has[is_added].T @ has[is_added] > 0
        if not (more & ~is_safe).any():
            return is_safe
        is_safe |= more


def _tree(is_joined: Ints, sizes: Ints) -> Ints:
    """Take the borders between the largest terrains first, unless they close a ring."""
    order = np.argsort(-sizes, kind="stable")
    tree, part = np.eye(len(sizes), dtype=bool), np.arange(len(sizes))
    for a, b in order[np.argwhere(np.tril(is_joined[np.ix_(order, order)]))].tolist():
        if part[a] != part[b]:
            tree[a, b] = tree[b, a] = True
            part[part == part[a]] = part[b]
    return tree


def steps_between(borders: Ints) -> Ints:
    """Count the borders to cross from each terrain to each other."""
    steps = np.where(borders, 1, len(borders))
    np.fill_diagonal(steps, 0)
    for via in range(len(borders)):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return steps
