"""`SymmetryGroup`: the symmetries of a whole problem."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tilewright._engine.isomorphism.labeler import Labeler, finish, footprint
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.terms import Marks
from tilewright._errors import plural
from tilewright._kernels.layout import Ints
from tilewright._kernels.symmetry.state import SOLUTION
from tilewright._model.storage import Storage
from tilewright._model.tables import Tables

_MOST_AT_ONCE = 2_000_000  # entries of the generators' dicts


class SymmetryGroup:
    """What `symmetries` gives.

    `order` is the number of ways in which the symmetries permute the options. Each is a product
    of some of the `generators`. A generator is a dict that maps every option's name to another's.
    """

    def __init__(self, _order: int, _moves: list[Ints], _names: list[Any]) -> None:
        self._order, lazy = _order, _Generators(_moves, _names)
        self._generators = list(lazy) if len(_moves) * len(_names) <= _MOST_AT_ONCE else lazy

    @property
    def order(self) -> int:
        return self._order

    @property
    def generators(self) -> Sequence[dict[Any, Any]]:
        """A list, or if that would be huge, a sequence that makes each dict when it is read."""
        return self._generators

    def __repr__(self) -> str:
        digits = math.log10(self.order)
        order = f"{self.order:,}" if digits < 40 else f"about 10^{digits:.0f}"
        return f"<SymmetryGroup: order {order}, {plural(len(self._generators), 'generator')}>"


class _Generators(Sequence[dict[Any, Any]]):
    def __init__(self, moves: list[Ints], names: list[Any]) -> None:
        self._moves, self._names = moves, names

    def __len__(self) -> int:
        return len(self._moves)

    def __getitem__(self, index: Any) -> Any:
        names = self._names
        if isinstance(index, slice):
            return _Generators(self._moves[index], names)
        moved = {names[old]: names[new] for old, new in self._moves[index].tolist()}
        return dict(zip(names, names, strict=True)) | moved


def marks_of(storage: Storage, tables: Tables) -> Marks:
    """Tell items apart by their bounds, and options by their costs and clues."""
    items, costs = np.zeros(tables.items, np.int32), np.zeros(tables.options, np.int64)
    items[: tables.primaries] = _numbered(list(storage.bounds.values()))
    costs[list(storage.costs)] = _numbered(list(storage.costs.values()))
    options = 4 * costs
    options[tables.forced] += 1
    options[tables.unusable] += 2
    return Marks(items, np.unique(options, return_inverse=True)[1].astype(np.int32))


def _numbered(values: list[Any]) -> list[int]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(value, len(numbers) + 1) for value in values]


def order_of(labeler: Labeler, chosen: bytes, check: Callable[[], object]) -> int:
    """Count the symmetries that keep some options. Those that move only items count too."""
    labeling = finish(labeler.label(chosen), check)
    assert labeling is not None
    factors = labeling.indexes
    while len(factors) > 64:  # One long product would take quadratic time.
        factors = [math.prod(factors[k : k + 8]) for k in range(0, len(factors), 8)]
    return math.prod(factors)


def whole_labeler(plan: Plan, marks: Marks, room: int = 0) -> Labeler:
    return Labeler(plan, SOLUTION, marks, False, room)


class WholeGroup:
    """The symmetries of a whole problem."""

    def __init__(self, tables: Tables, marks: Marks, run: Run) -> None:
        run.make_room(footprint(tables) * (1 + run.threads))
        self._plan, self._marks, self._check = Plan(tables, False, None), marks, run.check
        # It counts those that move only items too: twins, which the same options hold.
        self.full_order = self.order = order_of(whole_labeler(self._plan, marks), b"", run.check)
        if self.full_order > 1:
            distinct = marks._replace(options=np.arange(tables.options, dtype=np.int32))
            self.order //= order_of(whole_labeler(self._plan, distinct), b"", run.check)

    def moves(self) -> list[Ints]:
        """Give generators, each as rows of an option and its image."""
        moves, room = None, 16 * (self._plan.tables.items + self._plan.tables.options + 1)
        while moves is None:
            order_of(labeler := whole_labeler(self._plan, self._marks, room), b"", self._check)
            moves, room = labeler.generators(), 4 * room
        return moves

    def permutations(self) -> list[Ints]:
        """Give generators, each as the images of all the options."""
        moves = self.moves()
        images = np.tile(np.arange(self._plan.tables.options, dtype=np.int32), (len(moves), 1))
        for row, pairs in zip(images, moves, strict=True):
            row[pairs[:, 0]] = pairs[:, 1]
        return list(images)


def find_group(storage: Storage, tables: Tables, run: Run) -> SymmetryGroup:
    group = WholeGroup(tables, marks_of(storage, tables), run)
    return SymmetryGroup(group.order, group.moves(), list(map(storage.name, range(tables.options))))
