"""`TileMatch`: the fewest cells to uncolor, so that a tile's pattern crosses every edge.

Sides are numbered clockwise from the top, and each is read clockwise, so place i of one side
faces place n - 1 - i of its neighbor's. A place is *bare* if some side is uncolored there and on
both hands. A cell is stranded if it faces a bare place; a corner, if it does so on both its sides.
Uncoloring only ever bares more places, so removing what is stranded removes the fewest.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tilewright._errors import InputError, quote

MAX_SIDE = 8192
MAX_TILES = 1000

_SIDES = ("above", "right", "below", "left")
_CORNERS = ("above left", "above right", "below right", "below left")
_STRAY = re.compile(r"[^X-]")

# A tile, the side that is bare once the tile is mirrored or not, and whether it is.
_Witness = tuple[int, int, bool]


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


@dataclass(frozen=True)
class TileRepair:
    """The rows of each tile `before` and `after`, and the `removals` in order."""

    before: tuple[tuple[str, ...], ...]
    after: tuple[tuple[str, ...], ...]
    removals: tuple[Removal, ...]
    flip: bool


class TileMatch:
    """Judges square tiles that are laid in any rotation and, with `flip`, mirrored too.

    A pattern is a list of rows, or a text with line breaks or `/`: `X` is colored, `-` is not.
    Several patterns are one set that is laid mixed.
    """

    def __init__(self, *, flip: bool = False) -> None:
        self._flip = bool(flip)

    def uncolor(self, pattern: Iterable[str] | str, *others: Iterable[str] | str) -> int:
        """Return the fewest cells to uncolor, so that every colored border cell meets another."""
        return len(self.repair(pattern, *others).removals)

    def repair(self, pattern: Iterable[str] | str, *others: Iterable[str] | str) -> TileRepair:
        """Return the repaired tiles, and why each cell had to go."""
        if len(others) >= MAX_TILES:
            raise InputError(f"the limit is {MAX_TILES:,} tiles")
        tiles: list[tuple[str, ...]] = []
        for number, given in enumerate((pattern, *others), 1):
            try:
                tiles.append(read_pattern(given))
                if (rows := len(tiles[-1])) != len(tiles[0]):
                    raise InputError(f"it has {rows} rows, but tile 1 has {len(tiles[0])}")
            except InputError as error:
                raise InputError(f"tile {number}: {error}" if others else error) from None
        removals = _Repairer(tiles, self._flip).run()
        return TileRepair(tuple(tiles), _without(tiles, removals), tuple(removals), self._flip)


def read_pattern(pattern: Any) -> tuple[str, ...]:
    """Check a pattern and return its rows. Blank lines and spaces around rows are ignored."""
    lines = re.split(r"\r\n|[\r\n/]", pattern) if isinstance(pattern, str) else pattern
    if not isinstance(lines, Iterable):
        raise InputError(f"a pattern is a list of rows, not {quote(pattern)}")
    rows: list[str] = []
    for number, line in enumerate(lines, 1):
        if not isinstance(line, str):
            raise InputError(f"line {number} must be a string, not {quote(line)}")
        if not (row := line.strip().replace("x", "X")):
            continue
        if max(len(row), len(rows) + 1) > MAX_SIDE:
            raise InputError(f"line {number}: the limit is {MAX_SIDE:,} cells a side")
        if row.count("X") + row.count("-") < len(row) and (stray := _STRAY.search(row)):
            column = line.index(stray[0], len(line) - len(line.lstrip())) + 1
            raise InputError(
                f"line {number}, column {column}: {quote(stray[0])} is neither X nor -"
            )
        if rows and len(row) != len(rows[0]):
            raise InputError(
                f"line {number} has {len(row)} cells, but the first row has {len(rows[0])}"
            )
        rows.append(row)
    if rows and len(rows) != len(rows[0]):
        raise InputError(f"the pattern is {len(rows)}x{len(rows[0])}, but it must be square")
    if len(rows) < 2:
        raise InputError(f"the pattern is {len(rows)}x{len(rows)}, but it must be at least 2x2")
    return tuple(rows)


class _Repairer:
    """Each place turns bare once, so the work is linear in the perimeter."""

    def __init__(self, tiles: Sequence[tuple[str, ...]], flip: bool) -> None:
        self._size, self._flip = len(tiles[0]), flip
        self._sides = [
            [[rows[row][col] == "X" for row, col in self._cells(side)] for side in range(4)]
            for rows in tiles
        ]
        self._bare: dict[int, _Witness] = {}

    def run(self) -> list[Removal]:
        everything = ((t, s) for t in range(len(self._sides)) for s in range(4))
        changed = [(tile, side, place) for tile, side in everything for place in range(self._size)]
        removals: list[Removal] = []
        while newly_bare := self._bare_places(changed):
            round_number, changed = removals[-1].round + 1 if removals else 1, []
            for place in newly_bare:
                removals += self._strand(self._size - 1 - place, round_number, changed)
        return sorted(removals, key=lambda removal: (removal.round, removal.tile, removal.cell))

    def _cells(self, side: int) -> list[tuple[int, int]]:
        return [self._cell(side, place) for place in range(self._size)]

    def _cell(self, side: int, place: int) -> tuple[int, int]:
        last = self._size - 1
        return ((0, place), (place, last), (last, last - place), (last - place, 0))[side]

    def _bare_places(self, changed: list[tuple[int, int, int]]) -> list[int]:
        found = []
        for tile, side, middle in changed:
            colored = self._sides[tile][side]
            for place in range(max(0, middle - 1), min(self._size, middle + 2)):
                if place not in self._bare and not any(colored[max(0, place - 1) : place + 2]):
                    self._bare[place] = tile, side, False
                    found.append(place)
                    opposite = self._size - 1 - place
                    if self._flip and opposite not in self._bare:
                        self._bare[opposite] = tile, -side % 4, True
                        found.append(opposite)
        return found

    def _strand(
        self, place: int, round_number: int, changed: list[tuple[int, int, int]]
    ) -> list[Removal]:
        last = self._size - 1
        is_corner = place in (0, last)
        if is_corner and not (0 in self._bare and last in self._bare):
            return []
        place = 0 if is_corner else place
        removals = []
        for side in range(4):
            neighbors = [self._neighbor(_SIDES[side], side, last - place)]
            touched = [(side, place)]
            if is_corner:
                before = (side - 1) % 4
                neighbors += [
                    self._neighbor(_SIDES[before], before, 0),
                    self._neighbor(_CORNERS[side], side, 0),
                ]
                touched.append((before, last))
            for tile, sides in enumerate(self._sides):
                if sides[side][place]:
                    for its_side, its_place in touched:
                        sides[its_side][its_place] = False
                        changed.append((tile, its_side, its_place))
                    cell = self._cell(side, place)
                    removals.append(Removal(tile, cell, round_number, tuple(neighbors)))
        return removals

    def _neighbor(self, position: str, facing: int, place: int) -> Neighbor:
        tile, side, mirrored = self._bare[place]
        return Neighbor(position, tile, 90 * ((facing + 2 - side) % 4), mirrored)


def _without(tiles: list[tuple[str, ...]], removals: list[Removal]) -> tuple[tuple[str, ...], ...]:
    columns: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for removal in removals:
        columns[removal.tile, removal.cell[0]].append(removal.cell[1])
    repaired = [list(rows) for rows in tiles]
    for (tile, row), cols in columns.items():
        cells = bytearray(tiles[tile][row], "ascii")
        for col in cols:
            cells[col] = ord("-")
        repaired[tile][row] = cells.decode()
    return tuple(map(tuple, repaired))
