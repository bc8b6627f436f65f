"""Where the board's symmetries take each placement of a piece."""

import itertools
from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from tilewright._engine.symmetry.placements import NO_IMAGE, PAD, BoardPlacements, Move
from tilewright._grids.board import COLOR_BITS, Board, Laying
from tilewright._kernels.layout import Ints


def moves(
    placements: BoardPlacements,
    board: Board,
    layings: list[Laying],
    real: int,
    check: Callable[[], object],
) -> Iterator[Move]:
    """Yield the symmetries of the board. Only the first `real` pieces are the puzzle's own.

    A placement becomes the one of its own family that has the image's cells and colors.
    """
    symmetries, spots = board.symmetries(), _Spots(placements, board, layings)
    images, known = list[Ints](), dict[bytes, int]()
    wholes: list[tuple[Ints, int]] = []  # the inverse and the number of some that lose no spot
    # Most symmetries are one of those and then an earlier one, which spares moving every cell.
    products: list[tuple[int, int] | None] = []
    for number, (_, cell) in enumerate(symmetries):
        check()
        pairs = ((first, known.get(cell[inverse].tobytes())) for inverse, first in wholes)
        products.append(pair := next(((a, b) for a, b in pairs if b is not None), None))
        images.append(images[pair[1]].take(images[pair[0]]) if pair else spots.moved(cell))
        if not pair and images[-1].min() >= 0:
            wholes.append((np.argsort(cell), number))
        known[cell.tobytes()] = number
    # As an unsigned number, NO_IMAGE is greater than any spot.
    spot, orbit = spots.of_placement, reduce(np.minimum, (im.view(np.uint32) for im in images))
    family = _families(placements, real, spot, orbit[spot])[placements.piece] * len(orbit)
    by_key, found = np.argsort(family + spot), list[Ints]()
    for (symmetry, cell), spot_images, pair in zip(symmetries, images, products, strict=True):
        check()
        if pair and found[pair[0]].min() >= 0:
            found.append(found[pair[1]].take(found[pair[0]]))
        else:
            place = _places((family + spot)[by_key], family + (spot_image := spot_images[spot]))
            found.append(np.where((place < 0) | (spot_image < 0), NO_IMAGE, by_key[place.clip(0)]))
        yield symmetry.mirror and board.has_hands, cell, found[-1], True


class _Spots:
    """A *spot* is a set of cells with their colors, which placements of several pieces may share.

    It is known by its shape and its last cell. All the placements of one way have the same shape,
    so only a sample of each way has to be moved cell by cell.
    """

    def __init__(self, placements: BoardPlacements, board: Board, layings: list[Laying]) -> None:
        cells, is_small = placements.cells, board.codes.max() < 1 << 31 - COLOR_BITS
        self._codes: Ints = board.codes.astype(np.int32 if is_small else np.int64)
        firsts = np.cumsum([0, *(len(laying.offsets) for laying in layings)])
        way = np.concatenate([laying.ways + k for laying, k in zip(layings, firsts, strict=False)])
        colors = np.zeros((firsts[-1], cells.shape[1]), np.uint8)
        for laying, first in zip(layings, firsts, strict=False):
            colors[first : first + len(laying.colors), -laying.colors.shape[1] :] = laying.colors
        is_sample = np.diff(way, prepend=-1) > 0
        self._samples, self._colors = cells[is_sample], colors[way[is_sample]]
        self._shapes, shape = np.unique(self._shapes_of(self._samples), return_inverse=True)
        sample = np.cumsum(is_sample) - 1
        keys = shape[sample] * len(self._codes) + cells[:, -1]
        self._keys, holder, self.of_placement = np.unique(keys, True, True)
        self._cells, self._holder, self._sample = cells, holder, sample[holder]

    def moved(self, cell: Ints) -> Ints:
        """Give each spot's image under a symmetry that takes each cell so, or NO_IMAGE."""
        samples = np.append(cell, [PAD]).astype(np.int32).take(self._samples)
        shape = _places(self._shapes, self._shapes_of(samples))[self._sample]
        last = cell[self._cells[self._holder, samples.argmax(axis=1)[self._sample]]]
        return _places(self._keys, shape * len(cell) + last).astype(np.int32)

    def _shapes_of(self, rows: Ints) -> Ints:
        codes = self._codes.take(rows)
        steps = self._codes[rows.max(axis=1), None] - codes
        marks = np.sort(np.where(rows == PAD, PAD, steps << COLOR_BITS | self._colors))
        return marks.view(f"S{marks.itemsize * marks.shape[1]}").ravel()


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
