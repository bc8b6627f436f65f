"""What an edge-matching puzzle says, and the problem that says the same.

A cell is a primary item, and so is a tile that is in short supply. A seam is a secondary item,
whose color is what the tile after it, to the right or below, shows there.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from tilewright._errors import InputError, blaming, choice, plural, quote, whole_number
from tilewright._grids.seams import Position, describe_missing, missing_pattern
from tilewright._grids.sizes import read_position, read_size, wrapped_axes
from tilewright._model.ordering import in_order
from tilewright._model.problem import Problem
from tilewright._model.storage import MAX_NUMBER
from tilewright._puzzles.edge_matching import tiles
from tilewright._puzzles.edge_matching.tiles import Edges

MAX_SIDE = 200
MAX_PLACEMENTS = 2_000_000


class CountedTiles(list[tuple[Any, Any]]):
    """(tile, count) pairs in which a tile may repeat, as in a file."""


class Rules:
    """The arguments are those of `EdgePuzzle`."""

    def __init__(
        self,
        given: Any,
        board: Any,
        rotate: bool,
        flip: bool,
        border: Any,
        wrap: Any,
        match: str,
        pins: Any,
    ) -> None:
        self.rows, self.cols = read_size(board, MAX_SIDE)
        self.cells = list(itertools.product(range(self.rows), range(self.cols)))
        if not isinstance(rotate, bool) or not isinstance(flip, bool):
            raise InputError(
                f"rotate and flip are true or false, not {quote(rotate)} and {quote(flip)}"
            )
        self._border = None if border is None else tiles.read_color(border)
        self.wraps = wrapped_axes(wrap)
        self._complements = choice(match, "match", ("same", "complement")) == "complement"

        # Tiles that can be turned into one another are copies of the first of them.
        self.tile_of: dict[Edges, int] = {}
        self.supply: Counter[int] = Counter()
        for number, (tile, copies) in enumerate(_counted(given)):
            with blaming(f"tile {number}"):
                edges = tiles.read_edges(tile)
                is_any = isinstance(copies, str) and copies.lower() == "any"
                copies = whole_number(MAX_NUMBER if is_any else copies, "its count", 1, MAX_NUMBER)
            for lying in tiles.orientations(edges, rotate, flip):
                self.tile_of.setdefault(lying, number)
            self.supply[self.tile_of[edges]] += copies
            if len(self.tile_of) * len(self.cells) > MAX_PLACEMENTS:
                raise InputError(f"the limit is {MAX_PLACEMENTS:,} cells times ways to lay a tile")
        if not self.supply:
            raise InputError("there are no tiles")
        self._halves = tiles.halves(itertools.chain(*self.tile_of))
        self.uses_all = self.supply.total() == len(self.cells)
        self._pins = self._read_pins({} if pins is None else pins)

    def doubts(self) -> list[str]:
        if self._halves and not self._complements:
            color, (_, other) = next(iter(self._halves.items()))
            meets = f"{quote(color)} meets only itself"
            return [f'{meets}; for it to meet {quote(other)}, set match = "complement"']
        colors = list(dict.fromkeys(itertools.chain(*self.tile_of)))
        met = {self._seam_color(color, 1) for color in colors}
        if met.isdisjoint(self._seam_color(color, 3) for color in colors) and self.cells[1:]:
            return ["no color has a complement: A meets a, 3 meets -3, owl-head meets owl-tail"]
        return []

    def obstacles(self) -> list[str]:
        if (total := self.supply.total()) < len(self.cells):
            return [f"there are {plural(total, 'tile')} for {len(self.cells):,} cells"]
        for tile, pinned in Counter(map(self.tile_of.__getitem__, self._pins.values())).items():
            if pinned > (copies := self.supply[tile]):
                return [f"tile {tile} is pinned {pinned} times, but its count is {copies}"]
        seams = {cell: [self.seam(cell, side) for side in range(4)] for cell in self.cells}
        known = {
            seams[cell][side]: self._seam_color(self._border, side)
            for cell, side in itertools.product(self.cells, range(4))
            if self._border is not None and self.is_outer(cell, side)
        }
        pinned_colors = {cell: self.seam_colors(edges) for cell, edges in self._pins.items()}
        patterns = list(map(self.seam_colors, self.tile_of))
        if not (missing := missing_pattern(seams, patterns, pinned_colors, known)):
            return []
        cell, needs = missing
        shown = {
            tiles.SIDES[k]: [self._seam_color(c, k) for c in colors] for k, colors in needs.items()
        }
        return [describe_missing(cell, shown, cell in self._pins)]

    def _read_pins(self, pins: Any) -> dict[Position, Edges]:
        if not isinstance(pins, Mapping):
            raise InputError(f"pins are a dict of (row, col) -> tile, not {quote(pins)}")
        read = {
            read_position(c, self.rows, self.cols): tiles.read_edges(t) for c, t in pins.items()
        }
        for cell, edges in read.items():
            if edges not in self.tile_of:
                lying = quote(" ".join(edges))
                raise InputError(f"the pin at {list(cell)}: no tile can lie as {lying}")
        return read

    def seam(self, cell: Position, side: int) -> Hashable:
        row, col = cell[0] + (side == 2), cell[1] + (side == 1)
        if side % 2:
            return "v", row, col % self.cols if self.wraps[1] else col
        return "h", row % self.rows if self.wraps[0] else row, col

    def is_outer(self, cell: Position, side: int) -> bool:
        rim = (0, self.cols - 1, self.rows - 1, 0)[side]
        return cell[side % 2] == rim and not self.wraps[side % 2]

    def _seam_color(self, color: str, side: int) -> str:
        if not self._complements:
            return color
        if color in self._halves:
            return self._halves[color][side in (1, 2)]
        return tiles.signed(color, side in (1, 2))

    def seam_colors(self, edges: Edges) -> Edges:
        return tuple(self._seam_color(color, side) for side, color in enumerate(edges))

    @cached_property
    def _border_is_scarce(self) -> bool:
        """Whether the rim needs every edge of the border's color, so that none can lie inside."""
        borders = {tile: edges.count(self._border) for edges, tile in self.tile_of.items()}
        rim = sum(self.is_outer(cell, side) for cell in self.cells for side in range(4))
        return self.uses_all and sum(borders[t] * n for t, n in self.supply.items()) == rim

    def _colors_at(self, cell: Position, edges: Edges) -> dict[Hashable, str] | None:
        """Color the seams around a cell, if the tile may lie there."""
        if self._pins.get(cell, edges) != edges:
            return None
        colors: dict[Hashable, str] = {}
        for side, color in enumerate(self.seam_colors(edges)):
            if self.is_outer(cell, side):
                if self._border not in (None, edges[side]):
                    return None
            elif colors.setdefault(self.seam(cell, side), color) != color or (
                edges[side] == self._border and self._border_is_scarce
            ):
                return None
        return colors

    def problem(self, check: Callable[[], object]) -> Problem:
        primary: dict[Hashable, Any] = dict.fromkeys(self.cells, 1)
        for tile, copies in self.supply.items():
            if copies < len(self.cells) or self.uses_all:
                primary[f"tile{tile}"] = (copies if self.uses_all else 0, copies)
        sides = itertools.product(self.cells, range(4))
        seams = dict.fromkeys(self.seam(*side) for side in sides if not self.is_outer(*side))
        problem = Problem(primary, list(seams))
        for cell, (edges, tile) in itertools.product(self.cells, self.tile_of.items()):
            check()
            if (colors := self._colors_at(cell, edges)) is not None:
                items = [item for item in (cell, f"tile{tile}") if item in primary]
                problem.add(items, colors, name=(cell, edges))
        return problem


def _counted(given: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(given, CountedTiles):
        return given
    if isinstance(given, Mapping):
        return given.items()
    return ((tile, 1) for tile in in_order(given, "the tiles"))
