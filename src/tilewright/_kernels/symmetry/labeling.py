"""The search for a graph's automorphisms and its canonical order, after McKay and Piperno.

A node singles out each vertex of one cell in turn, and at a leaf all cells are single. Two leaves
that give the same graph give an automorphism. The canonical leaf is that with the greatest trace,
and then the greatest form. The hashes in a trace only prune: every automorphism is checked.
"""

from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.search import sparse
from tilewright._kernels.search.state import Probe
from tilewright._kernels.symmetry import refinement
from tilewright._kernels.symmetry.automorphisms import find_local_orbits, leads_here, root
from tilewright._kernels.symmetry.branches import choose_branches
from tilewright._kernels.symmetry.graph import build, write_form
from tilewright._kernels.symmetry.state import DONE, FAILED, RUNNING, SAME, SOLUTION, Canon

_CELLS_COMPARED = 256
_LEVELS_GUESSED = 8  # below the node where two paths part


@routine
def _recent_cell(c: Canon) -> int:
    """Find the largest cell of points among those of the latest step that left any, or -1.

    So the search finishes one copy of a part before it starts on the next.
    """
    p, status, levels = c.partition, c.status[0], c.group.levels
    best, most, depth, at = -1, 1, status.depth, status.splits
    while depth >= 0 and best < 0 and levels[status.depth].splits - at < _CELLS_COMPARED:
        while at > levels[depth].splits:
            at -= 1
            if p.splits[at] < status.first_option and p.length[p.splits[at]] > most:
                best, most = p.splits[at], p.length[p.splits[at]]
        depth -= 1
    status.work += 4 * (status.splits - at)
    return best


@routine
def _largest_cell(c: Canon, first: int) -> int:
    p, status, best, cell = c.partition, c.status[0], first, first
    for _ in range(_CELLS_COMPARED):
        cell += p.length[cell]
        if cell >= status.first_option:
            break
        if p.length[cell] > p.length[best]:
            best = cell
        status.work += 5
    return best


@routine
def _open_level(c: Canon) -> None:
    """Go down to the current node."""
    p, status, levels = c.partition, c.status[0], c.group.levels
    first = levels[status.depth].open if status.depth >= 0 else 0
    while p.length[first] == 1:
        first += 1
    cell = _recent_cell(c)
    status.depth += 1
    status.nodes += 1
    level = levels[status.depth]
    level.node, level.splits, level.open = status.nodes, status.splits, first
    level.cell = cell if cell >= 0 else _largest_cell(c, first)
    level.first = level.second = level.last = -1


@routine
def _next_vertex(c: Canon) -> int:
    """Find a vertex of the node's cell that is not known to be like an earlier one, or -1."""
    p, g, status = c.partition, c.group, c.status[0]
    level = g.levels[status.depth]
    cell, end, parent = level.cell, level.cell + p.length[level.cell], g.parent
    if level.first < 0:
        level.first = level.second = p.order[end - 1]
        return int(level.first)
    if status.depth > status.first_level:
        if status.local_node != level.node or status.local_generators != status.generators:
            status.local_node, status.local_generators = level.node, status.generators
            find_local_orbits(c, cell)
        parent = g.local
    else:  # Every automorphism so far keeps this node.
        g.indexes[status.depth] = g.size[root(parent, level.first)]
        if g.indexes[status.depth] == end - cell:
            return -1
    first = root(parent, level.first)
    # Among copies any second vertex settles the node, which spares a look at them all.
    if level.second == level.first and root(parent, p.order[cell]) != first:
        level.second = p.order[cell]
        return int(level.second)
    second, least = root(parent, level.second), status.vertices
    for place in range(cell, end):
        vertex = p.order[place]
        if level.last < vertex < least and parent[vertex] == vertex:
            least = least if vertex == first or vertex == second else vertex  # noqa: SIM109
    status.work += 3 * (end - cell)
    level.last = least
    return -1 if least == status.vertices else int(least)


@routine
def _has_greater_form(c: Canon) -> bool:
    size = write_form(c, c.group.best_order, 0)
    write_form(c, c.partition.order, size)
    for at in range(size):
        if c.form[size + at] != c.form[at]:
            return bool(c.form[size + at] > c.form[at])
    return False


