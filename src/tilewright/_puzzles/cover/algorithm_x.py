"""`AlgorithmXSolver`: Algorithm X with hooks, in terms of requirements and actions."""

# ruff: noqa: E741, E743, N802, N803
# The names R, A and O are those of the course whose programs this class runs.

import inspect
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.running.background import call_aside
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.stream import UNLIMITED, Stream
from tilewright._errors import InputError, quote
from tilewright._kernels import compiled
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem, tables_of
from tilewright._puzzles.cover.dancing_links import DLXCell, Links, cells_below

_HOOKS = (
    "_process_row_selection",
    "_process_row_deselection",
    "_process_solution",
    "_requirement_sort_criteria",
    "_action_sort_criteria",
)
_MOVES = ("select", "deselect")


@dataclass
class _Level:
    untried: Iterator[DLXCell]
    selected: DLXCell | None = None


def _replaceable(make: Callable[[Any], Any]) -> Any:
    """Make an attribute that is worked out on first use, unless it has been set."""
    name = make.__name__

    def get(self: Any) -> Any:
        if name not in vars(self):
            put(self, make(self))
        return vars(self)[name]

    def put(self: Any, value: Any) -> None:
        vars(self)[name] = value

    return property(get, put, lambda self: vars(self).pop(name, None), make.__doc__)


