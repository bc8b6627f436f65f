"""The command `challenges`."""

import sys
from functools import partial
from typing import Any, cast

import click

import tilewright as tw
from tilewright._draw.colors import in_color
from tilewright._errors import plural, whole_number
from tilewright._files.atomic import check_writable
from tilewright._files.writing import Options, is_json, is_picture, write_lines, write_picture
from tilewright._front import options, status
from tilewright._front.results import print_lines
from tilewright._front.terminal import progress_bar, say, say_note

MAX_COPIES = 1000


@click.command()
@click.argument("puzzle")
@click.option("--copies", type=int, default=6, show_default=True, metavar="N", help="How many.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same challenges.")
@options.paper
@options.problem
@options.running
@options.memory_limit
@options.as_json
@options.output("Draw cards as .pdf, .svg or .png, or write a .txt or .json file.")
def challenges(
    puzzle: str,
    copies: int,
    seed: int | None,
    paper: str,
    number: int | None,
    as_json: bool,
    output: str | None,
    **limits: Any,
) -> int:
    """Make challenge cards for a tiling puzzle.

    Each is a starting position with exactly one solution and no needless piece. The easiest comes
    first. PUZZLE is a file, - for standard input, or an example's name.
    """
    from tilewright._engine.puzzle import model_of
    from tilewright._engine.running.chance import choose_seed
    from tilewright._engine.running.run import Run
    from tilewright._engine.running.settings import checked
    from tilewright._puzzles.tiling import cards
    from tilewright._puzzles.tiling.challenges import Deck
    from tilewright._puzzles.tiling.model import TilingModel

    whole_number(copies, "the number of copies", 1, MAX_COPIES)
    settings = checked(seed=choose_seed() if seed is None else seed, **limits)
    loaded = tw.load(puzzle, problem=number)
    if not isinstance(loaded, tw.TilingPuzzle):
        raise tw.InputError(f"{puzzle}: only a tiling puzzle has challenges")
    model = cast(TilingModel, model_of(loaded))
    if output is not None:
        if is_picture(output):
            cards.check_cards(model.design, copies)
        else:
            is_json(output, "challenges are saved as .pdf, .svg, .png, .txt or .json")
        check_writable(output, [puzzle])
    for note in loaded.notes + [f"the seed is {settings.seed}"] * (seed is None):
        say_note(note)

    stop = None
    with progress_bar("challenges") as bar:
        deck = Deck(model, Run(settings._replace(progress=bar), "challenge"), copies)
        try:
            deck.fill()
        except tw.Stopped as stopped:
            stop = stopped
    if made := deck.challenges():
        lines = partial(cards.card_lines, made, model.design)
        if output is not None and is_picture(output):
            pages = cards.card_pages(made, model.design, Options(paper=paper).paper_of(output))
            write_picture(output, pages)
        elif output is not None:
            write_lines(output, lines(as_json or is_json(output, ""), None))
        if output is None or (as_json and is_picture(output)):
            print_lines(lines(as_json, in_color if sys.stdout.isatty() else None))
    if deck.images:
        different = plural(len(made) - deck.images, "challenge")
        say_note(f"up to symmetry there is room for only {different}; the rest are images")
    if stop is not None:
        raise stop
    if len(made) == copies:
        return status.DONE
    if made:
        say(f"the puzzle has only {plural(len(made), 'challenge')}, not {copies:,}")
    elif deck.is_solvable:
        say("no challenge: no position with a piece left to place has exactly one solution")
    else:
        say("no solution, and so no challenge")
    return status.IMPOSSIBLE
