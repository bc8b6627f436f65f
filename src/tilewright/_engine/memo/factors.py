"""The independent parts of a problem, whose counts multiply."""

import numpy as np

from tilewright._engine.memo.remainder import Remainder
from tilewright._model.tables import Tables

_FEW_OPTIONS = 40  # Parts this small are left together, since any sweep is quick on them.


def factors(remainder: Remainder) -> list[Tables]:
    """Make a problem of each large part of a residue, and one of all the small ones.

    The list is empty unless that gives at least two.
    """
    part = np.full(remainder.options, -1)
    part[remainder.entry_option] = remainder.component[remainder.entry_item]
    _, part, sizes = np.unique(part, return_inverse=True, return_counts=True)
    part = np.where(sizes[part] > _FEW_OPTIONS, part, -1)
    order = np.argsort(part, kind="stable")
    groups = np.split(remainder.position[order], np.flatnonzero(np.diff(part[order])) + 1)
    return [remainder.part(group)[0] for group in groups] if groups[1:] else []
