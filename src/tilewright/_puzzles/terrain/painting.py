"""What there is to start from: a layer of a map as far as it is painted, or a blank one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tilewright._errors import InputError, quote, some_of, suggestion, whole_number
from tilewright._grids.sizes import read_position, read_size
from tilewright._kernels.layout import Ints
from tilewright._puzzles.terrain.map_layout import MapLayout
from tilewright._puzzles.terrain.tiled_layers import Box, Layer, enclosing, tile_layers
from tilewright._puzzles.terrain.tileset import ID_BITS, TURN_HEXAGON, Tiles, WangSet, called

MAX_SIDE = 1000

_FARTHEST = 1 << 30
_MARGIN = 2  # cells around those that are shown

Cell = tuple[int, int]  # row and column, as the map counts them: an infinite one also below 0


@dataclass(frozen=True, eq=False)
class Painting:
    """`gids` has the rows of `box`, with 0 for an empty cell. They are the map's own GIDs.

    Without a `layer`, it is for a new map, in which the tileset's first tile is 1.
    """

    tiles: Tiles
    terrain: WangSet
    box: Box
    gids: Ints
    layer: Layer | None = None
    notes: tuple[str, ...] = ()  # on what was chosen for the user
    demands: Mapping[Cell, int] = field(default_factory=dict)  # empty cell -> all its labels' color
    pins: tuple[int, ...] = ()  # the numbers of the cells that were pinned

    @property
    def first_gid(self) -> int:
        return self.tiles.first_gid if self.layer else 1

    @property
    def layout(self) -> MapLayout:
        return self.tiles.layout.starting_at(self.box.top, self.box.left)

    def cell(self, number: int) -> Cell:
        """Name a cell that is numbered row by row."""
        row, col = divmod(int(number), self.box.cols)
        return self.box.top + row, self.box.left + col

    def around(self, cells: Iterable[Cell]) -> Box:
        """Give the part of the painting in which to show some cells."""
        near, box = enclosing([Box(*cell, 1, 1) for cell in cells]), self.box
        top, left = max(box.top, near.top - _MARGIN), max(box.left, near.left - _MARGIN)
        bottom, right = min(box.bottom, near.bottom + _MARGIN), min(box.right, near.right + _MARGIN)
        return Box(top, left, bottom - top, right - left)

    def labels(self) -> tuple[Ints, Ints]:
        """Give each cell's colors, row by row, and whether it has any."""
        numbers = np.searchsorted(gids := np.unique(self.gids), self.gids.ravel())
        found = [self.tiles.pattern_of(self.terrain, gid, self.first_gid) for gid in gids.tolist()]
        blank = (0,) * len(self.terrain.slots)
        labels = np.array([pattern or blank for pattern in found], np.uint8)[numbers]
        is_labeled = np.array([pattern is not None for pattern in found])[numbers]
        for cell, color in self.demands.items():
            number = np.ravel_multi_index(self._index(cell), self.gids.shape)
            labels[number], is_labeled[number] = color, True
        return labels, is_labeled

    def pinned(self, pins: Any) -> "Painting":
        """Paint some tiles of the terrain set."""
        if not isinstance(pins, Mapping):
            raise InputError(f"pins are a dict of (row, col) -> GID, not {quote(pins)}")
        gids, checked, numbers = self.gids.copy(), set(), []
        for cell, given in pins.items():
            index, gid = self._index(cell), whole_number(given, "a pinned GID", 1, 2**32 - 1)
            if gid not in checked:
                self._check_pin(gid)
                checked.add(gid)
            gids[index] = gid & ~TURN_HEXAGON
            numbers.append(index[0] * self.box.cols + index[1])
        return replace(self, gids=gids, pins=(*self.pins, *numbers))

    def demanding(self, demands: Mapping[Cell, int]) -> "Painting":
        """Empty some cells, each to get a tile that is all of one color."""
        gids = self.gids.copy()
        for cell, color in demands.items():
            whole_number(color, "a terrain's number", 0, len(self.terrain.colors) - 1)
            gids[self._index(cell)] = 0
        return replace(self, gids=gids, demands={**self.demands, **demands})

    def cleared(self, rectangles: Iterable[Box]) -> "Painting":
        gids = self.gids.copy()
        for box in rectangles:
            self._index(box[:2])
            self._index((box.bottom - 1, box.right - 1))
            gids[self.box.part(box)] = 0
        return replace(self, gids=gids)

    def _check_pin(self, gid: int) -> None:
        if self.tiles.is_turned_hexagon(gid):
            raise InputError(f"the pinned GID {gid} is a turned hexagon, whose labels fit no cell")
        if (tile := (gid & ID_BITS) - self.first_gid) not in self.terrain.wangids:
            name = quote(self.terrain.name)
            raise InputError(f"the pinned GID {gid}, tile {tile}, is not in the terrain set {name}")

    def _index(self, cell: Any) -> tuple[int, int]:
        return read_position(cell, *self.box[2:], *self.box[:2])


