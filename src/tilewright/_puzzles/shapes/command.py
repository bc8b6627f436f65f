"""The commands `label` and `shapes`."""

import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

import click

import tilewright as tw
from tilewright._files.atomic import check_writable
from tilewright._files.writing import is_picture
from tilewright._front import options
from tilewright._front.results import also_printed, show_count, show_records
from tilewright._front.terminal import say
from tilewright._grids.grid import GRIDS, KINDS
from tilewright._puzzles.shapes import files
from tilewright._puzzles.shapes.families import check_request, describe
from tilewright._puzzles.shapes.shape import Shape, panel_of, title_of

_kind = click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default="free",
    show_default=True,
    help="Free shapes may be rotated and reflected, one-sided ones rotated, fixed ones neither.",
)
_output = options.output("Draw a sheet (.svg, .png, .pdf), or write lines (.txt, .json).")


@click.command()
@options.sources("SHAPE...")
@click.option("--grid", type=click.Choice(list(GRIDS), case_sensitive=False), default="square")
@_kind
@options.as_json
@_output
@options.paper
def label(
    sources: tuple[str, ...], grid: str, kind: str, as_json: bool, output: str | None, paper: str
) -> None:
    """Print the label of each shape.

    SHAPE is a picture with / between its rows, such as '##../..##', a label, a file that holds
    either, or - for standard input. Put -- before a picture that starts with a dash.
    """
    as_json = _wants_json(output, sources) or as_json
    found = [shape for source in sources for shape in files.read_shapes(source, grid)]
    if output is not None and is_picture(output):
        files.write_sheet(found, output, kind, paper=paper)
        output = None
    if watched := sys.stderr.isatty():
        _show_gallery(found, kind, on_stderr=True)
    for shape in found:
        if shape.connected_by is None:
            say(f"note: {shape.label(kind)[:60]} is disconnected")
        elif title_of(shape) and not (watched or as_json):
            say(f"note: {title_of(shape)} has the label {shape.label(kind)}")
    show_records(files.lines_of(found, kind, as_json), output, None)


@click.command()
@click.argument("family")
@click.argument("size", metavar="N", type=int)
@click.option("--count", "only_count", is_flag=True, help="Print only how many there are.")
@_kind
@click.option("--no-holes", is_flag=True, help="Leave out the shapes that have holes.")
@options.running
@options.long_run
@options.as_json
@_output
@options.paper
def shapes(
    family: str,
    size: int,
    only_count: bool,
    kind: str,
    no_holes: bool,
    as_json: bool,
    output: str | None,
    paper: str,
    **limits: Any,
) -> None:
    """List or count the shapes of N cells.

    FAMILY is polyominoes, hinged (also polyplets or polykings), polyhexes, polyiamonds or
    polycubes. A terminal gets pictures, and a pipe one label a line.
    """
    from tilewright._engine.running.settings import checked
    from tilewright._puzzles.shapes.listing import listed_shapes

    if only_count:
        if output is not None:
            raise click.UsageError("--count prints a number; it cannot be used with -o.")
        count = partial(tw.count_shapes, family, size, kind, holes=not no_holes, **limits)
        show_count(count, as_json, "shapes")
        return

    if (limits["checkpoint"], limits["cluster"]) != (None, None):
        raise click.UsageError("--checkpoint and --cluster are for --count.")
    members, size = check_request(family, size, kind)
    as_json = _wants_json(output) or as_json
    found = listed_shapes(members, size, kind, not no_holes, checked(**limits))
    if output is not None and is_picture(output):
        title = describe(members, size, kind, not no_holes)
        if as_json:
            found = also_printed(found, lambda shape: files.lines_of([shape], kind, True))
        files.write_sheet(files.tidied(found), output, kind, title, paper)
    elif output is None and sys.stdout.isatty() and not as_json:
        _show_gallery(files.tidied(found), kind, on_stderr=False)
    else:
        show_records(files.lines_of(found, kind, as_json), output, None)


def _wants_json(output: str | None, sources: Iterable[str] = ()) -> bool:
    if output is None:
        return False
    check_writable(output, sources)
    return not is_picture(output) and files.wants_json(output)


def _show_gallery(found: Iterable[Shape], kind: str, on_stderr: bool) -> None:
    from rich.console import Console

    from tilewright._draw.terminal import show_gallery

    show_gallery((panel_of(shape, kind) for shape in found), Console(stderr=on_stderr))
