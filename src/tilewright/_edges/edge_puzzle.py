"""`EdgePuzzle`: a board to fill with square tiles whose edges match.

A cell is a primary item, and so is a tile that is in short supply. A seam is a secondary item,
whose color is what the tile after it, to the right or below, shows there.
"""

import itertools
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any

from tilewright._cover.ordering import in_order
from tilewright._cover.problem import MAX_NUMBER, Problem
from tilewright._edges import edge_tiles
from tilewright._edges.edge_tiles import SIDES, Edges, EdgeTiling, Layout, read_color, read_edges
from tilewright._edges.missing import Position, describe_missing, missing_pattern
from tilewright._errors import InputError, choice, plural, quote, whole_number
from tilewright._grids.sizes import read_position, read_size
from tilewright._kernels.layout import Ints
from tilewright._solve.puzzle import CoverPuzzle
from tilewright._solve.searcher import Batch
from tilewright._solve.terms import Term

MAX_SIDE = 200
MAX_PLACEMENTS = 2_000_000


class EdgePuzzle(CoverPuzzle[EdgeTiling]):
    """An edge-matching puzzle. The verbs give an `EdgeTiling`, and take `up_to`.

    tiles: a list of tiles, one copy of each, or a dict of tile -> copies or "any". A tile is its
        colors from the top clockwise: "abca", "red blue red red", or a list of four.
    board: "4x6" or `(rows, cols)`. Every cell is filled; tiles may be left over.
    rotate, flip: whether tiles may be turned, and turned over.
    border: the color that must show all around the board.
    wrap: True, "horizontal" or "vertical", to make opposite edges of the board meet.
    match: "same", or "complement" if A meets a, 3 meets -3 and owl-head meets owl-tail.
    pins: a dict of `(row, col)` -> the tile there, as it lies.
    """

    _has_symmetry = True

    def __init__(
        self,
        tiles: "Iterable[Any] | Mapping[Any, int | str] | CountedTiles",
        board: str | tuple[int, int],
        *,
        rotate: bool = True,
        flip: bool = False,
        border: str | int | None = None,
        wrap: bool | str = False,
        match: str = "same",
        pins: Mapping[tuple[int, int], Any] | None = None,
    ) -> None:
        self._rows, self._cols = read_size(board, MAX_SIDE)
        self._cells = list(itertools.product(range(self._rows), range(self._cols)))
        if not isinstance(rotate, bool) or not isinstance(flip, bool):
            raise InputError(
                f"rotate and flip are true or false, not {quote(rotate)} and {quote(flip)}"
            )
        self._border = None if border is None else read_color(border)
        axis = wrap if isinstance(wrap, bool) else choice(wrap, "wrap", ("horizontal", "vertical"))
        self._wraps = axis in (True, "vertical"), axis in (True, "horizontal")
        self._complements = choice(match, "match", ("same", "complement")) == "complement"

        # Tiles that can be turned into one another are copies of the first of them.
        self._tile_of: dict[Edges, int] = {}
        self._supply: Counter[int] = Counter()
        for number, (tile, copies) in enumerate(self._listed(tiles)):
            try:
                edges = read_edges(tile)
                any_number = isinstance(copies, str) and copies.lower() == "any"
                copies = (
                    MAX_NUMBER if any_number else whole_number(copies, "its count", 1, MAX_NUMBER)
                )
            except InputError as error:
                raise InputError(f"tile {number}: {error}") from None
            for lying in edge_tiles.orientations(edges, rotate, flip):
                self._tile_of.setdefault(lying, number)
            self._supply[self._tile_of[edges]] += copies
            if len(self._tile_of) * len(self._cells) > MAX_PLACEMENTS:
                raise InputError(f"the limit is {MAX_PLACEMENTS:,} cells times ways to lay a tile")
        if not self._supply:
            raise InputError("there are no tiles")
        self._halves = edge_tiles.halves(itertools.chain(*self._tile_of))
        self._uses_all = self._supply.total() == len(self._cells)
        self._pins = self._read_pins({} if pins is None else pins)

    @property
    def notes(self) -> list[str]:
        """Colors that may not meet as they were meant to, and plain reasons for no solution."""
        return self._doubts() + self._obstacles()

    def _doubts(self) -> list[str]:
        if self._halves and not self._complements:
            color, (_, other) = next(iter(self._halves.items()))
            meets = f"{quote(color)} meets only itself"
            return [f'{meets}; for it to meet {quote(other)}, set match = "complement"']
        colors = list(dict.fromkeys(itertools.chain(*self._tile_of)))
        met = {self._seam_color(color, 1) for color in colors}
        if met.isdisjoint(self._seam_color(color, 3) for color in colors) and self._cells[1:]:
            return ["no color has a complement: A meets a, 3 meets -3, owl-head meets owl-tail"]
        return []

    def _obstacles(self) -> list[str]:
        if self._supply.total() < len(self._cells):
            return [
                f"there are {plural(self._supply.total(), 'tile')} for {len(self._cells):,} cells"
            ]
        for tile, pinned in Counter(map(self._tile_of.__getitem__, self._pins.values())).items():
            if pinned > self._supply[tile]:
                return [
                    f"tile {tile} is pinned {pinned} times, but its count is {self._supply[tile]}"
                ]
        seams = {cell: [self._seam(cell, side) for side in range(4)] for cell in self._cells}
        known = {
            seams[cell][side]: self._seam_color(self._border, side)
            for cell, side in itertools.product(self._cells, range(4))
            if self._border is not None and self._is_outer(cell, side)
        }
        pinned_colors = {cell: self._seam_colors(edges) for cell, edges in self._pins.items()}
        patterns = list(map(self._seam_colors, self._tile_of))
        if not (missing := missing_pattern(seams, patterns, pinned_colors, known)):
            return []
        cell, needs = missing
        shown = {SIDES[k]: [self._seam_color(c, k) for c in colors] for k, colors in needs.items()}
        return [describe_missing(cell, shown, cell in self._pins)]

    def __repr__(self) -> str:
        return (
            f"<EdgePuzzle: {self._rows}x{self._cols}, {plural(len(self._supply), 'kind')} of tile>"
        )

    @staticmethod
    def _listed(tiles: Any) -> Iterable[tuple[Any, Any]]:
        if isinstance(tiles, (Mapping, CountedTiles)):
            return tiles.items()
        return ((tile, 1) for tile in in_order(tiles, "the tiles"))

    def _read_pins(self, pins: Any) -> dict[Position, Edges]:
        if not isinstance(pins, Mapping):
            raise InputError(f"pins are a dict of (row, col) -> tile, not {quote(pins)}")
        read = {read_position(c, self._rows, self._cols): read_edges(t) for c, t in pins.items()}
        for cell, edges in read.items():
            if edges not in self._tile_of:
                raise InputError(
                    f"the pin at {list(cell)}: no tile can lie as {quote(' '.join(edges))}"
                )
        return read

    def _seam(self, cell: Position, side: int) -> Hashable:
        row, col = cell[0] + (side == 2), cell[1] + (side == 1)
        if side % 2:
            return "v", row, col % self._cols if self._wraps[1] else col
        return "h", row % self._rows if self._wraps[0] else row, col

    def _is_outer(self, cell: Position, side: int) -> bool:
        rim = (0, self._cols - 1, self._rows - 1, 0)[side]
        return cell[side % 2] == rim and not self._wraps[side % 2]

    def _seam_color(self, color: str, side: int) -> str:
        if not self._complements:
            return color
        if color in self._halves:
            return self._halves[color][side in (1, 2)]
        return edge_tiles.signed(color, side in (1, 2))

    def _seam_colors(self, edges: Edges) -> Edges:
        return tuple(self._seam_color(color, side) for side, color in enumerate(edges))

    @cached_property
    def _border_is_scarce(self) -> bool:
        """Whether the rim needs every edge of the border's color, so that none can lie inside."""
        tiles = {tile: edges.count(self._border) for edges, tile in self._tile_of.items()}
        rim = sum(self._is_outer(cell, side) for cell in self._cells for side in range(4))
        return self._uses_all and sum(tiles[t] * n for t, n in self._supply.items()) == rim

    def _colors_at(self, cell: Position, edges: Edges) -> dict[Hashable, str] | None:
        """Color the seams around a cell, if the tile may lie there."""
        if self._pins.get(cell, edges) != edges:
            return None
        colors: dict[Hashable, str] = {}
        for side, color in enumerate(self._seam_colors(edges)):
            if self._is_outer(cell, side):
                if self._border not in (None, edges[side]):
                    return None
            elif colors.setdefault(self._seam(cell, side), color) != color or (
                edges[side] == self._border and self._border_is_scarce
            ):
                return None
        return colors

    @cached_property
    def _problem(self) -> Problem:
        primary: dict[Hashable, Any] = dict.fromkeys(self._cells, 1)
        for tile, copies in self._supply.items():
            if copies < len(self._cells) or self._uses_all:
                primary[f"tile{tile}"] = (copies if self._uses_all else 0, copies)
        sides = itertools.product(self._cells, range(4))
        seams = dict.fromkeys(self._seam(*side) for side in sides if not self._is_outer(*side))
        problem = Problem(primary, list(seams))
        for cell, (edges, tile) in itertools.product(self._cells, self._tile_of.items()):
            if (colors := self._colors_at(cell, edges)) is not None:
                items = [item for item in (cell, f"tile{tile}") if item in primary]
                problem.add(items, colors, name=(cell, edges))
        return problem

    def _is_legal(self, layout: Layout) -> bool:
        colors: dict[Hashable, str] = {}
        used: Counter[int] = Counter()
        for cell, edges in zip(self._cells, itertools.chain(*layout), strict=True):
            shown = self._colors_at(cell, edges) if edges in self._tile_of else None
            if shown is None or any(colors.setdefault(s, c) != c for s, c in shown.items()):
                return False
            used[self._tile_of[edges]] += 1
        return used <= self._supply

    def _footprint(self) -> tuple[int, int]:
        options = len(self._tile_of) * len(self._cells)
        return 300 * options, 6 * options

    def _term(self, up_to: str | None) -> Term:
        if self._supply.total() < len(self._cells):
            return Term(Problem(["a tile that is missing"])._tables())
        keep = partial(self._least_images, up_to == "symmetry") if up_to else None
        return Term(self._problem._tables(), keep, rule=self._rule)

    def _rule(self) -> list[bytes]:
        """The problem lacks the edges on the rim, and the names by which layouts are ranked."""
        settings = self._rows, self._cols, self._wraps, self._border, self._complements
        return [repr((settings, self._tile_of, dict(self._supply), self._pins)).encode()]

    def _layout(self, options: Iterable[int]) -> Layout:
        lying = [self._problem._name(option)[1] for option in options]
        return tuple(zip(*[iter(lying)] * self._cols, strict=True))

    def _least_images(self, mirrors: bool, rows: Ints) -> Ints:
        """Of the solutions that are images of one another, keep only the least."""

        def is_least(layout: Layout) -> bool:
            rivals = edge_tiles.images(layout, mirrors)
            return not any(image < layout and self._is_legal(image) for image in rivals)

        return rows[[k for k, row in enumerate(rows.tolist()) if is_least(self._layout(row))]]

    def _answers(self, batch: Batch) -> Iterator[EdgeTiling]:
        for layout in map(self._layout, batch.positions()):
            tiles = tuple(tuple(map(self._tile_of.__getitem__, row)) for row in layout)
            yield EdgeTiling(layout, tiles)


class CountedTiles:
    """(tile, count) pairs in which a tile may repeat, as in a file."""

    def __init__(self, pairs: list[tuple[Any, Any]]) -> None:
        self._pairs = pairs

    def items(self) -> list[tuple[Any, Any]]:
        return self._pairs
