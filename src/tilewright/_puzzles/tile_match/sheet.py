"""A sprite sheet or a Tiled tileset, cut into tiles and checked."""

import base64
import io
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tilewright._errors import InputError, blaming, plural, quote
from tilewright._files.images import Raster
from tilewright._puzzles.tile_match.art import MAX_PIXELS, Patch, Rule
from tilewright._puzzles.tile_match.puzzle import TileRepair, repaired
from tilewright._puzzles.tile_match.stranding import Labels, Way, allowed_ways, stranded_cells

if TYPE_CHECKING:
    from tilewright._puzzles.terrain.tileset import Tiles, WangSet

MAX_SHEET_TILES = 20_000
MAX_BORDER_PIXELS = 2_500_000

_MOST_LISTED = 12


class Grid(NamedTuple):
    """Where the tiles lie in a sheet, as Tiled has it: the margin is at the top and the left."""

    width: int
    height: int
    margin: int = 0
    spacing: int = 0


class Laying(NamedTuple):
    """How the tiles are used. What is None is left to the tileset."""

    rotate: bool | None = None
    flip: bool | None = None
    wangset: str | None = None
    mixed: bool = False
    alone: bool = False


@dataclass
class Sheet:
    """Its tiles go by Tiled's IDs, which count from 0 along the rows."""

    patches: dict[int, Patch]
    columns: int | None = None  # None for a collection of images
    transformations: Collection[str] = ("rotate",)  # in Tiled's words
    terrain: "WangSet | None" = None
    files: list[Path] = field(default_factory=list)  # all that it was read from
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class SheetCheck:
    """The lists have an entry for each tile that was checked, and `repair` counts along them."""

    sheet: Sheet
    numbers: list[int]
    patches: list[Patch]
    labels: list[Labels]
    rule: Rule
    ways: tuple[Way, ...]
    is_alone: bool
    repair: TileRepair

    def alone(self, tile: int) -> int:
        """Count what would have to go from a tile that lay only among its own copies."""
        before = self.repair.before[tile]
        if before == self.repair.after[tile]:  # Fewer neighbors can only strand less.
            return 0
        return len(stranded_cells([before], self.ways, [self.labels[tile]]))


def read_tile_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,5})\s*(?:[x×*,]\s*(\d{1,5})\s*)?", text, re.I)):
        raise InputError(f"the tile size must be like 16 or 16x24, not {quote(text)}")
    return int(match[1]), int(match[2] or match[1])


def read_sheet(path: str, grid: Grid) -> Sheet:
    with blaming(path):
        return replace(_cut(Raster(path, MAX_PIXELS), path, grid), files=[Path(path)])


def read_tiled(path: str, laying: Laying, wanted: str | None) -> Sheet:
    """Read a tileset, or one of a map's: the one that is `wanted`, or that has the terrain set."""
    from tilewright._puzzles.terrain.tiled_reader import read_tilesets

    tilesets = read_tilesets(path)
    with blaming(path):
        tiles, notes = _chosen_tileset(tilesets, wanted, laying.wangset)
        if tiles.layout.is_slanted:
            raise InputError(
                f"its tiles are {tiles.layout.orientation}, so they do not meet along the edges "
                "of their images"
            )
        sheet = _art(tiles)
        if tiles.sets and not (laying.mixed or laying.alone):
            sheet.terrain = tiles.set_named(laying.wangset)
            others = [quote(each.name) for each in tiles.sets if each is not sheet.terrain]
            if others and laying.wangset is None:
                notes.append(f"--wangset can choose another terrain set: {', '.join(others)}")
    files, notes = [Path(path), *tiles.files], notes + sheet.notes
    return replace(sheet, transformations=tiles.transformations, files=files, notes=notes)


