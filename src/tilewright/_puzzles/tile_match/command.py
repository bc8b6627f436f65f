"""The command `edges`."""

from typing import TYPE_CHECKING, Any

import click

import tilewright as tw
from tilewright._errors import InputError
from tilewright._files.atomic import check_writable
from tilewright._front import options, status
from tilewright._front.results import show_records
from tilewright._front.terminal import say
from tilewright._puzzles.tile_match import files

if TYPE_CHECKING:
    from tilewright._puzzles.tile_match.art import Rule
    from tilewright._puzzles.tile_match.sheet import SheetCheck

_PIXELS = click.IntRange(0, 1 << 16)
_FOR_IMAGES = ("color", "background", "tolerance")
_FOR_CUTTING = ("tile_size", "margin", "spacing")
_FOR_TILESETS = ("tileset", "wangset")
_FOR_SHEETS = ("tiles", "alone", "mixed")


@click.command()
@options.sources("TILE...")
@click.option(
    "--rotate/--no-rotate",
    default=None,
    help="Whether tiles are laid turned.  [default: they are, or as a tileset says]",
)
@click.option("--flip/--no-flip", default=None, help="Whether tiles may be laid mirrored too.")
@click.option("--tile-size", metavar="WIDTH[xHEIGHT]", help="Cut a sprite sheet into such tiles.")
@click.option("--margin", type=_PIXELS, metavar="N", help="Pixels before a sheet's first tile.")
@click.option("--spacing", type=_PIXELS, metavar="N", help="Pixels between its tiles.")
@click.option(
    "--color", multiple=True, metavar="C", help="A color of the pattern. May be repeated."
)
@click.option(
    "--background",
    metavar="C",
    help="A color, or `transparent`. Without --color, all else is the pattern.",
)
@click.option(
    "--tolerance",
    type=click.IntRange(0, 255),
    metavar="N",
    help="By how much red, green and blue may each differ from those colors.",
)
@click.option("--tiles", metavar="LIST", help="Which of a sheet's tiles, from 0, such as 0-5,8.")
@click.option("--alone", is_flag=True, help="Each of a sheet's tiles lies among its own copies.")
@click.option("--mixed", is_flag=True, help="Any lies beside any, whatever its terrains.")
@click.option("--wangset", metavar="NAME", help="The terrain set to lay by.  [default: the first]")
@click.option("--tileset", metavar="NAME", help="Which of a map's.  [default: the first]")
@click.option("--check", is_flag=True, help="Print nothing; exit with 1 if a cell must go.")
@click.option(
    "--show",
    type=click.Choice(["tile", "floor", "marks"], case_sensitive=False),
    help="What -o writes: the repaired tiles, a floor, or a sheet with its stranded pixels "
    "marked.  [default: a floor for a picture, but the tiles from PNG to PNG]",
)
@click.option(
    "--seed", type=int, default=0, metavar="S", help="Turn the floor's tiles another way."
)
@options.as_json
@options.output("Write the repaired tiles (.txt, .png, a folder), or draw (.svg, .png, .pdf).")
def edges(
    sources: tuple[str, ...],
    check: bool,
    show: str | None,
    seed: int,
    as_json: bool,
    output: str | None,
    **flags: Any,
) -> int:
    """Find the fewest cells to uncolor so that a pattern crosses every edge.

    TILE is a pattern of X and - with / between its rows, a text file, or a PNG with a pixel for
    each cell. Several tiles are one set. Put -- before a pattern that starts with a dash.

    TILE may also be a sprite sheet, given with --tile-size, or a tileset or map of Tiled.
    """
    if check and output is not None:
        raise click.UsageError("--check only sets the exit status; it cannot be used with -o.")
    is_tiled = any(map(files.is_tiled, sources))
    if is_tiled or flags["tile_size"] is not None:
        from tilewright._puzzles.tile_match import sheet_files

        checked = _check_sheet(sources, is_tiled, flags)
        repair = checked.repair
        if output is not None:
            sheet_files.save(checked, output, show, seed)
        lines = sheet_files.json_lines(checked) if as_json else sheet_files.report(checked)
        if check or as_json:
            say(f"note: {sheet_files.summary(checked)}")
    else:
        flags["show marks"] = show == "marks"
        for_sheets = ("show marks", *_FOR_CUTTING, *_FOR_TILESETS, *_FOR_SHEETS)
        _refuse(flags, for_sheets, "is for a sheet with --tile-size, or for a tileset")
        tiles = _read_tiles(sources, flags)
        judge = tw.TileMatch(flip=flags["flip"], rotate=flags["rotate"] is not False)
        repair = judge.repair(*[tile.rows for tile in tiles])
        if output is not None:
            if len(sources) > 1 or not files.holds_as_much(output, show, tiles[0]):
                check_writable(output, sources)
            files.save_repair(repair, output, show, seed, tiles[0])
        lines = files.repair_json(repair) if as_json else files.report(repair, output is None)
    if check:
        return status.IMPOSSIBLE if repair.removals else status.DONE
    show_records(lines, None, None)
    return status.DONE


