"""Reading a board out of a problem, whose items may come in any order."""

from tilewright._kernels.beam.state import (
    SAMPLE,
    SLOTS,
    Blocks,
    Growth,
    Guarding,
    Masking,
    Partners,
)
from tilewright._kernels.bits import bit, popcount
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import Int32s
from tilewright._kernels.search.state import Matrix


@inline
def _holder_count(matrix: Matrix, item: int) -> int:
    return int(matrix.item_start[item + 1] - matrix.item_start[item])


@inline
def _holder(matrix: Matrix, item: int, number: int) -> int:
    return int(matrix.entry_option[matrix.item_entries[matrix.item_start[item] + number]])


@routine
def _tally(p: Partners, holders: int, place: Int32s, below: int) -> tuple[int, int]:
    """Tally a sample's items below some place. Return how many there are, and the top tally."""
    matrix, sample, met, top = p.matrix, min(holders, SAMPLE), 0, 0
    for k in range(sample):
        option = p.holders[k * holders // sample]
        for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
            item = matrix.entry_item[entry]
            if place[item] < below:
                p.met[met] = item
                met += p.tally[item] == 0
                p.tally[item] += 1
                top = max(top, p.tally[item])
    return met, top


@kernel
def meet_partners(p: Partners, items: int, place: Int32s, reach: Int32s, closest: Int32s) -> None:
    """For each item's sample, count the other items, and the most holders that one shares.

    `place` is all 0.
    """
    for item in range(items):
        holders = _holder_count(p.matrix, item)
        for k in range(holders):
            p.holders[k] = _holder(p.matrix, item, k)
        place[item] = 1
        reach[item], closest[item] = _tally(p, holders, place, 1)
        place[item] = 0
        for k in range(reach[item]):
            p.tally[p.met[k]] = 0


@routine
def _next_cell(g: Growth, step: int, cells: int, last_left: int, avoided: int) -> int:
    """Take the fewest holders. A row goes on until that number rises; then the oldest is next."""
    best, best_key = step, (2, 0, 0, 0)
    for k in range(step, cells):
        cell = g.order[k]
        left, changed = g.left[cell], g.changed[cell]
        if left > best_key[1] and not best_key[0]:
            continue
        is_apart = int(changed == 0 or (step == 1 and cell == avoided))
        age = -changed if left <= last_left else g.touched[cell]
        key = (is_apart, left, age, -_holder_count(g.matrix, cell))
        if key < best_key:
            best, best_key = k, key
    return best


@kernel
def order_cells(g: Growth, cells: int, avoided: int) -> None:
    """Put the cells in rows, as far as they form any. The second will not be `avoided`."""
    matrix, last_left = g.matrix, 0
    for step in range(cells):
        best = _next_cell(g, step, cells, last_left, avoided)
        cell = g.order[best]
        g.order[best], g.order[step], last_left = g.order[step], cell, g.left[cell]
        for k in range(_holder_count(matrix, cell)):
            option = _holder(matrix, cell, k)
            if not g.is_dealt[option]:
                g.is_dealt[option] = True
                for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                    item = matrix.entry_item[entry]
                    g.left[item] -= 1
                    g.changed[item], g.touched[item] = step + 1, g.touched[item] or step + 1


@routine
def _without(p: Partners, holders: int, item: int, is_dropping: bool) -> int:
    """Count the listed holders that lack an item, and perhaps keep only those."""
    for k in range(_holder_count(p.matrix, item)):
        p.stamp[_holder(p.matrix, item, k)] = item + 1
    kept = 0
    for k in range(holders):
        if is_dropping:
            p.holders[kept] = p.holders[k]
        kept += p.stamp[p.holders[k]] != item + 1
    return kept


@routine
def _best_guard(p: Partners, holders: int, place: Int32s, cell: int) -> int:
    """Find the earlier cell that the most of these holders have, and among equals the latest."""
    met, top = _tally(p, holders, place, cell)
    best, best_key = 0, (holders + 1, 0)
    for k in range(met):
        item = p.met[k]
        if p.tally[item] == top:
            key = (_without(p, holders, item, False) if holders > SAMPLE else 0, -place[item])
            if key < best_key:
                best, best_key = item, key
        p.tally[item] = 0
    return best


@kernel
def find_guards(p: Partners, g: Guarding, cells: int, most: int) -> bool:
    """List each cell's guards, the best first. Return whether they are at most so many in all."""
    count = 0
    for cell in range(cells):
        item, holders = g.order[cell], 0
        for k in range(_holder_count(p.matrix, item)):
            p.holders[holders] = _holder(p.matrix, item, k)
            holders += g.start[p.holders[holders]] != cell
        while holders:
            if count == most:
                return False
            guard = _best_guard(p, holders, g.place, cell)
            g.guards[count], holders = g.place[guard], _without(p, holders, guard, True)
            count += 1
        g.guard_start[cell + 1] = count
    return True


@kernel
def fill_blocks(m: Masking, b: Blocks, blocks: int, words: int, most_rows: int) -> bool:
    """Write the rows of all blocks. Return whether there was room for them."""
    matrix, row = m.matrix, 0
    for block in range(blocks):
        for lane in range(popcount(b.filled[block])):
            option = m.option[block * SLOTS + lane]
            for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                place = m.place[matrix.entry_item[entry]]
                m.held[(place >> 6) * SLOTS + lane] |= bit(place)
                for k in range(m.near_start[place], m.near_start[place + 1]):
                    m.rim[(m.near[k] >> 6) * SLOTS + lane] |= bit(m.near[k])
        for word in range(words):
            used = 0
            for at in range(word * SLOTS, (word + 1) * SLOTS):
                used |= m.held[at] | m.rim[at]
            if not used:
                continue
            if row == most_rows:
                return False
            for lane in range(SLOTS):
                at = word * SLOTS + lane
                held, rim = m.held[at], m.rim[at] & ~m.held[at]
                b.held[row * SLOTS + lane], b.rim[row * SLOTS + lane] = held, rim
                m.rim_size[block * SLOTS + lane] += popcount(rim)
                m.held[at] = m.rim[at] = 0
            b.row_word[row] = word
            row += 1
        b.row_start[block + 1] = row
    return True
