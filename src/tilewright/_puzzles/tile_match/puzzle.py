"""`TileMatch`: the fewest cells to uncolor, so that a tile's pattern crosses every edge."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tilewright._errors import InputError, blaming, quote
from tilewright._puzzles.tile_match.stranding import Removal, allowed_ways, stranded_cells

MAX_SIDE = 8192
MAX_TILES = 1000

_STRAY = re.compile(r"[^X-]")


@dataclass(frozen=True)
class TileRepair:
    """The rows of each tile `before` and `after`, and the `removals` in order."""

    before: tuple[tuple[str, ...], ...]
    after: tuple[tuple[str, ...], ...]
    removals: tuple[Removal, ...]
    flip: bool
    rotate: bool = True


class TileMatch:
    """Judges square tiles that are laid in any rotation and, with `flip`, mirrored too.

    A pattern is a list of rows, or a text with line breaks or `/`: `X` is colored, `-` is not.
    Several patterns are one set that is laid mixed. With `rotate=False` tiles are never turned,
    and `flip` mirrors them about either axis, or both.
    """

    def __init__(self, *, flip: bool = False, rotate: bool = True) -> None:
        self._flip, self._rotate = bool(flip), bool(rotate)

    def uncolor(self, pattern: Iterable[str] | str, *others: Iterable[str] | str) -> int:
        """Return the fewest cells to uncolor, so that every colored border cell meets another."""
        return len(self.repair(pattern, *others).removals)

    def repair(self, pattern: Iterable[str] | str, *others: Iterable[str] | str) -> TileRepair:
        """Return the repaired tiles, and why each cell had to go."""
        if len(others) >= MAX_TILES:
            raise InputError(f"the limit is {MAX_TILES:,} tiles")
        tiles: list[tuple[str, ...]] = []
        for number, given in enumerate((pattern, *others), 1):
            with blaming(f"tile {number}: " if others else "", joint=""):
                tiles.append(read_pattern(given))
                if (rows := len(tiles[-1])) != len(tiles[0]):
                    raise InputError(f"it has {rows} rows, but tile 1 has {len(tiles[0])}")
        ways = allowed_ways(self._rotate, self._flip, self._flip)
        return repaired(tiles, stranded_cells(tiles, ways), self._flip, self._rotate)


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


def repaired(
    tiles: list[tuple[str, ...]], removals: list[Removal], flip: bool, rotate: bool
) -> TileRepair:
    columns: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for removal in removals:
        columns[removal.tile, removal.cell[0]].append(removal.cell[1])
    after = [list(rows) for rows in tiles]
    for (tile, row), cols in columns.items():
        cells = bytearray(tiles[tile][row], "ascii")
        for col in cols:
            cells[col] = ord("-")
        after[tile][row] = cells.decode()
    return TileRepair(tuple(tiles), tuple(map(tuple, after)), tuple(removals), flip, rotate)
