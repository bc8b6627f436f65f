"""The independent parts of a problem, whose counts multiply."""

import numpy as np

from tilewright._engine.memo.remainder import Remainder
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_FEW_OPTIONS = 40  # Parts this small are left together, since any sweep is quick on them.


def factors(remainder: Remainder) -> list[Tables]:
    return [remainder.part(group)[0] for group in groups(remainder)]


def groups(remainder: Remainder) -> list[Ints]:
    """List the options of each large part of a residue, and those of all the small ones together.

    The list is empty unless that gives at least two.
    """
    _, part, sizes = np.unique(
        remainder.option_components(), return_inverse=True, return_counts=True
    )
    part = np.where(sizes[part] > _FEW_OPTIONS, part, -1)
    order = np.argsort(part, kind="stable")
    found = np.split(remainder.position[order], np.flatnonzero(np.diff(part[order])) + 1)
    return found if found[1:] else []
