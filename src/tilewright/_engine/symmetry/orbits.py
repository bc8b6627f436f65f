"""Orbits of placements under a board's symmetries, and how they cut the search."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tilewright._engine.symmetry.placements import NO_IMAGE, PAD, Action, BoardPlacements
from tilewright._kernels.layout import Ints

_AT_ONCE = 1 << 13  # A few solutions are tried under several symmetries in one step.


@dataclass(frozen=True)
class Anchor:
    """A cell or piece that each solution has just once, so its placements split the solutions."""

    keepers: list[Action]  # the symmetries that leave it in place
    leaders: Ints  # the first placement of each orbit under those
    others: Ints


def choose_anchor(placements: BoardPlacements, group: list[Action], usable: Ints) -> Anchor | None:
    """Take the anchor that most of these whole symmetries keep, and then has fewest placements."""
    cells, count = np.flatnonzero(placements.required), len(placements.required)
    singles = np.array([k for k, bounds in enumerate(placements.bounds) if bounds == (1, 1)], int)
    things = np.concatenate([cells, count + singles])
    fixes = [
        np.concatenate([g.cell[cells] == cells, g.piece[singles] == singles])
        for g in group
        if g.piece is not None
    ]
    on_cells = placements.cells[usable]
    holders = np.concatenate(
        [
            np.bincount(on_cells[on_cells != PAD], minlength=count),
            np.bincount(placements.piece[usable], minlength=len(placements.bounds)),
        ]
    )[things]
    kept = np.where(holders > 1, sum(fixes), 0)
    if kept.max(initial=0) < 2:
        return None
    best = np.lexsort((holders, -kept))[0]
    if (thing := int(things[best])) < count:
        holds = (placements.cells == thing).any(axis=1)
    else:
        holds = placements.piece == thing - count
    own = np.flatnonzero(holds & usable)
    keepers = [g for g, is_fixed in zip(group, fixes, strict=True) if is_fixed[best]]
    leads = np.min([g.placement[own] for g in keepers], axis=0) == own
    return Anchor(keepers, own[leads], own[~leads])


def weighted_cases(
    placements: BoardPlacements, group: list[Action], usable: Ints, depth: int
) -> Iterator[tuple[Ints, int]]:
    """Split the solutions into cases, each given by its usable placements, and how often it counts.

    A leader that is itself symmetric is split again under its own symmetries, to a depth.
    """
    if len(group) < 2 or not depth or not (anchor := choose_anchor(placements, group, usable)):
        yield usable, 1
        return
    without = usable.copy()
    without[anchor.leaders] = without[anchor.others] = False
    lopsided, rest = without.copy(), np.flatnonzero(without)
    columns = placements.cells[rest].T.astype(np.intp, order="C")
    for leader in anchor.leaders.tolist():
        keepers = [g for g in anchor.keepers if g.placement[leader] == leader]
        if len(keepers) == 1:
            lopsided[leader] = True
            continue
        is_taken = np.zeros(len(placements.required) + 1, bool)
        is_taken[placements.cells[leader]] = True
        is_taken[PAD] = False
        case = np.zeros_like(without)
        case[rest[~is_taken.take(columns).any(axis=0)]] = case[leader] = True
        for part, weight in weighted_cases(placements, keepers, case, depth - 1):
            yield part, weight * len(anchor.keepers) // len(keepers)
    if (lopsided != without).any():
        yield lopsided, len(anchor.keepers)


def symmetric_groups(placements: BoardPlacements, action: Action) -> Ints:
    """List the orbits of placements under a whole symmetry that do not overlap themselves."""
    columns = [np.arange(len(placements))]
    while ((following := action.placement[columns[-1]]) != columns[0]).any():
        columns.append(following)
    orbits = np.sort(np.column_stack(columns), axis=1)
    orbits = orbits[orbits[:, 0] == columns[0]]
    orbits[:, 1:][orbits[:, 1:] == orbits[:, :-1]] = PAD
    cells = np.where(orbits[..., None] == PAD, PAD, placements.cells[orbits])
    cells = np.sort(cells.reshape(len(orbits), orbits.shape[1] * placements.cells.shape[1]), axis=1)
    overlaps = ((cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] != PAD)).any(axis=1)
    pieces = np.where(orbits == PAD, PAD, placements.piece[orbits])
    copies = (pieces[:, :, None] == pieces[:, None, :]).sum(axis=2)
    too_many = ((copies > np.array(placements.bounds)[pieces, 1]) & (pieces != PAD)).any(axis=1)
    return np.asarray(orbits[~overlaps & ~too_many])


def _smaller_images(
    placements: BoardPlacements, actions: list[Action], usable: Ints, rows: Ints, rivals: Ints
) -> tuple[Ints, Ints]:
    """Return each action's images of solutions, and which are usable and less than their rivals."""
    images = np.array([action.placement.take(rows) for action in actions])
    images.sort()
    first = (images != rivals).argmax(axis=2)
    ours = np.take_along_axis(images, first[..., None], 2)[..., 0]
    theirs, rank = rivals[np.arange(len(rows)), first], placements.rank
    smaller = ours < theirs if rank is None else rank[ours] < rank[theirs]
    smaller &= images[..., 0] != NO_IMAGE
    if smaller.any():
        some = images[smaller]
        smaller[smaller] = (usable[some] | (some == PAD)).all(axis=1)
    doubtful = smaller & [[action.piece is None] for action in actions]
    if doubtful.any():
        smaller[doubtful] = placements.are_legal(images[doubtful])
    return images, smaller


def only_least(placements: BoardPlacements, group: list[Action], usable: Ints, rows: Ints) -> Ints:
    """Keep the solutions, sorted rows padded in front, that have no smaller usable image."""
    done = 1
    while len(rows) and (actions := group[done : done + 1 + _AT_ONCE // rows.size]):
        rows = rows[~_smaller_images(placements, actions, usable, rows, rows)[1].any(axis=0)]
        done += len(actions)
    return rows


def least_images(
    placements: BoardPlacements, group: list[Action], usable: Ints, rows: Ints
) -> Ints:
    """Replace each solution by the one of its class that `only_least` keeps."""
    least = rows.copy()
    for action in group[1:]:
        (images,), (smaller,) = _smaller_images(placements, [action], usable, rows, least)
        least[smaller] = images[smaller]
    return least
