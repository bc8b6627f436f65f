"""A Tiled tileset, as far as filling a map needs it."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from xml.etree.ElementTree import Element

from tilewright._errors import InputError, quote, suggestion
from tilewright._puzzles.terrain.map_layout import MapLayout

FLIP_ACROSS, FLIP_DOWN, FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000
TURN_HEXAGON = 0x10000000
ID_BITS = 0x0FFFFFFF

# The slots of a wangid, clockwise from the top, as steps down and to the right.
SLOTS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
SLOT_NAMES = "top top-right right bottom-right bottom bottom-left left top-left".split()  # noqa: SIM905
USED_SLOTS = {"corner": range(1, 8, 2), "edge": range(0, 8, 2), "mixed": range(8)}

Pattern = tuple[int, ...]
Node = Element | dict[str, Any]  # a part of a Tiled file, as XML or as JSON
_Thing = TypeVar("_Thing")


class Source(NamedTuple):
    """What was read, kept whole so that a map that is written loses nothing of it."""

    map: Node  # empty for a tileset that came on its own
    folder: Path  # where the map's paths start
    tileset: Path | Node  # its file, or itself if it is embedded


class MapFile(NamedTuple):
    """A map as it was read, to the last byte."""

    name: str  # for messages
    text: str
    encoding: str
    document: Node  # without the `<tile>` elements of its layers
    folder: Path  # where its paths start
    tilesets: dict[int, "Tiles | None"]  # by first GID; None for one that could not be read

    def owner(self, gid: int) -> "Tiles | None":
        first = max((first for first in self.tilesets if first <= gid & ID_BITS), default=0)
        return self.tilesets.get(first)


class Art(NamedTuple):
    """Where a tile's pixels are."""

    image: Path | str  # a file, or its content in base64
    box: tuple[int, int, int, int] | None  # left, top, right, bottom; None for a whole image


class Look(NamedTuple):
    """How a tileset's tiles are drawn."""

    sheet: Path | str | None  # its one image, if it has one
    margin: int
    spacing: int
    color_key: bytes  # the red, green and blue that are transparent, if any are
    images: dict[int, Art]  # without a sheet, each tile's own
    first_frames: dict[int, int]  # of the tiles that are animated
    offset: tuple[int, int]
    fits_cell: bool
    keeps_aspect: bool

    @property
    def sources(self) -> list[Path | str]:
        return [self.sheet] if self.sheet else [art.image for art in self.images.values()]


class Variant(NamedTuple):
    gid: int  # with its flip bits, the tileset's first tile being 1
    pattern: Pattern  # the colors of the slots that are used
    weight: float


@dataclass(frozen=True)
class WangSet:
    name: str
    slots: range
    colors: list[tuple[str, float]]  # name and probability; the first is "unset"
    wangids: dict[int, Pattern]
    swatches: list[str]  # how Tiled shows each color, such as "#00ff00"

    def wangid(self, pattern: Pattern) -> Pattern:
        """Put a pattern's colors in their places among all eight slots."""
        colors = dict(zip(self.slots, pattern, strict=True))
        return tuple(colors.get(slot, 0) for slot in range(8))

    def named(self, colors: dict[int, set[int]]) -> dict[str, list[str]]:
        """Put names to the colors that some of the used slots need."""
        names = [name for name, _ in self.colors]
        return {SLOT_NAMES[self.slots[k]]: [names[c] for c in colors[k]] for k in colors}


