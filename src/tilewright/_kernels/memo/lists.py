"""Counting the paths of a graph by their keys, from both ends."""

from tilewright._kernels.bits import bit_length
from tilewright._kernels.jit import inline, kernel, routine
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
def _add_up(
    rule: _Rule, words: Ints, first: int, stop: int, label: int, sums: Ints, keys: Ints, end: int
) -> tuple[int, int]:
    """Add a list to the sums, and list the new keys. Return their end, and all bits met."""
    bits, singles, slack, guards, _ = rule
    key_mask, carried, met = (1 << bits) - 1, end, 0
    if guards:
        for place in range(first, stop):
            value = words[place]
            keys[carried] = value + label
            carried += excess(value, label, singles, slack, guards) == 0
    else:
        for place in range(first, stop):
            value = words[place]
            keys[carried] = value + label
            carried += value & label == 0
    for place in range(end, carried):
        value = keys[place]
        key = value & key_mask
        before = sums[key]
        after = before + value - key
        sums[key] = after
        met |= after
        keys[end] = key
        end += before == 0
    return end, met


@inline
def _add_to_total(total: Ints, digit: int, value: int) -> None:
    total[digit] += value & _DIGIT_MASK
    total[digit + 1] += value >> DIGIT_BITS


@routine
def _pair_widely(
    rule: _Rule, words: Ints, first: int, stop: int, label: int, sums: Ints, total: Ints
) -> None:
    bits, singles, slack, guards, full = rule
    for place in range(first, stop):
        if not excess(words[place], label, singles, slack, guards):
            one, other = words[place] >> bits, sums[full - label - words[place] & (1 << bits) - 1]
            for digit in range(2):
                part = other >> bits >> DIGIT_BITS * digit & _DIGIT_MASK
                _add_to_total(total, digit, part * (one & _DIGIT_MASK))
                _add_to_total(total, digit + 1, part * (one >> DIGIT_BITS))


@inline
def _pair(
    rule: _Rule, words: Ints, first: int, stop: int, label: int, sums: Ints, met: int, total: Ints
) -> None:
    """Count the ways in which a key of the sums, the label and one of a list make a full key."""
    bits, singles, slack, guards, full = rule
    key_mask, wanted, paired, theirs = (1 << bits) - 1, full - label, 0, 0
    for place in range(first, stop):
        value = words[place]
        theirs |= value
        count = value >> bits if excess(value, label, singles, slack, guards) == 0 else 0
        paired += count * (sums[wanted - value & key_mask] >> bits)
    if bit_length(met >> bits) + bit_length(theirs >> bits) + bit_length(stop - first) <= LIMB_BITS:
        _add_to_total(total, 0, paired)
    else:
        _pair_widely(rule, words, first, stop, label, sums, total)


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
    bits, key_mask = rule[0], (1 << rule[0]) - 1
    last_source, last_crossing = sources.first[stop] - 1, crossing.first[stop] - 1
    used = reads = 0
    for vertex in range(first, stop):
        if reads >= most_reads:
            return vertex, used, reads
        if vertices.is_front[base + vertex] != is_front:
            continue
        end, met = used + 1, 0
        for link in range(sources.first[vertex], sources.first[vertex + 1]):
            start, limit, is_narrow = _follow(lists, sources.links, link, last_source, bits)
            label = sources.links[link] & key_mask
            if is_narrow:
                end, more = _add_up(rule, lists.halves, start, limit, label, sums, made, end)
            else:
                end, more = _add_up(rule, lists.words, start, limit, label, sums, made, end)
            met, reads = met | more, reads + limit - start + 1
            if met >> LIMB_BITS:
                return -1, 0, 0
        if is_front and met:
            for link in range(crossing.first[vertex], crossing.first[vertex + 1]):
                start, limit, is_narrow = _follow(lists, crossing.links, link, last_crossing, bits)
                label = crossing.links[link] & key_mask
                if is_narrow:
                    _pair(rule, lists.halves, start, limit, label, sums, met, total)
                else:
                    _pair(rule, lists.words, start, limit, label, sums, met, total)
                reads += limit - start + 1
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
