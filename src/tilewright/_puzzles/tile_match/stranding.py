"""Finding the border cells that some neighbors leave touching nothing.

Sides are numbered clockwise from the top, and each is read clockwise, so place i of one side
faces place n - 1 - i of its neighbor's. Corner k is where side k begins. A place is *bare* if some
tile can be laid so that its side is uncolored there and on both hands. A cell is stranded if it
faces a bare place. A corner must do so on both its sides, and face an uncolored corner too.
Uncoloring only ever bares more places, so removing what is stranded removes the fewest.

Tiles may have labels, and then lie side by side only where those agree.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_SIDES = ("above", "right", "below", "left")
_CORNERS = ("above left", "above right", "below right", "below left")

Label = tuple[int, ...]  # of a side, read clockwise
Labels = tuple[Label, ...]  # of a tile's four sides
_Place = tuple[int, int, int]  # a tile, its side, and the place along that


class Way(NamedTuple):
    """How a tile lies: mirrored left to right or not, then given quarter turns clockwise."""

    mirrored: bool
    turns: int

    def side(self, side: int) -> int:
        return ((-side if self.mirrored else side) + self.turns) % 4

    def labels(self, labels: Labels) -> Labels:
        moved = {self.side(k): own[:: -1 if self.mirrored else 1] for k, own in enumerate(labels)}
        return tuple(moved[side] for side in range(4))


def allowed_ways(rotate: bool, across: bool, down: bool, is_square: bool = True) -> tuple[Way, ...]:
    """List all that turning, and mirroring across and down, lead to. They form a group."""
    step = 1 if rotate and is_square else 2 if rotate or (across and down) else 4
    plain = [Way(False, turns) for turns in range(0, 4, step)]
    shift = 2 if step == 4 and down else 0
    return (*plain, *(Way(True, way.turns + shift) for way in plain if across or down))


@dataclass(frozen=True)
class Neighbor:
    """A tile beside a stranded cell: mirrored left to right if so, then turned clockwise."""

    position: str
    tile: int
    degrees: int
    mirrored: bool


@dataclass(frozen=True)
class Removal:
    """A cell that had to go. With these neighbors it touches nothing that is left by its round."""

    tile: int
    cell: tuple[int, int]
    round: int
    neighbors: tuple[Neighbor, ...]


class _Witness(NamedTuple):
    """A tile that is bare somewhere on `side`, once it is laid in `way`."""

    tile: int
    way: Way
    side: int


def stranded_cells(
    tiles: Sequence[Sequence[str]], ways: Sequence[Way], labels: Sequence[Labels] | None = None
) -> list[Removal]:
    """Give the cells that must go from tiles of one size, in the order of their rounds."""
    return _Search(tiles, ways, labels or [((),) * 4] * len(tiles)).run()


class _Search:
    """Each place turns bare once, so the work is linear in the perimeter.

    Sides that a turn carries onto each other share their entries, under `side % period`.
    """

    def __init__(
        self, tiles: Sequence[Sequence[str]], ways: Sequence[Way], labels: Sequence[Labels]
    ) -> None:
        self._height, self._width = len(tiles[0]), len(tiles[0][0])
        self._period = 4 // sum(not way.mirrored for way in ways)
        self._ways = [way for way in ways if way.turns < self._period]
        self._labels = labels
        self._laid = {own: [way.labels(own) for way in self._ways] for own in set(labels)}
        cells = [
            [self._cell(side, place) for place in range(length)]
            for side, length in enumerate((self._width, self._height) * 2)
        ]
        self._sides = [[[rows[r][c] == "X" for r, c in side] for side in cells] for rows in tiles]
        # The sides that can meet a side of some kind and label.
        self._meeting = defaultdict[tuple[int, Label], list[tuple[int, int]]](list)
        for (tile, own), side in itertools.product(enumerate(labels), range(4)):
            self._meeting[(side + 2) % self._period, own[side][::-1]].append((tile, side))
        self._bare: dict[tuple[int, Label, int], _Witness] = {}
        # For a side whose start or end is bare, or whose first cell is: by the label of the side
        # that adjoins it there, a tile that is so.
        self._starts = defaultdict[tuple[int, Label], dict[Label, _Witness]](dict)
        self._ends = defaultdict[tuple[int, Label], dict[Label, _Witness]](dict)
        self._corners = defaultdict[tuple[int, Label], dict[Label, _Witness]](dict)

    def run(self) -> list[Removal]:
        changed = [
            (tile, side, place)
            for tile, sides in enumerate(self._sides)
            for side, colored in enumerate(sides)
            for place, is_colored in enumerate(colored)
            if not is_colored
        ]
        removals: list[Removal] = []
        for number in itertools.count(1):
            found = list(self._stranded(changed))
            if not found:
                break
            changed = []
            for (tile, side, place), neighbors in found:
                removals.append(Removal(tile, self._cell(side, place), number, neighbors))
                changed.append((tile, side, place))
                if place == 0:
                    changed.append((tile, (side - 1) % 4, len(self._sides[tile][side - 1]) - 1))
            for tile, side, place in changed:
                self._sides[tile][side][place] = False
        return sorted(removals, key=lambda removal: (removal.round, removal.tile, removal.cell))

    def _cell(self, side: int, place: int) -> tuple[int, int]:
        bottom, right = self._height - 1, self._width - 1
        return ((0, place), (place, right), (bottom, right - place), (bottom - place, 0))[side]

    def _stranded(self, changed: list[_Place]) -> Iterator[tuple[_Place, tuple[Neighbor, ...]]]:
        """Note what some newly uncolored cells bare, and find the cells that this strands."""
        corners_changed = False
        for tile, own_side, middle in changed:
            colored = self._sides[tile][own_side]
            last = len(colored) - 1
            near = range(max(0, middle - 1), min(last, middle + 1) + 1)
            bare = [place for place in near if not any(colored[max(0, place - 1) : place + 2])]
            for way, labels in zip(self._ways, self._laid[self._labels[tile]], strict=True):
                side = way.side(own_side)
                kind = side % self._period, labels[side]
                if middle == (last if way.mirrored else 0):
                    self._corners[kind].setdefault(labels[side - 1], _Witness(tile, way, side))
                    corners_changed = True
                for place in (last - place for place in bare) if way.mirrored else bare:
                    if place in (0, last):
                        table, step = (self._ends, 1) if place else (self._starts, -1)
                        table[kind].setdefault(labels[(side + step) % 4], _Witness(tile, way, side))
                        corners_changed = True
                    elif (*kind, place) not in self._bare:
                        witness = self._bare[*kind, place] = _Witness(tile, way, side)
                        beside = [(self._neighbor(_SIDES[k], witness, k + 2),) for k in range(4)]
                        for other, its_side in self._meeting[kind]:
                            if self._sides[other][its_side][last - place]:
                                yield (other, its_side, last - place), beside[its_side]
        if corners_changed:
            yield from self._stranded_corners()

    def _stranded_corners(self) -> Iterator[tuple[_Place, tuple[Neighbor, ...]]]:
        known: dict[tuple[int, Labels], tuple[Neighbor, ...]] = {}
        for (tile, labels), side in itertools.product(enumerate(self._labels), range(4)):
            if self._sides[tile][side][0]:
                if (side, labels) not in known:
                    known[side, labels] = self._around_corner(side, labels)
                if neighbors := known[side, labels]:
                    yield (tile, side, 0), neighbors

    def _around_corner(self, side: int, labels: Labels) -> tuple[Neighbor, ...]:
        """Find three tiles that strand a corner, and that fit each other too."""
        before, facing = (side - 1) % 4, (side + 2) % self._period
        firsts = self._ends[facing, labels[side][::-1]]
        seconds = self._starts[(before + 2) % self._period, labels[before][::-1]]
        for (one, first), (other, second) in itertools.product(firsts.items(), seconds.items()):
            if third := self._corners[facing, other[::-1]].get(one[::-1]):
                return (
                    self._neighbor(_SIDES[side], first, side + 2),
                    self._neighbor(_SIDES[before], second, before + 2),
                    self._neighbor(_CORNERS[side], third, side + 2),
                )
        return ()

    @staticmethod
    def _neighbor(position: str, witness: _Witness, side: int) -> Neighbor:
        """Turn a witness on, until its bare side is `side`."""
        turns = (witness.way.turns + side - witness.side) % 4
        return Neighbor(position, witness.tile, 90 * turns, witness.way.mirrored)
