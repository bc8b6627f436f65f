"""Remembering the counts of subtrees, since other choices often leave the very same remainder.

A node's *key* says all about its subtree, and keys are compared whole. It is the live options, and
the needs of the items that have room for several: any other item is open just if a live option
holds it. Which items have such room depends on the first frame, so with multiplicities a new one
starts a new epoch. Where all items are covered exactly once, and are few, the open ones make a
shorter key, which holds for one subproblem. A listing remembers only what has no solution.

Each size class has a *credit* of work. A hit earns what it saves, and a small share of all
work is added. So where nothing repeats, the cache costs just that share.
"""

from tilewright._kernels.bits import MIXER, bit, bit_length, lowest_bit, shift_down
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.frames import NEVER_FULL, words_for
from tilewright._kernels.search.state import (
    ADAPTIVE,
    CACHE_KEY_SPACE,
    CACHE_RINGS,
    MIDGAME_OPTIONS,
    NO_KEY,
    SLOT_SHIFT,
    Cache,
    Frame,
    History,
    Level,
    Status,
)
from tilewright._kernels.search.tree import MEAN_SHIFT, updated_mean

MISS = -1
FOUND_MASK = (1 << 62) - 1
MOST_FOUND = 1 << 61  # in a slice

_MOST_COUNT = 1 << 48  # Sums of these cannot overflow within a level.
_FEW_ITEMS = 256
_TAG_BITS = 12
_TAG_MASK = (1 << _TAG_BITS) - 1
_INCOME_SHIFT = 7
_LEAST_PAUSE, _PAUSE_SHIFT = 1 << 19, 5
_FIRST_TRIAL, _MOST_TRIALS, _MOST_CREDIT = 10_000, 10, 1 << 26


@inline
def goes_by_items(status: Status) -> bool:
    return bool(status.exact) and status.items == status.primaries <= _FEW_ITEMS


@inline
def _price(status: Status, frame: Frame, live: int) -> int:
    if goes_by_items(status):
        return 200 + 2 * frame.stride
    return 200 + 4 * live + 12 * frame.words + 3 * frame.stride * frame.bounded


@inline
def _trial(past: History) -> int:
    """Repeats may lie far apart, so each trial is longer than the last."""
    return int(_FIRST_TRIAL << past.trials)


@inline
def should_look(status: Status, level: Level, frame: Frame, past: History, live: int) -> bool:
    if not status.ring_bits or (past.is_resting and status.policy == ADAPTIVE):
        return False
    size = 8 + (live >> 2) + frame.stride * frame.bounded
    if level.keys_end + size > CACHE_KEY_SPACE or size >> status.ring_bits - 1:
        return False
    is_dear = past.work >> MEAN_SHIFT > 2 * _price(status, frame, live) or not past.work
    return is_dear or status.policy != ADAPTIVE


