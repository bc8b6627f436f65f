"""What is left of a problem after some clues and the moves that they force."""

from functools import cached_property

import numpy as np

from tilewright._engine.search.plan import Plan, Subproblem
from tilewright._engine.search.searcher import give_clues
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables, make_tables


class Remainder:
    """The live options, renumbered, with only those of their entries that still constrain.

    Items keep their numbers. `lower` and `upper` are what each still needs and has room for.
    """

    def __init__(self, plan: Plan, clues: Subproblem) -> None:
        tables, probe = plan.tables, plan.allocate_probe()
        self._tables = tables
        give_clues(probe, clues)
        compiled.dive_slice(probe, plan.allocate_dive(), tables.options, 1.0, 0)
        status, sets = probe.status[0], probe.sparse
        self.failed = bool(status["failed"])
        self.taken = probe.chosen[: status["taken"]].copy()
        is_live = np.ones(tables.options, dtype=bool)
        is_live[sets.removed[: status["removed"]]] = False
        self.position = np.flatnonzero(is_live)
        self.lower, self.upper = np.maximum(sets.need, 0), np.minimum(sets.room, sets.size)

        owner = np.repeat(np.cumsum(is_live) - 1, np.diff(tables.option_start))
        live = np.repeat(is_live, np.diff(tables.option_start))
        owner, item, color = owner[live], tables.entry_item[live], tables.entry_color[live]
        # An item's colors are renumbered from 1.
        pairs, pair_of = np.unique(
            item[color > 0].astype(np.int64) * tables.colors + color[color > 0], return_inverse=True
        )
        self.colors = np.bincount(pairs // tables.colors, minlength=tables.items)
        color[color > 0] = 1 + pair_of - (np.cumsum(self.colors) - self.colors)[item[color > 0]]
        has_plain = np.bincount(item[color == 0], minlength=tables.items) > 0
        is_idle = (self.lower == 0) & (sets.room >= sets.size) | (self.colors == 1) & ~has_plain
        keep = ~is_idle[item]
        self.entry_option, self.entry_item, self.entry_color = owner[keep], item[keep], color[keep]
        self.holders = np.where(is_idle, 0, sets.size)

    @property
    def options(self) -> int:
        return len(self.position)

    def part(self, options: Ints) -> tuple[Tables, Ints]:
        """Make a problem of the options at some positions, and list the items that it has."""
        tables, entries = self._tables, self._tables.entries_of(options)
        ends = np.cumsum(tables.option_start[options + 1] - tables.option_start[options])
        # A primary item stays even if it constrains nothing, because every option needs one.
        item = tables.entry_item[entries]
        stays = (item < tables.primaries) | (self.holders[item] > 0)
        items, renumbered = np.unique(item[stays], return_inverse=True)
        primary = items[items < tables.primaries]
        color = np.unique(np.append([0], tables.entry_color[entries[stays]]), return_inverse=True)[
            1
        ]
        lengths = np.diff(np.cumsum(stays)[ends - 1], prepend=0)
        bounds = self.lower[primary], np.minimum(self.upper[primary], len(options))
        return make_tables(len(items), *bounds, lengths, renumbered, color[1:]), items

    @cached_property
    def component(self) -> Ints:
        """For each item, the first of those to which options connect it."""
        return components(self.entry_option, self.entry_item, self.options, len(self.holders))

    def option_components(self) -> Ints:
        """For each option, the component of its items, or -1 if nothing constrains it."""
        label = np.full(self.options, -1)
        label[self.entry_option] = self.component[self.entry_item]
        return label

    @cached_property
    def doubt(self) -> Ints:
        """For each item, the bits that its state may take."""
        return np.asarray(np.log2(np.maximum(np.maximum(self.upper, 1) + 1, self.colors)))

    @cached_property
    def is_exclusive(self) -> Ints:
        """For each item, whether its options all rule one another out."""
        return np.asarray((self.upper == 1) & (self.colors == 0))


def components(entry_option: Ints, entry_item: Ints, options: int, items: int) -> Ints:
    root = np.arange(items)
    while True:
        least = np.full(options, items)
        np.minimum.at(least, entry_option, roots := root[entry_item])
        if (least[entry_option] == roots).all():
            return root
        np.minimum.at(root, roots, least[entry_option])
        while ((higher := root[root]) != root).any():
            root = higher


def stable_order(numbers: Ints, bound: int) -> Ints:
    """NumPy sorts 16-bit numbers by radix, which is several times as fast."""
    return np.argsort(numbers.astype(np.uint16) if bound <= 1 << 16 else numbers, kind="stable")


def index(entry_option: Ints, entry_item: Ints, options: int, items: int) -> dict[str, Ints]:
    """Make the arrays by which kernels go from options to items and back."""

    def starts(owners: Ints, count: int) -> Ints:
        return np.cumsum(np.append([0], np.bincount(owners, minlength=count)), dtype=np.int32)

    return {
        "option_start": starts(entry_option, options),
        "entry_item": entry_item.astype(np.int32),
        "entry_option": entry_option.astype(np.int32),
        "item_start": starts(entry_item, items),
        "item_entries": stable_order(entry_item, items).astype(np.int32),
    }