class AlgorithmXSolver:
    """Finds the sets of actions that meet each requirement exactly once.

    `actions` maps each action to the requirements that it meets. Those in `optional` are met
    at most once. `R`, `A` and `O` are other names for these three. A subclass may override the
    hooks below, which makes the search run in Python; with none overridden it runs on the
    compiled engine, in the same order.

    While searching, `solution` lists the actions selected so far. A hook sets
    `solution_is_valid` to False to prune a selection or to reject a solution.
    """

    def __init__(
        self,
        requirements: Iterable[Hashable] | None = None,
        actions: Mapping[Any, Iterable[Hashable]] | None = None,
        optional: Iterable[Hashable] = (),
        *,
        R: Iterable[Hashable] | None = None,
        A: Mapping[Any, Iterable[Hashable]] | None = None,
        O: Iterable[Hashable] | None = None,
    ) -> None:
        needed = _either(requirements, R, "requirements", "R")
        actions = _either(actions, A, "actions", "A")
        if O is not None:
            optional = _either(_distinct(optional, "optional") or None, O, "optional", "O")
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict of action -> requirements: {quote(actions)}")
        at_most_once = _distinct(optional, "the optional requirements")
        required = [r for r in _distinct(needed, "the requirements") if r not in at_most_once]
        # Subclasses add attributes of their own, so private ones are name-mangled.
        self.__problem = Problem(required, list(at_most_once))
        self.__actions, self.__titles = actions, list(actions)
        for position, (action, met) in enumerate(actions.items()):
            try:
                self.__problem.add(list(_distinct(met, "its requirements")))
            except InputError as error:
                cause = str(error).removeprefix(f"option {position}: ")
                raise InputError(f"action {quote(action)}: {cause}") from None
        self.__links: Links | None = None
        self.__levels: list[_Level] = []
        self.__history: list[set[Hashable]] = [set()]
        self.__is_listing = False
        self.solution: list[Any] = []
        self.solution_count = 0
        self.solution_is_valid = True

    # A subclass may use these names for things of its own, so the search reads none of them.

    @_replaceable
    def R(self) -> dict[Any, DLXCell]:
        """Each requirement, the optional ones last, with the header of its column."""
        return dict(self.__matrix().columns)

    @_replaceable
    def A(self) -> Mapping[Any, Iterable[Hashable]]:
        """The actions, as they were given."""
        return self.__actions

    @_replaceable
    def O(self) -> set[Any]:
        """The optional requirements."""
        return set(self.__problem.secondary)

    @_replaceable
    def history(self) -> list[set[Hashable]]:
        """The keys that are remembered before the search, and then at each of its levels."""
        return self.__history

    @_replaceable
    def matrix_root(self) -> DLXCell:
        """The cell whose row holds the headers of the columns that are not yet covered."""
        return self.__matrix().root

    @_replaceable
    def col_headers(self) -> list[DLXCell]:
        return list(self.__matrix().columns.values())

    @_replaceable
    def row_headers(self) -> dict[Any, DLXCell]:
        return self.__matrix().rows

    def solve(self) -> Iterator[list[Any]]:
        """Yield each solution as a new list of actions, counting them in `solution_count`.

        After an early `break` the hooks' state stays as it was at that solution. Its
        deselections are made when `solve` is next called.
        """
        while self.__levels:
            if (node := self.__levels[-1].selected) is not None:
                self.__move("deselect")(node=node)
            self.__leave_level()
        self.solution_count, self.solution_is_valid = 0, True
        has_givens = self.__links is not None and not self.__links.is_whole()
        if not has_givens:
            self.solution = []
        if has_givens or any(map(self.__overrides, _HOOKS)) or any(map(self.__takes_node, _MOVES)):
            yield from self.__search_with_hooks()
            return
        self.__is_listing = True
        with closing(_compiled_search(self.__problem)) as found:
            for positions in found:
                self.solution = [self.__titles[position] for position in positions]
                self.solution_count += 1
                yield list(self.solution)
        self.solution = []

    def select(self, node: DLXCell) -> None:
        """Select the action in whose row a cell is. A call before `solve` makes it a given."""
        if self.__is_listing:  # What a `break` left of the compiled search is no selection.
            self.solution, self.__is_listing = [], False
        node.select()
        self.solution.append(node.row_header.title)
        self._process_row_selection(node.row_header.title)

    def deselect(self, node: DLXCell) -> None:
        """Undo the latest `select`, which was of this cell."""
        node.unselect()
        self._process_row_deselection(self.solution.pop())

    def _process_row_selection(self, action: Any) -> None:
        """Called after an action is selected."""

    def _process_row_deselection(self, action: Any) -> None:
        """Called after an action is given up, also if its selection was pruned."""

    def _process_solution(self) -> None:
        """Called when every requirement is met."""

    def _requirement_sort_criteria(self, requirement: DLXCell) -> Any:
        """Return a key; the least is met next. The argument has `.title` and `.size`."""
        return requirement.size

    def _action_sort_criteria(self, action: DLXCell) -> Any:
        """Return a key; the least is tried first. The argument has `.title`."""
        return 0

    def _remember(self, key: Hashable) -> None:
        """Prune the current selection if the key was already tried at this level or above."""
        if key in self.__history[-1]:
            self.solution_is_valid = False
        else:
            self.__history[-1].add(key)

    def __matrix(self) -> Links:
        if self.__links is None:
            self.__links = Links(self.__problem, self.__titles)
        return self.__links

    def __overrides(self, hook: str) -> bool:
        return getattr(getattr(self, hook), "__func__", None) is not vars(AlgorithmXSolver)[hook]

    def __takes_node(self, move: str) -> bool:
        """Tell an override from something else that a subclass happens to call by that name."""
        try:
            return self.__overrides(move) and bool(
                inspect.signature(getattr(self, move)).bind(node=None)
            )
        except (TypeError, ValueError):
            return False

    def __move(self, move: str) -> Callable[..., None]:
        ours = partial(vars(AlgorithmXSolver)[move], self)
        return getattr(self, move) if self.__takes_node(move) else ours

    def __search_with_hooks(self) -> Iterator[list[Any]]:
        links, levels = self.__matrix(), self.__levels
        select, deselect = map(self.__move, _MOVES)
        while True:
            if self.solution_is_valid and (unmet := links.unmet()):
                self.__enter_level(min(unmet, key=self._requirement_sort_criteria))
            elif self.solution_is_valid:
                self._process_solution()
                if self.solution_is_valid:
                    self.solution_count += 1
                    yield list(self.solution)
            while levels:
                level = levels[-1]
                if level.selected is not None:
                    node, level.selected = level.selected, None
                    deselect(node=node)
                    self.solution_is_valid = True
                level.selected = next(level.untried, None)
                if level.selected is not None:
                    select(node=level.selected)
                    break
                self.__leave_level()
            else:
                return

    def __enter_level(self, column: DLXCell) -> None:
        cells = list(cells_below(column))
        self.__levels.append(level := _Level(iter(())))
        self.__history.append(self.__history[-1].copy())
        cells.sort(key=lambda cell: self._action_sort_criteria(cell.row_header))
        level.untried = iter(cells)

    def __leave_level(self) -> None:
        self.__levels.pop()
        self.__history.pop()


def _compiled_search(problem: Problem) -> Generator[Sequence[int], None, None]:
    """List the solutions, each with its options in the order in which a hook would see them."""
    tables = tables_of(problem)
    probe, owners = Plan(tables, False, None).allocate_probe(), np.empty(tables.items, np.int32)
    with closing(Stream(tables, Run(checked()), None, UNLIMITED).rest()) as batches:
        for batch in batches:
            numbers = np.frombuffer(batch.packed, np.int32).copy()
            call_aside(partial(compiled.retrace, probe, numbers, len(numbers), owners))
            yield from Batch(batch.found, numbers.tobytes()).positions()


def _either(value: Any, other: Any, name: str, other_name: str) -> Any:
    if (value is None) == (other is None):
        raise InputError(f"give one of `{name}` and `{other_name}`, which mean the same")
    return other if value is None else value


def _distinct(values: Iterable[Hashable], what: str) -> dict[Any, None]:
    try:
        return dict.fromkeys(in_order(values, what))
    except TypeError:
        raise InputError(f"{what} must be hashable") from None
