"""Counting the paths of a graph by their keys, from both ends."""

from tilewright._kernels.bits import bit_length
from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.layout import Int32s, Int64s, Ints, UInt32s
from tilewright._kernels.memo.graph import excess
from tilewright._kernels.memo.state import (
    DIGIT_BITS,
    LENGTH_BITS,
    LIMB_BITS,
    NARROW,
    SPARE_WORDS,
    KeyRules,
    Links,
    Lists,
    Vertices,
)
from tilewright._kernels.spans import prefetch

_LENGTH_MASK = NARROW - 1
_DIGIT_MASK = (1 << DIGIT_BITS) - 1
_MOST_TERMS = 1 << 29  # More could overflow a digit.
_LOOK_AHEAD = 4
_FETCHED_LINES = SPARE_WORDS // 8

_Rule = tuple[int, int, int, int, int]


@inline
def _size(head: int) -> int:
    """Count the words of a list, with its head."""
    return 1 + ((head & _LENGTH_MASK) + 1 >> 1 if head & NARROW else head & _LENGTH_MASK)


@inline
def _entries(words: Ints, place: int) -> tuple[int, int, bool]:
    """Give the range of a list's entries, and whether that is among the halves."""
    is_narrow = words[place] & NARROW != 0
    first = place + 1 << is_narrow
    return first, first + (words[place] & _LENGTH_MASK), is_narrow


@inline
def _follow(lists: Lists, links: Ints, link: int, last: int, bits: int) -> tuple[int, int, bool]:
    """Find the entries at the far end of a link, and start to fetch those of the next links."""
    prefetch(lists.head, links[min(link + 2 * _LOOK_AHEAD, last)] >> bits)
    coming = lists.head[links[min(link + _LOOK_AHEAD, last)] >> bits]
    for line in range(_FETCHED_LINES):
        prefetch(lists.words, coming + 8 * line)
    return _entries(lists.words, lists.head[links[link] >> bits])


@inline
def _fitting(
    rule: _Rule, words: Ints, first: int, stop: int, label: int, out: Ints, end: int
) -> int:
    singles, slack, guards = rule[1], rule[2], rule[3]
    if guards:
        for place in range(first, stop):
            value = words[place]
            out[end] = value + label
            end += excess(value, label, singles, slack, guards) == 0
    else:
        for place in range(first, stop):
            value = words[place]
            out[end] = value + label
            end += value & label == 0
    return end


@inline
def _carry(
    rule: _Rule, lists: Lists, links: Ints, link: int, last: int, out: Ints, end: int
) -> tuple[int, int]:
    """Append the entries at a link's far end that can take its label, with that added.

    Return the new end, and the work.
    """
    first, stop, is_narrow = _follow(lists, links, link, last, rule[0])
    label = links[link] & (1 << rule[0]) - 1
    if is_narrow:
        return _fitting(rule, lists.halves, first, stop, label, out, end), stop - first + 1
    return _fitting(rule, lists.words, first, stop, label, out, end), stop - first + 1


@inline
def _add_up(entries: Ints, end: int, stop: int, key_mask: int, sums: Ints) -> tuple[int, int]:
    """Add entries to the sums, and leave only the new keys. Return their end, and the bits met."""
    met = 0
    for place in range(end, stop):
        value = entries[place]
        key = value & key_mask
        before = sums[key]
        after = before + value - key
        sums[key] = after
        met |= after
        entries[end] = key
        end += before == 0
    return end, met


@inline
def _add_to_total(total: Ints, digit: int, value: int) -> None:
    total[digit] += value & _DIGIT_MASK
    total[digit + 1] += value >> DIGIT_BITS


@inline
def _pair(
    rule: _Rule, entries: Ints, first: int, stop: int, sums: Ints, met: int, total: Ints
) -> None:
    """Count the ways in which the key of an entry and one of the sums make the full key."""
    bits, full = rule[0], rule[4]
    key_mask, paired, theirs = (1 << bits) - 1, 0, 0
    for place in range(first, stop):
        value = entries[place]
        theirs |= value
        paired += (value >> bits) * (sums[full - value & key_mask] >> bits)
    if bit_length(met >> bits) + bit_length(theirs >> bits) + bit_length(stop - first) <= LIMB_BITS:
        _add_to_total(total, 0, paired)
        return
    for place in range(first, stop):  # The sum may have overflowed.
        one, other = entries[place] >> bits, sums[full - entries[place] & key_mask] >> bits
        for digit in range(2):
            part = other >> DIGIT_BITS * digit & _DIGIT_MASK
            _add_to_total(total, digit, part * (one & _DIGIT_MASK))
            _add_to_total(total, digit + 1, part * (one >> DIGIT_BITS))


