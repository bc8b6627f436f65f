"""The commands `edges` and `fill`."""

import json
import re
from typing import Any

import click

import tilewright as tw
from tilewright._cli import options, status
from tilewright._cli.results import show_records
from tilewright._cli.terminal import progress_bar, say
from tilewright._running.atomic import check_writable


@click.command()
@click.argument("sources", metavar="TILE...", nargs=-1, required=True)
@click.option("--flip", is_flag=True, help="Tiles may be laid mirrored too.")
@click.option("--check", is_flag=True, help="Print nothing; exit with 1 if a cell must go.")
@click.option(
    "--show",
    type=click.Choice(["tile", "floor"], case_sensitive=False),
    help="What -o writes.  [default: a floor for a picture, but a tile from PNG to PNG]",
)
@click.option(
    "--seed", type=int, default=0, metavar="S", help="Turn the floor's tiles another way."
)
@options.as_json
@options.output("Write the repaired tile (.txt, .png), or draw a floor (.svg, .png, .pdf).")
def edges(
    sources: tuple[str, ...],
    flip: bool,
    check: bool,
    show: str | None,
    seed: int,
    as_json: bool,
    output: str | None,
) -> int:
    """Find the fewest cells to uncolor so that a pattern crosses every edge.

    TILE is a pattern of X and - with / between its rows, a text file, or a PNG with a pixel for
    each cell. Several tiles are one set. Put -- before a pattern that starts with a dash.
    """
    from tilewright._formats import tile_files

    if check and output is not None:
        raise click.UsageError("--check only sets the exit status; it cannot be used with -o.")
    tiles = []
    for source in sources:
        tiles += tile_files.read_tiles(source)
        if tiles[-1].rule:
            say(f"note: in {source}, a pixel counts as colored if it is {tiles[-1].rule}")
    repair = tw.TileMatch(flip=flip).repair(*[tile.rows for tile in tiles])
    if check:
        return status.IMPOSSIBLE if repair.removals else status.DONE
    if output is not None:
        if len(sources) > 1 or not tile_files.holds_as_much(output, show, tiles[0]):
            check_writable(output, sources)
        tile_files.save_repair(repair, output, show, seed, tiles[0])
    report = tile_files.repair_report(repair, with_tiles=output is None)
    show_records(tile_files.repair_json(repair) if as_json else report, None, None)
    return status.DONE


def _pins(texts: tuple[str, ...]) -> dict[tuple[int, int], int]:
    pins: dict[tuple[int, int], int] = {}
    for text in texts:
        if not (match := re.fullmatch(r"(\d{1,9}),(\d{1,9})=(\d{1,12})", text.replace(" ", ""))):
            raise click.UsageError(f"A pin is ROW,COL=GID, such as 0,5=30, not {text!r}.")
        row, col, gid = map(int, match.groups())
        if pins.setdefault((row, col), gid) != gid:
            raise click.UsageError(f"Cell {row},{col} is pinned twice.")
    return pins


@click.command()
@click.argument("tileset")
@click.option("--size", required=True, metavar="ROWSxCOLS")
@click.option("--wangset", metavar="NAME", help="The terrain set.  [default: the first]")
@click.option(
    "--pin",
    multiple=True,
    metavar="ROW,COL=GID",
    help="Fix a cell, counted from 0. A GID is a tile's ID plus 1. May be repeated.",
)
@options.searching
@options.as_json
@options.output("Write a .tmx, .tmj or .png file.")
def fill(
    tileset: str,
    size: str,
    wangset: str | None,
    pin: tuple[str, ...],
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> int:
    """Lay a seamless random map from a Tiled tileset.

    TILESET is a .tsx or .tsj file, or a .tmx or .tmj map that has one.
    """
    from tilewright._formats import tiled_writer
    from tilewright._formats.tiled_reader import read_tileset

    tiles = read_tileset(tileset)
    if output is not None:
        tiled_writer.check_output(output, tiles)
        check_writable(output, [tileset])
    for reason in tiles._unread:
        say(f"note: skipped a tileset: {reason}")
    puzzle = tw.TileFill(tiles, size, wangset=wangset, pins=_pins(pin))
    if wangset is None and len(tiles.wangsets) > 1:
        first, *others = map(repr, tiles.wangsets)
        say(f"note: using the terrain set {first}; --wangset can choose {', '.join(others)}")
    with progress_bar("maps") as bar:
        laid = tw.solve(puzzle, progress=bar, **settings)
    if laid is None:
        say(": ".join(["no such map exists", *puzzle.notes]))
        return status.IMPOSSIBLE
    if settings["seed"] is None:
        say(f"note: the seed is {laid.seed}")
    if output is not None:
        tiled_writer.save_map(laid, output)
    if as_json:
        print(json.dumps({"tiles": laid.tiles, "seed": laid.seed}))
    elif output is None:
        show_records((",".join(map(str, row)) for row in laid.tiles), None, None)
    return status.DONE


COMMANDS = [edges, fill]
