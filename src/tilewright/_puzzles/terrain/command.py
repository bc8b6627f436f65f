"""The commands `fill`, `seams` and `missing`."""

import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

import tilewright as tw
from tilewright._errors import InputError, plural, printable, quote
from tilewright._files.atomic import check_writable
from tilewright._files.writing import suffix_of
from tilewright._front import options, status
from tilewright._front.results import show_records
from tilewright._front.terminal import progress_bar, say, say_note

if TYPE_CHECKING:
    from tilewright._puzzles.terrain.model import Conflict, MapModel
    from tilewright._puzzles.terrain.painting import Painting

_Command = TypeVar("_Command", bound=Callable[..., Any])

_CELL = r"(-?\d{1,9}),(-?\d{1,9})"
_MOST_SHOWN = 20  # rows or columns of a conflict that is drawn as text

_wangset = click.option(
    "--wangset", metavar="NAME", help="The terrain set.  [default: the most painted, or the first]"
)
_layer = click.option(
    "--layer", metavar="NAME", help="The map's layer.  [default: the lowest that has terrain]"
)


def _wrap(help_text: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--wrap",
        type=click.Choice(["both", "horizontal", "vertical"], case_sensitive=False),
        is_flag=False,
        flag_value="both",
        callback=lambda _context, _flag, axis: axis == "both" or axis or False,
        help=f"{help_text}  [alone: both]",
    )


def _pins(texts: tuple[str, ...]) -> dict[tuple[int, int], int]:
    pins: dict[tuple[int, int], int] = {}
    for text in texts:
        if not (match := re.fullmatch(_CELL + r"=(\d{1,12})", text.replace(" ", ""))):
            raise click.UsageError(f"A pin is ROW,COL=GID, such as 0,5=30, not {text!r}.")
        row, col, gid = map(int, match.groups())
        if pins.setdefault((row, col), gid) != gid:
            raise click.UsageError(f"Cell {row},{col} is pinned twice.")
    return pins


def _rectangle(text: str) -> tuple[tuple[int, int], tuple[int, int]]:
    if not (match := re.fullmatch(f"{_CELL}(?::{_CELL})?", text.replace(" ", ""))):
        raise click.UsageError(f"A rectangle is ROW,COL:ROW,COL, such as 0,5:9,14, not {text!r}.")
    top, left, bottom, right = match.groups()
    return (int(top), int(left)), (int(bottom or top), int(right or left))


