"""Orders of items that finish one part of a problem before the next, such as a row or a band."""

import numpy as np

from tilewright._engine.isomorphism.labeler import Steps
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

_MOST_ITEMS = 200
_WORK_PER_ENTRY = 60


def close_order(tables: Tables, items: Ints) -> Steps[list[int]]:
    """Always take the item whose options lie among the items that are most nearly decided."""
    owner, item, left, order = tables.owners(), tables.entry_item, items.tolist(), list[int]()
    is_open = np.ones(tables.options, bool)
    is_open[tables.unusable] = False
    while left and len(order) < _MOST_ITEMS:
        undecided = np.bincount(item, is_open[owner], tables.items)
        decided = 1 - undecided / np.maximum(1, tables.holders)
        closeness = np.bincount(owner, decided[item], tables.options) * is_open
        scores = np.bincount(item, closeness[owner], tables.items) / np.maximum(1, undecided)
        # Rounded, so that the order of the sums decides no tie.
        order.append(left.pop(int(np.argmax(scores[left].round(9)))))
        is_open[owner[item == order[-1]]] = False
        yield 100_000 + _WORK_PER_ENTRY * len(item)
    return order
