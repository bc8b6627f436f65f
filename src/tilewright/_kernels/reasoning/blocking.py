"""Finding the options that clash with every holder of an item that must be covered."""

from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.reasoning.state import Blocking


@inline
def _mark(b: Blocking, option: int, is_held: bool) -> None:
    matrix = b.matrix
    for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
        item, color = matrix.entry_item[entry], matrix.entry_color[entry]
        b.held[item] = (color if color else -1) if is_held and b.is_exclusive[item] else 0


@inline
def _clashes(b: Blocking, option: int) -> bool:
    matrix = b.matrix
    for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
        held = b.held[matrix.entry_item[entry]]
        if held and held != matrix.entry_color[entry]:
            return True
    return False


@routine
def _rivals(b: Blocking, option: int, mark: int) -> int:
    """List the options that share an exclusive item with one, unless they bear the mark."""
    matrix, count = b.matrix, 0
    for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
        item = matrix.entry_item[entry]
        if b.is_exclusive[item]:
            b.cursor[1] += 4 * (matrix.item_start[item + 1] - matrix.item_start[item])
            for place in range(matrix.item_start[item], matrix.item_start[item + 1]):
                rival = matrix.entry_option[matrix.item_entries[place]]
                if b.listed_for[rival] != mark and not b.is_blocked[rival]:
                    b.listed_for[rival], b.suspects[count] = mark, rival
                    count += 1
    return count


@routine
def _block(b: Blocking, item: int) -> None:
    matrix = b.matrix
    first, end = matrix.item_start[item], matrix.item_start[item + 1]
    for place in range(first, end):
        b.listed_for[matrix.entry_option[matrix.item_entries[place]]] = item + 1
    count = -1
    for turn in range(end - first):
        # From both ends in turn, since holders that are far apart have few rivals in common.
        place = end - 1 - turn // 2 if turn % 2 else first + turn // 2
        holder = matrix.entry_option[matrix.item_entries[place]]
        if b.is_blocked[holder]:
            continue
        suspects, count = _rivals(b, holder, item + 1) if count < 0 else count, 0
        _mark(b, holder, True)
        for k in range(suspects):
            if _clashes(b, b.suspects[k]):
                b.suspects[count] = b.suspects[k]
                count += 1
        _mark(b, holder, False)
        b.cursor[1] += 50 + 25 * suspects
        if not count:
            return
    for k in range(count):
        b.is_blocked[b.suspects[k]] = True


@kernel
def block_slice(b: Blocking, primaries: int, work: int) -> bool:
    """Go through the items for so much work. Return whether they are all done."""
    end = b.cursor[1] + work
    while b.cursor[0] < primaries and b.cursor[1] < end:
        if b.matrix.lower[b.cursor[0]] > 0:
            _block(b, b.cursor[0])
        b.cursor[0] += 1
    return bool(b.cursor[0] == primaries)
