"""A Tiled tileset, as far as filling a map needs it."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tilewright._errors import InputError, quote, suggestion

FLIP_ACROSS, FLIP_DOWN, FLIP_DIAGONAL = 0x80000000, 0x40000000, 0x20000000
ID_BITS = 0x0FFFFFFF

# The slots of a wangid, clockwise from the top, as steps down and to the right.
SLOTS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
SLOT_NAMES = "top top-right right bottom-right bottom bottom-left left top-left".split()  # noqa: SIM905
USED_SLOTS = {"corner": range(1, 8, 2), "edge": range(0, 8, 2), "mixed": range(8)}

Pattern = tuple[int, ...]


class Art(NamedTuple):
    """Where a tile's pixels are."""

    image: Path
    box: tuple[int, int, int, int] | None  # left, top, right, bottom; None for a whole image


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


@dataclass(frozen=True, eq=False, repr=False)
class Tileset:
    """A tileset of the Tiled editor, from `load`. `wangsets` names its terrain sets."""

    name: str
    _file: Path | None  # None if it is embedded in a map
    _tile_size: tuple[int, int]  # width, height
    _sheet: dict[str, str | int] | None  # the attributes of its one image, if it has one
    _images: dict[int, Art]  # otherwise, each tile's own
    _probabilities: dict[int, float]
    _sets: list[WangSet]
    _transformations: frozenset[str] = field(default=frozenset())

    @property
    def wangsets(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._sets)

    def __repr__(self) -> str:
        return f"<Tileset {self.name!r}: {', '.join(self.wangsets)}>"

    def _set_named(self, name: str | None) -> WangSet:
        exact = [each for each in self._sets if name in (None, each.name)]
        alike = [each for each in self._sets if _folded(each.name) == _folded(str(name))]
        if not (found := exact or alike):
            hint = (
                suggestion(name, self.wangsets)
                or f"; it has {', '.join(map(quote, self.wangsets))}"
            )
            raise InputError(f"the tileset has no terrain set {quote(name)}{hint}")
        return found[0]

    def _variants(self, terrain: WangSet) -> list[Variant]:
        """List every way to lay a tile that may be chosen."""
        allowed, flips = self._transformations, [0]
        # A quarter turn of an oblong tile would not fit its cell.
        if "rotate" in allowed:
            flips += [FLIP_ACROSS | FLIP_DOWN]
            if self._tile_size[0] == self._tile_size[1]:
                flips += [FLIP_DIAGONAL | FLIP_ACROSS, FLIP_DIAGONAL | FLIP_DOWN]
        for name, bit in (("hflip", FLIP_ACROSS), ("vflip", FLIP_DOWN)):
            if name in allowed:
                flips = list(dict.fromkeys(flips + [flip ^ bit for flip in flips]))

        variants: list[Variant] = []
        present: set[Pattern] = set()
        for flip in flips:
            fresh = []
            for tile, wangid in terrain.wangids.items():
                weight = self._probabilities.get(tile, 1.0)
                for slot in terrain.slots:
                    weight *= terrain.colors[wangid[slot]][1]
                pattern = laid_pattern(wangid, flip, terrain.slots)
                if weight > 0 and pattern not in present:
                    fresh.append(Variant(tile + 1 | flip, pattern, weight))
            variants += fresh
            if "preferuntransformed" in allowed:
                present.update(variant.pattern for variant in fresh)
        return variants


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()


def laid_pattern(wangid: Pattern, flip: int, slots: range) -> Pattern:
    """Tiled flips along the diagonal first, and then across and down."""
    moved = {}
    for (down, right), color in zip(SLOTS, wangid, strict=True):
        if flip & FLIP_DIAGONAL:
            down, right = right, down
        moved[-down if flip & FLIP_DOWN else down, -right if flip & FLIP_ACROSS else right] = color
    return tuple(moved[SLOTS[slot]] for slot in slots)
