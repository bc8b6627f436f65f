"""A problem as integer arrays: the form in which the engines take it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import numpy.typing as npt

Int32s = npt.NDArray[np.int32]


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

    @cached_property
    def holders(self) -> npt.NDArray[np.intp]:
        """For each item, how many usable options hold it."""
        usable = np.ones(self.options, dtype=bool)
        usable[self.unusable] = False
        entries = self.entry_item[np.repeat(usable, np.diff(self.option_start))]
        return np.bincount(entries, minlength=self.items)

    def entries_of(self, options: npt.NDArray[np.integer]) -> Int32s:
        """The entries of some distinct options, one option after another."""
        starts = self.option_start[options]
        lengths = self.option_start[options + 1] - starts
        entries = np.repeat(starts - np.cumsum(lengths, dtype=np.int32) + lengths, lengths)
        entries += np.arange(len(entries), dtype=np.int32)
        return entries
