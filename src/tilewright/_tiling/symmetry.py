"""How the board's symmetries act on placements, and how that cuts the search."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._tiling.placements import COLOR_BITS, PAD, Placements

NO_IMAGE = -2


@dataclass(frozen=True, eq=False)
class Action:
    """One symmetry. It is *whole* if it carries every tiling to a legal one."""

    mirror: bool
    cell: Ints
    placement: Ints  # its image, or NO_IMAGE; one extra at the end keeps PAD as it is
    piece: Ints | None  # if it is whole

    def fixes(self, thing: int) -> bool:
        """Tell whether a whole symmetry keeps a cell, or a piece numbered after the cells."""
        assert self.piece is not None
        cells = len(self.cell)
        return bool(
            self.cell[thing] == thing
            if thing < cells
            else self.piece[thing - cells] == thing - cells
        )


def actions(placements: Placements, placed: list[int], check: Callable[[], object]) -> list[Action]:
    """List the symmetries of the board that keep the placed pieces, the identity first.

    A placement becomes the one of its own family that has the image's cells and colors.
    """
    marks = placements.marks

    def keys(rows: Ints) -> Ints:
        return rows.astype(np.int32, order="C").view(f"S{4 * rows.shape[1]}").ravel()

    # A *spot* is a set of marks, which placements of several pieces may share.
    spots, spot = np.unique(keys(marks), return_inverse=True)
    moves = []
    for symmetry, cell in placements.board.symmetries():
        check()
        moved = cell[placements.cells] << COLOR_BITS | marks & (1 << COLOR_BITS) - 1
        image = _places(spots, keys(np.sort(np.where(marks == PAD, PAD, moved), axis=1)))
        moves.append((symmetry.mirror, cell, image.astype(np.int32)))
    orbit = reduce(np.minimum, (np.where(image < 0, spot, image) for *_, image in moves))
    family = _families(placements, spot, orbit)[placements.piece] * len(spots)
    by_key = np.argsort(family + spot)
    found: list[Action] = []
    for mirror, cell, spot_image in moves:
        check()
        place = _places((family + spot)[by_key], family + spot_image)
        image = np.where((place < 0) | (spot_image < 0), NO_IMAGE, by_key[place.clip(0)])
        # A flat board in space, say, has two symmetries for each way of moving the placements.
        is_new = not any(np.array_equal(image, other.placement[:-1]) for other in found)
        if is_new and set(image[placed].tolist()) == set(placed):
            pieces = _piece_images(placements, image)
            found.append(Action(mirror, cell, np.append(image, PAD), pieces))
    return found


def _places(ascending: Ints, wanted: Ints) -> Ints:
    nearest = np.searchsorted(ascending, wanted).clip(max=len(ascending) - 1)
    return np.where(ascending[nearest] == wanted, nearest, NO_IMAGE)


def _families(placements: Placements, spot: Ints, orbit: Ints) -> Ints:
    """Join pieces that are images of one another and share no spot, such as mirror partners.

    So a piece stays itself wherever it can. Among twins, those of equal counts are joined first.
    """
    piece, bounds, real = placements.piece, placements.bounds, len(placements.pieces)
    first_piece, family = np.full(len(spot), real), np.arange(len(bounds))
    np.minimum.at(first_piece, orbit, piece)
    kin = family.copy()
    np.minimum.at(kin, piece, first_piece[orbit])
    for first in np.flatnonzero(np.bincount(kin[:real]) > 1):
        members = sorted(np.flatnonzero(kin[:real] == first).tolist(), key=bounds.__getitem__)
        held = {member: set(spot[piece == member].tolist()) for member in members}
        pairs = itertools.combinations(members, 2)
        for one, other in sorted(pairs, key=lambda pair: bounds[pair[0]] != bounds[pair[1]]):
            if one in held and other in held and held[one].isdisjoint(held[other]):
                held[one] |= held.pop(other)
                family[family == other] = one
    return family


def _piece_images(placements: Placements, image: Ints) -> Ints | None:
    if (image == NO_IMAGE).any():
        return None
    pieces, bounds = np.arange(len(placements.bounds)), np.array(placements.bounds)
    pieces[placements.piece] = placements.piece[image]
    is_whole = (pieces[placements.piece] == placements.piece[image]).all() and (
        bounds[pieces] == bounds
    ).all()
    return pieces if is_whole else None


@dataclass(frozen=True)
class Anchor:
    """A cell or piece that each tiling has just once, so that its placements split the tilings."""

    keepers: list[Action]  # the symmetries that leave it in place
    leaders: Ints  # the first placement of each orbit under those
    others: Ints


def choose_anchor(placements: Placements, group: list[Action], usable: Ints) -> Anchor | None:
    """Take the anchor that most of these whole symmetries keep, and then has fewest placements."""
    board, count = placements.board, len(placements.board.cells)
    cells = np.flatnonzero(~board.optional | placements.has_holes)
    singles = np.array([k for k, bounds in enumerate(placements.bounds) if bounds == (1, 1)], int)
    things = np.concatenate([cells, count + singles])
    kept = sum(
        np.concatenate([g.cell[cells] == cells, g.piece[singles] == singles])
        for g in group
        if g.piece is not None
    )
    on_cells = placements.cells[usable]
    holders = np.concatenate(
        [
            np.bincount(on_cells[on_cells != PAD], minlength=count),
            np.bincount(placements.piece[usable], minlength=len(placements.bounds)),
        ]
    )[things]
    kept = np.where(holders > 1, kept, 0)
    if kept.max(initial=0) < 2:
        return None
    thing = int(things[np.lexsort((holders, -kept))[0]])
    holds = (
        (placements.cells == thing).any(axis=1)
        if thing < count
        else placements.piece == thing - count
    )
    own, keepers = np.flatnonzero(holds & usable), [g for g in group if g.fixes(thing)]
    leads = np.min([g.placement[own] for g in keepers], axis=0) == own
    return Anchor(keepers, own[leads], own[~leads])


def weighted_cases(
    placements: Placements, group: list[Action], usable: Ints, depth: int
) -> Iterator[tuple[Ints, int]]:
    """Split the tilings into cases, each given by its usable placements, and how often it counts.

    A leader that is itself symmetric is split again under its own symmetries, to a depth.
    """
    if len(group) < 2 or not depth or not (anchor := choose_anchor(placements, group, usable)):
        yield usable, 1
        return
    without = usable.copy()
    without[anchor.leaders] = without[anchor.others] = False
    lopsided = without.copy()
    for leader in anchor.leaders.tolist():
        keepers = [g for g in anchor.keepers if g.placement[leader] == leader]
        if len(keepers) == 1:
            lopsided[leader] = True
            continue
        cells = placements.cells[leader]
        case = without & ~np.isin(placements.cells, cells[cells != PAD]).any(axis=1)
        case[leader] = True
        for part, weight in weighted_cases(placements, keepers, case, depth - 1):
            yield part, weight * len(anchor.keepers) // len(keepers)
    if (lopsided != without).any():
        yield lopsided, len(anchor.keepers)


def symmetric_groups(placements: Placements, action: Action) -> Ints:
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
    placements: Placements, action: Action, usable: Ints, rows: Ints, rivals: Ints
) -> tuple[Ints, Ints]:
    """Return the images of tilings, and which of them are usable and less than their rivals."""
    images = np.sort(action.placement[rows], axis=1)
    first = (images != rivals).argmax(axis=1)[:, None]
    smaller = np.take_along_axis(images - rivals, first, axis=1)[:, 0] < 0
    smaller &= (images[:, 0] != NO_IMAGE) & (usable[images.clip(0)] | (images == PAD)).all(axis=1)
    if action.piece is None:
        smaller[smaller] = placements.in_bounds(images[smaller])
    return images, smaller


def only_least(placements: Placements, group: list[Action], usable: Ints, rows: Ints) -> Ints:
    """Keep the tilings, sorted rows padded in front, that have no smaller usable image."""
    for action in group[1:]:
        rows = rows[~_smaller_images(placements, action, usable, rows, rows)[1]]
    return rows


def least_images(placements: Placements, group: list[Action], usable: Ints, rows: Ints) -> Ints:
    """Replace each tiling by the one of its class that `only_least` keeps."""
    least = rows.copy()
    for action in group[1:]:
        images, smaller = _smaller_images(placements, action, usable, rows, least)
        least[smaller] = images[smaller]
    return least