def _chosen_tileset(
    tilesets: "list[Tiles]", wanted: str | None, wangset: str | None
) -> "tuple[Tiles, list[str]]":
    notes = [f"skipped a tileset: {reason}" for reason in tilesets[0].unread]
    names = ", ".join(quote(each.name) for each in tilesets)
    if wanted is not None:
        tilesets = [each for each in tilesets if each.name.casefold() == wanted.casefold()]
        if not tilesets:
            raise InputError(f"it has no tileset {quote(wanted)}, only {names}")
    if wangset is not None:
        if not any(each.sets for each in tilesets):
            raise InputError(f"it has no terrain set, so none called {quote(wangset)}")
        return replace(tilesets[0], others=tuple(tilesets[1:])).owner(wangset), notes
    if len(tilesets) > 1:
        notes.append(f"checking the first of the tilesets {names}; --tileset can choose another")
    return replace(tilesets[0], others=()), notes


def _art(tiles: "Tiles") -> Sheet:
    look, pixels_left = tiles.look, MAX_PIXELS

    @cache
    def opened(source: Path | str) -> tuple[Raster, str]:
        nonlocal pixels_left
        name = str(source) if isinstance(source, Path) else "the embedded image"
        with blaming(name):
            try:
                file = source if isinstance(source, Path) else io.BytesIO(base64.b64decode(source))
            except ValueError:
                raise InputError("it is not in Base64") from None
            raster = Raster(file, MAX_PIXELS)
        if (pixels_left := pixels_left - raster.samples[..., 0].size) < 0:
            raise InputError(f"the limit for a tileset's images is {MAX_PIXELS:,} pixels in all")
        return raster, name

    if look.sheet is not None:
        grid = Grid(*tiles.tile_size, look.margin, look.spacing)
        return _cut(*opened(look.sheet), grid, look.color_key)
    patches = {}
    for number, art in sorted(look.images.items()):
        raster, name = opened(art.image)
        height, width = raster.samples.shape[:2]
        left, top, right, bottom = art.box or (0, 0, width, height)
        if right > width or bottom > height:
            raise InputError(f"tile {number} reaches beyond {name}, which is {width}x{height}")
        patches[number] = Patch(raster, name, left, top, right - left, bottom - top)
    if not patches:
        raise InputError("the tileset has no image")
    return Sheet(patches)


def _cut(raster: Raster, name: str, grid: Grid, key: bytes = b"") -> Sheet:
    (height, width), size = raster.samples.shape[:2], (grid.width, grid.height)
    _check_size(*size)
    lefts = range(grid.margin, width - grid.width + 1, grid.width + grid.spacing)
    tops = range(grid.margin, height - grid.height + 1, grid.height + grid.spacing)
    if not lefts or not tops:
        after = f", after a margin of {grid.margin}" * bool(grid.margin)
        raise InputError(f"no tile of {size[0]}x{size[1]} fits in {width}x{height} pixels{after}")
    if (count := len(lefts) * len(tops)) > 16 * MAX_SHEET_TILES:
        raise InputError(f"it has {count:,} tiles; the limit is {MAX_SHEET_TILES:,}")
    patches = [Patch(raster, name, left, top, *size, key) for top in tops for left in lefts]
    sheet = Sheet(dict(enumerate(patches)), len(lefts))
    spare = {"right": width - lefts[-1] - grid.width, "bottom": height - tops[-1] - grid.height}
    usual = (0, grid.margin, grid.spacing, grid.margin + grid.spacing)
    if odd := [f"{plural(n, 'pixel')} at the {at}" for at, n in spare.items() if n not in usual]:
        sheet.notes.append(
            f"the tiles leave out {' and '.join(odd)} of {name}; "
            "are the tile size, margin and spacing right?"
        )
    return sheet


def _check_size(width: int, height: int) -> None:
    if min(width, height) < 2:
        raise InputError(f"a tile is {width}x{height}, but it must be at least 2x2")