@inline
def _take(sums: Ints, key: int) -> int:
    entry, sums[key] = sums[key] | key, 0
    return int(entry)


@inline
def _write_list(sums: Ints, made: Ints, head: int) -> None:
    """Turn the keys that follow a head into entries, and clear their sums."""
    first, length = head + 1, made[head] & _LENGTH_MASK
    if not made[head] & NARROW:
        for place in range(first, first + length):
            made[place] = _take(sums, made[place])
        return
    for pair in range(length >> 1):
        low = _take(sums, made[first + 2 * pair])
        made[first + pair] = low | _take(sums, made[first + 2 * pair + 1]) << 32
    if length & 1:
        made[first + (length >> 1)] = _take(sums, made[first + length - 1])


@kernel
def make_lists(
    rules: KeyRules,
    sources: Links,
    crossing: Links,
    base: int,
    first: int,
    stop: int,
    is_front: bool,
    vertices: Vertices,
    lists: Lists,
    sums: Int64s,
    made: Int64s,
    most_reads: int,
    total: Int64s,
) -> tuple[int, int, int]:
    """Make the lists of one side's vertices in a range of a level, from those of their `sources`.

    In the front, add the solutions that take their `crossing` links to `total`, which has 4 digits.
    Return the next vertex, the words made and the entries read; or -1 if a count needs more limbs.

    `sums` has a word for every key, and is zero before and after. `made` has room for `most_reads`
    words and two lists more.
    """
    rule = rules[0].bits, rules[0].singles, rules[0].slack, rules[0].guards, rules[0].full
    key_mask = (1 << rule[0]) - 1
    last_source, last_crossing = sources.first[stop] - 1, crossing.first[stop] - 1
    used = reads = 0
    for vertex in range(first, stop):
        if reads >= most_reads:
            return vertex, used, reads
        if vertices.is_front[base + vertex] != is_front:
            continue
        end, met = used + 1, 0
        for link in range(sources.first[vertex], sources.first[vertex + 1]):
            carried, work = _carry(rule, lists, sources.links, link, last_source, made, end)
            end, more = _add_up(made, end, carried, key_mask, sums)
            met, reads = met | more, reads + work
            if met >> LIMB_BITS:
                return -1, 0, 0
        if is_front and met:
            for link in range(crossing.first[vertex], crossing.first[vertex + 1]):
                carried, work = _carry(rule, lists, crossing.links, link, last_crossing, made, end)
                _pair(rule, made, end, carried, sums, met, total)
                reads += work
                if reads > _MOST_TERMS:
                    return -1, 0, 0
        if met and vertices.last_use[base + vertex]:
            made[used] = base + vertex << LENGTH_BITS | end - used - 1 | NARROW * (met >> 32 == 0)
            _write_list(sums, made, used)
            used += _size(made[used])
        else:
            for place in range(used + 1, end):
                sums[made[place]] = 0
    return stop, used, reads


@kernel
def move_lists(
    words: Int64s, first: int, stop: int, lists: Lists, place: int, last_use: Int32s, turn: int
) -> tuple[int, int]:
    """Move the lists that begin in a range to a place, but for those last used before a turn.

    Within the same words they can only move down. Return the ends of what was read and written.
    """
    while first < stop:
        vertex, size = words[first] >> LENGTH_BITS, _size(words[first])
        if last_use[vertex] >= turn:
            lists.head[vertex] = place
            for word in range(size):
                lists.words[place + word] = words[first + word]
            place += size
        first += size
    return first, place


@kernel
def are_lists_safe(words: Int64s, halves: UInt32s, stop: int, vertices: int, bits: int) -> bool:
    """Tell whether some words are whole lists that the other kernels can take."""
    head = 0
    while head < stop:
        vertex, length = words[head] >> LENGTH_BITS, words[head] & _LENGTH_MASK
        if not 0 <= vertex < vertices or length > 1 << bits or head + _size(words[head]) > stop:
            return False
        first, end, is_narrow = _entries(words, head)
        for place in range(first, end):
            entry = halves[place] if is_narrow else words[place]
            if entry >> bits <= 0 or entry >> LIMB_BITS:
                return False
        head += _size(words[head])
    return True
