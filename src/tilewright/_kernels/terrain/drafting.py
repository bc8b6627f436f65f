"""Drawing a pattern for one cell after another, and narrowing the rest of the map after each.

A cell for which every pattern fails is moved earlier in the order, ever farther, and the cells
that it passes are taken back. If that does not help, it is left unlaid.

Looking ahead and taking back may each reach far, so they share an allowance of work. Every new cell
adds to it, which keeps the time in step with the area.
"""

from tilewright._kernels.bits import lowest_bit
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.search.probe import random_bits
from tilewright._kernels.terrain.narrowing import find_fits, next_waiting, restrict, revise
from tilewright._kernels.terrain.state import (
    IDLE,
    LIVE,
    MOST_ALLOWANCE,
    TRAIL,
    UNLAID,
    Draft,
    Remaining,
)

_RETREATS, _DOUBLINGS = 24, 8
_LOOKS = 1000  # the allowance of a cell, as a multiple of the work of finding its patterns
_SPARE = 8 * 32  # the most that one cell can add to the trail


@inline
def _take_back(r: Remaining, mark: int) -> None:
    status = r.status[0]
    while status.changes > mark:
        status.changes -= 1
        r.allowed[r.trail[status.changes] >> 8] = r.trail[status.changes] & 255


@routine
def _try(r: Remaining, d: Draft, cell: int, pattern: int) -> bool:
    """Lay a pattern, unless it leaves another cell without any.

    Narrowing may be cut short. The pattern fits the laid cells anyway, so only foresight is lost.
    """
    status, is_possible = r.status[0], True
    mark = status.changes
    for slot in range(status.slots):
        point, color = (
            r.points[cell * status.slots + slot],
            d.patterns[pattern * status.slots + slot],
        )
        for byte in range(status.width):
            restrict(r, point, byte, 1 << (color & 7) if byte == color >> 3 else 0)
    while status.waiting:
        other = next_waiting(r)
        if is_possible and other != cell and status.work < status.deadline:
            is_possible = status.changes > TRAIL - _SPARE or revise(r, other)
        r.activity[other] = LIVE
    if not is_possible:
        _take_back(r, mark)
    return is_possible


@routine
def _lay(r: Remaining, d: Draft, place: int) -> bool:
    """Draw patterns by their odds, until one can be laid."""
    status, cell, count = r.status[0], d.cells[place], 0
    find_fits(r, cell)
    for word in range(status.words):
        rest = r.fits[word]
        while rest:
            pattern = 64 * word + lowest_bit(rest)
            rest &= rest - 1
            odds = d.weights[pattern]
            for slot in range(status.slots):
                row = d.rows[place * status.slots + slot]
                odds *= d.odds[row * status.colors + d.patterns[pattern * status.slots + slot]]
            d.untried[count], d.chances[count] = pattern, odds
            count += 1
    while count:
        status.work += count * status.slots
        total, k = 0.0, 0
        for each in range(count):
            total += d.chances[each]
        total *= random_bits(status, 53) / (1 << 53)
        while k < count - 1 and total >= d.chances[k]:
            total -= d.chances[k]
            k += 1
        if _try(r, d, cell, d.untried[k]):
            d.laid[cell] = d.untried[k]
            return True
        count -= 1
        d.untried[k], d.chances[k] = d.untried[count], d.chances[count]
    return False


@kernel
def draft_slice(r: Remaining, d: Draft, work: int) -> None:
    status = r.status[0]
    end = status.work + work
    while status.turn < status.cells and status.work < end:
        turn, place = status.turn, d.order[status.turn]
        if status.changes > TRAIL // 2:
            status.changes, status.final = 0, turn
        if turn > status.farthest:
            status.farthest, status.retreats = turn, 0
            more = _LOOKS * status.slots * status.width * status.words
            left = max(status.deadline - status.work, 0)
            status.deadline = status.work + min(left + more, MOST_ALLOWANCE)
        d.marks[turn] = status.changes
        if r.activity[d.cells[place]] == IDLE or _lay(r, d, place):
            status.turn += 1
        elif status.retreats < _RETREATS and turn > status.final and status.work < status.deadline:
            status.turn = max(status.final, turn - (1 << status.retreats % _DOUBLINGS))
            status.retreats += 1
            _take_back(r, d.marks[status.turn])
            for later in range(turn, status.turn, -1):
                d.order[later] = d.order[later - 1]
            d.order[status.turn] = place
        else:
            r.activity[d.cells[place]], d.laid[d.cells[place]] = IDLE, UNLAID
