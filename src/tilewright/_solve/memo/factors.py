"""The independent parts of a problem, whose counts multiply."""

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._kernels.layout import Ints
from tilewright._solve.memo.residue import Residue
from tilewright._solve.terms import NO_OPTIONS

_FEW_OPTIONS = 40  # Parts this small are left together, since any sweep is quick on them.


def factors(tables: Tables, residue: Residue) -> list[Tables]:
    """Make a problem of each large part of a residue, and one of all the small ones.

    The list is empty unless that gives at least two.
    """
    part = np.full(residue.options, -1)
    part[residue.entry_option] = residue.component[residue.entry_item]
    _, part, sizes = np.unique(part, return_inverse=True, return_counts=True)
    part = np.where(sizes[part] > _FEW_OPTIONS, part, -1)
    order = np.argsort(part, kind="stable")
    groups = np.split(residue.position[order], np.flatnonzero(np.diff(part[order])) + 1)
    return [_problem_of(tables, residue, group) for group in groups] if groups[1:] else []


def _problem_of(tables: Tables, residue: Residue, options: Ints) -> Tables:
    owner = np.repeat(np.arange(len(options)), np.diff(tables.option_start)[options])
    entries = tables.entries_of(options)
    # A primary item stays even if it constrains nothing, because every option needs one.
    item = tables.entry_item[entries]
    stays = (item < tables.primaries) | (residue.holders[item] > 0)
    items, renumbered = np.unique(item[stays], return_inverse=True)
    primary = items[items < tables.primaries]
    sizes = np.bincount(owner[stays], minlength=len(options))
    return Tables(
        items=len(items),
        colors=tables.colors,
        lower=residue.lower[primary],
        upper=residue.upper[primary],
        option_start=np.cumsum(np.append(0, sizes), dtype=np.int32),
        entry_item=renumbered.astype(np.int32),
        entry_color=tables.entry_color[entries[stays]],
        forced=NO_OPTIONS,
        unusable=NO_OPTIONS,
    )
