"""The command `wordsearch`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tilewright as tw
from tilewright._errors import blaming, whole_number
from tilewright._files.atomic import check_writable
from tilewright._files.reading import display_name, read_bytes, read_lines, taking_notes
from tilewright._files.writing import Options
from tilewright._front import options, status
from tilewright._front.terminal import say, say_note
from tilewright._puzzles.wordsearch.sheet import LABELS, LISTS, Sheet, read_sheet

if TYPE_CHECKING:
    from tilewright._puzzles.wordsearch.book import Book
    from tilewright._puzzles.wordsearch.lists.entries import WordList
    from tilewright._puzzles.wordsearch.model import WordSearchModel

_MASK_BYTES = 4 << 20


def _one_of(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


def _labels(_context: object, _flag: object, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in text for text in given):
        raise click.BadParameter(f"write NAME=TEXT, where NAME is one of {', '.join(LABELS)}")
    return {name.strip().lower(): text for name, text in (each.split("=", 1) for each in given)}


@click.command()
@click.argument("wordfile", nargs=-1, callback=options.matching_files)
@click.option("--words", metavar="LIST", help="The words, with commas between, in place of a file.")
@click.option("--as-typed", is_flag=True, help="Look for no title, numbering or clues in a file.")
@click.option("--encoding", metavar="NAME", help="Of a file that is neither Unicode nor Western.")
@click.option("--size", metavar="ROWSxCOLS", help="Or `smallest`.  [default: a comfortable square]")
@click.option(
    "--mask", metavar="SHAPE", help="Such as heart, star or tree; an image; or a text picture."
)
@click.option(
    "--level", type=_one_of("easy", "medium", "hard"), help="2, 4 or [default] 8 directions."
)
@click.option("--directions", metavar="LIST", help="Such as right,down,up-left.")
@click.option("--avoid", metavar="FILE", help="More words that must not turn up by chance.")
@click.option("--allow-rude", is_flag=True, help="Turn off the filter of rude words.")
@click.option(
    "--alphabet",
    metavar="LETTERS",
    help='The filler. In "a b c ch", ch takes one cell.  [default: the words\' letters]',
)
@click.option("--message", default="", metavar="TEXT", help="Spell this in the first unused cells.")
@click.option("--title", multiple=True, metavar="TEXT", help="Give one for each list.")
@click.option("--case", type=_one_of("upper", "lower"), default="upper", show_default=True)
@click.option("--strip-accents", is_flag=True, help="Write é as E in the grid. Ñ stays.")
@click.option("--seed", type=int, metavar="S", help="The same seed gives the same puzzle.")
@click.option("--copies", type=int, default=1, metavar="N", help="Different puzzles of each list.")
@click.option(
    "--show", type=_one_of("puzzle", "key", "both"), help="[default: both in a PDF, else puzzle]"
)
@click.option("--list", type=_one_of(*LISTS), help="What is under the grid.  [default: both]")
@click.option("--name-line", is_flag=True, help="Print a line for a name and a date.")
@click.option("--instructions", metavar="TEXT", help="Print this above the grid.")
@click.option("--type-size", type=float, metavar="POINTS", help="[default: what fits the page]")
@click.option("--page-numbers", is_flag=True)
@click.option("--keys-per-page", type=int, metavar="N", help="[default: 1]")
@click.option("--gutter", type=float, metavar="MM", help="More margin, where a book is bound.")
@click.option(
    "--label",
    "labels",
    multiple=True,
    callback=_labels,
    metavar="NAME=TEXT",
    help="Reword key, name, date, number, seed or another label. May be repeated.",
)
@options.paper
@click.option("--font", metavar="FONT", help="A font file, or an installed font's name.")
@options.method
@options.running
@options.memory_limit
@options.as_json
@options.output("Write a .pdf, .svg, .png, .txt, .csv or .json file.")
def wordsearch(
    wordfile: tuple[str, ...],
    words: str | None,
    as_typed: bool,
    encoding: str | None,
    mask: str | None,
    level: str | None,
    directions: str | None,
    avoid: str | None,
    title: tuple[str, ...],
    seed: int | None,
    copies: int,
    show: str | None,
    paper: str,
    font: str | None,
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> int:
    """Make a word search in which every word can be found exactly once, and nothing rude.

    WORDFILE is a list as text, CSV, JSON, .xlsx, .docx or .rtf, with or without clues; - is
    standard input. Several make a book.

    --time-limit is for all the puzzles together, and includes the search for a size that works.
    Without it, each puzzle gets 30 seconds, or 10 for --size smallest.
    """
    from tilewright._draw.fonts import MissingGlyphError
    from tilewright._engine.running.chance import choose_seed
    from tilewright._engine.running.run import Run
    from tilewright._engine.running.settings import checked
    from tilewright._puzzles.wordsearch import files
    from tilewright._puzzles.wordsearch.book import Book
    from tilewright._puzzles.wordsearch.puzzle import model_of_search

    if level and directions:
        raise click.UsageError("Use only one of --level and --directions.")
    wishes = {name: settings.pop(name) for name in vars(Sheet())}
    limits = {key: settings.pop(key) for key in ("method", "threads", "time_limit", "memory_limit")}
    sheet, sources = read_sheet(wishes), _sources(wordfile, words)
    whole_number(copies, "the number of copies", 1, files.MAX_COPIES)
    files.check_output(output or "", copies * max(1, len(sources)))
    if output is not None:
        check_writable(output, [*sources, mask, avoid, font])
    lists = [_read_list(source, encoding, as_typed) for source in sources] or [_typed(words or "")]
    settings["directions"] = level or ("hard" if directions is None else directions)
    settings["mask"] = None if mask is None else _mask(mask)
    settings["avoid"] = () if avoid is None else _avoided(avoid, encoding, as_typed)
    places = [f"{display_name(name)}: " for name in sources] if sources[1:] else [""]
    models = []
    for place, found, its in zip(places, lists, _titles(title, lists, sources), strict=True):
        with blaming(place, joint=""):
            puzzle = tw.WordSearch(found.for_puzzle(), title=its, **settings)
        lacks_clues = sheet.list == "clues" and not all(clue for _, clue in found.entries)
        unclued = ["a word without a clue is shown itself"] * lacks_clues
        for note in found.notes + puzzle.notes + unclued:
            say_note(place + note)
        models.append(model_of_search(puzzle))
    if seed is None:
        say_note(f"the seed is {(seed := choose_seed())}")

    run = Run(checked(**limits, seed=seed), models[0].noun)
    made: list[tw.WordGrid] = []
    for number, (place, model) in enumerate(zip(places, models, strict=True)):
        book = Book(model, run, made[-1].seed + 1 if made else seed)
        try:
            own = book.puzzles(copies, copies * (len(models) - number))
        except tw.Stopped as stop:
            say(f"{place}{stop}{'' if stop.count else _advice(model, book)}")
            return status.STOPPED
        if not own:
            size = _size_text(model)
            cause = "".join(f"; {finding} (--allow-rude)" for finding in model.findings)
            advice = cause + _advice(model, book)
            say(f"{place}impossible: no grid of {size} meets every rule{advice}")
            return status.IMPOSSIBLE
        if own[0].proved_smallest is not None:
            doubt = "" if own[0].proved_smallest else "the smallest found in time, not "
            say_note(f"{place}{len(own[0].grid)}x{len(own[0].grid[0])} is {doubt}proved smallest")
        made += own

    if output is not None:
        try:
            files.save(made, output, Options(show, paper, font, sheet=wishes))
        except MissingGlyphError as error:
            raise tw.InputError(f"{error}, or name its file with --font") from None
    if as_json:
        sys.stdout.writelines(f"{files.word_grid_json(each)}\n" for each in made)
    elif output is None:
        _print(made, show or "puzzle", sheet)
    return status.DONE


def _sources(files: tuple[str, ...], words: str | None) -> tuple[str, ...]:
    if files and words is not None:
        raise click.UsageError("Give WORDFILE or --words, not both.")
    if not files and words is None and (sys.stdin is None or sys.stdin.isatty()):
        raise click.UsageError("Give WORDFILE or --words.")
    return files or ("-",) * (words is None)


def _typed(text: str) -> "WordList":
    from tilewright._puzzles.wordsearch.lists.entries import WordList
    from tilewright._puzzles.wordsearch.lists.fields import split_typed

    return WordList([(entry, "") for entry in split_typed(text)])


def _text(source: str, encoding: str | None, as_typed: bool) -> str:
    from tilewright._puzzles.wordsearch.lists.documents import MAX_FILE_BYTES, text_in

    def hinted(text: str) -> str:
        is_about_encoding = "is not Unicode" in text or text.endswith("as UTF-8")
        return text + "; --encoding names another, such as cp1250" * is_about_encoding

    try:
        with taking_notes(lambda note: say_note(hinted(note))):
            data = read_bytes(source, MAX_FILE_BYTES)
            return text_in(data, display_name(source), encoding, as_typed)
    except tw.InputError as error:
        raise tw.InputError(hinted(str(error))) from None


def _read_list(source: str, encoding: str | None, as_typed: bool) -> "WordList":
    from tilewright._puzzles.wordsearch.lists.reader import read_list

    text = _text(source, encoding, as_typed)
    with blaming(display_name(source)):
        if not (found := read_list(text, as_typed)).entries:
            raise tw.InputError("there are no words" + "".join(f"; {n}" for n in found.notes[:1]))
    return found


def _avoided(source: str, encoding: str | None, as_typed: bool) -> list[str]:
    """Take the list both as it is typed and as it seems meant: to avoid too much does no harm."""
    from tilewright._puzzles.wordsearch.lists.reader import read_list

    text = _text(source, encoding, as_typed)
    with blaming(display_name(source)):
        return list(dict.fromkeys(_typed(text).words + read_list(text, as_typed).words))


def _mask(given: str) -> str:
    """A file comes before a shape of the same name."""
    from tilewright._puzzles.wordsearch.masks import SHAPES, is_image, no_such_shape

    if is_image(given) or (given.lower() in SHAPES and not os.path.isfile(given)):
        return given
    if given.isalpha() and not os.path.exists(given):
        raise tw.InputError(f"--mask: {no_such_shape(given)}")
    return "\n".join(read_lines(given, _MASK_BYTES))


def _titles(given: Sequence[str], lists: list["WordList"], sources: Sequence[str]) -> list[str]:
    """In a book, a list without a title takes its file's name."""
    if len(lists) == 1:
        return [given[-1] if given else lists[0].title]
    if len(given) == len(lists):
        return list(given)
    if given[1:]:
        raise click.UsageError("Give --title once for the book, or once for each list.")
    stems = [Path(source).stem.replace("_", " ") * (source != "-") for source in sources]
    own = [its.title or stem[:1].upper() + stem[1:] for its, stem in zip(lists, stems, strict=True)]
    return [": ".join(filter(None, [*given, its])) for its in own]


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
    return f"; {outcome} check {causes}" + ", or try --allow-rude" * (not model.allows_rude)


def _print(made: list["tw.WordGrid"], show: str, sheet: Sheet) -> None:
    from rich.console import Console

    from tilewright._puzzles.wordsearch.text import book_text

    lines = book_text(made, show, sheet)
    if not sys.stdout.isatty():
        sys.stdout.writelines(f"{line.plain}\n" for line in lines)
        return
    console = Console()
    for line in lines:
        console.print(line, soft_wrap=True)
