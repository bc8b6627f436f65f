"""The command `challenges`."""

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

import click

import tilewright as tw
from tilewright._errors import plural, whole_number
from tilewright._front import options, status
from tilewright._front.terminal import progress_bar, say, say_note

if TYPE_CHECKING:
    from tilewright._puzzles.tiling.challenges import Challenge
    from tilewright._puzzles.tiling.design import Design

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
    from tilewright._puzzles.tiling.challenges import Deck
    from tilewright._puzzles.tiling.model import TilingModel

    whole_number(copies, "the number of copies", 1, MAX_COPIES)
    settings = checked(seed=choose_seed() if seed is None else seed, **limits)
    loaded = tw.load(puzzle, problem=number)
    if not isinstance(loaded, tw.TilingPuzzle):
        raise tw.InputError(f"{puzzle}: only a tiling puzzle has challenges")
    model = cast(TilingModel, model_of(loaded))
    if output is not None:
        _check_output(output, puzzle, model.design, copies)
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
        _show(made, model.design, as_json, output, paper)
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


def _check_output(output: str, source: str, design: "Design", copies: int) -> None:
    from tilewright._files.atomic import check_writable
    from tilewright._files.writing import is_json, is_picture
    from tilewright._puzzles.tiling.cards import check_cards

    if is_picture(output):
        check_cards(design, copies)
    else:
        is_json(output, "challenges are saved as .pdf, .svg, .png, .txt or .json")
    check_writable(output, [source])


def _show(
    made: list["Challenge"], design: "Design", as_json: bool, output: str | None, paper: str
) -> None:
    from tilewright._draw.colors import in_color
    from tilewright._files import writing
    from tilewright._puzzles.tiling.cards import card_pages, card_texts

    def lines(as_json: bool, in_terminal: bool = False) -> Iterator[str]:
        if as_json:
            return map(_json_line, made)
        return writing.spaced(card_texts(made, design, in_color if in_terminal else None), False)

    if output is not None and writing.is_picture(output):
        is_paged = writing.suffix_of(output) == ".pdf"
        writing.write_picture(output, card_pages(made, design, paper if is_paged else None))
    elif output is not None:
        writing.write_lines(output, lines(as_json or writing.is_json(output, "")))
    if output is None or (as_json and writing.is_picture(output)):
        sys.stdout.writelines(f"{line}\n" for line in lines(as_json, sys.stdout.isatty()))


def _json_line(challenge: "Challenge") -> str:
    fields = {
        "placed": list(map(vars, challenge.placed)),
        "difficulty": challenge.difficulty,
        "grade": challenge.grade,
        "solution": list(map(vars, challenge.solution.pieces)),
    }
    return json.dumps(fields)
