"""Counting and listing tilings, with the board's symmetry used to cut the search."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from tilewright._cover.tables import Tables
from tilewright._kernels.layout import Ints
from tilewright._running.control import Control
from tilewright._solve.search import UNLIMITED, search, warm_up
from tilewright._tiling import symmetry
from tilewright._tiling.dead_ends import viable
from tilewright._tiling.placements import PAD, Placements
from tilewright._tiling.symmetry import Action

_MANY_PLACEMENTS = 50_000
_SYMMETRIC_SHARE = 0.02  # of the progress, for the tilings that are their own image


class Census:
    def __init__(self, placements: Placements, placed: list[int]) -> None:
        self._placements, self._placed = placements, placed

    def count(self, control: Control, seed: int | None, up_to: str | None) -> int:
        """By Burnside's lemma, the classes are the mean number of tilings that a symmetry keeps."""
        group = self._group(up_to)
        if any(action.piece is None for action in group):
            return sum(map(len, self.listing(control, seed, UNLIMITED, up_to)))
        warm_up()
        control.start()
        whole = [action for action in self._actions if action.piece is not None]
        depth = 3 if len(self._placements) < _MANY_PLACEMENTS else 1
        cases = list(symmetry.weighted_cases(self._placements, whole, self._viable, depth))
        parts: list[tuple[Callable[[], int], int, float]] = [
            (partial(_count, self._restricted(usable), control, seed), weight, 1 / len(cases))
            for usable, weight in cases
        ]
        share = _SYMMETRIC_SHARE / len(group)
        parts += [(partial(self._count_kept, g, control, seed), 1, share) for g in group[1:]]
        total, done, all_shares = 0, 0.0, sum(share for *_, share in parts)
        for run, weight, share in parts:
            control.recount = partial(_so_far, total, weight, len(group))
            with control.part(done, share / all_shares):
                control.check(0, float)
                total += weight * run()
            done += share / all_shares
        control.recount = int
        control.finish(total // len(group))
        return total // len(group)

    def listing(
        self, control: Control, seed: int | None, limit: int, up_to: str | None
    ) -> Generator[Ints, None, None]:
        """Yield tilings in batches, as sorted rows of placements that are padded in front."""
        group, usable = self._group(up_to), self._viable.copy()
        # One tiling can always be moved to a leader. With a seed it should not always be.
        cutting = self._actions if limit == 1 and seed is None else group
        whole = [action for action in cutting if action.piece is not None]
        if len(whole) > 1 and (anchor := symmetry.choose_anchor(self._placements, whole, usable)):
            usable[anchor.others] = False
        # Of each class the least is kept, which need not be the first to be met.
        group = group if limit > 1 else group[:1]
        kept = 0
        control.recount = lambda _: kept
        tables = self._restricted(usable)
        with closing(
            search(tables, control, seed, True, UNLIMITED if group[1:] else limit)
        ) as found:
            for batch in found:
                rows = symmetry.least_images(self._placements, group, usable, _rows(batch.packed))
                rows = rows[: limit - kept]
                kept += len(rows)
                yield rows
                if kept == limit and group[1:]:
                    control.finish(kept)
                    return

    @cached_property
    def _viable(self) -> Ints:
        return viable(self._placements)

    @cached_property
    def _actions(self) -> list[Action]:
        return symmetry.actions(self._placements, self._placed)

    @cached_property
    def tables(self) -> Tables:
        return replace(self._placements.tables()[0], forced=np.array(self._placed, np.int32))

    def _group(self, up_to: str | None) -> list[Action]:
        if up_to is None:
            return self._actions[:1]
        return [action for action in self._actions if up_to == "symmetry" or not action.mirror]

    def _restricted(self, usable: Ints) -> Tables:
        return replace(self.tables, unusable=np.flatnonzero(~usable).astype(np.int32))

    def _count_kept(self, action: Action, control: Control, seed: int | None) -> int:
        """Count the tilings that a symmetry keeps: those that are made of its orbits."""
        placements = self._placements
        groups = symmetry.symmetric_groups(placements, action)
        holding = np.flatnonzero(np.isin(groups, self._placed).any(axis=1))
        present = set(placements.piece[groups[groups != PAD]].tolist())
        needed = {number for number, (least, _) in enumerate(placements.bounds) if least}
        if needed - present or not np.isin(self._placed, groups).all():
            return 0
        tables = replace(placements.tables(groups)[0], forced=holding.astype(np.int32))
        if all(
            most <= 1 or (not least and most >= len(action.cell))
            for least, most in placements.bounds
        ):
            return _count(tables, control, seed)
        # An orbit may have several copies of a piece, and the problem counts it as one.
        control.recount = partial(_constant, control.recount(0))
        members, kept = np.vstack([groups, np.full(groups.shape[1], PAD)]), 0
        with closing(search(tables, control, seed, listing=True)) as found:
            for rows in (members[_rows(batch.packed)] for batch in found if batch.found):
                kept += int(placements.in_bounds(rows.reshape(len(rows), -1)).sum())
        return kept


def _count(tables: Tables, control: Control, seed: int | None) -> int:
    with closing(search(tables, control, seed, listing=False)) as batches:
        return sum(batch.found for batch in batches)


def _so_far(total: int, weight: int, symmetries: int, found: int) -> int:
    return (total + weight * found) // symmetries


def _constant(value: int, _found: int) -> int:
    return value


def _rows(packed: bytes) -> Ints:
    numbers = np.frombuffer(packed, np.int32)
    lengths = np.diff(np.flatnonzero(numbers < 0), prepend=-1) - 1
    width = max(1, lengths.max(initial=0))
    rows = np.full((len(lengths), width), PAD)
    rows[np.arange(width) >= width - lengths[:, None]] = numbers[numbers >= 0]
    return rows
