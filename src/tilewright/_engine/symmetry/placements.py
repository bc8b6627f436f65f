"""Pieces on a board, as far as its symmetries need to know them."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tilewright._kernels.layout import Ints
from tilewright._model.tables import Tables

PAD = -1
NO_IMAGE = -2

# Whether a symmetry is a reflection, where it takes each cell and each placement, and whether
# it keeps the rules that hold between placements.
Move = tuple[bool, Ints, Ints, bool]


@dataclass(frozen=True, eq=False)
class Action:
    """One symmetry. It is *whole* if it carries every solution to a legal one."""

    mirror: bool
    cell: Ints
    placement: Ints  # its image, or NO_IMAGE; one extra at the end keeps PAD as it is
    piece: Ints | None  # if it is whole


class BoardPlacements(ABC):
    """Every way to lay every piece. These are the options of the puzzle's problem, in order."""

    cells: Ints  # a sorted row for each placement, padded in front
    piece: Ints  # placement -> whose it is
    bounds: list[tuple[int, int]]  # piece -> the least and the most copies
    required: Ints  # cell -> whether it must be covered
    # The solution that stands for its class has the lowest of these. None is for their own order.
    rank: Ints | None = None

    def __len__(self) -> int:
        return len(self.piece)

    @abstractmethod
    def tables(self, groups: Ints | None = None) -> Tables:
        """Make the problem, or one whose options are padded rows of placements, taken together.

        A row counts once for a piece of which it has several, so such a piece gets no lower bound.
        """

    @abstractmethod
    def moves(self, check: Callable[[], object]) -> Iterator[Move]:
        """Yield the board's symmetries that are to be used: rotations first, from the identity."""

    def actions(self, check: Callable[[], object]) -> list[Action]:
        found, by_hash = list[Action](), defaultdict[int, list[Ints]](list)
        for mirror, cell, image, keeps_rules in self.moves(check):
            # A flat board in space, say, has two symmetries for each way of moving the placements.
            alike = by_hash[hash(image.tobytes())]
            if not any(np.array_equal(image, other) for other in alike):
                pieces = _piece_images(self, image) if keeps_rules else None
                found.append(Action(mirror, cell, np.append(image, [PAD]), pieces))
                alike.append(found[-1].placement[:-1])
        return found

    def are_legal(self, images: Ints) -> Ints:
        """Tell for each image of a solution, as a padded row, whether it is a solution too."""
        return self.in_bounds(images)

    def in_bounds(self, solutions: Ints) -> Ints:
        """Tell for each padded row of placements whether it uses each piece often enough."""
        row, place = np.nonzero(solutions != PAD)
        kinds = len(self.bounds)
        keys = row * kinds + self.piece[solutions[row, place]]
        uses = np.bincount(keys, minlength=len(solutions) * kinds).reshape(-1, kinds)
        lower, upper = np.array(self.bounds).T
        return np.asarray(((lower <= uses) & (uses <= upper)).all(axis=1))


def _piece_images(placements: BoardPlacements, image: Ints) -> Ints | None:
    if image.min(initial=0) == NO_IMAGE:
        return None
    bounds, piece, owners = placements.bounds, placements.piece, placements.piece.take(image)
    pieces = np.arange(len(bounds))
    pieces[piece] = owners
    keeps_bounds = [bounds[k] for k in pieces.tolist()] == bounds
    return pieces if keeps_bounds and (pieces.take(piece) == owners).all() else None
