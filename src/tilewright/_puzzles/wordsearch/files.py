"""Word searches as text, CSV, JSON and pictures."""

import csv
import io
import itertools
import json
from collections.abc import Iterable, Sequence

from tilewright._draw.papers import PAPERS
from tilewright._errors import InputError, check_limit, choice
from tilewright._files import writing
from tilewright._files.atomic import replacing
from tilewright._puzzles.wordsearch.answer import WordGrid
from tilewright._puzzles.wordsearch.sheet import Sheet, prompt, read_sheet

ANSWER = WordGrid
SIDES = ("puzzle", "key", "both")
MAX_COPIES = 1000


def check_output(path: str, copies: int) -> None:
    suffix = writing.suffix_of(path)
    if not writing.is_picture(path) and suffix != ".csv":
        writing.is_json(path, "a word search is saved as .pdf, .svg, .png, .txt, .csv or .json")
    if suffix in (".svg", ".png") and copies > 1:
        raise InputError(f"{path}: this holds one puzzle; save several as .pdf")
    check_limit(copies, MAX_COPIES, "puzzles in a file")


def save(grids: Iterable[WordGrid], path: str, options: writing.Options) -> None:
    puzzles, (show, paper, font) = list(itertools.islice(grids, MAX_COPIES + 1)), options[:3]
    check_output(path, len(puzzles))
    suffix = writing.suffix_of(path)
    show = choice(show or ("both" if suffix == ".pdf" else "puzzle"), "what to show", SIDES)
    paper, sheet = choice(paper, "the paper", PAPERS), read_sheet(options.sheet)
    if writing.is_picture(path):
        from tilewright._puzzles.wordsearch.picture import Printer

        printer = Printer(puzzles, font, sheet)
        if suffix == ".pdf":
            writing.write_picture(path, printer.book(puzzles, show, paper))
        else:
            writing.write_picture(path, [printer.picture(puzzles[0], show)])
    elif suffix == ".csv":
        with replacing(path) as file:
            # Without the byte-order mark, Excel takes UTF-8 for a local code page.
            file.write(_csv(puzzles, show, sheet).encode("utf-8-sig"))
    elif writing.is_json(path, ""):
        writing.write_lines(path, map(word_grid_json, puzzles))
    else:
        from tilewright._puzzles.wordsearch.text import book_text

        writing.write_lines(path, (line.plain for line in book_text(puzzles, show, sheet)))


def word_grid_json(puzzle: WordGrid) -> str:
    return json.dumps(puzzle, default=vars)


def _csv(puzzles: Sequence[WordGrid], show: str, sheet: Sheet) -> str:
    from tilewright._puzzles.wordsearch.text import locate

    rows: list[Sequence[object]] = []
    for puzzle in puzzles:
        rows += [[puzzle.title], []] if puzzle.title else []
        rows += [[sheet.instructions], []] if sheet.instructions else []
        rows += [*puzzle.grid, []]
        form = sheet.form(puzzle.words)
        for entry in puzzle.words:
            clue = [entry.clue] if form in ("both", "clues") else []
            if show != "puzzle":
                rows.append([entry.word, *locate(entry, sheet), *clue])
            elif form != "none":
                rows.append([prompt(entry)] if form == "clues" else [entry.word, *clue])
        rows += [[], [puzzle.message]] if puzzle.message and show != "puzzle" else []
        rows.append([])
    text = io.StringIO()
    csv.writer(text).writerows([_inert(value) for value in row] for row in rows[:-1])
    return text.getvalue()


def _inert(value: object) -> object:
    """Keep a spreadsheet from running a text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value
