"""Turning lines of names into numbers. Whatever is unusual is left to Python, which can say why."""

from tilewright._kernels.bits import MIXER, bit, shift_down
from tilewright._kernels.dlx.state import Names, Options
from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.layout import Bytes
from tilewright._kernels.spans import prefetch

_TAB, _BREAK, _SPACE, _ZERO, _COLON, _BAR = b"\t\n 0:|"
_GAPS = 1 << _TAB | 1 << _SPACE
_WORD_ENDS = _GAPS | 1 << _BREAK
_ITEM_ENDS = _WORD_ENDS | 1 << _COLON
_SHORT, _LONG = 7, -(2**63)
_MOST_DIGITS = 18
_CACHED_WORDS = 1 << 15


@inline
def _is_in(letter: int, letters: int) -> bool:
    return (letter < 64) & (letters & bit(letter) != 0)


@inline
def _word(text: Bytes, start: int, ends: int) -> tuple[int, int]:
    """Return the end of a word and its key: its letters if it is short, or else a negative hash."""
    end, key = start, 1
    while not _is_in(text[end], ends):
        key = key << 8 | text[end] if end - start < _SHORT else _mixed(key) + text[end] | _LONG
        end += 1
    return end, key


@inline
def _mixed(key: int) -> int:
    return int((key ^ shift_down(key, 29)) * MIXER)


@inline
def _first_slot(names: Names, key: int) -> int:
    return int(shift_down(_mixed(key), 33) & names.mask[0])


@inline
def _number(names: Names, text: Bytes, start: int, end: int, key: int) -> int:
    """Look a word up, and return -1 if it is not there."""
    slot = _first_slot(names, key)
    while names.slots[slot]:
        if names.slots[slot] == key:
            number = int(names.slots[slot + 1])
            if key > 0:
                return number
            here, there = start, names.starts[number]
            while here < end and text[here] == names.letters[there]:
                here, there = here + 1, there + 1
            if here == end and names.letters[there] == _BREAK:
                return number
        slot = slot + 2 & names.mask[0]
    return -1


@kernel
def enter_names(names: Names, first: int, stop: int) -> None:
    """Enter words that stand in `letters`, from `starts[first]` on."""
    for number in range(first, stop):
        end, key = _word(names.letters, names.starts[number], _WORD_ENDS)
        names.starts[number + 1] = end + 1
        slot = _first_slot(names, key)
        while names.slots[slot]:
            slot = slot + 2 & names.mask[0]
        names.slots[slot], names.slots[slot + 1] = key, number


@inline
def _look_ahead(text: Bytes, place: int, items: Names) -> None:
    """In a large table each word is a wait for memory. Let those of a line wait together."""
    while text[place] != _BREAK:
        end, key = _word(text, place, _ITEM_ENDS)
        prefetch(items.slots, _first_slot(items, key))
        place = end + (text[end] != _BREAK)


@inline
def _cost(text: Bytes, start: int, end: int) -> int:
    """Read a whole number of 0 or more, or return -1."""
    cost = 0 if 0 < end - start <= _MOST_DIGITS else -1
    for place in range(start, end):
        digit = text[place] - _ZERO
        cost = 10 * cost + digit if cost >= 0 and 0 <= digit <= 9 else -1
    return cost


@kernel
def read_options(
    text: Bytes,
    place: int,
    line: int,
    stop: int,
    items: Names,
    colors: Names,
    primaries: int,
    found: Options,
) -> tuple[int, int, int]:
    """Read from a place and its line, up to the line `stop` or one that is unusual.

    Return that line, the place after it if it is unusual, and the number of options.
    """
    options = entries = 0
    while line < stop:
        while _is_in(text[place], _GAPS):
            place += 1
        is_usual = is_empty = text[place] == _BREAK or text[place] == _BAR
        cost, first = -1, entries
        if items.mask[0] > _CACHED_WORDS:
            _look_ahead(text, place, items)
        while not is_empty and text[place] != _BREAK:
            if text[place] == _BAR:
                end = _word(text, place, _WORD_ENDS)[0]
                cost = _cost(text, place + 1, end) if cost < 0 else -1
                is_known = cost >= 0
            else:
                end, key = _word(text, place, _ITEM_ENDS)
                item, color = _number(items, text, place, end, key), 0
                is_known = item >= 0 and not found.held[item >> 6] & bit(item)
                if is_known and text[end] == _COLON:
                    place = end + 1
                    end, key = _word(text, place, _WORD_ENDS)
                    color = 1 + _number(colors, text, place, end, key)
                    is_known = color > 0 and item >= primaries
                if is_known:
                    found.held[item >> 6] |= bit(item)
                    found.items[entries], found.colors[entries] = item, color
                    entries += 1
                    is_usual |= item < primaries
            if not is_known:
                is_usual = False
                break
            place = end
            while _is_in(text[place], _GAPS):
                place += 1
        while text[place] != _BREAK:
            place += 1
        place += 1
        for entry in range(first, entries):
            found.held[found.items[entry] >> 6] = 0
        if not is_usual:
            break
        if not is_empty:
            found.ends[options], found.costs[options] = entries, max(0, cost)
            options += 1
        line += 1
    return line, place, options