@inline
def needs_the_walk(status: Status, percent: int) -> bool:
    """Tell whether midgames and wide counts must wait, since they keep the cache from filling.

    They pause whenever the work has doubled, and for as long as hits save so much of it.
    """
    if status.work > 2 * status.paused_at + 8 * _LEAST_PAUSE:
        status.saved = max(0, status.saved - (status.work - status.paused_at))
        status.paused_at = status.work
    pause = max(_LEAST_PAUSE, status.paused_at >> _PAUSE_SHIFT, status.saved // percent * 100)
    return status.work - status.paused_at < pause


@inline
def _write_items(keys: Ints, start: int, arena: Ints, frame: Frame, node: int, items: int) -> int:
    end = start + words_for(items)
    for word in range(start, end):
        keys[word] = 0
    for item in range(frame.stride):
        name = arena[frame.item_names + item]
        keys[start + (name >> 6)] |= bit(name) * (arena[node + item] > 0)
    return end


@inline
def _write_options(keys: Ints, start: int, arena: Ints, frame: Frame, node: int) -> int:
    packed, place, names = 0, 4 * start, frame.names
    for word in range(frame.words):
        rest = arena[node + frame.stride + word]
        while rest:
            packed = packed << 16 | arena[names + 64 * word + lowest_bit(rest)]
            keys[place >> 2] = packed
            rest &= rest - 1
            place += 1
    end = place + 3 >> 2
    for item in range(frame.stride * frame.bounded):
        full, need = arena[frame.full + item], arena[node + item]
        keys[end] = need << 32 | arena[frame.item_names + item]
        end += (full != NEVER_FULL) & (need > full)
    return end


@inline
def _write_key(
    keys: Ints, key: int, status: Status, arena: Ints, frame: Frame, node: int, live: int
) -> int:
    """Return the key's size."""
    keys[key + 2] = status.epoch << 16 | live
    if goes_by_items(status):
        end = _write_items(keys, key + 3, arena, frame, node, status.items)
    else:
        end = _write_options(keys, key + 3, arena, frame, node)
    code = 0
    for place in range(key + 3, end):
        code = (code ^ keys[place]) * MIXER
        code ^= shift_down(code, 32)
    keys[key], keys[key + 1] = code * MIXER, end - key - 2
    return end - key - 2


@inline
def _ring(cache: Cache, key: int) -> int:
    """Small subtrees are many, and must not push out the large ones."""
    live = cache.keys[key + 2] & 0xFFFF
    return min(bit_length(live - 1 >> 5), CACHE_RINGS - 1)


@inline
def _slot(status: Status, ring: int, code: int) -> int:
    bits = status.ring_bits - SLOT_SHIFT
    return ring << bits | shift_down(code, 64 - bits)


@inline
def _tag(code: int) -> int:
    return code >> 20 & _TAG_MASK | 1


@routine
def look_up(
    cache: Cache,
    status: Status,
    past: History,
    arena: Ints,
    frame: Frame,
    node: int,
    live: int,
    key: int,
) -> int:
    """Write a node's key at a place. Return its count, or MISS."""
    keys, records, mask = cache.keys, cache.records, (1 << status.ring_bits) - 1
    size = _write_key(keys, key, status, arena, frame, node, live)
    ring, price = _ring(cache, key), _price(status, frame, live)
    status.work += price
    held = cache.slots[_slot(status, ring, keys[key])]
    position = held >> _TAG_BITS
    if held & _TAG_MASK == _tag(keys[key]) and cache.ends[ring] - position <= mask:
        record = (ring << status.ring_bits) + (position & mask)
        if records[record + 2] == size:
            difference = 0
            for word in range(size):
                difference |= records[record + 3 + word] ^ keys[key + 2 + word]
            if not difference:
                past.credit = min(past.credit + records[record + 1] - price, _MOST_CREDIT)
                status.saved += records[record + 1] * (live <= MIDGAME_OPTIONS)
                return int(records[record])
    past.credit -= price
    if past.credit < -_trial(past):
        past.is_resting, past.trials = True, min(past.trials + 1, _MOST_TRIALS)
        past.credit = -_trial(past)
    return MISS


@inline
def leave(cache: Cache, status: Status, level: Level, past: History) -> None:
    """Note a finished level."""
    work = status.work - level.work_before
    past.work = updated_mean(past.work, work)
    past.credit = min(past.credit + (work >> _INCOME_SHIFT), _MOST_CREDIT)
    past.is_resting &= past.credit < 0
    count = status.found_earlier + status.found - level.found_before & FOUND_MASK
    if count >= _MOST_COUNT:
        status.partial_depth = status.depth
    if level.key == NO_KEY or status.depth <= status.partial_depth or (count and status.listing):
        return
    key, mask = level.key, (1 << status.ring_bits) - 1
    ring, size = _ring(cache, key), cache.keys[key + 1]
    position = cache.ends[ring]
    if (position & mask) + 3 + size > mask:
        position = (position | mask) + 1
    cache.ends[ring] = position + 3 + size
    code, record = cache.keys[key], (ring << status.ring_bits) + (position & mask)
    cache.slots[_slot(status, ring, code)] = position << _TAG_BITS | _tag(code)
    cache.records[record], cache.records[record + 1] = count, work
    for word in range(1 + size):
        cache.records[record + 2 + word] = cache.keys[key + 1 + word]
