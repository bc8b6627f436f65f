"""A random part of the search tree, with weights that make up for the rest.

A branch is followed with a chance that keeps about the same number of visits at each depth. So
paths multiply where most of them fail, and thin out where the tree widens. Weights are logarithms.
"""

import math

from tilewright._kernels.jit import kernel, routine
from tilewright._kernels.search import sparse as nodes
from tilewright._kernels.search.probe import random_bits
from tilewright._kernels.search.state import (
    EXHAUSTED,
    FAILED,
    FOUND,
    NO_OPTION,
    RUNNING,
    Dive,
    Probe,
)
from tilewright._kernels.search.tree import begin_branch, push_level


@routine
def _open(probe: Probe, dive: Dive, item: int, degree: int, visits: float) -> None:
    status = probe.status[0]
    level = push_level(status, probe.levels, item, degree, status.taken, status.given_excluded, 0)
    level.removed, depth = status.removed, status.depth
    weight, before = dive.weight[depth], dive.branches[depth]
    added = weight + math.log(degree)
    dive.branches[depth] = max(before, added) + math.log1p(math.exp(-abs(before - added)))
    # The branches that are followed lie evenly spaced, from a random start.
    spacing = max(0.0, dive.branches[depth] - math.log(visits) - weight)
    dive.weight[depth + 1], dive.spacing[depth] = weight + spacing, math.exp(spacing)
    dive.due[depth] = dive.spacing[depth] * random_bits(probe.run[0], 52) / 2.0**52


@routine
def _follow(probe: Probe, dive: Dive) -> bool:
    """Go to the next node that is due, unless none is left."""
    matrix, sets, status, chosen = probe.matrix, probe.sparse, probe.status[0], probe.chosen
    while status.depth >= 0 and dive.due[status.depth] >= probe.levels[status.depth].degree:
        status.depth -= 1
    if status.depth < 0:
        return False
    level, option = probe.levels[status.depth], NO_OPTION
    nodes.undo(matrix, sets, status, chosen, level.chosen, level.removed)
    while level.tried <= dive.due[status.depth]:
        if level.tried > 0:
            nodes.remove(matrix, sets, status, chosen[level.chosen])
            level.removed += 1
        status.given_excluded = begin_branch(status, level, chosen, probe.excluded)
        chosen[level.chosen] = option = nodes.next_option(matrix, sets, status, level)
    dive.due[status.depth] += dive.spacing[status.depth]
    if option != NO_OPTION:
        nodes.take(matrix, sets, status, chosen, option)
    return True


@kernel
def dive_slice(probe: Probe, dive: Dive, small: int, visits: float, work: int) -> int:
    """Walk on to a node of at most `small` live options, for about so much work.

    That node is `taken` options of `chosen` and `given_excluded` of `excluded`. It is passed over
    if the caller sets `found`. Each depth gets about so many visits, over all dives so far.
    """
    matrix, sets, status, chosen = probe.matrix, probe.sparse, probe.status[0], probe.chosen
    if status.starting:
        status.starting = status.found = False
        nodes.start_at_clues(matrix, sets, status, chosen, probe.excluded)
    deadline = status.work + work
    while True:
        item, degree = nodes.settle(matrix, sets, status, chosen)
        if item != FAILED and not status.found:
            if status.options - status.removed <= small:
                return FOUND
            _open(probe, dive, item, degree, visits)
        status.found = False
        status.work += 200
        if not _follow(probe, dive):
            return EXHAUSTED
        if status.work > deadline:
            return RUNNING
