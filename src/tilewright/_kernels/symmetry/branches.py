"""Choosing where to branch, once the orbits of the options are known."""

import math

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search.sparse import is_alive
from tilewright._kernels.search.state import Probe
from tilewright._kernels.symmetry.automorphisms import root
from tilewright._kernels.symmetry.state import Canon

_NEVER = 1e300
_SLACK, _ORBITS, _WIDTH, _MUST_GAIN = range(4)  # as in `Branching`


@inline
def _orbit(c: Canon, option: int) -> int:
    return root(c.group.parent, c.graph.option_vertex[option])


@inline
def _holder(probe: Probe, item: int, k: int) -> int:
    matrix = probe.matrix
    return int(matrix.entry_option[probe.sparse.members[matrix.item_start[item] + k]])


@routine
def _score(c: Canon, probe: Probe, item: int) -> float:
    g, status, size = c.group, c.status[0], probe.sparse.size[item]
    status.stamp += 1
    orbits = widest = 0
    for k in range(size):
        orbit = _orbit(c, _holder(probe, item, k))
        orbits += g.marks[orbit] != status.stamp
        g.marks[orbit], widest = status.stamp, max(widest, g.size[orbit])
    status.work += 60 + 10 * size
    weights = c.branching
    if weights[_MUST_GAIN] and orbits == size:
        return _NEVER
    score = weights[_SLACK] * math.log(size - probe.sparse.need[item] + 1)
    score += weights[_ORBITS] * math.log(orbits) + weights[_WIDTH] * math.log(widest)
    return float(score + c.handicap[item])


@routine
def choose_branches(c: Canon, probe: Probe) -> None:
    """Write clues of which each solution keeps to just one, or none if there is nothing to gain.

    They are the options of an item that is covered once, or else one option taken and excluded.
    """
    sets, status, node = probe.sparse, c.status[0], probe.status[0]
    item, least = -1, _NEVER
    for other in range(node.primaries):
        if sets.need[other] > 0:
            score = _score(c, probe, other)
            if score < least:
                item, least = other, score
    if item >= 0 and sets.room[item] == 1:
        for k in range(sets.size[item]):
            option = _holder(probe, item, k)
            c.branches[2 * k], c.branches[2 * k + 1] = option, _orbit(c, option)
        status.branch_size = 2 * sets.size[item]
    elif item >= 0 or not status.need:
        best, narrowest = -1, status.vertices + 1
        for k in range(sets.size[item] if item >= 0 else status.options):
            option = _holder(probe, item, k) if item >= 0 else k
            if is_alive(sets, option):
                width = c.group.size[_orbit(c, option)]
                if width < narrowest and (width > 1 or not c.branching[_MUST_GAIN]):
                    best, narrowest = option, width
        c.branches[0], c.branches[1], c.branches[2], c.branches[3] = best, 0, ~best, 1
        status.branch_size = 4 * (best >= 0)