@routine
def _keep_leaf(c: Canon) -> None:
    p, g, status = c.partition, c.group, c.status[0]
    for at in range(status.vertices):
        g.best_order[at], p.best_trace[at] = p.order[at], p.trace[at]
    if not status.leaves:
        for at in range(status.vertices):
            g.first_order[at], p.first_trace[at] = p.order[at], p.trace[at]
        status.first_level, status.first_depth = status.depth, status.depth + 1
    status.best_level, status.best_differs = status.depth, SAME
    status.leaves += 1
    status.work += 3 * status.vertices


@inline
def _visit(c: Canon) -> None:
    """Deal with the node that has just been refined."""
    g, status = c.group, c.status[0]
    is_leaf = refinement.is_discrete(status)
    if status.leaves:
        is_near = is_leaf or status.depth - status.first_level < _LEVELS_GUESSED
        is_alike = is_near and status.first_differs == SAME
        if is_alike and leads_here(c, g.first_order, status.first_level):
            status.depth = status.first_level
            return
        is_near = is_leaf or status.depth - status.best_level < _LEVELS_GUESSED
        is_alike = is_near and status.leaves > 1 and status.best_differs == SAME
        if is_alike and leads_here(c, g.best_order, status.best_level):
            status.depth = status.best_level
            return
    if not is_leaf:
        _open_level(c)
    elif not status.leaves or (
        status.wants_form
        and (_has_greater_form(c) if status.best_differs == SAME else status.is_better != 0)
    ):
        _keep_leaf(c)


@routine
def _begin(c: Canon, probe: Probe, clues: int) -> bool:
    """Go to the root. Return False if the clues are seen to leave no solution."""
    g, status, node, taken, excluded = c.group, c.status[0], probe.status[0], 0, 0
    for k in range(clues):
        if c.clues[k] >= 0:
            probe.chosen[taken] = c.clues[k]
            taken += 1
        else:
            probe.excluded[excluded] = ~c.clues[k]
            excluded += 1
    status.need = 0
    if status.shows != SOLUTION:
        node.given_chosen, node.given_excluded, before = taken, excluded, node.work
        sparse.start_at_clues(probe.matrix, probe.sparse, node, probe.chosen, probe.excluded)
        sparse.settle(probe.matrix, probe.sparse, node, probe.chosen)
        status.work += node.work - before
        if node.failed:
            return False
        taken = node.taken
        for item in range(node.primaries):
            status.need += max(0, probe.sparse.need[item])
    build(c, probe, taken)
    for vertex in range(status.vertices):
        g.parent[vertex], g.size[vertex], g.image[vertex] = vertex, 1, vertex
    status.depth, status.generators, status.is_full = -1, 0, False
    refinement.start(c)
    _visit(c)
    return True


@kernel
def label_slice(
    c: Canon, probe: Probe, clues: int, work: int
) -> tuple[int, int, int, int, int, int]:
    """Start on so many clues, or go on if that is -1, for about so much work.

    Return the outcome, the work done, the need, and the sizes of the indexes, form and branches.
    """
    status = c.status[0]
    status.work = status.form_size = status.branch_size = 0
    if clues >= 0 and not _begin(c, probe, clues):
        return FAILED, status.work, 0, 0, 0, 0
    while status.depth >= 0:
        if status.work > work:
            return RUNNING, status.work, 0, 0, 0, 0
        refinement.undo(c, c.group.levels[status.depth].splits)
        vertex = _next_vertex(c)
        if vertex < 0:
            status.depth -= 1
            continue
        status.first_level = min(status.first_level, status.depth)
        status.best_level = min(status.best_level, status.depth)
        refinement.single_out(c, vertex)
        status.work += 100
        if not refinement.is_hopeless(status):
            _visit(c)
    if status.wants_form:
        status.form_size = write_form(c, c.group.best_order, 0)
    if status.wants_branches:
        choose_branches(c, probe)
    return DONE, status.work, status.need, status.first_depth, status.form_size, status.branch_size
