"""What is left of a problem after some clues and the moves that they force."""

from functools import cached_property

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._solve.plan import Plan, Subproblem
from tilewright._solve.searcher import give_clues


class Residue:
    """The live options, renumbered, with only those of their entries that still constrain.

    Items keep their numbers. `lower` and `upper` are what each still needs and has room for.
    """

    def __init__(self, plan: Plan, clues: Subproblem) -> None:
        from tilewright._kernels.search.dive import dive_slice

        tables, probe = plan.tables, plan.allocate_probe()
        give_clues(probe, clues)
        dive_slice(probe, plan.allocate_dive(), tables.options, 1.0, 0)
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

    @cached_property
    def component(self) -> Ints:
        """For each item, the first of those to which options connect it."""
        root = np.arange(len(self.holders))
        while True:
            least = np.full(self.options, len(root))
            np.minimum.at(least, self.entry_option, roots := root[self.entry_item])
            if (least[self.entry_option] == roots).all():
                return root
            np.minimum.at(root, roots, least[self.entry_option])
            while ((higher := root[root]) != root).any():
                root = higher

    @cached_property
    def is_exclusive(self) -> Ints:
        """For each item, whether its options all rule one another out."""
        return np.asarray((self.upper == 1) & (self.colors == 0))


def index(entry_option: Ints, entry_item: Ints, options: int, items: int) -> dict[str, Ints]:
    """Make the arrays by which kernels go from options to items and back."""

    def starts(owners: Ints, count: int) -> Ints:
        return np.cumsum(np.append(0, np.bincount(owners, minlength=count)), dtype=np.int32)

    return {
        "option_start": starts(entry_option, options),
        "entry_item": entry_item.astype(np.int32),
        "entry_option": entry_option.astype(np.int32),
        "item_start": starts(entry_item, items),
        "item_entries": np.argsort(entry_item, kind="stable").astype(np.int32),
    }
