"""`Problem`: items and options under the user's names."""

import copy
from collections.abc import Hashable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from tilewright._errors import InputError, plural, quote, whole_number
from tilewright._model.matrix import matrix_rows
from tilewright._model.notes import notes_on
from tilewright._model.ordering import in_order
from tilewright._model.storage import Option, Storage
from tilewright._model.tables import Tables


class Problem:
    """An exact-cover problem with colors and multiplicities.

    `primary` lists the items to cover exactly once, or maps each item to a number of times
    or to `(least, most)`, where a `most` of None sets no limit. A `secondary` item is covered at
    most once, unless all the chosen options that hold it give it the same color. Items are any
    hashable values.
    """

    def __init__(
        self,
        primary: Iterable[Hashable] | Mapping[Any, int | tuple[int, int | None]] = (),
        secondary: Iterable[Hashable] = (),
    ) -> None:
        self._storage = Storage(primary, secondary)

    @classmethod
    def from_options(
        cls,
        options: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
        *,
        secondary: Iterable[Hashable] = (),
    ) -> "Problem":
        """Build a problem from a list of options, or a dict of name -> items.

        Every item that appears is primary, unless it is listed in `secondary`.
        """
        given: Any = options
        is_named = given.__class__ is not list and isinstance(given, Mapping)
        pairs = given.items() if is_named else enumerate(in_order(given, "options"))
        # Each is copied as it comes, since a generator may change or end it before the next.
        rows = {
            name: list(row if row.__class__ is list else in_order(row, f"option {quote(name)}"))
            for name, row in pairs
        }
        optional = (
            () if secondary.__class__ is tuple and not secondary else Storage((), secondary).items
        )
        primary: dict[Any, None] = {}
        for name, row in rows.items():
            try:
                for item in row:
                    primary[item] = None
            except TypeError:
                raise InputError(f"option {quote(name)}: an item is not hashable") from None
        for item in optional:
            primary.pop(item, None)
        problem = cls(list(primary), list(optional))
        for name, row in rows.items():
            problem.add(row, name=name if is_named else None)
        return problem

    @classmethod
    def from_matrix(cls, matrix: Any, *, secondary: Iterable[int] = ()) -> "Problem":
        """Build a problem from a matrix of 0s and 1s: rows are options, columns are items.

        Both are named by their index. The columns listed in `secondary` are optional. The matrix
        is nested lists, an array, or a sparse matrix of SciPy.
        """
        columns, rows = matrix_rows(matrix)
        optional = {
            whole_number(column, "a secondary column", 0, columns - 1)
            for column in in_order(secondary, "secondary")
        }
        problem = cls([column for column in range(columns) if column not in optional], optional)
        for row in rows:
            problem.add(row)
        return problem

    def add(
        self,
        items: Iterable[Hashable],
        colors: Mapping[Any, Hashable] | None = None,
        name: Hashable = None,
        cost: float = 0,
    ) -> None:
        """Add an option that holds `items` and the secondary items in `colors`.

        A color is any hashable value; None means no color. The name, which must be unique,
        defaults to the option's position from 0. A refused option leaves the problem as it was.
        """
        is_plain = colors is None and name is None and cost.__class__ is int and not cost
        if not (is_plain and self._storage.add_plain(items)):
            self._storage.add(items, colors, name, cost)

    def force(self, *names: Hashable) -> None:
        """Require these options in every solution."""
        self._storage.force(*names)

    def forbid(self, *names: Hashable) -> None:
        """Keep these options out of every solution."""
        self._storage.forbid(*names)

    def copy(self) -> "Problem":
        """Return a problem that can take other options and clues without changing this one."""
        twin = type(self).__new__(type(self))  # A subclass may have another constructor.
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        twin._storage = self._storage.copy()
        return twin

    __copy__ = copy

    @property
    def primary(self) -> Mapping[Any, tuple[int, int]]:
        """Each primary item, with the least and the most times that it may be covered."""
        return MappingProxyType(self._storage.bounds)

    @property
    def secondary(self) -> tuple[Any, ...]:
        return self._storage.items[len(self._storage.bounds) :]

    @property
    def options(self) -> Mapping[Any, Option]:
        """The options by name, in the order in which they were added."""
        return _Options(self._storage)

    @property
    def forced(self) -> tuple[Any, ...]:
        return tuple(map(self._storage.name, sorted(self._storage.forced)))

    @property
    def forbidden(self) -> tuple[Any, ...]:
        return tuple(map(self._storage.name, sorted(self._storage.forbidden)))

    @property
    def notes(self) -> list[str]:
        """What its author should know: ignored options, and plain reasons for no solution."""
        return self._storage.remarks + notes_on(self._storage)

    def __repr__(self) -> str:
        return (
            f"<Problem: {len(self.primary):,} primary and {len(self.secondary):,} secondary "
            f"items, {plural(len(self.options), 'option')}>"
        )


def storage_of(problem: Problem) -> Storage:
    return problem._storage


def tables_of(problem: Problem) -> Tables:
    return problem._storage.tables()


class _Options(Mapping[Any, Option]):
    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    def __len__(self) -> int:
        return len(self._storage)

    def __iter__(self) -> Iterator[Any]:
        return map(self._storage.name, range(len(self)))

    def __getitem__(self, name: Any) -> Option:
        position = self._storage.find(name)
        if position is None:
            raise KeyError(name)
        return self._storage.option(position)
