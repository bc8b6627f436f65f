"""The stages of a sweep, and the place of each item in its states."""

import hashlib
import heapq
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tilewright._engine.memo.order import Lifetimes, lifetimes
from tilewright._engine.memo.remainder import Remainder, index, stable_order
from tilewright._kernels import compiled
from tilewright._kernels.layout import LANES, Ints, Records
from tilewright._kernels.memo import state

_SUPPORT_SPACE = 1 << 13
_FREE_BLOCKERS, _BLOCKERS_PER_ENTRY = 1 << 18, 4  # words; with more, no item is watched
_LASTING = 0.8  # An item that is open for this share of its component's stages goes in the key.
_FEWEST_KEY_BITS = 3
# Fitted to sixty sweeps: how the logarithm of a stage's work follows each bit of doubt.
_RISE, _FALL, _MOST_RISE = 0.1, 1.0, 10
_SAMPLED_STAGES = 64
MOST_KEY_BITS = 20  # The table that merges keys should stay in the cache.


class Schedule:
    def __init__(self, remainder: Remainder, order: Ints, most_key_bits: int) -> None:
        items, lives = len(remainder.holders), lifetimes(remainder, order)
        self.order, self.most_key_bits = order, most_key_bits
        self.position = remainder.position[lives.sequence]
        self.starts: list[int] = lives.starts.tolist()
        self.stages = len(self.starts) - 1
        option = np.argsort(lives.sequence)[remainder.entry_option]
        by_option = stable_order(option, remainder.options)
        option, item = option[by_option], remainder.entry_item[by_option]

        # A cover of "at least once" needs only a bit, which clashes with nothing.
        is_free = (
            (remainder.lower == 1)
            & (remainder.upper == remainder.holders)
            & (remainder.holders > 1)
        )
        is_counter = (remainder.upper > 1) & ~is_free
        width = np.where(is_counter, np.frexp(remainder.upper)[1] + 1, 1)
        sets, clashes = ~is_counter[item] * 1, ~is_free[item] * (1 << width[item] - 1)
        color = remainder.entry_color[by_option]
        for colors in set(remainder.colors[remainder.holders > 0].tolist()) - {0}:
            codes, here = _color_codes(colors), remainder.colors[item] == colors
            width[remainder.colors == colors] = int(codes[0]).bit_length()
            sets[here] = codes[color[here]]
            clashes[here] = np.where(color[here] > 0, codes[0] - sets[here], codes[0])

        in_key = _key_items(lives, width, most_key_bits)
        word, shift = np.zeros(items, np.int32), np.zeros(items, np.int32)
        self.key_bits = _place(in_key, lives, width, word, shift)
        if not _FEWEST_KEY_BITS <= self.key_bits <= most_key_bits:
            self.key_bits, in_key = 0, in_key[:0]
        in_node = np.flatnonzero((lives.last >= 0) & (np.bincount(in_key, minlength=items) == 0))
        _place(in_node, lives, width, word, shift)
        word[in_node] += 1
        self._key_items = in_key
        self.words = max(2, int(word.max(initial=0)) + 1)
        self._remainder = remainder
        blockers = remainder.options * (self.words - 1)
        self._may_watch = blockers <= _FREE_BLOCKERS + _BLOCKERS_PER_ENTRY * len(item)
        self._fields = state.Fields(
            **index(option, item, remainder.options, items),
            entry_sets=sets.astype(np.int64),
            entry_clashes=clashes.astype(np.int64),
            word=word,
            shift=shift,
            width=width.astype(np.int32),
            lower=remainder.lower.astype(np.int32),
            upper=(remainder.upper * is_counter).astype(np.int32),
            left=remainder.holders.astype(np.int32),
            seen=np.full(items, -1, np.int32),
            blockers=np.zeros(blockers * self._may_watch, np.int64),
        )
        self._watch = np.empty(2 * 64 * self.words, np.int32)
        self._supports = np.empty(_SUPPORT_SPACE, np.int64)
        self._scratch = np.empty((state.MOST_SUPPORTS + 1) * self.words, np.int64)

    def stage(self, number: int, watching: bool) -> state.Stage:
        """Make the masks of the next stage."""
        first, stop = self.starts[number : number + 2]
        moves = stop - first + 1
        stride = moves + LANES - 1 & -LANES
        bits = np.zeros((3, stride * self.words), np.int64)
        sizes = self.words, moves, stride, self.key_bits, _SUPPORT_SPACE
        shape = np.array([(*sizes, 0)], state.SHAPE)
        words = np.zeros(self.words, state.WORD)
        masks = state.Stage(
            words, bits[0], bits[1], bits[2], self._watch, self._supports, self._scratch, shape
        )
        compiled.prepare(self._fields, masks, first, stop, self._may_watch, watching)
        return masks

    def later_cost(self, number: int) -> float:
        """Guess what the stages after this one cost, in times this one."""
        later = self._doubts[number + 1 :]
        change = later[:: 1 + len(later) // _SAMPLED_STAGES] - self._doubts[number]
        growth = np.minimum(np.where(change > 0, _RISE, _FALL) * change, math.log(_MOST_RISE))
        return float(np.exp(growth).sum() * len(later) / max(1, len(change)))

    @cached_property
    def _doubts(self) -> Ints:
        """The doubt before each stage, by the model that the order was grown with."""
        fields, remainder = self._fields, self._remainder
        item = fields.entry_item[fields.item_entries]
        holders, decided = remainder.holders[item], np.arange(len(item)) - fields.item_start[item]
        before, after = (np.sqrt(k * (holders - k)) for k in (decided, decided + 1))
        stage = np.searchsorted(self.starts, fields.entry_option[fields.item_entries], "right")
        change = 2 * remainder.doubt[item] * (after - before) / holders
        return np.cumsum(np.bincount(stage, change, self.stages + 1))[:-1]

    @cached_property
    def digest(self) -> str:
        """It is the same for two schedules only if their states mean the same."""
        fields, hashed = self._fields._asdict(), hashlib.sha256()
        del fields["left"], fields["seen"], fields["blockers"]  # These change from stage to stage.
        for numbers in (np.array([self.key_bits, *self.starts]), self.position, *fields.values()):
            hashed.update(np.append([len(numbers)], numbers).astype("<i8").tobytes())
        return hashed.hexdigest()

    def anew(self) -> "Schedule":
        """Make the same schedule, at its first stage."""
        return Schedule(self._remainder, self.order, self.most_key_bits)

    @cached_property
    def key_rule(self) -> Records | None:
        """How keys add up. It is None unless each field just counts the covers of one item."""
        items, fields, remainder = self._key_items, self._fields, self._remainder
        shift, width, upper = (
            column[items].astype(np.int64)
            for column in (fields.shift, fields.width, remainder.upper)
        )
        is_counted = (remainder.colors[items] == 0) & ((upper == 1) | (width > 1))
        if not (0 < self.key_bits == width.sum() and is_counted.all()):
            return None
        guard = (width > 1) << width - 1
        parts = width == 1, np.maximum(guard - 1 - upper, 0), guard, upper
        return np.array([(self.key_bits, *((p << shift).sum() for p in parts))], state.KEY_RULE)

    def spare_keys(self) -> Ints:
        """List the keys by which a solution may fall short of the full one."""
        keys, spare = np.zeros(1, np.int64), self._remainder.upper - self._remainder.lower
        for item in self._key_items:
            keys = np.add.outer(
                keys, np.arange(spare[item] + 1) << self._fields.shift[item]
            ).ravel()
        return keys

    def skip_to(self, number: int) -> None:
        """Pass over the stages before this one."""
        for earlier in range(number):
            self.stage(earlier, False)

    def allows_keys(self, words: Ints) -> bool:
        """Tell whether the keys at the foot of these words can come before the next stage."""
        fields, unused = self._fields, (1 << self.key_bits) - 1
        for item in np.flatnonzero((fields.word == 0) & (fields.left > 0) & (fields.seen >= 0)):
            shift, upper = int(fields.shift[item]), int(fields.upper[item])
            mask = (1 << int(fields.width[item])) - 1 << shift
            unused &= ~mask
            if upper and (words & mask).max() > upper << shift:
                return False
        return not (words & unused).any()

    def halves(self, number: int) -> tuple[Ints, Ints] | None:
        """Divide the options of one item into those before a stage and the rest, most evenly.

        The item is covered exactly once, so every solution takes from just one of the two.
        """
        fields, remainder = self._fields, self._remainder
        is_early = fields.entry_option < self.starts[number]
        early = np.bincount(fields.entry_item[is_early], minlength=len(remainder.holders))
        evenness = np.minimum(early, remainder.holders - early) / np.maximum(remainder.holders, 1)
        # An item of the key is open for longer, so it thins more of the layers.
        evenness *= (remainder.is_exclusive & (remainder.lower == 1)) * (1 + 9 * (fields.word == 0))
        if not evenness.any():
            return None
        holds = fields.entry_item == evenness.argmax()
        options = self.position[fields.entry_option]
        return options[holds & is_early], options[holds & ~is_early]


def _color_codes(colors: int) -> Ints:
    """All the bits, for no color, and then sets of half of them, so that none is within another."""
    bits = next(n for n in itertools.count(2) if math.comb(n, n // 2) >= colors)
    halves: Iterator[tuple[int, ...]] = itertools.combinations(range(bits), bits // 2)
    codes = (sum(1 << bit for bit in half) for half in itertools.islice(halves, colors))
    return np.array([(1 << bits) - 1, *codes])


def _key_items(lives: Lifetimes, width: Ints, most_bits: int) -> Ints:
    """Take the items of each component that last longest, while they fit."""
    items = np.flatnonzero(lives.share >= _LASTING)
    items = items[np.lexsort((-lives.share[items], lives.component[items]))]
    ends, component = np.cumsum(width[items]), lives.component[items]
    before = (ends - width[items])[np.searchsorted(component, component)]
    return np.asarray(items[ends - before <= most_bits])


def _place(items: Ints, lives: Lifetimes, width: Ints, word: Ints, shift: Ints) -> int:
    """Give each item a field that is free during its stages. Return the bits that they span."""
    items = items[np.argsort(lives.first[items], kind="stable")]
    fields: defaultdict[int, list[tuple[int, int]]] = defaultdict(
        list
    )  # by width: (busy until, bit)
    end, places = 0, []
    for opens, closes, bits in np.column_stack([lives.first, lives.last, width])[items].tolist():
        if fields[bits] and fields[bits][0][0] < opens:
            place = heapq.heappop(fields[bits])[1]
        else:
            room = -end % state.WORD_BITS
            place = end + room * (room < bits)
            end = place + bits
        heapq.heappush(fields[bits], (closes, place))
        places.append(place)
    word[items], shift[items] = np.divmod(places, state.WORD_BITS)
    return end