def _given(flags: dict[str, Any], names: tuple[str, ...]) -> list[str]:
    given = (name for name in names if flags[name] is not False and flags[name] not in (None, ()))
    return [f"--{name.replace('_', '-')}" for name in given]


def _refuse(flags: dict[str, Any], names: tuple[str, ...], reason: str) -> None:
    if given := _given(flags, names):
        raise click.UsageError(f"{given[0]} {reason}.")


def _rule(flags: dict[str, Any]) -> "Rule":
    from tilewright._puzzles.tile_match.art import read_rule

    return read_rule(flags["color"], flags["background"], flags["tolerance"] or 0)


def _read_tiles(sources: tuple[str, ...], flags: dict[str, Any]) -> list[files.TileFile]:
    tiles, rule = [], _rule(flags) if _given(flags, _FOR_IMAGES) else None
    for source in sources:
        tiles += files.read_tiles(source, rule)
        if tiles[-1].art and rule is None:
            say(f"note: in {source}, a pixel counts as colored if it is {tiles[-1].art[1]}")
    if not (patches := [tile.art[0] for tile in tiles if tile.art]):
        _refuse(flags, _FOR_IMAGES, "is for an image, not for a pattern of X and -")
    elif rule is not None:
        rule.check(patches)
    return tiles


def _check_sheet(sources: tuple[str, ...], is_tiled: bool, flags: dict[str, Any]) -> "SheetCheck":
    from tilewright._puzzles.tile_match import art, sheet

    if len(sources) > 1:
        raise InputError("a sheet or a tileset is checked on its own, so give only one file")
    if len(given := _given(flags, ("alone", "mixed", "wangset"))) > 1:
        raise click.UsageError(f"{given[0]} cannot be used with {given[1]}.")
    rule, laying = _rule(flags), sheet.Laying(*(flags[name] for name in sheet.Laying._fields))
    if is_tiled:
        _refuse(flags, _FOR_CUTTING, "is for an image; a tileset has its own")
        read = sheet.read_tiled(sources[0], laying, flags["tileset"])
    else:
        _refuse(flags, _FOR_TILESETS, "is for a file of Tiled")
        gaps = flags["margin"] or 0, flags["spacing"] or 0
        grid = sheet.Grid(*sheet.read_tile_size(flags["tile_size"]), *gaps)
        read = sheet.read_sheet(sources[0], grid)
    try:
        checked = sheet.check_sheet(read, rule, laying, flags["tiles"])
    finally:  # A wrong tile size may be what explains an error.
        for note in read.notes:
            say(f"note: {note}")
    if not rule.is_stated:
        say(
            f"note: a pixel counts as the pattern if it is {checked.rule}; --color or --background "
            f"can say otherwise. The commonest are {' '.join(art.common_colors(checked.patches))}"
        )
    return checked
