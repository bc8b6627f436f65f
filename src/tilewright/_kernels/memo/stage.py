"""Turning the options of a stage into masks."""

from tilewright._kernels.bits import popcount
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import LANES, Ints
from tilewright._kernels.memo.state import MOST_SUPPORTS, Fields, Stage


@inline
def _is_within(masks: Ints, inner: int, outer: int, words: int) -> bool:
    stray = 0
    for word in range(1, words):
        stray |= masks[inner * words + word] & ~masks[outer * words + word]
    return stray == 0


@inline
def _least_supports(fields: Fields, masks: Ints, words: int, item: int) -> int:
    """List what clashes with each later option of an item, but for supersets of another.

    Those with the fewest bits come first, since they are the likeliest to be free.
    """
    count, end = 0, fields.item_start[item + 1]
    for place in range(end - fields.left[item], end):
        option = fields.entry_option[fields.item_entries[place]]
        for word in range(1, words):
            others = ~((word == fields.word[item]) << fields.shift[item])
            masks[count * words + word] = fields.blockers[option * (words - 1) + word - 1] & others
        count += 1
    kept = 0
    while kept < count:
        fewest = 1 << 62
        for support in range(kept, count):
            bits = 0
            for word in range(1, words):
                bits += popcount(masks[support * words + word])
            fewest = min(fewest, bits * MOST_SUPPORTS + support)
        for word in range(1, words):
            here, there = kept * words + word, (fewest & MOST_SUPPORTS - 1) * words + word
            masks[here], masks[there] = masks[there], masks[here]
        before, count = count, kept + 1
        for support in range(kept + 1, before):
            is_needless = _is_within(masks, kept, support, words)
            for word in range(1, words):
                masks[count * words + word] = masks[support * words + word]
            count += not is_needless
        kept += 1
    return kept


@inline
def _open(fields: Fields, words: int, item: int) -> None:
    for place in range(fields.item_start[item], fields.item_start[item + 1]):
        entry = fields.item_entries[place]
        at = fields.entry_option[entry] * (words - 1) + fields.word[item] - 1
        fields.blockers[at] |= fields.entry_clashes[entry] << fields.shift[item]


@routine
def _watch(fields: Fields, stage: Stage, item: int, used: int) -> int:
    """Have an item watched, if it can be cut off. Return the supports that are now in use."""
    words, masks = stage.shape[0].words, stage.scratch
    if words == 2:  # The usual size gets code of its own.
        count = _least_supports(fields, masks, 2, item)
    else:
        count = _least_supports(fields, masks, words, item)
    clashes = 0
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
def prepare(
    fields: Fields, stage: Stage, first: int, stop: int, may_watch: bool, watching: bool
) -> None:
    """Fill in a zeroed stage from a range of options. Stages must be prepared in order.

    `may_watch` is the same for all of them, and says that `blockers` has its room.
    """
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
        if may_watch and word and fields.seen[item] < 0:
            _open(fields, words, item)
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
        if may_watch and watching and is_needed_bit and 0 < fields.left[item] <= MOST_SUPPORTS:
            used = _watch(fields, stage, item, used)
