"""The command `fill`."""

import json
import re
from typing import Any

import click

import tilewright as tw
from tilewright._files.atomic import check_writable
from tilewright._front import options, status
from tilewright._front.results import show_records
from tilewright._front.terminal import progress_bar, say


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
    from tilewright._puzzles.terrain import tiled_writer
    from tilewright._puzzles.terrain.tiled_reader import read_tileset

    tiles = read_tileset(tileset)
    if output is not None:
        tiled_writer.check_output(output, tiles)
        check_writable(output, [tileset])
    for reason in tiles.unread:
        say(f"note: skipped a tileset: {reason}")
    puzzle = tw.TileFill(tw.Tileset(tiles.name, tiles), size, wangset=wangset, pins=_pins(pin))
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