def _shares(texts: tuple[str, ...]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for text in texts:
        name, _, number = text.rpartition("=")
        match = re.fullmatch(r"\s*(\d{1,9}(?:[.,]\d*)?|[.,]\d+)\s*(%?)\s*", number)
        if not name or not match:
            raise click.UsageError(
                f"A share is NAME=PART, such as Brick=0.4 or Brick=40%, not {text!r}."
            )
        if name in shares:
            raise click.UsageError(f"The share of {name!r} is given twice.")
        shares[name] = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return shares


@click.command()
@click.argument("tileset", metavar="FILE")
@click.option("--size", metavar="ROWSxCOLS", help="Make a new map.")
@_wangset
@click.option(
    "--pin",
    multiple=True,
    metavar="ROW,COL=GID",
    help="Fix a cell, counted from 0. In a new map, a GID is a tile's ID plus 1. May be repeated.",
)
@_layer
@click.option(
    "--clear",
    multiple=True,
    metavar="ROW,COL:ROW,COL",
    help="First empty the rectangle with these corners. May be repeated.",
)
@click.option(
    "--share",
    multiple=True,
    metavar="NAME=PART",
    help="How much of the map a terrain has, such as Brick=0.4. May be repeated.",
)
@click.option("--patch", type=int, metavar="CELLS", help="About how wide a terrain's patches are.")
@_wrap("Make opposite edges fit.")
@options.searching
@options.as_json
@options.output("Write a .tmx, .tmj or .png file. Without --size, it may be FILE itself.")
def fill(
    tileset: str,
    size: str | None,
    wangset: str | None,
    pin: tuple[str, ...],
    layer: str | None,
    clear: tuple[str, ...],
    share: tuple[str, ...],
    patch: int | None,
    wrap: Any,
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> int:
    """Fill the empty cells of a Tiled map, or lay a new one.

    FILE is a .tmx or .tmj map. All that is painted stays, and so does everything else in the file.
    With --size, a new map is made, and FILE may also be a .tsx or .tsj tileset.
    """
    from tilewright._engine.puzzle import model_of
    from tilewright._puzzles.terrain import tiled_writer
    from tilewright._puzzles.terrain.tiled_reader import read_tileset

    rectangles, shares, tiles = list(map(_rectangle, clear)), _shares(share), read_tileset(tileset)
    if size is None and tiles.map is None:
        raise click.UsageError("Missing option '--size', which a tileset needs. A map does not.")
    wishes: dict[str, Any] = {"shares": shares, "patch": patch, "wrap": wrap, "clear": rectangles}
    loaded = tw.Tileset(tiles.name, tiles)
    puzzle = tw.TileFill(loaded, size, wangset=wangset, pins=_pins(pin), layer=layer, **wishes)
    model = cast("MapModel", model_of(puzzle))
    if output is not None:
        tiled_writer.check_output(output, model.painting)
        check_writable(output, [] if size is None else [tileset])
    for note in model.painting.notes:
        say_note(note)
    with progress_bar("maps") as bar:
        laid = tw.solve(puzzle, progress=bar, **settings)
    if laid is None and size is not None:
        say(": ".join(["no such map exists", *puzzle.notes[:1]]))
        return status.IMPOSSIBLE
    if laid is None:
        _show_conflicts(model.painting, model.conflicts or [], as_json, output)
        return status.IMPOSSIBLE
    for note in laid.notes:
        say_note(note)
    if settings["seed"] is None:
        say_note(f"the seed is {laid.seed}")
    if output is not None:
        tiled_writer.save_map(laid, output)
    if as_json:
        origin = {} if size is not None else {"origin": model.painting.box[:2]}
        print(json.dumps({"tiles": laid.tiles, "seed": laid.seed} | origin))
    elif output is None:
        show_records((",".join(map(str, row)) for row in laid.tiles), None, None)
        if size is None:
            say_note("the map is unchanged; -o FILE saves it filled")
    return status.DONE


def _show_conflicts(
    painting: "Painting", conflicts: "list[Conflict]", as_json: bool, output: str | None
) -> None:
    from tilewright._puzzles.terrain.conflicts import MOST_CONFLICTS

    say("the map cannot be completed" + ". Cells are [row, column], from 0" * bool(conflicts))
    for conflict in conflicts:
        say_note("\n".join([printable(conflict.text), *_as_text(painting, conflict)]))
    if len(conflicts) == MOST_CONFLICTS:
        say_note(f"these are the first {MOST_CONFLICTS} conflicts; there may be more")
    if as_json:
        print(json.dumps({"conflicts": [conflict._asdict() for conflict in conflicts]}))
    if not any(conflict.empty for conflict in conflicts):
        return
    if output is not None and suffix_of(output) == ".png":
        from tilewright._puzzles.terrain.check_pictures import draw_conflicts
        from tilewright._puzzles.terrain.tiled_writer import save_image

        save_image(draw_conflicts(painting, conflicts), output)
        say_note(f"drew the cells that conflict in {output}")
    else:
        say_note("X is painted and ? is empty; -o FILE.png draws them, and --clear empties cells")


def _as_text(painting: "Painting", conflict: "Conflict") -> list[str]:
    marks = dict.fromkeys(conflict.empty, "?") | dict.fromkeys(conflict.painted, "X")
    if not marks or max((box := painting.around(marks))[2:]) > _MOST_SHOWN:
        return []
    cols, gids = range(box.left, box.right), painting.gids[painting.box.part(box)].tolist()
    table = [["", *map(str, cols)]]
    for row, its in enumerate(gids, box.top):
        cells = zip(cols, its, strict=True)
        table.append(
            [str(row), *(marks.get((row, col), "#" if gid else ".") for col, gid in cells)]
        )
    width = 1 + max(len(text) for line in table for text in line)
    return ["  " + "".join(text.rjust(width) for text in line) for line in table]


def _check_picture(output: str | None, inputs: list[Any]) -> None:
    if output is not None:
        if suffix_of(output) != ".png":
            raise InputError(f"{output}: the picture is saved as .png")
        check_writable(output, inputs)


@click.command()
@click.argument("path", metavar="MAP")
@_layer
@_wangset
@_wrap("Check opposite edges too.")
@options.as_json
@options.output("Draw the bad seams in a .png file.")
def seams(
    path: str, layer: str | None, wangset: str | None, wrap: Any, as_json: bool, output: str | None
) -> int:
    """List the places where the tiles of a Tiled map do not fit.

    MAP is a .tmx or .tmj file. The exit status is 1 if it has a bad seam.
    """
    from tilewright._puzzles.terrain.lattice import Lattice, read_wrap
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
    lattice = Lattice(painting.layout, painting.box[2:], painting.terrain.slots, read_wrap(wrap))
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
