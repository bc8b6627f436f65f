"""`AlgorithmXSolver`: Algorithm X with hooks, in terms of requirements and actions."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tilewright._cover.ordering import in_order
from tilewright._cover.problem import Problem
from tilewright._errors import InputError, quote
from tilewright._solve.verbs import solutions

_HOOKS = (
    "_process_row_selection",
    "_process_row_deselection",
    "_process_solution",
    "_requirement_sort_criteria",
    "_action_sort_criteria",
)


class _Requirement(NamedTuple):
    title: Any
    size: int  # the actions that can still meet it


class _Action(NamedTuple):
    title: Any


@dataclass
class _Level:
    untried: Iterator[int]
    selected: int | None = None
    removed: list[int] = field(default_factory=list)  # the actions that the selection rules out
    keys: list[Hashable] = field(default_factory=list)  # first remembered at this level


class AlgorithmXSolver:
    """Finds the sets of actions that meet each requirement exactly once.

    `actions` maps each action to the requirements that it meets. Those in `optional` are met
    at most once. A subclass may override the hooks below, which makes the search run in Python;
    with none overridden it runs on the compiled engine.

    While searching, `solution` lists the actions selected so far. A hook sets
    `solution_is_valid` to False to prune a selection or to reject a solution.
    """

    def __init__(
        self,
        requirements: Iterable[Hashable],
        actions: Mapping[Any, Iterable[Hashable]],
        optional: Iterable[Hashable] = (),
    ) -> None:
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict of action -> requirements: {quote(actions)}")
        at_most_once = _distinct(optional, "the optional requirements")
        required = [r for r in _distinct(requirements, "the requirements") if r not in at_most_once]
        # Subclasses add attributes of their own, so private ones are name-mangled.
        self.__problem = Problem(required, list(at_most_once))
        self.__actions = list(actions)
        for position, (action, met) in enumerate(actions.items()):
            try:
                self.__problem.add(met)
            except InputError as error:
                cause = str(error).removeprefix(f"option {position}: ")
                raise InputError(f"action {quote(action)}: {cause}") from None
        self.__levels: list[_Level] = []
        self.__remembered: set[Hashable] = set()
        self.solution: list[Any] = []
        self.solution_count = 0
        self.solution_is_valid = True

    def solve(self) -> Iterator[list[Any]]:
        """Yield each solution as a new list of actions, counting them in `solution_count`.

        After an early `break` the hooks' state stays as it was at that solution. Its
        deselections are made when `solve` is next called.
        """
        for level in reversed(self.__levels):
            if level.selected is not None:
                self.__deselect(level)
        self.__levels, self.__remembered = [], set()
        self.solution, self.solution_count, self.solution_is_valid = [], 0, True
        if any(self.__overrides(hook) for hook in _HOOKS):
            yield from self.__search_with_hooks()
            return
        with closing(solutions(self.__problem)) as found:
            for solution in found:
                self.solution = [self.__actions[position] for position in solution.options]
                self.solution_count += 1
                yield list(self.solution)

    def _process_row_selection(self, action: Any) -> None:
        """Called after an action is selected."""

    def _process_row_deselection(self, action: Any) -> None:
        """Called after an action is given up, also if its selection was pruned."""

    def _process_solution(self) -> None:
        """Called when every requirement is met."""

    def _requirement_sort_criteria(self, requirement: Any) -> Any:
        """Return a key; the least is met next. The argument has `.title` and `.size`."""
        return requirement.size

    def _action_sort_criteria(self, action: Any) -> Any:
        """Return a key; the least is tried first. The argument has `.title`."""
        return 0

    def _remember(self, key: Hashable) -> None:
        """Prune the current selection if the key was already tried at this level or above."""
        if key in self.__remembered:
            self.solution_is_valid = False
        else:
            self.__remembered.add(key)
            if self.__levels:
                self.__levels[-1].keys.append(key)

    def __overrides(self, hook: str) -> bool:
        return getattr(getattr(self, hook), "__func__", None) is not vars(AlgorithmXSolver)[hook]

    def __search_with_hooks(self) -> Iterator[list[Any]]:
        links, levels = _Links(self.__problem), self.__levels
        while True:
            if self.solution_is_valid and links.unmet:
                levels.append(_Level(self.__candidates(links)))
            elif self.solution_is_valid:
                self._process_solution()
                if self.solution_is_valid:
                    self.solution_count += 1
                    yield list(self.solution)
            while levels and not self.__advance(levels[-1], links):
                self.__remembered.difference_update(levels.pop().keys)
            if not levels:
                return

    def __candidates(self, links: "_Links") -> Iterator[int]:
        def requirement_key(number: int) -> Any:
            requirement = _Requirement(links.titles[number], len(links.holders[number]))
            return self._requirement_sort_criteria(requirement)

        def action_key(position: int) -> Any:
            return self._action_sort_criteria(_Action(self.__actions[position]))

        requirement = min(sorted(links.unmet), key=requirement_key)
        return iter(sorted(sorted(links.holders[requirement]), key=action_key))

    def __advance(self, level: _Level, links: "_Links") -> bool:
        """Move a level on to its next action, if it has one."""
        if level.selected is not None:
            links.restore(level.selected, level.removed)
            self.__deselect(level)
        level.selected = next(level.untried, None)
        if level.selected is None:
            return False
        level.removed = links.select(level.selected)
        self.solution.append(self.__actions[level.selected])
        self._process_row_selection(self.solution[-1])
        return True

    def __deselect(self, level: _Level) -> None:
        level.selected = None
        self._process_row_deselection(self.solution.pop())
        self.solution_is_valid = True


class _Links:
    """Which actions can still meet which requirements, all by number."""

    def __init__(self, problem: Problem) -> None:
        self.titles = [*problem.primary, *problem.secondary]
        numbers = {title: number for number, title in enumerate(self.titles)}
        self._required = len(problem.primary)
        self._meets = [[numbers[i] for i in option.items] for option in problem.options.values()]
        self.unmet = set(range(self._required))
        self.holders: list[set[int]] = [set() for _ in self.titles]
        self._insert(range(len(self._meets)))

    def select(self, action: int) -> list[int]:
        """Meet an action's requirements, and return the actions that this rules out."""
        removed = list(set().union(*[self.holders[met] for met in self._meets[action]]))
        for rival in removed:
            for met in self._meets[rival]:
                self.holders[met].remove(rival)
        self.unmet.difference_update(self._meets[action])
        return removed

    def restore(self, action: int, removed: list[int]) -> None:
        self._insert(removed)
        self.unmet.update(met for met in self._meets[action] if met < self._required)

    def _insert(self, actions: Iterable[int]) -> None:
        for action in actions:
            for met in self._meets[action]:
                self.holders[met].add(action)


def _distinct(values: Iterable[Hashable], what: str) -> dict[Any, None]:
    try:
        return dict.fromkeys(in_order(values, what))
    except TypeError:
        raise InputError(f"{what} must be hashable") from None
