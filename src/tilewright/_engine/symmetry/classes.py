"""The problems that count and list a board's solutions, with its symmetry to cut the search."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tilewright._engine.symmetry import orbits
from tilewright._engine.symmetry.placements import PAD, Action, BoardPlacements
from tilewright._engine.terms import Formula, Term
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Int32s, Tables

_Check = Callable[[], object]


class SymmetryClasses:
    """Each solution takes the `placed` placements, and only `viable` ones."""

    def __init__(self, placements: BoardPlacements, placed: list[int], viable: Ints) -> None:
        self._placements, self._placed, self._viable = placements, placed, viable
        self._tables = replace(placements.tables(), forced=np.array(placed, np.int32))
        self._actions: list[Action] | None = None

    def formula(self, up_to: str | None, depth: int, check: _Check) -> Formula:
        """By Burnside's lemma, the classes are the mean number of solutions that a symmetry keeps.

        `depth` is how many anchors in turn may split the search into cases.
        """
        whole = [action for action in self._group("symmetry", check) if action.piece is not None]
        group = self._group(up_to, check)
        if any(action.piece is None for action in group):
            return Formula([self.term(up_to, check)], up_to=up_to)
        cases = orbits.weighted_cases(self._placements, whole, self._viable, depth)
        terms = [Term(self._tables, cases=[(_others(usable), weight) for usable, weight in cases])]
        for action in group[1:]:
            check()
            terms += filter(None, [self._kept_by(action)])
        return Formula(terms, len(group) or 1, up_to)

    def term(self, up_to: str | None, check: _Check) -> Term:
        """Keep the least solution of each class, among those that an anchor leaves."""
        group = self._group(up_to, check)
        usable = self._cut(group)
        tables = replace(self._tables, unusable=_others(usable))
        if len(group) < 2:
            return Term(tables)
        stand_in = partial(orbits.least_images, self._placements, group, usable)
        return replace(self._least(tables, group, usable), stand_in=stand_in)

    def uncut_term(self, up_to: str, check: _Check) -> Term:
        """Keep the least solution of each class, among all."""
        return self._least(self._tables, self._group(up_to, check), self._viable)

    def term_for_one(self, check: _Check) -> Term:
        """Any solution can be moved so that its anchor lies on a leader."""
        usable = self._cut(self._group("symmetry", check))
        return Term(replace(self._tables, unusable=_others(usable)), uncut=self._tables)

    def _least(self, tables: Tables, group: list[Action], usable: Ints) -> Term:
        keep = partial(orbits.only_least, self._placements, group, usable)
        return Term(
            tables, keep, rule=partial(_rule, self._placements, [g.placement for g in group])
        )

    def _cut(self, group: list[Action]) -> Ints:
        usable = self._viable.copy()
        whole = [action for action in group if action.piece is not None]
        if len(whole) > 1 and (anchor := orbits.choose_anchor(self._placements, whole, usable)):
            usable[anchor.others] = False
        return usable

    def _group(self, up_to: str | None, check: _Check) -> list[Action]:
        if up_to is None:
            return []
        if self._actions is None:
            self._actions = self._placements.actions(check)
        return [action for action in self._actions if up_to == "symmetry" or not action.mirror]

    def _kept_by(self, action: Action) -> Term | None:
        """The solutions that a symmetry keeps are those that are made of its orbits."""
        placements = self._placements
        groups = orbits.symmetric_groups(placements, action)
        holding = np.flatnonzero(np.isin(groups, self._placed).any(axis=1))
        present = set(placements.piece[groups[groups != PAD]].tolist())
        needed = {number for number, (least, _) in enumerate(placements.bounds) if least}
        if needed - present or not np.isin(self._placed, groups).all():
            return None
        tables = replace(placements.tables(groups), forced=holding.astype(np.int32))
        if all(
            most <= 1 or (not least and most >= len(action.cell))
            for least, most in placements.bounds
        ):
            return Term(tables)
        # An orbit may have several copies of a piece, and the problem counts it as one.
        members = np.vstack([groups, np.full(groups.shape[1], PAD)])
        keep = partial(_in_bounds, placements, members)
        return Term(tables, keep, rule=partial(_rule, placements, [members]))


def _others(usable: Ints) -> Int32s:
    return np.flatnonzero(~usable).astype(np.int32)


def _in_bounds(placements: BoardPlacements, members: Ints, rows: Ints) -> Ints:
    return np.asarray(rows[placements.in_bounds(members[rows].reshape(len(rows), -1))])


def _rule(placements: BoardPlacements, arrays: list[Ints]) -> Iterator[bytes]:
    ranks = [] if placements.rank is None else [placements.rank]
    for array in (placements.piece, placements.bounds, *ranks, *arrays):
        yield np.asarray(array, "<i8").tobytes()
