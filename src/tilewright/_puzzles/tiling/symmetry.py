"""Where the board's symmetries take each placement of a piece."""

import itertools
from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from tilewright._engine.symmetry.placements import NO_IMAGE, PAD, BoardPlacements, Move
from tilewright._grids.board import Board
from tilewright._kernels.layout import Ints

COLOR_BITS = 6


def moves(
    placements: BoardPlacements, board: Board, marks: Ints, real: int, check: Callable[[], object]
) -> Iterator[Move]:
    """Yield the symmetries of the board. Only the first `real` pieces are the puzzle's own.

    A placement becomes the one of its own family that has the image's cells and colors.
    """

    def keys(rows: Ints) -> Ints:
        return rows.astype(np.int32, order="C").view(f"S{4 * rows.shape[1]}").ravel()

    # A *spot* is a set of marks, which placements of several pieces may share.
    spots, holder, spot = np.unique(keys(marks), return_index=True, return_inverse=True)
    colors, is_padding = marks[holder] & (1 << COLOR_BITS) - 1, marks[holder] == PAD
    images, known = [], dict[bytes, Ints]()
    wholes: list[tuple[Ints, Ints]] = []  # the inverse and the image of some that lose no spot
    for symmetry, cell in board.symmetries():
        check()
        # Most symmetries are one of those and then an earlier one, which spares moving every cell.
        pairs = ((known.get(cell[inverse].tobytes()), first) for inverse, first in wholes)
        image = next((then[first] for then, first in pairs if then is not None), None)
        if image is None:
            moved = cell[placements.cells[holder]] << COLOR_BITS | colors
            image = _places(spots, keys(np.sort(np.where(is_padding, PAD, moved), axis=1)))
            wholes += [(np.argsort(cell), image)] * bool((image >= 0).all())
        known[cell.tobytes()] = image
        images.append((symmetry.mirror and board.has_hands, cell, image[spot].astype(np.int32)))
    orbit = reduce(np.minimum, (np.where(image < 0, spot, image) for *_, image in images))
    family = _families(placements, real, spot, orbit)[placements.piece] * len(spots)
    by_key = np.argsort(family + spot)
    for mirror, cell, spot_image in images:
        check()
        place = _places((family + spot)[by_key], family + spot_image)
        image = np.where((place < 0) | (spot_image < 0), NO_IMAGE, by_key[place.clip(0)])
        yield mirror, cell, image, True


def _places(ascending: Ints, wanted: Ints) -> Ints:
    nearest = np.searchsorted(ascending, wanted).clip(max=len(ascending) - 1)
    return np.where(ascending[nearest] == wanted, nearest, NO_IMAGE)


def _families(placements: BoardPlacements, real: int, spot: Ints, orbit: Ints) -> Ints:
    """Join pieces that are images of one another and share no spot, such as mirror partners.

    So a piece stays itself wherever it can. Among twins, those of equal counts are joined first.
    """
    piece, bounds = placements.piece, placements.bounds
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
