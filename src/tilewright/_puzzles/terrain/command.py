"""The command `fill`, and those that check."""

import json
from typing import TYPE_CHECKING, Any, cast

import click

import tilewright as tw
from tilewright._errors import printable
from tilewright._files.atomic import check_writable
from tilewright._files.writing import suffix_of
from tilewright._front import options, status
from tilewright._front.results import show_records
from tilewright._front.terminal import progress_bar, say, say_note
from tilewright._puzzles.terrain import flags
from tilewright._puzzles.terrain.check_commands import missing as missing
from tilewright._puzzles.terrain.check_commands import seams as seams

if TYPE_CHECKING:
    from tilewright._puzzles.terrain.conflict_text import Conflict
    from tilewright._puzzles.terrain.model import MapModel
    from tilewright._puzzles.terrain.painting import Painting

_MOST_SHOWN = 20  # rows or columns of a conflict that is drawn as text
_MOST_CLEARED = 20  # rectangles in a hint


@click.command(cls=flags.WrappingCommand)
@click.argument("tileset", metavar="FILE")
@click.option("--size", metavar="ROWSxCOLS", help="Make a new map.")
@flags.wangset
@click.option(
    "--pin",
    multiple=True,
    metavar="ROW,COL=GID",
    help="Fix a cell, counted from 0. In a new map, a GID is a tile's ID plus 1. May be repeated.",
)
@flags.layer
@click.option(
    "--clear",
    multiple=True,
    metavar="ROW,COL:ROW,COL",
    help="First empty the rectangle with these corners. May be repeated.",
)
@click.option(
    "--mend", is_flag=True, help="Replace painted tiles that have a bad seam or are in a conflict."
)
@click.option(
    "--share",
    multiple=True,
    metavar="NAME=PART",
    help="How much of the map a terrain has, such as Brick=0.4. May be repeated.",
)
@click.option("--patch", type=int, metavar="CELLS", help="About how wide a terrain's patches are.")
@flags.wrap("Make opposite edges fit.")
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
    mend: bool,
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

    rectangles, shares, tiles = (
        list(map(flags.read_rectangle, clear)),
        flags.read_shares(share),
        read_tileset(tileset),
    )
    if size is None and tiles.map is None:
        raise click.UsageError("Missing option '--size', which a tileset needs. A map does not.")
    wishes: dict[str, Any] = {"shares": shares, "patch": patch, "wrap": wrap, "clear": rectangles}
    loaded = tw.Tileset(tiles.name, tiles)
    puzzle = tw.TileFill(
        loaded, size, wangset=wangset, pins=flags.read_pins(pin), layer=layer, mend=mend, **wishes
    )
    model = cast("MapModel", model_of(puzzle))
    if output is not None:
        tiled_writer.check_output(output, model.painting)
        check_writable(output, [] if size is None else [tileset])
    for note in model.painting.notes:
        say_note(note)
    outcome = status.DONE
    try:
        with progress_bar("maps") as bar:
            laid = tw.solve(puzzle, progress=bar, **settings)
    except tw.Stopped as stop:
        if not stop.best:
            raise
        say(f"{stop}; the map is complete, but its shares are only the nearest so far")
        laid, outcome = stop.best[0], status.STOPPED
    if laid is None and size is not None:
        say(": ".join(["no such map exists", *puzzle.notes[:1]]))
        return status.IMPOSSIBLE
    if laid is None:
        _show_conflicts(model, as_json, output)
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
    return outcome


def _show_conflicts(model: "MapModel", as_json: bool, output: str | None) -> None:
    from tilewright._puzzles.terrain.conflicts import MOST_CONFLICTS

    painting, conflicts = model.painting, model.conflicts or []
    say("the map cannot be completed" + ". Cells are [row, column], from 0" * bool(conflicts))
    for conflict in conflicts:
        say_note("\n".join([printable(conflict.text), *_as_text(painting, conflict)]))
    if len(conflicts) == MOST_CONFLICTS:
        say_note(f"these are the first {MOST_CONFLICTS} conflicts; there may be more")
    if as_json:
        print(json.dumps({"conflicts": [conflict._asdict() for conflict in conflicts]}))
    if not any(conflict.painted or conflict.empty for conflict in conflicts):
        return
    if runs := flags.spell_rectangles(model.in_the_way()):
        say_note("--mend replaces painted tiles where it must, and leaves no bad seam in the layer")
    if 0 < len(runs) <= _MOST_CLEARED:
        say_note(f"to replace only those in the way here, add --clear {' --clear '.join(runs)}")
    if output is not None and suffix_of(output) == ".png":
        from tilewright._puzzles.terrain.check_pictures import draw_conflicts
        from tilewright._puzzles.terrain.tiled_writer import save_image

        save_image(draw_conflicts(painting, conflicts), output)
        say_note(f"drew the cells that conflict in {output}")
    else:
        say_note("-o FILE.png draws the cells that conflict")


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
    lines = ["  " + "".join(text.rjust(width) for text in line) for line in table]
    return [lines[0] + "    X painted, ? empty", *lines[1:]]
