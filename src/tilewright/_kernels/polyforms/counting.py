"""Counting fixed shapes: all of them, or those that have a given symmetry."""

from tilewright._kernels.bits import gcd
from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.polyforms.growth import descend, is_mine, queue_neighbors, unqueue
from tilewright._kernels.polyforms.state import Growth, Orbits


@inline
def _three_cells(growth: Growth, mask: int, degree: int, start: int, end: int) -> int:
    """Count the ways to add three cells, by how many of them come from queue[start:end]."""
    queued = end - start
    ways = queued * (queued - 1) * (queued - 2) // 6
    top = end
    for place in range(start, end):
        cell = growth.queue[place]
        first, top = top, queue_neighbors(growth, cell & mask, degree, cell, top)
        # This cell and two of its neighbors.
        ways += (top - first) * (top - first - 1) >> 1
        for slot in range(first, top):
            near = growth.queue[slot]
            # This cell, a neighbor, and another queued cell, unless an earlier one had the trio.
            ways += queued - 1 - growth.notes[near]
            growth.notes[near] += 1
            # This cell, a neighbor, and a neighbor of that one only.
            for k in range(degree):
                ways += growth.fresh[near + growth.steps[(near & mask) * degree + k]]
        unqueue(growth, first, top)
    for slot in range(end, top):
        growth.notes[growth.queue[slot]] = 0
    return ways


@inline
def _last_three_cells(growth: Growth, mask: int, degree: int, start: int, end: int) -> int:
    # With constants, the compiler unrolls the loops over neighbors.
    if degree == 6 and mask == 0:
        return _three_cells(growth, 0, 6, start, end)
    if degree == 4 and mask == 0:
        return _three_cells(growth, 0, 4, start, end)
    if degree == 3 and mask == 1:
        return _three_cells(growth, 1, 3, start, end)
    return _three_cells(growth, mask, degree, start, end)


@kernel
def count_fixed(growth: Growth, work: int) -> int:
    """Count for about so many steps. The size is at least 4."""
    status = growth.status[0]
    depth, found, degree, mask = status.depth, 0, status.degree, status.origin_mask
    while depth >= 0 and work > 0:
        level = growth.levels[depth]
        if level.cursor == level.end:
            depth -= 1
            if depth >= 0:
                unqueue(growth, growth.levels[depth].end, level.end)
            continue
        cell = growth.queue[level.cursor]
        level.cursor += 1
        work -= 8
        if not is_mine(status, depth):
            continue
        end = queue_neighbors(growth, cell & mask, degree, cell, level.end)
        if depth + 4 == status.size:
            found += _last_three_cells(growth, mask, degree, level.cursor, end)
            unqueue(growth, level.end, end)
            work -= 8 * (end - level.cursor)
        else:
            descend(growth, level, depth, end)
            depth += 1
    status.depth = depth
    return found


@inline
def _mark_orbit(growth: Growth, orbits: Orbits, shift: int, cell: int, fresh: int) -> None:
    member = cell
    while growth.fresh[member] != fresh:
        growth.fresh[member] = fresh
        member = orbits.image[member] + shift


@inline
def _queue_orbit(
    growth: Growth, orbits: Orbits, cells: int, order: int, shift: int, cell: int, end: int
) -> bool:
    """Queue a cell and note its orbit's size, if the orbit closes within the usable cells."""
    member = cell
    for size in range(1, order + 1):
        if not 0 <= member < cells or not orbits.usable[member]:
            break
        member = orbits.image[member] + shift
        if member == cell:
            _mark_orbit(growth, orbits, shift, cell, 0)
            growth.queue[end], growth.notes[cell] = cell, size
            return True
    return False


@inline
def _set_phases(orbits: Orbits, shift: int, cell: int, taken: int) -> None:
    phase, member = 0, cell
    while phase == 0 or member != cell:
        phase += 1
        orbits.phase[member] = phase * taken
        member = orbits.image[member] + shift


@kernel
def count_symmetric(
    growth: Growth, orbits: Orbits, cells: int, order: int, shift: int, work: int
) -> int:
    """Count the shapes that `cell -> image[cell] + shift` carries onto themselves.

    The queue holds one cell of each orbit, and those that are taken are connected. With their
    images they may still form several separate copies: the copies join up where an orbit is
    short, or where a cell touches the image of another.
    """
    status = growth.status[0]
    depth, found = status.depth, 0
    if growth.levels[0].cursor == 0:
        depth = 0 if _queue_orbit(growth, orbits, cells, order, shift, growth.queue[0], 0) else -1
        growth.levels[0].weight, growth.levels[0].pieces = 0, order
    while depth >= 0 and work > 0:
        level = growth.levels[depth]
        work -= 8
        if level.cursor == level.end:
            depth -= 1
            for place in range(growth.levels[depth].end if depth >= 0 else 0, level.end):
                _mark_orbit(growth, orbits, shift, growth.queue[place], 1)
            if depth >= 0 and growth.levels[depth].pieces > 1:
                _set_phases(orbits, shift, growth.queue[growth.levels[depth].cursor - 1], 0)
            continue
        cell = growth.queue[level.cursor]
        level.cursor += 1
        weight, pieces = level.weight + growth.notes[cell], level.pieces
        if weight > status.size:
            continue
        first = (cell & status.origin_mask) * status.degree
        if pieces > 1:
            _set_phases(orbits, shift, cell, 1)
            pieces = gcd(pieces, growth.notes[cell])
            for k in range(first, first + status.degree):
                phase = orbits.phase[cell + growth.steps[k]]
                if phase > 1:
                    pieces = gcd(pieces, phase - 1)

        end = level.end
        if weight == status.size:
            found += pieces == 1
        elif weight + 1 == status.size:
            # The last cell must be its own image, and so joins all the copies.
            for place in range(level.cursor, end):
                found += growth.notes[growth.queue[place]] == 1
            for k in range(first, first + status.degree):
                near = cell + growth.steps[k]
                found += growth.fresh[near] & (orbits.image[near] + shift == near)
        else:
            for k in range(first, first + status.degree):
                near = cell + growth.steps[k]
                if growth.fresh[near]:
                    end += _queue_orbit(growth, orbits, cells, order, shift, near, end)
            child = descend(growth, level, depth, end)
            child.weight, child.pieces = weight, pieces
            depth += 1
            continue
        if level.pieces > 1:
            _set_phases(orbits, shift, cell, 0)
    status.depth = depth
    return found
