"""The commands `seams` and `missing`."""

import json
from typing import Any

import click

from tilewright._errors import InputError, plural, printable, quote
from tilewright._files.atomic import check_writable
from tilewright._files.writing import suffix_of
from tilewright._front import options, status
from tilewright._front.terminal import say_note
from tilewright._puzzles.terrain import flags


def _check_picture(output: str | None, inputs: list[Any]) -> None:
    if output is not None:
        if suffix_of(output) != ".png":
            raise InputError(f"{output}: the picture is saved as .png")
        check_writable(output, inputs)


@click.command(cls=flags.WrappingCommand)
@click.argument("path", metavar="MAP")
@flags.layer
@flags.wangset
@flags.wrap("Check opposite edges too.")
@options.as_json
@options.output("Draw the bad seams in a .png file.")
def seams(
    path: str, layer: str | None, wangset: str | None, wrap: Any, as_json: bool, output: str | None
) -> int:
    """List the places where the tiles of a Tiled map do not fit.

    MAP is a .tmx or .tmj file. The exit status is 1 if it has a bad seam.
    """
    from tilewright._puzzles.terrain.lattice import Lattice
    from tilewright._puzzles.terrain.painting import painted
    from tilewright._puzzles.terrain.seams import BadSeams
    from tilewright._puzzles.terrain.tiled_reader import read_tileset

    if (tiles := read_tileset(path)).map is None:
        raise InputError(f"{path}: this is a tileset, not a map; `tilewright missing` checks it")
    painting = painted(tiles, layer, wangset)
    _check_picture(output, [path, *tiles.files])
    for note in painting.notes:
        say_note(note)
    labels, has_labels = painting.labels()
    checked, name = int(has_labels.sum()), quote(painting.terrain.name)
    if not checked:
        raise InputError(f"{path}: the layer has no tile of the terrain set {name} to check")
    if others := int((painting.gids != 0).sum()) - checked:
        say_note(f"not checked: {plural(others, 'tile')} without labels in {name}")
    if empty := int((painting.gids == 0).sum()):
        say_note(f"the layer has {plural(empty, 'empty cell')}")
    lattice = Lattice(painting.layout, painting.box[2:], painting.terrain.slots, wrap)
    bad = BadSeams(painting, lattice, labels, has_labels)
    if output is not None:
        from tilewright._puzzles.terrain.check_pictures import draw_seams
        from tilewright._puzzles.terrain.tiled_writer import save_image

        save_image(draw_seams(painting, (seam.cells for seam in bad), len(bad)), output)
    if as_json:
        found = [{"cells": seam.cells, "text": seam.describe(painting)} for seam in bad]
        print(json.dumps({"checked": checked, "seams": found}))
    else:
        total = plural(len(bad), "bad seam") if len(bad) else "no bad seam"
        print(f"{total} among {plural(checked, 'tile')}" + "; cells are [row, column]" * bool(bad))
        for seam in bad:
            print(printable(seam.describe(painting)))
    return status.IMPOSSIBLE if len(bad) else status.DONE


@click.command()
@click.argument("path", metavar="TILESET")
@click.option("--wangset", metavar="NAME", help="The terrain set.  [default: the first]")
@click.option("--all", "every_mix", is_flag=True, help="Also mix terrains that no tile mixes yet.")
@options.as_json
@options.output("Draw the missing tiles in a .png file.")
def missing(
    path: str, wangset: str | None, every_mix: bool, as_json: bool, output: str | None
) -> int:
    """List the tiles that a Tiled terrain set still lacks.

    TILESET is a .tsx or .tsj file, or a map that has one. The exit status is 1 if any are listed.
    """
    from tilewright._puzzles.terrain.missing import find_missing
    from tilewright._puzzles.terrain.painting import blank
    from tilewright._puzzles.terrain.tiled_reader import read_tileset

    start = blank(read_tileset(path), 1, wangset)
    tiles, terrain = start.tiles, start.terrain
    _check_picture(output, [path, *tiles.files])
    for note in start.notes:
        say_note(note)
    lacks = find_missing(tiles, terrain, every_mix)
    if output is not None:
        from tilewright._puzzles.terrain.check_pictures import draw_missing
        from tilewright._puzzles.terrain.tiled_writer import save_image

        save_image(draw_missing(tiles, terrain, lacks), output)
    names = [name for name, _ in terrain.colors]
    patterns = [pattern for mix in lacks.mixes for pattern in mix.patterns]
    if as_json:
        counts = {"possible": lacks.possible, "present": lacks.present, "unlisted": lacks.unlisted}
        print(
            json.dumps(counts | {"terrains": names, "missing": list(map(terrain.wangid, patterns))})
        )
    else:
        has = f"{quote(terrain.name)} has {lacks.present:,} of {plural(lacks.possible, 'pattern')}"
        print(printable(f"{has}; {plural(lacks.tiles, 'tile')} to draw"))
        for pattern in patterns:
            places = terrain.named({slot: {color} for slot, color in enumerate(pattern)})
            print(printable(", ".join(f"{place} {name}" for place, (name,) in places.items())))
    if lacks.unlisted:
        why = "there are too many" if every_mix else "the set may not need them; --all lists them"
        say_note(f"{plural(lacks.unlisted, 'missing pattern')} not listed: {why}")
    if lacks.never_laid:
        say_note(f"never laid, for a probability of 0: {plural(lacks.never_laid, 'pattern')}")
    return status.IMPOSSIBLE if patterns else status.DONE
