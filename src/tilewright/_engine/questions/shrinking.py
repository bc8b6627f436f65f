"""Shrinking a set of items that cannot all be covered, until each one of them matters."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
import numpy.typing as npt

from tilewright._engine.listing import first_solutions
from tilewright._engine.running.run import Run
from tilewright._engine.search.searcher import WORK_PER_SECOND
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables, make_tables

_TEST_WORK, _TEST_GROWTH = WORK_PER_SECOND / 10, 6  # for one test, in the first pass and after it
_SETUP_WORK, _SETUP_WORK_PER_ENTRY = WORK_PER_SECOND / 3000, WORK_PER_SECOND / 10**7
_SWAP_WORK = WORK_PER_SECOND / 10**6  # for each entry of the option that comes in

_Flags = npt.NDArray[np.bool]


class _TooHard(Exception):  # noqa: N818
    pass


class Core:
    """At every moment its items cannot all be covered, even if no other item needs a cover."""

    def __init__(self, tables: Tables, run: Run) -> None:
        self._tables, self._run, self._spent = tables, run, 0.0
        self._is_in = tables.bounds()[0] > 0
        self._matters = np.zeros(tables.items, bool)  # proved: without it the rest can be covered

    @property
    def items(self) -> list[int]:
        return np.flatnonzero(self._is_in).tolist()

    @property
    def is_minimal(self) -> bool:
        return not (self._is_in & ~self._matters).any()

    def keep_to(self, is_blamed: _Flags) -> None:
        self._is_in &= is_blamed

    def shrink(self, work: float) -> None:
        """Drop many items at a time while that works. A hard test waits for a later pass."""
        tables, end, patience = self._tables, self._spent + work, _TEST_WORK
        lower, holders = tables.bounds()[0], tables.holders
        for item in np.flatnonzero(self._is_in & (holders < lower))[:1]:
            self.keep_to(np.arange(tables.items) == item)
        while not self.is_minimal and self._spent < end:
            # The items with the most options are the least likely to be to blame.
            left = np.flatnonzero(self._is_in & ~self._matters)
            left = left[np.argsort(-holders[left], kind="stable")]
            size = max(1, len(left) // 2)
            while len(left) and self._spent < end:
                dropped, is_hard = left[:size], False
                try:
                    self._try_without(dropped, min(patience, end - self._spent))
                except _TooHard:
                    is_hard = True
                is_gone = not self._is_in[dropped[0]]
                left = left[1:] if is_hard and len(dropped) == 1 else left
                left = left[(self._is_in & ~self._matters)[left]]
                size = max(1, min(2 * size, len(left) // 2) if is_gone else size // 4)
            patience *= _TEST_GROWTH

    def _check(self) -> None:
        self._run.check(0, lambda: float(np.mean(self._matters | ~self._is_in)))

    def _try_without(self, dropped: Ints, patience: float) -> None:
        def check() -> None:
            self._check()
            if step.work > patience:
                raise _TooHard

        self._check()
        is_needed = self._is_in.copy()
        is_needed[dropped] = False
        step = self._run.aside(check)
        tables, options = self._relaxed(is_needed, int(dropped[0]) if len(dropped) == 1 else None)
        try:
            found = first_solutions(tables, step, 1)
        finally:
            entries = len(self._tables.entry_item)
            self._spent += step.work + _SETUP_WORK + _SETUP_WORK_PER_ENTRY * entries
        if not found.found:
            self._is_in = is_needed
        for solution in found.positions():
            self._learn_from(options[list(solution)].tolist())

    def _relaxed(self, is_needed: _Flags, short: int | None) -> tuple[Tables, Ints]:
        """Make the problem in which only these need covers, and give its options' positions.

        If just one item was dropped, any solution leaves it short. Saying so keeps many a
        counting proof alive.
        """
        tables, (lower, upper) = self._tables, self._tables.bounds()
        owner, item = self._owners, tables.entry_item
        is_forced = np.isin(np.arange(tables.options), tables.forced)
        is_useful = np.bincount(owner, is_needed[item], tables.options) > 0
        is_barred = np.isin(np.arange(tables.options), tables.unusable)
        if short is not None and lower[short] == 1:
            is_barred[owner[item == short]] = True
        elif short is not None and lower[short] <= tables.options:
            upper[short] = lower[short] - 1
        options = np.flatnonzero((is_useful & ~is_barred) | is_forced)
        entries = tables.entries_of(options)
        # The search would branch on a primary item, even one that needs no cover.
        is_primary = is_needed | (upper > 1)
        is_primary[item[tables.entries_of(tables.forced)]] = True
        is_primary[tables.primaries :] = False
        order = np.argsort(~is_primary, kind="stable")
        bounds = np.minimum([lower * is_needed, upper], len(options) + 1)[:, is_primary]
        held = np.argsort(order)[item[entries]], tables.entry_color[entries]
        clues = np.flatnonzero(is_forced[options]), np.flatnonzero(is_barred[options])
        lengths = np.diff(tables.option_start)[options]
        return make_tables(tables.items, bounds[0], bounds[1], lengths, *held, *clues), options

    def _learn_from(self, solution: list[int]) -> None:
        """An item matters if it alone is short. Covering it by a swap often leaves another so."""
        packing = self._packing
        packing.swap(list(packing.chosen), solution)
        short = [item for item in self.items if packing.is_short(item)]
        walks = [iter([short])]
        while walks:
            if (short_now := next(walks[-1], None)) is None:
                walks.pop()
                continue
            short = [item for item in short_now if self._is_in[item]]
            if len(short) == 1 and not self._matters[short[0]]:
                self._check()
                self._matters[short[0]] = True
                walks.append(packing.swaps_for(short[0]))
        self._spent += _SWAP_WORK * packing.entries_swapped
        packing.entries_swapped = 0

    @cached_property
    def _owners(self) -> Ints:
        return self._tables.owners()

    @cached_property
    def _packing(self) -> "_Packing":
        return _Packing(self._tables, self._owners)


class _Packing:
    """Some options that keep to the clues, the colors and the upper bounds."""

    def __init__(self, tables: Tables, owners: Ints) -> None:
        self._lower, self._upper = (side.tolist() for side in tables.bounds())
        self._forced, self._unusable = set(tables.forced.tolist()), set(tables.unusable.tolist())
        order = np.argsort(tables.entry_item, kind="stable")
        ends = np.cumsum(np.bincount(tables.entry_item, minlength=tables.items))
        self._holders = np.split(owners[order], ends[:-1])
        self._users: defaultdict[int, set[int]] = defaultdict(set)
        self.chosen, self.entries_swapped = set[int](), 0

        @cache
        def colors(option: int) -> dict[int, int]:
            own = slice(*tables.option_start[option : option + 2])
            pairs = tables.entry_item[own].tolist(), tables.entry_color[own].tolist()
            return dict(zip(*pairs, strict=True))

        self._colors = colors

    def is_short(self, item: int) -> bool:
        return bool(len(self._users[item]) < self._lower[item])

    def swap(self, leaving: list[int], coming: list[int]) -> None:
        for options, change in (leaving, set.remove), (coming, set.add):
            for option in options:
                change(self.chosen, option)
                for item in self._colors(option):
                    change(self._users[item], option)

    def swaps_for(self, short: int) -> Iterator[list[int]]:
        """Bring in each option of an item for a while, and yield the items that then fall short."""
        for option in self._holders[short].tolist():
            if option in self.chosen or option in self._unusable:
                continue
            leaving: set[int] = set()
            for item, color in self._colors(option).items():
                users = self._users[item] - leaving
                if color or self._upper[item] == 1:
                    leaving.update(u for u in users if not color or self._colors(u)[item] != color)
                elif len(users) >= self._upper[item]:
                    leaving.add(min(users))
            self.entries_swapped += len(self._colors(option)) * (1 + len(leaving))
            if not leaving & self._forced:
                self.swap(list(leaving), [option])
                touched = {short}.union(*map(self._colors, leaving))
                yield list(filter(self.is_short, touched))
                self.swap([option], list(leaving))
