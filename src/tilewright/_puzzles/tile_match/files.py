"""Tile patterns from text and PNG, and their repairs back to files."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tilewright._errors import InputError, blaming, choice, plural, quote
from tilewright._files import writing
from tilewright._files.atomic import replacing
from tilewright._files.reading import display_name, is_file, read_lines
from tilewright._puzzles.tile_match.puzzle import TileRepair, read_pattern
from tilewright._puzzles.tile_match.stranding import Neighbor, Removal

if TYPE_CHECKING:
    from tilewright._puzzles.tile_match.art import Patch, Rule

ANSWER = TileRepair

_TILED_SUFFIXES = (".tsx", ".tsj", ".tmx", ".tmj")
_IMAGE_SUFFIXES = (".png", ".bmp", ".gif", ".jpg", ".jpeg", ".tga", ".tif", ".tiff", ".webp")


class TileFile(NamedTuple):
    rows: tuple[str, ...]
    art: "tuple[Patch, Rule] | None" = None  # for an image


def is_tiled(source: str) -> bool:
    """Tiled also saves as .xml and .json, but so may a pattern be named."""
    suffix = writing.suffix_of(source)
    if suffix in (".xml", ".json") and is_file(source):
        return "".join(read_lines(source)).lstrip().startswith(("<", "{"))
    return suffix in _TILED_SUFFIXES


def read_tiles(source: str, rule: "Rule | None" = None) -> list[TileFile]:
    """Read an inline pattern, an image, or a text file with blank lines between its tiles."""
    in_file = is_file(source)
    if not in_file and (writing.suffix_of(source)[1:].isalpha() or not {*source} & {*"Xx-"}):
        raise InputError(f"{source}: there is no such file, and it is not a pattern")
    if in_file and writing.suffix_of(source) in _IMAGE_SUFFIXES:
        with blaming(source):
            return [_read_image(source, rule)]
    lines = read_lines(source) if in_file else source.split("/")
    with blaming(display_name(source) if in_file else quote(source)):
        groups = itertools.groupby(map(str.strip, lines), bool)
        blocks = [list(block) for filled, block in groups if filled]
        if len(blocks) > 1 and all(len(block) == len(block[0]) > 1 for block in blocks):
            return [TileFile(_numbered(block, number)) for number, block in enumerate(blocks, 1)]
        return [TileFile(read_pattern(lines))]


def _numbered(block: list[str], number: int) -> tuple[str, ...]:
    with blaming(f"tile {number}", ", "):
        return read_pattern(block)


def _read_image(path: str, rule: "Rule | None") -> TileFile:
    from tilewright._files.images import Raster
    from tilewright._puzzles.tile_match.art import MAX_PIXELS, Patch, Rule

    raster = Raster(path, MAX_PIXELS)
    height, width = raster.samples.shape[:2]
    if width != height:
        raise InputError(
            f"the image is {width}x{height}, but a tile must be square; "
            "for a sheet or an oblong tile, give --tile-size"
        )
    patch = Patch(raster, path, 0, 0, width, height)
    rule = (rule or Rule()).settled([patch])
    return TileFile(read_pattern(rule.rows(patch)), (patch, rule))


def by_tile(repair: TileRepair) -> list[list[Removal]]:
    removals: list[list[Removal]] = [[] for _ in repair.after]
    for removal in repair.removals:
        removals[removal.tile].append(removal)
    return removals


def repair_json(
    repair: TileRepair,
    numbers: Sequence[int] | None = None,
    more: Callable[[int], dict[str, Any]] = lambda tile: {},
) -> Iterator[str]:
    """Write an object for each tile. A sheet's tiles have their own `numbers`, and `more` keys."""
    names = numbers or range(len(repair.after))

    def reason(removal: Removal) -> dict[str, Any]:
        neighbors = [vars(each) | {"tile": names[each.tile]} for each in removal.neighbors]
        return {"cell": removal.cell, "round": removal.round, "neighbors": neighbors}

    for tile, own in enumerate(by_tile(repair)):
        cells, reasons = sorted(removal.cell for removal in own), list(map(reason, own))
        fields = {"uncolor": len(own), "cells": cells, "pattern": repair.after[tile]}
        fields |= {"reasons": reasons, "tile": names[tile], "total": len(repair.removals)}
        yield json.dumps(fields | more(tile))


