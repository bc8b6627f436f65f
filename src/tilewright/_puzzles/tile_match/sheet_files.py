"""A sheet's check as a report, as JSON, and as repaired images."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tilewright._errors import InputError, plural, printable, quote
from tilewright._files import writing
from tilewright._files.atomic import check_writable, replacing
from tilewright._puzzles.tile_match import art, files
from tilewright._puzzles.tile_match.sheet import SheetCheck, listed
from tilewright._puzzles.tile_match.stranding import Neighbor, Removal, Way

_UNTURNED = {
    Way(True, 0): "never turned, but mirrored left to right",
    Way(True, 2): "never turned, but mirrored top to bottom",
}


def summary(check: SheetCheck) -> str:
    """Say what was asked, since a tileset settles much of it."""
    first, plain = check.patches[0], sum(not way.mirrored for way in check.ways)
    turning = {1: "never turned", 2: "turned by half turns", 4: "turned any way"}[plain]
    if check.ways[-1].mirrored:
        turning = _UNTURNED[check.ways[-1]] if plain == 1 else f"{turning} and mirrored"
    beside = "each among its own copies" if check.is_alone else "any beside any"
    if check.sheet.terrain:
        beside = f"laid by the terrain set {quote(check.sheet.terrain.name)}"
    tiles = plural(len(check.patches), "tile")
    return f"{tiles} of {first.width}x{first.height} pixels, {beside}, {turning}"


def verdict(check: SheetCheck) -> str:
    removals = check.repair.removals
    if not removals:
        return "No pixel is stranded."
    tiles = listed(sorted({check.numbers[removal.tile] for removal in removals}))
    return f"{plural(len(removals), 'pixel')} to repaint, in {tiles}."


def report(check: SheetCheck) -> Iterator[str]:
    yield printable(summary(check))
    yield f"The pattern is whatever is {check.rule}."
    yield ""
    yield " tile  on border  stranded alone  in the set  first at x,y"
    for tile, own in enumerate(files.by_tile(check.repair)):
        counts = f"{_on_border(check, tile):9}  {check.alone(tile):14}  {len(own):10}"
        yield f"{check.numbers[tile]:5}  {counts}  {_reason(check, own[0]) if own else ''}".rstrip()
    yield ""
    yield verdict(check)
    bare = [n for tile, n in enumerate(check.numbers) if not _on_border(check, tile)]
    if bare and check.repair.removals and not check.is_alone and not check.sheet.terrain:
        yield (
            f"The pattern does not reach the border of {listed(bare)}, beside which every border "
            "pixel is stranded. --tiles chooses the tiles that are laid together."
        )


def _on_border(check: SheetCheck, tile: int) -> int:
    top, *middle, bottom = check.repair.before[tile]
    return "".join([top, bottom, *(row[0] + row[-1] for row in middle)]).count("X")


def _reason(check: SheetCheck, removal: Removal) -> str:
    def laid(neighbor: Neighbor) -> str:
        how = " mirrored" * neighbor.mirrored
        how += f" turned {neighbor.degrees}°" * bool(neighbor.degrees)
        return f"{neighbor.position}: tile {check.numbers[neighbor.tile]}{how}"

    patch, (row, col) = check.patches[removal.tile], removal.cell
    later = f" (in round {removal.round})" * (removal.round > 1)
    return f"{patch.left + col},{patch.top + row}  {'; '.join(map(laid, removal.neighbors))}{later}"


def json_lines(check: SheetCheck) -> Iterator[str]:
    def more(tile: int) -> dict[str, Any]:
        patch = check.patches[tile]
        counts = {"border": _on_border(check, tile), "alone": check.alone(tile)}
        return counts | {"image": patch.name, "x": patch.left, "y": patch.top}

    return files.repair_json(check.repair, check.numbers, more)


def save(check: SheetCheck, path: str, show: str | None, seed: int) -> None:
    """Write the repaired art, a picture, or the repaired patterns."""
    is_art = os.path.isdir(path) or writing.suffix_of(path) == ".png"
    show = show or ("floor" if writing.is_picture(path) and not is_art else "tile")
    if show == "tile" and is_art:
        _save_art(check, path)
        return
    check_writable(path, check.sheet.files)
    if not writing.suffix_of(path) and not os.path.exists(path):
        raise InputError(f"{path}: there is no such folder")
    if show == "tile":
        is_json = writing.is_json(path, "a sheet is saved as .png, .txt or .json, or in a folder")
        writing.write_lines(path, json_lines(check) if is_json else files.tile_lines(check.repair))
    elif writing.is_picture(path):
        from tilewright._puzzles.tile_match.sheet_picture import floor_page, marks_page

        page = floor_page(check, seed) if show == "floor" else marks_page(check)
        writing.write_picture(path, [page])
    else:
        raise InputError(f"{path}: a picture is drawn as .svg, .png or .pdf")


def _save_art(check: SheetCheck, path: str) -> None:
    """Each image may take its own place, but not that of any other input."""
    images = {patch.raster: Path(patch.name) for patch in check.patches}
    targets = dict.fromkeys(images, path)
    if os.path.isdir(path):
        targets = {raster: os.path.join(path, _as_png(name)) for raster, name in images.items()}
    elif len(images) > 1:
        raise InputError(f"{path}: the tiles are in {len(images)} images, so -o must be a folder")
    taken = set[str]()
    for raster, target in targets.items():
        if target.casefold() in taken:
            raise InputError(f"cannot write {target}: two of the images have that name")
        taken.add(target.casefold())
        check_writable(target, [file for file in check.sheet.files if file != images[raster]])
    art.repaint(check.patches, check.rule, files.by_tile(check.repair))
    for raster, target in targets.items():
        with replacing(target) as file:
            raster.write(file)


def _as_png(image: Path) -> str:
    return image.name if image.suffix.lower() == ".png" else f"{image.stem}.png"
