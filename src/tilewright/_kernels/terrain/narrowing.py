"""Arc consistency: a point keeps only the colors that each of its cells can show there."""

from tilewright._kernels.bits import lowest_bit
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import Int32s, Int64s
from tilewright._kernels.terrain.state import IDLE, LIVE, TRAIL, WAITING, Remaining


@inline
def _row(r: Remaining, slot: int, byte: int, colors: int) -> int:
    status = r.status[0]
    return int(((slot * status.width + byte) * 256 + colors) * status.words)


@inline
def find_fits(r: Remaining, cell: int) -> bool:
    """Set `fits`, and tell whether there are any."""
    status, any_fit = r.status[0], 0
    status.work += status.slots * status.width * status.words
    for word in range(status.words):
        fits = -1
        for slot in range(status.slots):
            start, showing = r.points[cell * status.slots + slot] * status.width, 0
            for byte in range(status.width):
                showing |= r.fitting[_row(r, slot, byte, r.allowed[start + byte]) + word]
            fits &= showing
        r.fits[word] = fits
        any_fit |= fits
    return any_fit != 0


@inline
def restrict(r: Remaining, point: int, byte: int, colors: int) -> None:
    """Leave a point only these colors of one byte. If that changes it, its cells must wait."""
    status = r.status[0]
    place = point * status.width + byte
    if r.allowed[place] == colors:
        return
    if status.changes < TRAIL:
        r.trail[status.changes] = 256 * place + r.allowed[place]
        status.changes += 1
    r.allowed[place] = colors
    for k in range(4):
        cell = r.cells_at[4 * point + k]
        if cell >= 0 and r.activity[cell] == LIVE:
            last = status.first + status.waiting
            r.queue[last if last < status.room else last - status.room] = cell
            r.activity[cell] = WAITING
            status.waiting += 1


@inline
def next_waiting(r: Remaining) -> int:
    """Take a cell from the queue. The caller then sets its activity."""
    status = r.status[0]
    cell: int = r.queue[status.first]
    status.first = status.first + 1 if status.first + 1 < status.room else 0
    status.waiting -= 1
    return cell


@routine
def revise(r: Remaining, cell: int) -> bool:
    """Leave a cell's points the colors that its patterns show, and tell whether it has any."""
    status = r.status[0]
    if not find_fits(r, cell):
        return False
    for slot in range(status.slots):
        point = r.points[cell * status.slots + slot]
        for byte in range(status.width):
            rest, shown = r.allowed[point * status.width + byte], 0
            while rest:
                color = 1 << lowest_bit(rest)
                rest ^= color
                row = _row(r, slot, byte, color)
                status.work += status.words
                for word in range(status.words):
                    if r.fits[word] & r.fitting[row + word]:
                        shown |= color
                        break
            restrict(r, point, byte, shown)
    return True


@kernel
def narrow_slice(r: Remaining, dead: Int32s, work: int) -> None:
    """Revise waiting cells for so much work. List those that no pattern fits, and go on."""
    status = r.status[0]
    end = status.work + work
    while status.waiting and status.work < end:
        cell = next_waiting(r)
        if revise(r, cell):
            r.activity[cell] = LIVE
        else:
            r.activity[cell], dead[status.dead] = IDLE, cell
            status.dead += 1


@kernel
def list_fits(r: Remaining, cells: Int32s, count: int, words: Int64s) -> None:
    length = r.status[0].words
    for k in range(count):
        find_fits(r, cells[k])
        for word in range(length):
            words[k * length + word] = r.fits[word]