def check_sheet(sheet: Sheet, rule: Rule, laying: Laying, chosen: str | None) -> SheetCheck:
    """Repair the `chosen` tiles, or all that are in use. What is left out goes in the notes."""
    numbers = _in_use(sheet) if chosen is None else _named(sheet, chosen)
    patches = [sheet.patches[number] for number in numbers]
    width, height = _common_size(numbers, patches)
    if len(patches) > MAX_SHEET_TILES or len(patches) * 2 * (width + height) > MAX_BORDER_PIXELS:
        raise InputError(
            f"the limit is {MAX_SHEET_TILES:,} tiles, with {MAX_BORDER_PIXELS:,} pixels on their "
            f"borders; choose some of these {len(patches):,} with --tiles"
        )
    rule.check(patches)
    rule = rule.settled(patches)
    allowed = sheet.transformations
    rotate = "rotate" in allowed if laying.rotate is None else laying.rotate
    across, down = (
        n in allowed if laying.flip is None else laying.flip for n in ("hflip", "vflip")
    )
    ways = allowed_ways(rotate, across, down, width == height)
    before = [rule.rows(patch) for patch in patches]
    # A tile that has a label to itself meets only its own copies.
    labels = [((n,),) * 4 if laying.alone else _labels(sheet.terrain, n) for n in numbers]
    removals = stranded_cells(before, ways, labels)
    repair = repaired(before, removals, across or down, rotate)
    return SheetCheck(sheet, numbers, patches, labels, rule, ways, laying.alone, repair)


def _in_use(sheet: Sheet) -> list[int]:
    numbers = list(sheet.patches)
    if sheet.terrain is not None:
        name, labeled = quote(sheet.terrain.name), sheet.terrain.wangids
        if lacking := sorted(labeled.keys() - sheet.patches.keys()):
            raise InputError(f"the terrain set {name} has {listed(lacking)}, which the art lacks")
        if not labeled:
            raise InputError(f"the terrain set {name} has no tile; --mixed checks all tiles")
        if others := [number for number in numbers if number not in labeled]:
            sheet.notes.append(f"left out, as not in the terrain set {name}: {listed(others)}")
        return sorted(labeled)
    empty = {number for number in numbers if not sheet.patches[number].colors[..., 3].any()}
    if len(empty) == len(numbers):
        raise InputError("every tile is wholly transparent")
    if empty:
        sheet.notes.append(f"left out, as wholly transparent: {listed(sorted(empty))}")
    return [number for number in numbers if number not in empty]


def _named(sheet: Sheet, text: str) -> list[int]:
    numbers = set[int]()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(",; ")):
        match = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if not match or (first := int(match[1])) > (last := int(match[2] or first)):
            raise InputError(f"the tiles must be like 0-5,8, not {quote(text)}")
        for end in (first, last):
            if end not in sheet.patches:
                raise InputError(f"there is no tile {end}, only {listed(list(sheet.patches))}")
        numbers.update(number for number in sheet.patches if first <= number <= last)
    if sheet.terrain and (others := sorted(numbers - sheet.terrain.wangids.keys())):
        raise InputError(
            f"the terrain set {quote(sheet.terrain.name)} lacks {listed(others)}; "
            "--mixed checks tiles without their terrains"
        )
    return sorted(numbers)


def _common_size(numbers: list[int], patches: list[Patch]) -> tuple[int, int]:
    width, height = patches[0].width, patches[0].height
    for number, patch in zip(numbers, patches, strict=True):
        if (patch.width, patch.height) != (width, height):
            raise InputError(
                f"tile {number} is {patch.width}x{patch.height}, but tile {numbers[0]} is "
                f"{width}x{height}; choose tiles of one size with --tiles"
            )
    _check_size(width, height)
    return width, height


def _labels(terrain: "WangSet | None", number: int) -> Labels:
    if terrain is None:
        return ((),) * 4
    wangid = terrain.wangids[number]
    along = ([(2 * side + step) % 8 for step in (-1, 0, 1)] for side in range(4))
    return tuple(tuple(wangid[slot] for slot in slots if slot in terrain.slots) for slots in along)


def listed(numbers: list[int]) -> str:
    """Name some tiles, in ranges as --tiles takes them."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    shown = ["-".join(map(str, run)) for run in runs[:_MOST_LISTED]]
    more = " and more" * (len(runs) > _MOST_LISTED)
    return f"tile{'s' * (len(numbers) > 1)} {','.join(shown)}{more}"
