"""Guessing an automorphism, checking it, and the orbits of those that have passed."""

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry.state import Canon


@inline
def root(parent: Ints, vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex


@routine
def _guess(c: Canon, leaf: Ints, splits: int) -> int:
    """Map what a leaf has in the places singled out since so many splits to what is there now.

    The map is closed by the shortest cycles. Where only some copies have changed places, that is
    right long before all cells are single. Return how many vertices it moves.
    """
    p, g, status, moved = c.partition, c.group, c.status[0], 0
    status.stamp += 1
    for at in range(splits, status.splits):
        for place in range(p.splits[at] - 1, p.splits[at] + 1):
            old, new = leaf[place], p.order[place]
            if old != new and p.length[p.cell[new]] == 1 and g.image[old] == old:
                g.image[old], g.marks[new], g.moved[moved] = new, status.stamp, old
                moved += 1
    for k in range(moved):
        if g.marks[g.moved[k]] != status.stamp:
            last = g.moved[k]
            while g.image[last] != last:
                last = g.image[last]
            g.image[last], g.moved[moved] = g.moved[k], last
            moved += 1
    status.work += 15 * (status.splits - splits)
    return moved


@routine
def _keeps_edges(c: Canon, moved: int) -> bool:
    g, status, start, neighbors = c.group, c.status[0], c.graph.start, c.graph.neighbors
    for k in range(moved):
        old = g.moved[k]
        new, stamp = g.image[old], status.stamp + 1
        status.stamp = stamp
        status.work += 15 + 6 * (start[new + 1] - start[new])
        for at in range(start[new], start[new + 1]):
            g.marks[neighbors[at]] = stamp
        for at in range(start[old], start[old + 1]):
            if g.marks[g.image[neighbors[at]]] != stamp:
                return False
    return True


@routine
def _record(c: Canon, moved: int) -> None:
    g, status, is_needed = c.group, c.status[0], False
    for k in range(moved):
        a, b = root(g.parent, g.moved[k]), root(g.parent, g.image[g.moved[k]])
        if a != b:
            g.size[min(a, b)] += g.size[max(a, b)]
            g.parent[max(a, b)], is_needed = min(a, b), True
    status.work += 20 * moved
    at = g.generator_start[status.generators]
    if at + 2 * moved > status.room or status.generators == 2 * status.vertices:
        status.is_full |= is_needed
        return
    # Others only prune, and must leave a place for each that is needed.
    if is_needed or status.generators < status.vertices:
        for k in range(moved):
            g.pairs[at + 2 * k], g.pairs[at + 2 * k + 1] = g.moved[k], g.image[g.moved[k]]
        g.is_needed[status.generators] = is_needed
        status.generators += 1
        g.generator_start[status.generators] = at + 2 * moved


@routine
def leads_here(c: Canon, leaf: Ints, level: int) -> bool:
    """Look for an automorphism that carries a leaf's branch at a level to the current one."""
    moved = _guess(c, leaf, c.group.levels[level].splits)
    is_found = _keeps_edges(c, moved)
    if is_found:
        _record(c, moved)
    for k in range(moved):
        c.group.image[c.group.moved[k]] = c.group.moved[k]
    return is_found


@routine
def find_local_orbits(c: Canon, cell: int) -> None:
    """Join the vertices of a cell by the generators that keep the current partition."""
    p, g, status = c.partition, c.group, c.status[0]
    for place in range(cell, cell + p.length[cell]):
        g.local[p.order[place]] = p.order[place]
    for number in range(status.generators):
        first, end = g.generator_start[number], g.generator_start[number + 1]
        at = first
        while at < end and p.cell[g.pairs[at]] == p.cell[g.pairs[at + 1]]:
            at += 2
        status.work += 10 + 4 * (at - first)
        if at == end:
            for at in range(first, end, 2):
                if p.cell[g.pairs[at]] == cell:
                    a, b = root(g.local, g.pairs[at]), root(g.local, g.pairs[at + 1])
                    g.local[max(a, b)] = min(a, b)
