"""`Problem`: items and options under the user's names, stored as integers."""

import copy
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np

from tilewright._cover.matrix import matrix_rows
from tilewright._cover.notes import notes_on
from tilewright._cover.ordering import in_order
from tilewright._cover.tables import Int32s, Tables
from tilewright._errors import InputError, plural, quote, suggestion, whole_number

MAX_ITEMS = 50_000_000
MAX_OPTIONS = 100_000_000
MAX_ENTRIES = 500_000_000
MAX_NUMBER = 10**18  # for bounds and costs

_ONCE = (1, 1)


@dataclass(frozen=True)
class Option:
    """One option of a problem. `items` has all its items, the colored ones too."""

    name: Any
    items: tuple[Any, ...]
    colors: dict[Any, Any] = field(hash=False)
    cost: int


class Problem:
    """An exact-cover problem with colors and multiplicities.

    `primary` lists the items to cover exactly once, or maps each item to a number of times
    or to `(least, most)`. A `secondary` item is covered at most once, unless all the chosen
    options that hold it give it the same color. Items are any hashable values.
    """

    def __init__(
        self,
        primary: Iterable[Hashable] | Mapping[Any, int | tuple[int, int]] = (),
        secondary: Iterable[Hashable] = (),
    ) -> None:
        self._numbers: dict[Any, int] = {}
        self._declare(primary, "primary")
        if isinstance(primary, Mapping):
            self._bounds = {item: _read_bounds(item, times) for item, times in primary.items()}
        else:
            self._bounds = dict.fromkeys(self._numbers, _ONCE)
        if isinstance(secondary, Mapping):
            raise InputError("secondary items have no bounds: give them as a list")
        self._declare(secondary, "secondary")
        self._items = tuple(self._numbers)

        # Options are only ever appended, so a Solution may keep referring to them.
        self._option_start = array("i", [0])
        self._entry_item = array("i")
        self._entry_color = array("i")  # It stops after the last colored option.
        self._costs: dict[int, int] = {}
        self._names: dict[int, Any] = {}  # Only the names that were given.
        self._positions: dict[Any, int] = {}
        self._ignored: list[int] = []
        self._forced: set[int] = set()
        self._forbidden: set[int] = set()

        # 0 and False are one color to the search, but each is reported as it was written.
        self._colors: list[Any] = [None]
        self._color_numbers: dict[tuple[type, Any], int] = {}
        self._cached_tables: Tables | None = None
        self._remarks: list[str] = []  # on how its file was read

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
        pairs: Iterable[tuple[Any, Any]]
        if isinstance(options, Mapping):
            pairs = options.items()
        else:
            pairs = enumerate(in_order(options, "options"))
        rows = {name: list(in_order(items, f"option {quote(name)}")) for name, items in pairs}
        optional = cls(secondary=secondary)._numbers
        primary: dict[Any, int] = {}
        for name, items in rows.items():
            try:
                primary.update((item, 1) for item in items if item not in optional)
            except TypeError:
                raise InputError(f"option {quote(name)}: an item is not hashable") from None
        problem = cls(list(primary), list(optional))
        for name, items in rows.items():
            problem.add(items, name=name)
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
        cost: int = 0,
    ) -> None:
        """Add an option that holds `items` and the secondary items in `colors`.

        A color is any hashable value; None means no color. The name, which must be unique,
        defaults to the option's position from 0. A refused option leaves the problem as it was.
        """
        if (
            colors is None
            and name is None
            and cost.__class__ is int
            and not cost
            and self._add_plain(items)
        ):
            return
        position = len(self._option_start) - 1
        try:
            entries = self._number_items(items)
            entry_colors = None if colors is None else self._number_colors(entries, colors)
            if name is not None or self._positions:
                self._check_name(position if name is None else name)
            if cost.__class__ is not int or cost:
                cost = whole_number(cost, "the cost", 0, MAX_NUMBER)
            if position >= MAX_OPTIONS or len(self._entry_item) + len(entries) > MAX_ENTRIES:
                raise InputError(f"the limit is {MAX_OPTIONS:,} options, {MAX_ENTRIES:,} entries")
        except InputError as error:
            culprit = quote(position if name is None else name)
            raise InputError(f"option {culprit}: {error}") from None

        self._entry_item.fromlist(entries)
        self._option_start.append(len(self._entry_item))
        if entry_colors:
            self._color_from(self._option_start[-2], array("i", entry_colors).tobytes())
        if name is not None and not (name.__class__ is int and name == position):
            self._names[position], self._positions[name] = name, position
        if cost:
            self._costs[position] = cost
        primaries = len(self._bounds)
        if not entries or (entries[0] >= primaries and min(entries) >= primaries):
            self._ignored.append(position)
        self._cached_tables = None

    def force(self, *names: Hashable) -> None:
        """Require these options in every solution."""
        positions = {self._position(name) for name in names}
        for position in sorted(positions.intersection(self._ignored)):
            name = quote(self._name(position))
            raise InputError(f"option {name} holds no primary item, so it cannot be forced")
        self._forced |= positions
        self._cached_tables = None

    def forbid(self, *names: Hashable) -> None:
        """Keep these options out of every solution."""
        self._forbidden |= {self._position(name) for name in names}
        self._cached_tables = None

    def copy(self) -> "Problem":
        """Return a problem that can take other options and clues without changing this one."""
        twin = object.__new__(type(self))
        twin.__dict__.update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    __copy__ = copy

    @property
    def primary(self) -> Mapping[Any, tuple[int, int]]:
        """Each primary item, with the least and the most times that it may be covered."""
        return MappingProxyType(self._bounds)

    @property
    def secondary(self) -> tuple[Any, ...]:
        return self._items[len(self._bounds) :]

    @property
    def options(self) -> Mapping[Any, Option]:
        """The options by name, in the order in which they were added."""
        return _Options(self)

    @property
    def forced(self) -> tuple[Any, ...]:
        return tuple(map(self._name, sorted(self._forced)))

    @property
    def forbidden(self) -> tuple[Any, ...]:
        return tuple(map(self._name, sorted(self._forbidden)))

    @property
    def notes(self) -> list[str]:
        """What its author should know: ignored options, and plain reasons for no solution."""
        ignored = [self._name(position) for position in self._ignored]
        return self._remarks + notes_on(self, ignored, self._tables().holders.tolist())

    def __repr__(self) -> str:
        return (
            f"<Problem: {len(self._bounds):,} primary and {len(self.secondary):,} secondary "
            f"items, {plural(len(self.options), 'option')}>"
        )

    def _declare(self, items: Any, kind: str) -> None:
        too_many = f"the limit is {MAX_ITEMS:,} items"
        if isinstance(items, Sized) and _longer_than(items, MAX_ITEMS):
            raise InputError(too_many)
        for item in in_order(items, f"the {kind} items"):
            number = len(self._numbers)
            try:
                if self._numbers.setdefault(item, number) != number:
                    raise InputError(f"item {quote(item)} is declared twice")
            except TypeError:
                raise InputError(f"item {quote(item)} is not hashable") from None
            if number == MAX_ITEMS:
                raise InputError(too_many)

    def _add_plain(self, items: Any) -> bool:
        """Add the usual kind of option by a short way, or leave it to the long one."""
        if self._positions or (items.__class__ is not list and items.__class__ is not tuple):
            return False
        numbers, entries = self._numbers, []
        try:
            for item in items:
                entries.append(numbers[item])
        except (KeyError, TypeError):
            return False
        starts = self._option_start
        end = starts[-1] + (size := len(entries))
        is_plain = size and len({*entries}) == size and entries[0] < len(self._bounds)
        if not is_plain or end > MAX_ENTRIES or len(starts) > MAX_OPTIONS:
            return False
        self._entry_item.fromlist(entries)
        starts.append(end)
        self._cached_tables = None
        return True

    def _add_many(self, lengths: list[int], items: Int32s, colors: Int32s | None) -> bool:
        """Add unnamed options by their entries' numbers, if none needs a refusal or a note."""
        ends, owners = np.cumsum(lengths), np.repeat(np.arange(len(lengths)), lengths)
        keys, before = np.sort(owners << 32 | items), len(self._entry_item)
        if (
            (keys[1:] == keys[:-1]).any()
            or np.minimum.reduceat(items, ends - lengths).max() >= len(self._bounds)
            or before + len(items) > MAX_ENTRIES
            or len(self._option_start) + len(lengths) > MAX_OPTIONS
        ):
            return False
        self._entry_item.frombytes(items.tobytes())
        self._option_start.frombytes((before + ends).astype(np.int32).tobytes())
        if colors is not None:
            self._color_from(before, colors.tobytes())
        self._cached_tables = None
        return True

    def _color_from(self, entry: int, colors: bytes) -> None:
        gap = entry - len(self._entry_color)
        self._entry_color.frombytes(bytes(gap * self._entry_color.itemsize) + colors)

    def _number_items(self, items: Any) -> list[int]:
        if items.__class__ is not list and items.__class__ is not tuple:
            if isinstance(items, Mapping):
                raise InputError("give its items as a list, and its colors as `colors`")
            items = list(in_order(items, "its items"))
        numbers = self._numbers
        try:
            entries = [numbers[item] for item in items]
        except (KeyError, TypeError):
            entries = [self._number(item) for item in items]
        if len(set(entries)) < len(entries):
            twice = Counter(entries).most_common(1)[0][0]
            raise InputError(f"it holds item {quote(self._items[twice])} twice")
        return entries

    def _number(self, item: Any) -> int:
        try:
            return self._numbers[item]
        except (KeyError, TypeError):
            hint = suggestion(item, self._items)
            raise InputError(f"item {quote(item)} is not declared{hint}") from None

    def _number_colors(self, entries: list[int], colors: Any) -> list[int]:
        """Append the colored items that `entries` lacks, and return a color for each entry."""
        if not isinstance(colors, Mapping):
            raise InputError(f"its colors must be a dict of item -> color, not {quote(colors)}")
        colored = dict.fromkeys(entries, 0)
        for item, color in colors.items():
            number = self._number(item)
            if color is None:
                colored[number] = 0
                continue
            if number < len(self._bounds):
                raise InputError(f"item {quote(item)} is primary, so it cannot have a color")
            try:
                known = self._color_numbers.setdefault((type(color), color), len(self._colors))
            except TypeError:
                raise InputError(f"the color of item {quote(item)} is not hashable") from None
            if known == len(self._colors):
                self._colors.append(color)
            colored[number] = known
        entries[:] = colored
        return list(colored.values())

    def _check_name(self, name: Any) -> None:
        try:
            taken = self._find(name) is not None
        except TypeError:
            raise InputError("its name is not hashable") from None
        if taken:
            raise InputError("an earlier option has the same name, or its position as its name")

    def _find(self, name: Any) -> int | None:
        if name in self._positions:
            return self._positions[name]
        # Names are compared as a dict's keys are, so 0.0 and False are both the name 0.
        position = hash(name)
        is_position = 0 <= position < len(self._option_start) - 1 and name == position
        return position if is_position and position not in self._names else None

    def _position(self, name: Any) -> int:
        try:
            position = self._find(name)
        except TypeError:
            position = None
        if position is None:
            raise InputError(f"there is no option {quote(name)}{suggestion(name, self._positions)}")
        return position

    def _name(self, position: int) -> Any:
        return self._names.get(position, position)

    def _option_colors(self, position: int) -> dict[Any, Any]:
        entries = slice(self._option_start[position], self._option_start[position + 1])
        pairs = zip(self._entry_item[entries], self._entry_color[entries], strict=False)
        return {self._items[item]: self._colors[color] for item, color in pairs if color}

    def _option(self, position: int) -> Option:
        entries = self._entry_item[self._option_start[position] : self._option_start[position + 1]]
        return Option(
            self._name(position),
            tuple([self._items[item] for item in entries]),
            self._option_colors(position),
            self._costs.get(position, 0),
        )

    def _tables(self) -> Tables:
        if self._cached_tables is None:
            # Copies, because a view would pin the arrays, and `add` could not grow them.
            starts, items, colors = (
                np.frombuffer(bytearray(values), dtype=np.int32)
                for values in (self._option_start, self._entry_item, self._entry_color)
            )
            first_equal: dict[Any, int] = {}
            merged = [first_equal.setdefault(c, number) for number, c in enumerate(self._colors)]
            entry_color = np.zeros(len(items), dtype=np.int32)
            entry_color[: len(colors)] = np.array(merged, dtype=np.int32)[colors]
            bounds = self._bounds.values()
            ceiling = len(starts)
            self._cached_tables = Tables(
                items=len(self._items),
                colors=len(self._colors),
                lower=np.minimum([b[0] for b in bounds], ceiling).astype(np.int32),
                upper=np.minimum([b[1] for b in bounds], ceiling).astype(np.int32),
                option_start=starts,
                entry_item=items,
                entry_color=entry_color,
                forced=np.array(sorted(self._forced), dtype=np.int32),
                unusable=np.array(sorted(self._forbidden.union(self._ignored)), dtype=np.int32),
            )
        return self._cached_tables


class _Options(Mapping[Any, Option]):
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def __len__(self) -> int:
        return len(self._problem._option_start) - 1

    def __iter__(self) -> Iterator[Any]:
        return map(self._problem._name, range(len(self)))

    def __getitem__(self, name: Any) -> Option:
        position = self._problem._find(name)
        if position is None:
            raise KeyError(name)
        return self._problem._option(position)


def _longer_than(values: Sized, limit: int) -> bool:
    try:
        return len(values) > limit
    except OverflowError:
        return True


def _read_bounds(item: Any, times: Any) -> tuple[int, int]:
    if times.__class__ is int and times == 1:
        return _ONCE
    pair = times if isinstance(times, (tuple, list)) else (times, times)
    if len(pair) != 2:
        raise InputError(f"item {quote(item)}: give a number or (least, most), not {quote(times)}")
    most = whole_number(pair[1], f"the upper bound of item {quote(item)}", 1, MAX_NUMBER)
    return whole_number(pair[0], f"the lower bound of item {quote(item)}", 0, most), most
