"""The problems that count and list tilings, with the board's symmetry used to cut the search."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from tilewright._cover.tables import Int32s, Tables
from tilewright._kernels.layout import Ints
from tilewright._solve.terms import Formula, Term
from tilewright._tiling import symmetry
from tilewright._tiling.dead_ends import viable
from tilewright._tiling.placements import PAD, Placements
from tilewright._tiling.symmetry import Action

_MANY_PLACEMENTS = 50_000
_HUGE = 10_000_000  # entries times symmetries: from here on, moving them all takes seconds


class Census:
    def __init__(self, placements: Placements, placed: list[int]) -> None:
        self._placements, self._placed = placements, placed
        self._symmetries: list[Action] | None = None
        self.is_huge = (
            len(placements) * placements.width * len(placements.board.grid.symmetries) > _HUGE
        )

    def symmetries(self, check: Callable[[], object] = lambda: None) -> list[Action]:
        """Work them out, once. `check` is called between steps, and may raise to give up."""
        if self._symmetries is None:
            self._symmetries = symmetry.actions(self._placements, self._placed, check)
        return self._symmetries

    def formula(self, up_to: str | None, check: Callable[[], object] = lambda: None) -> Formula:
        """By Burnside's lemma, the classes are the mean number of tilings that a symmetry keeps."""
        whole = [action for action in self.symmetries(check) if action.piece is not None]
        group = self._group(up_to)
        if any(action.piece is None for action in group):
            return Formula([self.term(up_to)], up_to=up_to)
        depth = 3 if len(self._placements) < _MANY_PLACEMENTS else 1
        cases = symmetry.weighted_cases(self._placements, whole, self._viable, depth)
        first = Term(self._tables, cases=[(_others(usable), weight) for usable, weight in cases])
        terms = [first]
        for action in group[1:]:
            check()
            terms += filter(None, [self._kept_by(action)])
        return Formula(terms, len(group) or 1, up_to)

    def term(self, up_to: str | None) -> Term:
        """Keep the least tiling of each class."""
        group = self._group(up_to)
        usable = self._cut(group)
        tables, rule = (
            replace(self._tables, unusable=_others(usable)),
            (self._placements, group, usable),
        )
        if len(group) < 2:
            return Term(tables)
        keep, stand_in = partial(symmetry.only_least, *rule), partial(symmetry.least_images, *rule)
        images = [action.placement for action in group]
        return Term(tables, keep, stand_in, rule=partial(_rule, self._placements, images))

    def term_for_one(self) -> Term:
        """Any tiling can be moved to a leader. In a huge puzzle, finding those does not pay."""
        group = [] if self.is_huge else self.symmetries()
        return Term(replace(self._tables, unusable=_others(self._cut(group))))

    def _cut(self, group: list[Action]) -> Ints:
        usable = self._viable.copy()
        whole = [action for action in group if action.piece is not None]
        if len(whole) > 1 and (anchor := symmetry.choose_anchor(self._placements, whole, usable)):
            usable[anchor.others] = False
        return usable

    @cached_property
    def _viable(self) -> Ints:
        usable = viable(self._placements)
        usable[self._placed] = True
        return usable

    @cached_property
    def _tables(self) -> Tables:
        return replace(self._placements.tables()[0], forced=np.array(self._placed, np.int32))

    def _group(self, up_to: str | None) -> list[Action]:
        if up_to is None:
            return []
        return [action for action in self.symmetries() if up_to == "symmetry" or not action.mirror]

    def _kept_by(self, action: Action) -> Term | None:
        """The tilings that a symmetry keeps are those that are made of its orbits."""
        placements = self._placements
        groups = symmetry.symmetric_groups(placements, action)
        holding = np.flatnonzero(np.isin(groups, self._placed).any(axis=1))
        present = set(placements.piece[groups[groups != PAD]].tolist())
        needed = {number for number, (least, _) in enumerate(placements.bounds) if least}
        if needed - present or not np.isin(self._placed, groups).all():
            return None
        tables = replace(placements.tables(groups)[0], forced=holding.astype(np.int32))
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


def _in_bounds(placements: Placements, members: Ints, rows: Ints) -> Ints:
    return np.asarray(rows[placements.in_bounds(members[rows].reshape(len(rows), -1))])


def _rule(placements: Placements, arrays: list[Ints]) -> Iterator[bytes]:
    for array in (placements.piece, placements.bounds, *arrays):
        yield np.asarray(array, "<i8").tobytes()