def report(repair: TileRepair, with_tiles: bool) -> Iterator[str]:
    several = len(repair.after) > 1

    def laid(neighbor: Neighbor) -> str:
        how = [f"tile {neighbor.tile + 1}"] * several + ["mirrored"] * neighbor.mirrored
        return f"{neighbor.position}: {', '.join([*how, f'turned {neighbor.degrees}°'])}"

    yield f"{plural(len(repair.removals), 'cell')} to uncolor"
    if with_tiles:
        yield ""
        yield from tile_lines(repair)
    if repair.removals:
        yield "\nEach [row, col], from 0, and the neighbors that strand it (turned clockwise):"
    for removal in repair.removals:
        where = f"tile {removal.tile + 1} " * several + str(list(removal.cell))
        yield f"round {removal.round}  {where}  {'; '.join(map(laid, removal.neighbors))}"


def tile_lines(repair: TileRepair) -> Iterator[str]:
    for number, rows in enumerate(repair.after):
        yield from [""] * (number > 0)
        yield from rows


def holds_as_much(path: str, show: str | None, source: TileFile) -> bool:
    """Tell whether a repair, saved over the file that it came from, would lose only its cells."""
    if show == "floor" or writing.suffix_of(path).startswith(".json"):
        return False
    if source.art is None:
        return not writing.is_picture(path)
    return writing.suffix_of(path) == ".png"


def save(repairs: Iterable[TileRepair], path: str, options: writing.Options) -> None:
    save_repair(writing.alone(repairs, path), path, options.show)


def save_repair(
    repair: TileRepair, path: str, show: str | None, seed: int = 0, source: TileFile | None = None
) -> None:
    """Write the repaired tiles, or a floor. A tile that came from a PNG keeps its other pixels."""
    suffix, from_png = writing.suffix_of(path), source is not None and source.art is not None
    is_picture = writing.is_picture(path)
    usual = "floor" if is_picture and not (suffix == ".png" and from_png) else "tile"
    if choice(show or usual, "what to show", ("tile", "floor")) == "floor":
        from tilewright._puzzles.tile_match.picture import floor_page

        if not is_picture:
            raise InputError(f"{path}: a floor is drawn as .svg, .png or .pdf")
        writing.write_picture(path, [floor_page(repair, seed)])
    elif suffix == ".png":
        _save_png(repair, path, source)
    else:
        is_json = writing.is_json(path, "a tile is saved as .txt, .png or .json")
        writing.write_lines(path, repair_json(repair) if is_json else tile_lines(repair))


def _save_png(repair: TileRepair, path: str, source: TileFile | None) -> None:
    if len(repair.after) > 1:
        raise InputError("a PNG holds one tile: save a set as .txt, or draw it with --show floor")
    if source is None or source.art is None:
        save_pixels(repair.after[0], path)
        return
    from tilewright._puzzles.tile_match.art import repaint

    patch, rule = source.art
    repaint([patch], rule, [repair.removals])
    with replacing(path) as file:
        patch.raster.write(file)


def save_pixels(rows: Sequence[str], path: str, scale: int = 1) -> None:
    """Write a pattern in black on white, with `scale` pixels along each cell."""
    from PIL import Image

    levels = "".join(rows).encode().translate(bytes.maketrans(b"X-", b"\0\xff"))
    image = Image.frombytes("L", (len(rows),) * 2, levels)
    with replacing(path) as file:
        image.resize((len(rows) * scale,) * 2, Image.Resampling.NEAREST).save(file, "png")
