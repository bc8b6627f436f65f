"""The command `edges`."""

import click

import tilewright as tw
from tilewright._files.atomic import check_writable
from tilewright._front import options, status
from tilewright._front.results import show_records
from tilewright._front.terminal import say
from tilewright._puzzles.tile_match import files


@click.command()
@options.sources("TILE...")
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
    if check and output is not None:
        raise click.UsageError("--check only sets the exit status; it cannot be used with -o.")
    tiles = []
    for source in sources:
        tiles += files.read_tiles(source)
        if tiles[-1].rule:
            say(f"note: in {source}, a pixel counts as colored if it is {tiles[-1].rule}")
    repair = tw.TileMatch(flip=flip).repair(*[tile.rows for tile in tiles])
    if check:
        return status.IMPOSSIBLE if repair.removals else status.DONE
    if output is not None:
        if len(sources) > 1 or not files.holds_as_much(output, show, tiles[0]):
            check_writable(output, sources)
        files.save_repair(repair, output, show, seed, tiles[0])
    report = files.repair_report(repair, with_tiles=output is None)
    show_records(files.repair_json(repair) if as_json else report, None, None)
    return status.DONE
