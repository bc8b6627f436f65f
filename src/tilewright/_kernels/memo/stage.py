"""Turning the options of a stage into masks."""

from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.lanes import LANES
from tilewright._kernels.layout import Ints
from tilewright._kernels.memo.state import MOST_SUPPORTS, Fields, Stage


@inline
def _is_open(fields: Fields, item: int) -> bool:
    return bool(fields.left[item] > 0 and fields.seen[item] >= 0)


@inline
def _is_within(masks: Ints, inner: int, outer: int, words: int) -> bool:
    stray = 0
    for word in range(1, words):
        stray |= masks[inner * words + word] & ~masks[outer * words + word]
    return stray == 0


@routine
def _least_supports(fields: Fields, masks: Ints, words: int, item: int) -> int:
    """List what clashes with each later option of an item, but for supersets of another."""
    kept, end = 0, fields.item_start[item + 1]
    for place in range(end - fields.left[item], end):
        option = fields.entry_option[fields.item_entries[place]]
        for word in range(words):
            masks[kept * words + word] = 0
        for entry in range(fields.option_start[option], fields.option_start[option + 1]):
            other = fields.entry_item[entry]
            if other != item and _is_open(fields, other):
                clash = fields.entry_clashes[entry] << fields.shift[other]
                masks[kept * words + fields.word[other]] |= clash
        earlier = 0
        while earlier < kept and not _is_within(masks, earlier, kept, words):
            earlier += 1
        if earlier < kept:
            continue
        new, kept = kept, 0
        for old in range(new + 1):
            if old == new or not _is_within(masks, new, old, words):
                for word in range(words):
                    masks[kept * words + word] = masks[old * words + word]
                kept += 1
    return kept


@routine
def _watch(fields: Fields, stage: Stage, item: int, used: int) -> int:
    """Have an item watched, if it can be cut off. Return the supports that are now in use."""
    words, masks = stage.shape[0].words, stage.scratch
    count, clashes = _least_supports(fields, masks, words, item), 0
    for word in range(1, words):
        clashes |= masks[word]
    end = used + (count + LANES - 1 & -LANES)
    if not clashes or end * words > stage.shape[0].support_space:
        return used
    for support in range(used, end):
        for word in range(words):
            place = (support & -LANES) * words + word * LANES + support % LANES
            stage.supports[place] = masks[min(support - used, count - 1) * words + word]
    position = 64 * fields.word[item] + fields.shift[item]
    stage.watch[2 * position], stage.watch[2 * position + 1] = used, end
    stage.words[fields.word[item]].watched |= 1 << fields.shift[item]
    return end


@kernel
def prepare(fields: Fields, stage: Stage, first: int, stop: int, watching: bool) -> None:
    """Fill in a zeroed stage from a range of options. Stages must be prepared in order."""
    words, stride = stage.shape[0].words, stage.shape[0].stride
    for word in range(words):
        stage.words[word].kept = -1
    entries = range(fields.option_start[first], fields.option_start[stop])
    for entry in entries:
        item, move = fields.entry_item[entry], fields.entry_option[entry] - first + 1
        word, shift = fields.word[item], fields.shift[item]
        stage.clashes[word * stride + move] |= fields.entry_clashes[entry] << shift
        stage.sets[move * words + word] |= fields.entry_sets[entry] << shift
        stage.adds[move * words + word] |= int(fields.upper[item] > 0) << shift
        fields.left[item] -= 1
        fields.seen[item] = first

    used = 0
    for entry in entries:
        item = fields.entry_item[entry]
        if fields.seen[item] != first:
            continue
        fields.seen[item] = stop  # Each item is dealt with once.
        masks_of, shift = stage.words[fields.word[item]], fields.shift[item]
        top, short = 1 << fields.width[item] - 1, fields.lower[item] - fields.left[item]
        if fields.upper[item]:
            masks_of.to_full |= top - fields.upper[item] << shift
            masks_of.guards |= top << shift
        if short > 0:
            masks_of.to_enough |= top - short << shift
            masks_of.wanted |= top << shift
        if fields.left[item] == 0:
            masks_of.kept &= ~((top | top - 1) << shift)
        is_needed_bit = top == 1 and fields.lower[item] == 1 and fields.word[item] > 0
        if watching and is_needed_bit and 0 < fields.left[item] <= MOST_SUPPORTS:
            used = _watch(fields, stage, item, used)
