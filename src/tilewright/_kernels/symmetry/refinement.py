"""Splitting cells until the vertices of each have equally many neighbors in every other.

Nothing here depends on how the vertices are numbered. A step costs only what it touches.
"""

from tilewright._kernels.bits import LOW_HALF, MIXER, shift_down
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry.state import SAME, Canon, Partition, Status

_FEW = 12


@inline
def _sift(values: Ints, top: int, end: int) -> None:
    value = values[top]
    while 2 * top + 1 < end:
        child = 2 * top + 1
        child += child + 1 < end and values[child + 1] > values[child]
        if values[child] <= value:
            break
        values[top], top = values[child], child
    values[top] = value


@routine
def _sort(values: Ints, size: int) -> None:
    if size <= 2 * _FEW:
        for k in range(1, size):
            value, place = values[k], k
            while place and values[place - 1] > value:
                values[place] = values[place - 1]
                place -= 1
            values[place] = value
        return
    for top in range(size // 2 - 1, -1, -1):
        _sift(values, top, size)
    for end in range(size - 1, 0, -1):
        values[0], values[end] = values[end], values[0]
        _sift(values, 0, end)


@inline
def _sort_by_count(p: Partition, first: int, end: int, low: int, high: int) -> None:
    size = end - first
    if size <= _FEW or high - low >= size:
        for k in range(size):
            p.sorting[k] = p.counts[p.order[first + k]] << 32 | p.order[first + k]
        _sort(p.sorting, size)
    else:
        for k in range(high - low + 2):
            p.tally[k] = 0
        for place in range(first, end):
            p.tally[p.counts[p.order[place]] - low + 1] += 1
        for k in range(high - low):
            p.tally[k + 1] += p.tally[k]
        for place in range(first, end):
            k = p.counts[p.order[place]] - low
            p.sorting[p.tally[k]] = p.order[place]
            p.tally[k] += 1
    for k in range(size):
        vertex = p.sorting[k] & LOW_HALF
        p.order[first + k], p.place[vertex] = vertex, first + k


@inline
def _mix(status: Status, value: int) -> None:
    mixed = (status.hash ^ value) * MIXER
    status.hash = mixed ^ shift_down(mixed, 29)


@inline
def _note_split(p: Partition, status: Status, cell: int, count: int) -> None:
    _mix(status, cell << 32 | count)
    at, value = status.splits, status.hash
    p.splits[at], p.trace[at] = cell, value
    status.splits += 1
    if status.leaves:
        if status.first_differs == SAME and value != p.first_trace[at]:
            status.first_differs = at
        if status.best_differs == SAME and value != p.best_trace[at]:
            status.best_differs, status.is_better = at, value > p.best_trace[at]


@inline
def is_hopeless(status: Status) -> bool:
    """Whether no leaf below can be like the first, or as good as the best."""
    may_win = status.wants_form and (status.best_differs == SAME or status.is_better)
    return bool(status.first_differs != SAME and not may_win)


@inline
def is_discrete(status: Status) -> bool:
    return bool(status.first_cells + status.splits == status.vertices)


@inline
def _enqueue(p: Partition, status: Status, cell: int) -> None:
    if not p.is_queued[cell]:
        p.is_queued[cell], p.queue[status.tail] = True, cell
        status.tail += 1


@inline
def _split(p: Partition, status: Status, cell: int) -> None:
    end = cell + p.length[cell]
    first, p.touched[cell] = end - p.touched[cell], 0
    low = high = p.counts[p.order[first]]
    for place in range(first + 1, end):
        low, high = min(low, p.counts[p.order[place]]), max(high, p.counts[p.order[place]])
    if low < high:
        _sort_by_count(p, first, end, low, high)
    _mix(status, cell << 32 | high)
    before, largest, most = status.splits, cell, 0
    # From the right, so that undoing joins each part to what is left of the cell.
    while end > first:
        begin, count = end - 1, p.counts[p.order[end - 1]]
        while begin > first and p.counts[p.order[begin - 1]] == count:
            begin -= 1
        for place in range(begin, end):
            p.cell[p.order[place]], p.counts[p.order[place]] = begin, 0
        if begin > cell:
            p.length[begin], p.length[cell] = end - begin, begin - cell
            _note_split(p, status, begin, count)
            if end - begin > most:
                largest, most = begin, end - begin
        end = begin
    status.work += 40 + 40 * (status.splits - before)
    # The counts in one part follow from those in the others, if the whole has had its turn.
    if p.is_queued[cell] or p.length[cell] >= most:
        largest = cell
    else:
        _enqueue(p, status, cell)
    for at in range(before, status.splits):
        if p.splits[at] != largest:
            _enqueue(p, status, p.splits[at])


@routine
def _refine(c: Canon) -> None:
    p, status, start, neighbors = c.partition, c.status[0], c.graph.start, c.graph.neighbors
    order, place, cell_of, length, count = p.order, p.place, p.cell, p.length, p.counts
    while status.head < status.tail:
        splitter = p.queue[status.head]
        status.head += 1
        p.is_queued[splitter] = False
        if is_discrete(status) or is_hopeless(status):
            continue
        hits = edges = 0
        # No edge lies within a cell, so the splitter's own order stays.
        for at in range(splitter, splitter + length[splitter]):
            first, end = start[order[at]], start[order[at] + 1]
            edges += end - first
            for k in range(first, end):
                vertex = neighbors[k]
                cell = cell_of[vertex]
                if length[cell] == 1:
                    continue
                if not count[vertex]:
                    touched = p.touched[cell]
                    p.hit[hits], p.touched[cell] = cell, touched + 1
                    hits += not touched
                    here, there = place[vertex], cell + length[cell] - 1 - touched
                    other = order[there]
                    order[here], place[other] = other, here
                    order[there], place[vertex] = vertex, there
                count[vertex] += 1
        _sort(p.hit, hits)
        _mix(status, splitter)
        for k in range(hits):
            _split(p, status, p.hit[k])
        status.work += 30 + 20 * edges
    status.head = status.tail = 0


@routine
def start(c: Canon) -> None:
    """Part the vertices by their kinds and keys, and refine that."""
    p, status = c.partition, c.status[0]
    status.splits = status.first_cells = status.head = status.tail = status.hash = 0
    status.leaves, status.first_differs, status.best_differs = 0, SAME, SAME
    for vertex in range(status.vertices):
        if vertex == 0 or vertex == status.first_color or vertex == status.first_option:
            cell, p.length[vertex] = vertex, 0
            status.first_cells += 1
            _enqueue(p, status, cell)
        p.order[vertex], p.place[vertex], p.cell[vertex] = vertex, vertex, cell
        p.length[cell] += 1
    for key in range(2):
        cell = 0
        while cell < status.vertices:
            p.touched[cell] = size = p.length[cell]
            for place in range(cell, cell + size):
                p.counts[p.order[place]] = c.graph.keys[2 * p.order[place] + key]
            _split(p, status, cell)
            cell += size
    status.work += 20 * status.vertices
    _refine(c)


@routine
def single_out(c: Canon, vertex: int) -> None:
    """Give a vertex a cell of its own, and refine. This stops early where it is hopeless."""
    p, status = c.partition, c.status[0]
    cell = p.cell[vertex]
    p.length[cell] -= 1
    here, there = p.place[vertex], cell + p.length[cell]
    p.order[here], p.place[p.order[there]] = p.order[there], here
    p.order[there], p.place[vertex], p.cell[vertex], p.length[there] = vertex, there, there, 1
    status.hash = 0
    _note_split(p, status, there, 0)
    _enqueue(p, status, there)
    _refine(c)


@routine
def undo(c: Canon, splits: int) -> None:
    p, status = c.partition, c.status[0]
    for at in range(status.splits - 1, splits - 1, -1):
        part = p.splits[at]
        cell = p.cell[p.order[part - 1]]
        for place in range(part, part + p.length[part]):
            p.cell[p.order[place]] = cell
        p.length[cell] += p.length[part]
        status.work += 15 + 2 * p.length[part]
    status.splits = splits
    if status.first_differs >= splits:
        status.first_differs = SAME
    if status.best_differs >= splits:
        status.best_differs = SAME
