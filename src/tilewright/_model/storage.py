"""How a problem is kept: its names and colors as numbers, and its options in flat arrays."""

import copy
import itertools
import numbers
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from tilewright._errors import InputError, quote, suggestion, whole_number
from tilewright._model.ordering import in_order
from tilewright._model.tables import NO_OPTIONS, Arrays, Int32s, Numbers, Tables, make_tables

MAX_ITEMS = 50_000_000
MAX_OPTIONS = 100_000_000
MAX_ENTRIES = 500_000_000
MAX_NUMBER = 10**18  # for bounds and costs

Cost = int | float

_TOO_LARGE = f"the limit is {MAX_OPTIONS:,} options, {MAX_ENTRIES:,} entries"
_ONCE = (1, 1)
_ONE = array("i", [1])
_LISTS = (list, tuple)


@dataclass(frozen=True)
class Option:
    """One option of a problem. `items` has all its items, the colored ones too."""

    name: Any
    items: tuple[Any, ...]
    colors: dict[Any, Any] = field(hash=False)
    cost: Cost


class Storage:
    """All that a `Problem` holds. Options go by their positions here, and items by numbers."""

    def __init__(self, primary: Any, secondary: Any) -> None:
        self.numbers: dict[Any, int] = {}
        self._declare(primary, "primary")
        self._has_bounds = primary.__class__ not in _LISTS and isinstance(primary, Mapping)
        if self._has_bounds:
            self.bounds = {item: _read_bounds(item, times) for item, times in primary.items()}
        else:
            self.bounds = dict.fromkeys(self.numbers, _ONCE)
        if secondary.__class__ not in _LISTS and isinstance(secondary, Mapping):
            raise InputError("secondary items have no bounds: give them as a list")
        self._declare(secondary, "secondary")
        self.items = tuple(self.numbers)

        # Options are only ever appended, so a Solution may keep referring to them.
        self.option_start = array("i", [0])
        self.entry_item = array("i")
        self.entry_color = array("i")  # It stops after the last colored option.
        self.costs: dict[int, Cost] = {}
        self.names: dict[int, Any] = {}  # Only the names that were given.
        self.positions: dict[Any, int] = {}
        self.ignored: list[int] = []
        self.forced: set[int] = set()
        self.forbidden: set[int] = set()

        # 0 and False are one color to the search, but each is reported as it was written.
        self.colors: list[Any] = [None]
        self._color_numbers: dict[tuple[type, Any], int] = {}
        self.cached_tables: Tables | None = None
        self.remarks: list[str] = []  # on how its file was read

    def __len__(self) -> int:
        return len(self.option_start) - 1

    def copy(self) -> "Storage":
        twin = Storage((), ())
        vars(twin).update({name: copy.copy(value) for name, value in vars(self).items()})
        return twin

    def add(self, items: Any, colors: Any, name: Any, cost: Cost) -> None:
        position = len(self.option_start) - 1
        try:
            entries = self._number_items(items)
            entry_colors = None if colors is None else self.number_colors(entries, colors)
            if name is not None or self.positions:
                self._check_name(position if name is None else name)
            if cost.__class__ is not int or cost:
                cost = read_cost(cost)
            if position >= MAX_OPTIONS or len(self.entry_item) + len(entries) > MAX_ENTRIES:
                raise InputError(_TOO_LARGE)
        except InputError as error:
            culprit = quote(position if name is None else name)
            raise InputError(f"option {culprit}: {error}") from None

        self.entry_item.fromlist(entries)
        self.option_start.append(len(self.entry_item))
        if entry_colors:
            self._color_from(self.option_start[-2], array("i", entry_colors).tobytes())
        if name is not None and not (name.__class__ is int and name == position):
            self.names[position], self.positions[name] = name, position
        if cost:
            self.costs[position] = cost
        primaries = len(self.bounds)
        if not entries or (entries[0] >= primaries and min(entries) >= primaries):
            self.ignored.append(position)
        self.cached_tables = None

    def force(self, *names: Any) -> None:
        self.forced.update(self.forceable(list(map(self.position, names))))
        self.cached_tables = None

    def forceable(self, positions: list[int]) -> list[int]:
        for position in sorted(set(positions).intersection(self.ignored)):
            name = quote(self.name(position))
            raise InputError(f"option {name} holds no primary item, so it cannot be forced")
        return positions

    def forbid(self, *names: Any) -> None:
        self.forbidden |= {self.position(name) for name in names}
        self.cached_tables = None

    def _declare(self, items: Any, kind: str) -> None:
        if items.__class__ in _LISTS and (not items or self._declare_at_once(items)):
            return
        too_many = f"the limit is {MAX_ITEMS:,} items"
        if isinstance(items, Sized) and _longer_than(items, MAX_ITEMS):
            raise InputError(too_many)
        for item in in_order(items, f"the {kind} items"):
            number = len(self.numbers)
            try:
                if self.numbers.setdefault(item, number) != number:
                    raise InputError(f"item {quote(item)} is declared twice")
            except TypeError:
                raise InputError(f"item {quote(item)} is not hashable") from None
            if number == MAX_ITEMS:
                raise InputError(too_many)

    def _declare_at_once(self, items: Sequence[Any]) -> bool:
        if (end := len(self.numbers) + len(items)) > MAX_ITEMS:
            return False
        try:
            numbers = dict(zip(items, itertools.count(len(self.numbers))))
        except TypeError:
            return False
        if len(numbers := self.numbers | numbers if self.numbers else numbers) == end:
            self.numbers = numbers
        return len(numbers) == end

    def add_plain(self, items: Any) -> bool:
        """Add the usual kind of option by a short way, or leave it to the long one."""
        if self.positions or (items.__class__ is not list and items.__class__ is not tuple):
            return False
        numbers, entries = self.numbers, []
        try:
            for item in items:
                entries.append(numbers[item])
        except (KeyError, TypeError):
            return False
        starts = self.option_start
        end = starts[-1] + (size := len(entries))
        is_plain = size and len({*entries}) == size and entries[0] < len(self.bounds)
        if not is_plain or end > MAX_ENTRIES or len(starts) > MAX_OPTIONS:
            return False
        self.entry_item.fromlist(entries)
        starts.append(end)
        self.cached_tables = None
        return True

    def add_many(self, ends: Int32s, items: Int32s, colors: Int32s, costs: Numbers) -> None:
        """Add unnamed options by their entries' numbers. None may need a refusal or a note."""
        first, before = len(self), len(self.entry_item)
        if first + len(ends) > MAX_OPTIONS or before + len(items) > MAX_ENTRIES:
            raise InputError(_TOO_LARGE)
        self.entry_item.frombytes(items.tobytes())
        self.option_start.frombytes((before + ends).tobytes())
        if colors.any():
            self._color_from(before, colors.tobytes())
        if len(costly := costs.nonzero()[0]):
            self.costs.update(zip((first + costly).tolist(), costs[costly].tolist(), strict=True))
        self.cached_tables = None

    def _color_from(self, entry: int, colors: bytes) -> None:
        gap = entry - len(self.entry_color)
        self.entry_color.frombytes(bytes(gap * self.entry_color.itemsize) + colors)

    def _number_items(self, items: Any) -> list[int]:
        if items.__class__ is not list and items.__class__ is not tuple:
            if isinstance(items, Mapping):
                raise InputError("give its items as a list, and its colors as `colors`")
            items = list(in_order(items, "its items"))
        numbers = self.numbers
        try:
            entries = [numbers[item] for item in items]
        except (KeyError, TypeError):
            entries = [self._number(item) for item in items]
        if len(set(entries)) < len(entries):
            twice = Counter(entries).most_common(1)[0][0]
            raise InputError(f"it holds item {quote(self.items[twice])} twice")
        return entries

    def _number(self, item: Any) -> int:
        try:
            return self.numbers[item]
        except (KeyError, TypeError):
            is_list = isinstance(item, list)
            hint = "; use a tuple for a list" if is_list else suggestion(item, self.items)
            raise InputError(f"item {quote(item)} is not declared{hint}") from None

    def number_colors(self, entries: list[int], colors: Any) -> list[int]:
        """Append the colored items that `entries` lacks, and return a color for each entry."""
        if not isinstance(colors, Mapping):
            raise InputError(f"its colors must be a dict of item -> color, not {quote(colors)}")
        colored = dict.fromkeys(entries, 0)
        for item, color in colors.items():
            number = self._number(item)
            if color is None:
                colored[number] = 0
                continue
            if number < len(self.bounds):
                raise InputError(f"item {quote(item)} is primary, so it cannot have a color")
            try:
                known = self._color_numbers.setdefault((type(color), color), len(self.colors))
            except TypeError:
                raise InputError(f"the color of item {quote(item)} is not hashable") from None
            if known == len(self.colors):
                self.colors.append(color)
            colored[number] = known
        entries[:] = colored
        return list(colored.values())

    def _check_name(self, name: Any) -> None:
        try:
            taken = self.find(name) is not None
        except TypeError:
            raise InputError("its name is not hashable; use a tuple for a list") from None
        if taken:
            raise InputError("an earlier option has the same name, or its position as its name")

    def find(self, name: Any) -> int | None:
        if name in self.positions:
            return self.positions[name]
        # Names are compared as a dict's keys are, so 0.0 and False are both the name 0.
        position = hash(name)
        is_position = 0 <= position < len(self.option_start) - 1 and name == position
        return position if is_position and position not in self.names else None

    def position(self, name: Any) -> int:
        try:
            position = self.find(name)
        except TypeError:
            position = None
        if position is None:
            raise InputError(f"there is no option {quote(name)}{suggestion(name, self.positions)}")
        return position

    def name(self, position: int) -> Any:
        return self.names.get(position, position)

    def option_colors(self, position: int) -> dict[Any, Any]:
        entries = slice(self.option_start[position], self.option_start[position + 1])
        pairs = zip(self.entry_item[entries], self.entry_color[entries], strict=False)
        return {self.items[item]: self.colors[color] for item, color in pairs if color}

    def option(self, position: int) -> Option:
        entries = self.entry_item[self.option_start[position] : self.option_start[position + 1]]
        items, cost = tuple([self.items[item] for item in entries]), self.costs.get(position, 0)
        return Option(self.name(position), items, self.option_colors(position), cost)

    def arrays(self) -> Arrays:
        # Copies, because a view would pin the arrays, and `add` could not grow them.
        starts, items = np.array(self.option_start), np.array(self.entry_item)
        colors = np.zeros(len(items), np.int32)
        if self.entry_color:
            first_equal: dict[Any, int] = {}
            merged = [first_equal.setdefault(c, number) for number, c in enumerate(self.colors)]
            colors[: len(self.entry_color)] = np.array(merged, np.int32)[np.array(self.entry_color)]
        if self._has_bounds:
            pairs = np.array(list(self.bounds.values()), np.int64).reshape(-1, 2)
            lower, upper = np.minimum(pairs.T, len(starts)).astype(np.int32, order="C")
        else:
            lower = upper = np.array(_ONE * len(self.bounds))
        forced = unusable = NO_OPTIONS
        if self.forced or self.forbidden or self.ignored:
            forced = np.array(sorted(self.forced), np.int32)
            unusable = np.array(sorted(self.forbidden.union(self.ignored)), np.int32)
        return lower, upper, starts, items, colors, forced, unusable

    def tables(self) -> Tables:
        if self.cached_tables is None:
            lower, upper, starts, *rest = self.arrays()
            self.cached_tables = make_tables(len(self.items), lower, upper, np.diff(starts), *rest)
        return self.cached_tables


def _longer_than(values: Sized, limit: int) -> bool:
    try:
        return len(values) > limit
    except OverflowError:
        return True


def read_cost(cost: Any) -> Cost:
    if hasattr(cost, "__index__"):
        return whole_number(cost, "the cost", -MAX_NUMBER, MAX_NUMBER)
    if (
        not isinstance(cost, (numbers.Real, Decimal))
        or not abs(number := float(cost)) <= MAX_NUMBER
    ):
        raise InputError(f"the cost must be a number of at most 10^18 in size, not {quote(cost)}")
    return number


def _read_bounds(item: Any, times: Any) -> tuple[int, int]:
    if times.__class__ is int and times == 1:
        return _ONCE
    pair = times if isinstance(times, (tuple, list)) else (times, times)
    if len(pair) != 2:
        raise InputError(f"item {quote(item)}: give a number or (least, most), not {quote(times)}")
    is_open = pair is times and pair[1] is None
    most = MAX_NUMBER if is_open else pair[1]
    most = whole_number(most, f"the upper bound of item {quote(item)}", 1, MAX_NUMBER)
    return whole_number(pair[0], f"the lower bound of item {quote(item)}", 0, most), most