@dataclass(frozen=True, eq=False, repr=False)
class Tiles:
    """All that is known of a tileset."""

    name: str
    source: Source
    layout: MapLayout
    tile_size: tuple[int, int]  # width, height
    look: Look
    probabilities: dict[int, float]
    sets: list[WangSet]
    transformations: frozenset[str] = frozenset()
    others: tuple["Tiles", ...] = ()  # the later ones of its map that have terrain sets
    unread: tuple[str, ...] = ()  # for each of its map's that could not be read, the reason
    map_files: tuple[Path, ...] = ()  # its map's own, and those that the map refers to
    map: MapFile | None = None  # the one that it came in
    first_gid: int = 1  # in that map

    @property
    def files(self) -> list[Path]:
        """All that a map which is laid with it must not be written over."""
        own = [self.source.tileset, *self.look.sources]
        return [*self.map_files, *(file for file in own if isinstance(file, Path))]

    @property
    def wangsets(self) -> tuple[str, ...]:
        return tuple(each.name for tileset in (self, *self.others) for each in tileset.sets)

    def owner(self, name: str | None) -> "Tiles":
        """Find which of the map's tilesets has a terrain set."""
        terrain = self.set_named(name)
        return next((t for t in self.others if any(s is terrain for s in t.sets)), self)

    def set_named(self, name: str | None) -> WangSet:
        sets = [each for tileset in (self, *self.others) for each in tileset.sets]
        if not (found := sets if name is None else called(name, [(s.name, s) for s in sets])):
            names = self.wangsets
            hint = suggestion(name, names) or f"; it has {', '.join(map(quote, names))}"
            hint += "".join(f"; not read: {reason}" for reason in self.unread[:1])
            raise InputError(f"the tileset has no terrain set {quote(name)}{hint}")
        return found[0]

    def flips(self) -> list[int]:
        """List the flip bits of each way in which a tile may be laid."""
        allowed, flips = self.transformations, [0]
        if "rotate" in allowed:
            flips += [FLIP_ACROSS | FLIP_DOWN]
            if self._takes_quarter_turns():
                flips += [FLIP_DIAGONAL | FLIP_ACROSS, FLIP_DIAGONAL | FLIP_DOWN]
        for name, bit in (("hflip", FLIP_ACROSS), ("vflip", FLIP_DOWN)):
            if name in allowed:
                flips = list(dict.fromkeys(flips + [flip ^ bit for flip in flips]))
        return flips

    def turned(self, terrain: WangSet, wangid: Pattern) -> set[Pattern]:
        """Give the patterns that a tile can be laid as."""
        is_slanted = self.layout.is_slanted
        return {laid_pattern(wangid, flip, terrain.slots, is_slanted) for flip in self.flips()}

    def patterns(self, terrain: WangSet) -> set[Pattern]:
        """Give all that are drawn, whatever their probability."""
        return {
            each for wangid in terrain.wangids.values() for each in self.turned(terrain, wangid)
        }

    def variants(self, terrain: WangSet) -> list[Variant]:
        """List every way to lay a tile that may be chosen."""
        variants: list[Variant] = []
        present: set[Pattern] = set()
        for flip in self.flips():
            fresh = []
            for tile, wangid in terrain.wangids.items():
                weight = self.probabilities.get(tile, 1.0)
                for slot in terrain.slots:
                    weight *= terrain.colors[wangid[slot]][1]
                pattern = laid_pattern(wangid, flip, terrain.slots, self.layout.is_slanted)
                if weight > 0 and pattern not in present:
                    fresh.append(Variant(tile + 1 | flip, pattern, weight))
            variants += fresh
            if "preferuntransformed" in self.transformations:
                present.update(variant.pattern for variant in fresh)
        return variants

    def pattern_of(self, terrain: WangSet, gid: int, first_gid: int = 1) -> Pattern | None:
        """Give the labels of a laid tile. Those of a turned hexagon would fit no cell."""
        wangid = terrain.wangids.get((gid & ID_BITS) - first_gid)
        if wangid is None or self.is_turned_hexagon(gid):
            return None
        return laid_pattern(wangid, gid, terrain.slots, self.layout.is_slanted)

    def is_turned_hexagon(self, gid: int) -> bool:
        return self.layout.orientation == "hexagonal" and gid & (FLIP_DIAGONAL | TURN_HEXAGON) > 0

    def _takes_quarter_turns(self) -> bool:
        """Only a square fits its place again. For a hexagon, the same bit means 60 degrees."""
        sizes = [self.layout.cell_size] + [self.tile_size] * (not self.look.fits_cell)
        return self.layout.orientation != "hexagonal" and all(w == h for w, h in sizes)


@dataclass(frozen=True, eq=False, repr=False)
class Tileset:
    """A tileset of the Tiled editor, from `load`. `wangsets` names its terrain sets."""

    name: str
    _tiles: Tiles

    @property
    def wangsets(self) -> tuple[str, ...]:
        return self._tiles.wangsets

    def __repr__(self) -> str:
        return f"<Tileset {self.name!r}: {', '.join(self.wangsets)}>"


def tiles_of(tileset: Tileset) -> Tiles:
    return tileset._tiles


def called(name: object, things: Sequence[tuple[str, _Thing]]) -> list[_Thing]:
    """Find things by their exact name, or failing that, whatever its case and accents' form."""

    def folded(text: object) -> str:
        return unicodedata.normalize("NFD", str(text)).casefold().strip()

    exact = [thing for its, thing in things if its == name]
    return exact or [thing for its, thing in things if folded(its) == folded(name)]


def laid_pattern(wangid: Pattern, flip: int, slots: range, is_slanted: bool) -> Pattern:
    """Tiled flips the art along the diagonal first, and then across and down."""
    # On a slanted map, each slot is drawn one place further clockwise than its name says.
    places = SLOTS[1:] + SLOTS[:1] if is_slanted else SLOTS
    moved = {}
    for (down, right), color in zip(places, wangid, strict=True):
        if flip & FLIP_DIAGONAL:
            down, right = right, down
        moved[-down if flip & FLIP_DOWN else down, -right if flip & FLIP_ACROSS else right] = color
    return tuple(moved[places[slot]] for slot in slots)
