"""A problem as integer arrays: the form in which the engines take it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import numpy.typing as npt

Int32s = npt.NDArray[np.int32]
Numbers = npt.NDArray[np.integer]
Arrays = tuple[Int32s, Int32s, Int32s, Int32s, Int32s, Int32s, Int32s]  # of Tables, in their order


@dataclass(frozen=True, eq=False)
class Tables:
    """Items are numbered with the primary ones first. An entry is one item within one option."""

    items: int
    colors: int  # above every color number
    lower: Int32s  # primary item -> its bounds, cut down to one more than the options
    upper: Int32s
    option_start: Int32s  # option -> its first entry; one extra at the end
    entry_item: Int32s
    entry_color: Int32s  # 0 for none; equal colors have equal numbers
    forced: Int32s
    unusable: Int32s  # forbidden options, and those that hold no primary item

    @property
    def options(self) -> int:
        return len(self.option_start) - 1

    @property
    def primaries(self) -> int:
        return len(self.lower)

    @property
    def arrays(self) -> Arrays:
        entries = self.option_start, self.entry_item, self.entry_color
        return self.lower, self.upper, *entries, self.forced, self.unusable

    @cached_property
    def holders(self) -> npt.NDArray[np.intp]:
        """For each item, how many usable options hold it."""
        usable = np.ones(self.options, dtype=bool)
        usable[self.unusable] = False
        entries = self.entry_item[np.repeat(usable, np.diff(self.option_start))]
        return np.bincount(entries, minlength=self.items)

    def entries_of(self, options: Numbers) -> Int32s:
        """The entries of some distinct options, one option after another."""
        starts = self.option_start[options]
        lengths = self.option_start[options + 1] - starts
        entries = np.repeat(starts - np.cumsum(lengths, dtype=np.int32) + lengths, lengths)
        entries += np.arange(len(entries), dtype=np.int32)
        return entries

    def only(self, options: Numbers) -> "Tables":
        """Keep some options, in a new order, with all the items and no clues."""
        entries, lengths = self.entries_of(options), np.diff(self.option_start)[options]
        held = self.entry_item[entries], self.entry_color[entries]
        return make_tables(self.items, self.lower, self.upper, lengths, *held)

    def with_clues(self, force: list[int], forbid: list[int]) -> "Tables":
        if not (force or forbid):
            return self
        forced, unusable = np.union1d(self.forced, force), np.union1d(self.unusable, forbid)
        return replace(self, forced=forced.astype(np.int32), unusable=unusable.astype(np.int32))

    def with_items(
        self, lower: Numbers, upper: Numbers, option: Numbers, item: Numbers, options: int = 0
    ) -> "Tables":
        """Add primary items, and so many empty options. Then `option[k]` gets the new `item[k]`."""
        old, added = self.entry_item, len(lower)
        owner = np.append(self.owners(), option)
        order = np.argsort(owner, kind="stable")
        items = np.append(old + added * (old >= self.primaries), self.primaries + item)
        colors = np.append(self.entry_color, np.zeros(len(item), np.int32))
        bounds = np.append(self.lower, lower), np.append(self.upper, upper)
        lengths = np.bincount(owner, minlength=self.options + options)
        entries = items[order], colors[order]
        return make_tables(
            self.items + added, *bounds, lengths, *entries, self.forced, self.unusable
        )

    @cached_property
    def is_exact(self) -> npt.NDArray[np.bool]:
        """For each item, whether its bounds are equal, and were not cut down."""
        is_exact = (self.lower == self.upper) & (self.upper <= self.options)
        return np.append(is_exact, np.zeros(self.items - self.primaries, bool))

    def bounds(self) -> tuple[npt.NDArray[np.int64], npt.NDArray[np.int64]]:
        """The least and the most covers of every item. Covers in one color count as one."""
        secondaries = np.ones(self.items - self.primaries, np.int64)
        return np.append(self.lower, 0 * secondaries), np.append(self.upper, secondaries)

    def owners(self) -> npt.NDArray[np.intp]:
        """For each entry, its option."""
        return np.repeat(np.arange(self.options), np.diff(self.option_start))


def make_tables(
    items: int,
    lower: npt.ArrayLike,
    upper: npt.ArrayLike,
    lengths: Numbers,
    entry_item: npt.ArrayLike,
    entry_color: npt.ArrayLike | None = None,
    forced: npt.ArrayLike = (),
    unusable: npt.ArrayLike = (),
) -> Tables:
    """Put arrays of any integers in the form that the kernels need. An option has a length."""
    option_start = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=option_start[1:])
    color = np.zeros(option_start[-1], np.int32) if entry_color is None else entry_color
    arrays = lower, upper, option_start, entry_item, color, forced, unusable
    typed = [np.ascontiguousarray(array, np.int32) for array in arrays]
    return Tables(items, 1 + int(typed[4].max(initial=0)), *typed)


NO_OPTIONS = np.zeros(0, np.int32)
