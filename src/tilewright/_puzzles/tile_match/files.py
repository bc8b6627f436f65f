"""Tile patterns from text and PNG, and their repairs back to files."""

import itertools
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from tilewright._errors import InputError, blaming, choice, plural, quote
from tilewright._files import writing
from tilewright._files.atomic import replacing
from tilewright._files.images import open_image
from tilewright._files.reading import display_name, is_file, read_lines
from tilewright._puzzles.tile_match.puzzle import MAX_SIDE, Neighbor, TileRepair, read_pattern

ANSWER = TileRepair

_HALF = 128


@dataclass(frozen=True)
class TileFile:
    rows: tuple[str, ...]
    rule: str | None = None  # for a PNG: "dark" or "opaque"
    image: Any = None


def read_tiles(source: str) -> list[TileFile]:
    """Read an inline pattern, a PNG, or a text file, whose tiles have blank lines between them."""
    in_file = is_file(source)
    if not in_file and (writing.suffix_of(source)[1:].isalpha() or not {*source} & {*"Xx-"}):
        raise InputError(f"{source}: there is no such file, and it is not a pattern")
    if in_file and _is_png(source):
        with blaming(source):
            return [_read_png(source)]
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


def _is_png(path: str) -> bool:
    return writing.suffix_of(path) == ".png"


def _read_png(path: str) -> TileFile:
    image = open_image(path, MAX_SIDE**2)
    alpha = image.getchannel("A")
    rule = "opaque" if alpha.getextrema()[0] < _HALF else "dark"
    below, above = b"-X" if rule == "opaque" else b"X-"
    levels = (alpha if rule == "opaque" else image.convert("L")).tobytes()
    text = levels.translate(bytes([below] * _HALF + [above] * _HALF)).decode()
    rows = (text[start : start + image.width] for start in range(0, len(text), image.width))
    return TileFile(read_pattern(rows), rule, image)


def repair_json(repair: TileRepair) -> Iterator[str]:
    """Write an object for each tile."""
    for tile, rows in enumerate(repair.after):
        own = [removal for removal in repair.removals if removal.tile == tile]
        reasons = [
            {"cell": r.cell, "round": r.round, "neighbors": list(map(asdict, r.neighbors))}
            for r in own
        ]
        cells = sorted(removal.cell for removal in own)
        fields = {"uncolor": len(own), "cells": cells, "pattern": rows, "reasons": reasons}
        yield json.dumps(fields | {"tile": tile, "total": len(repair.removals)})


def repair_report(repair: TileRepair, with_tiles: bool) -> Iterator[str]:
    several = len(repair.after) > 1

    def laid(neighbor: Neighbor) -> str:
        how = [f"tile {neighbor.tile + 1}"] * several + ["mirrored"] * neighbor.mirrored
        return f"{neighbor.position}: {', '.join([*how, f'turned {neighbor.degrees}°'])}"

    yield f"{plural(len(repair.removals), 'cell')} to uncolor"
    if with_tiles:
        yield ""
        yield from _tile_lines(repair)
    if repair.removals:
        yield "\nEach [row, col], from 0, and the neighbors that strand it (turned clockwise):"
    for removal in repair.removals:
        where = f"tile {removal.tile + 1} " * several + str(list(removal.cell))
        yield f"round {removal.round}  {where}  {'; '.join(map(laid, removal.neighbors))}"


def _tile_lines(repair: TileRepair) -> Iterator[str]:
    for number, rows in enumerate(repair.after):
        yield from [""] * (number > 0)
        yield from rows


def holds_as_much(path: str, show: str | None, source: TileFile) -> bool:
    """Tell whether a repair, saved over the file that it came from, would lose only its cells."""
    if show == "floor" or writing.suffix_of(path).startswith(".json"):
        return False
    if source.image is None or not _is_png(path):
        return source.image is None and not writing.is_picture(path)
    from PIL import Image

    with suppress(OSError), Image.open(path) as image:
        return not image.mode.startswith("I") and getattr(image, "n_frames", 1) == 1
    return True


def save(repairs: Iterable[TileRepair], path: str, options: writing.Options) -> None:
    save_repair(writing.alone(repairs, path), path, options.show)


def save_repair(
    repair: TileRepair, path: str, show: str | None, seed: int = 0, source: TileFile | None = None
) -> None:
    """Write the repaired tiles, or a floor. A tile that came from a PNG keeps its other pixels."""
    suffix, from_png = writing.suffix_of(path), source is not None and source.image is not None
    is_picture = writing.is_picture(path)
    usual = "floor" if is_picture and not (suffix == ".png" and from_png) else "tile"
    if choice(show or usual, "what to show", ("tile", "floor")) == "floor":
        from tilewright._puzzles.tile_match.picture import floor_page

        if not is_picture:
            raise InputError(f"{path}: a floor is drawn as .svg, .png or .pdf")
        writing.write_picture(path, [floor_page(repair, seed)])
    elif suffix == ".png":
        image = _repaired_image(repair, source)
        with replacing(path) as file:
            image.save(file, "png")
    else:
        is_json = writing.is_json(path, "a tile is saved as .txt, .png or .json")
        writing.write_lines(path, repair_json(repair) if is_json else _tile_lines(repair))


def _repaired_image(repair: TileRepair, source: TileFile | None) -> Any:
    from PIL import Image

    if len(repair.after) > 1:
        raise InputError("a PNG holds one tile: save a set as .txt, or draw it with --show floor")
    if source is None or source.image is None:
        levels = "".join(repair.after[0]).encode().translate(bytes.maketrans(b"X-", b"\0\xff"))
        return Image.frombytes("L", (len(repair.after[0]),) * 2, levels)
    image = source.image.copy()
    for row, col in (removal.cell for removal in repair.removals):
        image.putpixel((col, row), (0,) * 4 if source.rule == "opaque" else (255,) * 4)
    return image
