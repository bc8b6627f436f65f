"""The command `wordsearch`."""

import sys
from typing import TYPE_CHECKING, Any

import click

import tilewright as tw
from tilewright._errors import whole_number
from tilewright._files.atomic import check_writable
from tilewright._files.reading import display_name, read_lines
from tilewright._front import options, status
from tilewright._front.terminal import say
from tilewright._puzzles.wordsearch.word_list import doubts, split_entries

if TYPE_CHECKING:
    from tilewright._puzzles.wordsearch.book import Book
    from tilewright._puzzles.wordsearch.model import WordSearchModel

_LIST_BYTES = 4 << 20


def _one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


@click.command()
@click.argument("wordfile", required=False)
@click.option("--words", metavar="LIST", help="The words, with commas between, in place of a file.")
@click.option("--size", metavar="ROWSxCOLS", help="Or `smallest`.  [default: a comfortable square]")
@click.option("--mask", metavar="FILE", help="A text picture of the cells to use: # yes, . no.")
@click.option(
    "--level", type=_one_of("easy", "medium", "hard"), help="2, 4 or [default] 8 directions."
)
@click.option("--directions", metavar="LIST", help="Such as right,down,up-left.")
@click.option("--avoid", metavar="FILE", help="Words that must not be readable anywhere.")
@click.option("--alphabet", metavar="LETTERS", help="The filler.  [default: the words' letters]")
@click.option("--message", default="", metavar="TEXT", help="Spell this in the first unused cells.")
@click.option("--title", default="", metavar="TEXT")
@click.option("--case", type=_one_of("upper", "lower"), default="upper", show_default=True)
@click.option("--strip-accents", is_flag=True, help="Write é as E in the grid.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same puzzle.")
@click.option(
    "--copies", type=int, default=1, metavar="N", help="Make a book of different puzzles."
)
@click.option(
    "--show", type=_one_of("puzzle", "key", "both"), help="[default: both in a PDF, else puzzle]"
)
@click.option("--paper", type=_one_of("a4", "letter"), default="a4", show_default=True)
@click.option("--font", metavar="FONT", help="A font file, or an installed font's name.")
@options.method
@options.running
@options.memory_limit
@options.as_json
@options.output("Write a .pdf, .svg, .png, .txt, .csv or .json file.")
def wordsearch(
    wordfile: str | None,
    words: str | None,
    mask: str | None,
    level: str | None,
    directions: str | None,
    avoid: str | None,
    seed: int | None,
    copies: int,
    show: str | None,
    paper: str,
    font: str | None,
    method: str,
    threads: int | None,
    time_limit: float | None,
    memory_limit: str | None,
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> int:
    """Make a word search in which every word can be found exactly once.

    WORDFILE has one entry a line, or entries between commas, semicolons or tabs; - is standard
    input.

    --time-limit is for all the copies together, and includes the search for a size that works.
    Without it, each puzzle gets 30 seconds, or 10 for --size smallest.
    """
    from tilewright._engine.running.chance import choose_seed
    from tilewright._engine.running.settings import checked
    from tilewright._puzzles.wordsearch import files
    from tilewright._puzzles.wordsearch.book import Book
    from tilewright._puzzles.wordsearch.puzzle import model_of_search

    if level and directions:
        raise click.UsageError("Use only one of --level and --directions.")
    whole_number(copies, "the number of copies", 1, files.MAX_COPIES)
    if output is not None:
        files.check_output(output, copies)
        check_writable(output, [wordfile or ("-" if words is None else None), mask, avoid, font])
    entries = split_entries(_word_text(wordfile, words))
    if not entries and words is None:
        raise tw.InputError(f"{display_name(wordfile or '-')}: there are no words")
    puzzle = tw.WordSearch(
        entries,
        mask=None if mask is None else _read(mask),
        directions=level or ("hard" if directions is None else directions),
        avoid="" if avoid is None else _read(avoid),
        **settings,
    )
    for note in (doubts(entries) if words is None else []) + puzzle.notes:
        say(f"note: {note}")
    if seed is None:
        say(f"note: the seed is {(seed := choose_seed())}")

    model = model_of_search(puzzle)
    book = Book(model, checked(method, threads, time_limit, memory_limit, seed))
    try:
        made = book.puzzles(copies)
    except tw.Stopped as stop:
        say(f"{stop}{'' if stop.count else _advice(model, book)}")
        return status.STOPPED
    if not made:
        say(f"impossible: no grid of {_size_text(model)} meets every rule{_advice(model, book)}")
        return status.IMPOSSIBLE
    if made[0].proved_smallest is not None:
        side = len(made[0].grid)
        doubt = "" if made[0].proved_smallest else "the smallest found in time, not "
        say(f"note: {side}x{side} is {doubt}proved smallest")

    if output is not None:
        tw.save(made, output, show=show, paper=paper, font=font)
    if as_json:
        sys.stdout.writelines(f"{files.word_grid_json(each)}\n" for each in made)
    elif output is None:
        _print(made, show or "puzzle")
    return status.DONE


def _read(path: str) -> str:
    return "\n".join(read_lines(path, _LIST_BYTES))


def _word_text(wordfile: str | None, words: str | None) -> str:
    if wordfile is not None and words is not None:
        raise click.UsageError("Give WORDFILE or --words, not both.")
    if wordfile is None and words is None and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Give WORDFILE or --words.")
    return _read(wordfile or "-") if words is None else words


def _size_text(model: "WordSearchModel") -> str:
    if (field := model.field) is None:
        return "a generous size"
    is_full = len(field.cells) == field.rows * field.cols
    return f"{field.rows}x{field.cols}" if is_full else "this shape"


def _advice(model: "WordSearchModel", book: "Book") -> str:
    try:
        if size := book.working_size():
            return "; --size {}x{} works".format(*size)
        outcome = "no other size was found to work, so"
    except tw.Stopped:
        outcome = "no size was found to work in the time, so allow more time or room, or"
    causes = "--message" if model.lexicon.in_message else "--alphabet, --avoid and very short words"
    return f"; {outcome} check {causes}"


def _print(made: list["tw.WordGrid"], show: str) -> None:
    from rich.console import Console

    from tilewright._puzzles.wordsearch.text import book_text

    lines = book_text(made, show)
    if not sys.stdout.isatty():
        sys.stdout.writelines(f"{line.plain}\n" for line in lines)
        return
    console = Console()
    for line in lines:
        console.print(line, soft_wrap=True)
