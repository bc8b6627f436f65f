"""Which terrains a sketch may put side by side.

Where three or four borders meet, a tile needs all their terrains. Without that tile the borders
cannot end, and would run on across the map as stripes. So a sketch does without one of them.
"""

import numpy as np

from tilewright._kernels.layout import Ints

_TIE = 1e-6  # of an area, for each terrain that its own borders on
_WHOLE = 0.8  # A border with this part of the most tiles that any has is as good as that one.


def all_borders(patterns: Ints, colors: int) -> Ints:
    """Tell for each two terrains whether some tile has both."""
    return _together(_terrains_of(patterns, colors))


def safe_borders(patterns: Ints, areas: Ints) -> Ints:
    """Tell for each two terrains whether they may meet.

    A tree of borders has no junctions, so that comes first. A tile then adds its borders if one of
    its terrains may meet all the others.
    """
    has = _terrains_of(patterns, len(areas))
    is_joined, of_two = _together(has), has[has.sum(axis=1) == 2]
    tiles = np.tril(of_two.T @ of_two, -1)
    tiles = np.minimum(tiles + tiles.T, _WHOLE * tiles.max())
    is_safe = _tree(is_joined, tiles, areas + _TIE * is_joined.sum(axis=1))
    while True:
        is_added = (has * (has @ is_safe) == has.sum(axis=1, keepdims=True)).any(axis=1)
        more = _together(has[is_added])
        if not (more & ~is_safe).any():
            return is_safe
        is_safe |= more


def _terrains_of(patterns: Ints, colors: int) -> Ints:
    has = np.zeros((len(patterns), colors), np.float32)  # Products of floats are quickest.
    has[np.arange(len(patterns))[:, None], patterns] = 1
    return has


def _together(has: Ints) -> Ints:
    return np.asarray(has.T @ has > 0)


def _tree(is_joined: Ints, tiles: Ints, sizes: Ints) -> Ints:
    """Take each border that closes no ring: first by its tiles, then by its terrains' sizes."""
    order = np.argsort(-sizes, kind="stable")
    pairs = order[np.argwhere(np.tril(is_joined[np.ix_(order, order)]))]
    tree, part = np.eye(len(sizes), dtype=bool), np.arange(len(sizes))
    for a, b in pairs[np.argsort(-tiles[tuple(pairs.T)], kind="stable")].tolist():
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
