"""Visiting every fixed shape, and keeping those that are their own least orientation.

So each shape is met once, and none has to be remembered.
"""

from tilewright._kernels.bits import lowest_bit, popcount
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.polyforms.canon import (
    bitmap_words,
    box_key,
    compare_to_rival,
    draw,
    measure,
    write_label,
)
from tilewright._kernels.polyforms.growth import descend, is_mine, queue_neighbors, unqueue
from tilewright._kernels.polyforms.state import FORMS, Canon, Growth, Listing, Status

_NEWLINE = ord("\n")


@inline
def _own_symmetries(canon: Canon, symmetries: int, cells: int) -> int:
    """Return a bit for each symmetry of the shape, or 0 if another orientation comes first."""
    key, ties = box_key(canon, 0), 0
    rest = (1 << symmetries) - 2
    while rest:
        symmetry = lowest_bit(rest)
        rival = box_key(canon, symmetry)
        if rival < key:
            return 0
        ties |= rest & canon.same_box[symmetry] if rival == key else 0
        rest &= ~canon.same_box[symmetry]
    words, own = bitmap_words(key), 1
    draw(canon, 0, key, cells, 0)
    while ties:
        symmetry = lowest_bit(ties)
        ties &= ties - 1
        draw(canon, symmetry, key, cells, words)
        order = compare_to_rival(canon, words)
        if order > 0:
            return 0
        own |= (order == 0) << symmetry
    return own


@inline
def _is_on_the_rim(canon: Canon, listing: Listing, cell: int) -> bool:
    """Tell whether an empty cell has no part of the shape beyond it in some direction."""
    for form in range(FORMS - 1):
        low, high = canon.low[form], canon.high[form]
        value = listing.cell_forms[cell * FORMS + form]
        if value < low or value > high:
            return True
    return False


@routine
def _has_hole(growth: Growth, canon: Canon, listing: Listing, sides: int) -> bool:
    """Flood from each empty cell beside the shape, until the flood gets out or runs dry."""
    status, flooded, flood = growth.status[0], listing.flooded, listing.flood
    filled = clock = flood[0] + 1
    for depth in range(status.size):
        flooded[growth.queue[growth.levels[depth].cursor - 1]] = filled
    flood[0] += status.size * sides + 1
    for depth in range(status.size):
        cell = growth.queue[growth.levels[depth].cursor - 1]
        for side in range(sides):
            start = cell + listing.sides[(cell & status.origin_mask) * sides + side]
            if flooded[start] >= filled:
                continue
            clock += 1
            flooded[start], flood[1] = clock, start
            head, tail, out = 1, 2, False
            while head < tail and not out:
                wet = flood[head]
                head += 1
                out = _is_on_the_rim(canon, listing, wet)
                for k in range(0 if out else sides):
                    near = wet + listing.sides[(wet & status.origin_mask) * sides + k]
                    if flooded[near] < filled:
                        flooded[near], flood[tail] = clock, near
                        tail += 1
                    # An earlier flood around this shape got out.
                    out |= filled < flooded[near] < clock
            if not out:
                return True
    return False


@inline
def _copies(own: int, symmetries: int, kept: int) -> int:
    """Count the shapes that one shape is, if only the first `kept` symmetries may be used."""
    return symmetries * popcount(own & (1 << kept) - 1) // (kept * popcount(own))


@kernel
def visit_shapes(
    growth: Growth,
    canon: Canon,
    listing: Listing,
    symmetries: int,
    kept: int,
    sides: int,
    text_limit: int,
    work: int,
) -> tuple[int, int]:
    """Visit shapes for about so many steps; return their number and the length of their labels.

    With `sides` above 0, shapes with holes are left out. With a `text_limit` of 0 they are
    only counted.
    """
    status: Status = growth.status[0]
    depth, found, length = status.depth, 0, 0
    while depth >= 0 and work > 0 and length <= text_limit:
        level = growth.levels[depth]
        if level.cursor == level.end:
            depth -= 1
            if depth >= 0:
                unqueue(growth, growth.levels[depth].end, level.end)
            continue
        cell = growth.queue[level.cursor]
        level.cursor += 1
        work -= 8 + status.size
        if not is_mine(status, depth):
            continue
        for form in range(FORMS):
            canon.values[depth * FORMS + form] = listing.cell_forms[cell * FORMS + form]
        measure(canon, depth)
        if depth + 1 < status.size:
            end = queue_neighbors(growth, cell & status.origin_mask, status.degree, cell, level.end)
            descend(growth, level, depth, end)
            depth += 1
            continue
        own = _own_symmetries(canon, symmetries, status.size)
        if own:
            work -= 10 * status.size
            if not (sides and _has_hole(growth, canon, listing, sides)):
                found += _copies(own, symmetries, kept)
                if text_limit:
                    length = write_label(canon, box_key(canon, 0), listing.text, length) + 1
                    listing.text[length - 1] = _NEWLINE
    status.depth = depth
    return found, length