def blank(tiles: Tiles, size: Any, wangset: str | None = None) -> Painting:
    rows, cols = read_size(size, MAX_SIDE)
    gids, notes = np.zeros((rows, cols), np.int64), _set_notes(tiles, tiles.sets[0], wangset)
    box = Box(0, 0, rows, cols)
    return Painting(tiles.owner(wangset), tiles.set_named(wangset), box, gids, None, notes)


def painted(
    tiles: Tiles, layer: str | None = None, wangset: str | None = None, clear: Iterable[Box] = ()
) -> Painting:
    """Take a layer of the map that the tileset came in. An infinite one grows to hold `clear`."""
    if tiles.map is None:
        raise InputError("a tileset has no cells to fill: give a size, or a map in its place")
    if not (layers := tile_layers(tiles.map)):
        raise InputError(f"{tiles.map.name}: the map has no tile layer; a size makes a new map")
    sets = [(owner, each) for owner in (tiles, *tiles.others) for each in owner.sets]
    if wangset is not None:
        sets = [(tiles.owner(wangset), tiles.set_named(wangset))]
    notes: tuple[str, ...] = ()
    if layer is not None:
        chosen = _layer_named(layers, layer)
    else:
        using = (each for each in layers if any(_uses(each, sets)))
        unused = (each for each in layers if not any(gids.any() for _, _, gids in each.pieces))
        chosen = next(using, None) or next(unused, layers[0])
        if others := [each.path for each in layers if each is not chosen]:
            notes = (f"using the layer {quote(chosen.path)}; --layer can choose {some_of(others)}",)
    owner, terrain = sets[int(np.argmax(_uses(chosen, sets)))]
    _check_room(owner, terrain)

    clear, own = list(clear), chosen.bounds()
    boxes = [own] if own else [box for each in layers if (box := each.bounds())]
    if not (boxes := boxes + clear * (chosen.chunks is not None)):
        raise InputError(
            f"{tiles.map.name}: the map is infinite and nothing is painted; --clear gives it bounds"
        )
    box, notes = enclosing(boxes), notes + _set_notes(tiles, terrain, wangset)
    return Painting(owner, terrain, box, chosen.cells(box), chosen, notes).cleared(clear)


def read_rectangle(corners: Any) -> Box:
    try:
        (top, left), (bottom, right) = corners
    except (TypeError, ValueError):
        message = "a rectangle is two opposite corners, such as ((0, 0), (9, 9))"
        raise InputError(f"{message}, not {quote(corners)}") from None
    rows = sorted(
        whole_number(n, "a rectangle's row", -_FARTHEST, _FARTHEST) for n in (top, bottom)
    )
    cols = sorted(
        whole_number(n, "a rectangle's column", -_FARTHEST, _FARTHEST) for n in (left, right)
    )
    return Box(rows[0], cols[0], rows[1] - rows[0] + 1, cols[1] - cols[0] + 1)


def _layer_named(layers: list[Layer], name: str) -> Layer:
    ids = [(f"#{each.lineage[-1].get('id')}", each) for each in layers]
    found = called(name, [(each.path, each) for each in layers])
    found = found or called(name, [(each.name, each) for each in layers]) or called(name, ids)
    if not found:
        paths = [each.path for each in layers]
        hint = suggestion(name, paths) or f"; it has {some_of(paths)}"
        raise InputError(f"{layers[0].file.name}: the map has no tile layer {quote(name)}{hint}")
    if len(found) > 1:
        are_distinct = len({each.path for each in found}) == len(found)
        names = [each.path if are_distinct else key for key, each in ids if each in found]
        raise InputError(f"several layers are called {quote(name)}; choose one of {some_of(names)}")
    return found[0]


def _uses(layer: Layer, sets: list[tuple[Tiles, WangSet]]) -> list[int]:
    """Count a layer's tiles of each terrain set."""
    ids = np.concatenate([[0], *(gids.ravel() & ID_BITS for _, _, gids in layer.pieces)])
    return [int(np.isin(ids - owner.first_gid, list(each.wangids)).sum()) for owner, each in sets]


def _check_room(tiles: Tiles, terrain: WangSet) -> None:
    """A tileset may have grown since its map was saved, into the numbers of the next."""
    assert tiles.map is not None
    last = tiles.first_gid + max(terrain.wangids, default=0)
    if last > ID_BITS or any(tiles.first_gid < first <= last for first in tiles.map.tilesets):
        raise InputError(
            f"{tiles.map.name}: the map has too few numbers for the tiles of {quote(tiles.name)}; "
            "open it in Tiled and save it again"
        )


def _set_notes(tiles: Tiles, terrain: WangSet, wangset: str | None) -> tuple[str, ...]:
    notes = [f"skipped a tileset: {reason}" for reason in tiles.unread]
    others = [name for name in tiles.wangsets if name != terrain.name]
    if wangset is None and others:
        notes += [
            f"using the terrain set {quote(terrain.name)}; --wangset can choose {some_of(others)}"
        ]
    return tuple(notes)
