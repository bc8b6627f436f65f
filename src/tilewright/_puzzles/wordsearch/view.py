"""The word search view's actions."""

import io
from typing import Any

import numpy as np

import tilewright as tw
from tilewright._draw.marks import PALETTE
from tilewright._draw.papers import PAPERS
from tilewright._engine.running.chance import choose_seed
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._errors import InputError, blaming, choice, printable, whole_number
from tilewright._files.writing import Options
from tilewright._front import transfer
from tilewright._front.fields import Json, about, check_at_most, get, get_or_none
from tilewright._front.jobs import Action, Job, Tab
from tilewright._grids.sizes import read_position, read_size
from tilewright._puzzles.wordsearch import files
from tilewright._puzzles.wordsearch.book import Book
from tilewright._puzzles.wordsearch.contents import is_leftward
from tilewright._puzzles.wordsearch.lists.documents import text_in
from tilewright._puzzles.wordsearch.lists.reader import read_list
from tilewright._puzzles.wordsearch.masks import SHAPES, Outline, outline_in
from tilewright._puzzles.wordsearch.puzzle import model_of_search
from tilewright._puzzles.wordsearch.sheet import LABELS, MAX_TEXT, checked_text

_SECONDS, _SHORT_SECONDS = 30.0, 5.0
_MOST_WORDS, _MOST_CHARACTERS, _LONGEST_SIDE = 300, 20_000, 60
_MOST_LETTERS = _LONGEST_SIDE**2 // 2  # An automatic size is about half filled.
_MOST_PUZZLES, _MOST_CELLS = 100, 60_000  # in a book
_OUTLINE_SIDE = 80  # points, in what the page keeps of an image
_LONGEST_NAME = 80
_LARGEST_SEED = 2**53


def _choices(_: Job) -> Json:
    return {"shapes": list(SHAPES), "papers": list(PAPERS), "labels": LABELS}


def _open(job: Job) -> Json:
    """Give a file's text, which is then read as if it had been pasted."""
    name = printable(get(job.request, "name", str)[-_LONGEST_NAME:])
    encoding = get_or_none(job.request, "encoding", str) or None
    text = text_in(transfer.uploaded_bytes(job.request), name, encoding, as_typed=False)
    with blaming(name):
        check_at_most(len(text), _MOST_CHARACTERS, "characters in the list")
        return {"text": text, "title": read_list(text).title, "notes": []}


def _outline(job: Job) -> Json:
    points = outline_in(io.BytesIO(transfer.uploaded_bytes(job.request)))
    rows = points.cells(_OUTLINE_SIDE, _OUTLINE_SIDE).tolist()
    return {"outline": "/".join("".join(".#"[point] for point in row) for row in rows)}


def _make(job: Job) -> Json:
    """Without a seed, choose one. `puzzle` is null only if there is provably none."""
    search, notes = _search(job.request)
    model, seed = model_of_search(search), get_or_none(job.request, "seed", int)
    seconds = _SHORT_SECONDS if model.wants_smallest else _SECONDS
    made = tw.solve(search, seed=seed, progress=job.report, time_limit=seconds)
    if made is None:
        return {"puzzle": None, "notes": notes + model.findings}
    return {"puzzle": _form(made), "notes": notes, "colors": PALETTE, "leftward": is_leftward(made)}


def _working_size(job: Job) -> Json:
    run = Run(checked(time_limit=_SHORT_SECONDS, seed=_seed(job.request), progress=job.report))
    size = model_of_search(_search(job.request)[0]).working_size(run)
    return {"size": "{}x{}".format(*size) if size and max(size) <= _LONGEST_SIDE else None}


def _copies(job: Job) -> Json:
    copies = whole_number(job.request.get("copies"), "the number of copies", 1, _MOST_PUZZLES)
    model, run = model_of_search(_search(job.request)[0]), Run(checked(progress=job.report))
    puzzles = Book(model, run, _seed(job.request)).puzzles(copies, copies)
    return {"puzzles": list(map(_form, puzzles))}


def _seed(request: Json) -> int:
    seed = get_or_none(request, "seed", int)
    return choose_seed() if seed is None else seed


def _search(request: Json) -> tuple[tw.WordSearch, list[str]]:
    """Read the fields, each on its own first, so that an error is known to be that field's."""

    def text(field: str) -> str:
        given = get_or_none(request, field, str) or ""
        check_at_most(len(given), _MOST_CHARACTERS, "characters in the list")
        return given

    settings: dict[str, Any] = {}
    for field in ("title", "alphabet", "avoid"):
        with about(field):
            if given := text(field).strip():
                settings[field] = (
                    read_list(given).words + given.split() if field == "avoid" else given
                )
                tw.WordSearch(["any"], **{field: settings[field]})
    with about("size"):
        size = text("size").strip().lower()
        sides = size or None if size in ("", "smallest") else read_size(size, _LONGEST_SIDE)
    with about("words"):
        found = read_list(text("words"), bool(request.get("asTyped")))
        check_at_most(len(found.entries), _MOST_WORDS, "words")
        check_at_most(sum(map(str.isalnum, "".join(found.words))), _MOST_LETTERS, "letters")
        search = tw.WordSearch(
            found.for_puzzle(),
            sides,
            mask=_mask(text("shape"), text("outline")),
            directions=get(request, "level", str),
            case="lower" if request.get("lowerCase") else "upper",
            strip_accents=bool(request.get("stripAccents")),
            allow_rude=bool(request.get("allowRude")),
            **{"title": found.title} | settings,
        )
    return search, found.notes + search.notes


def _mask(shape: str, outline: str) -> Any:
    if shape != "image":
        return choice(shape, "the shape", SHAPES) if shape else None
    rows = [[point == "#" for point in row] for row in outline.split("/")]
    if len(set(map(len, rows))) > 1:
        raise InputError("the outline needs rows of one length")
    return Outline(np.array(rows))


def _form(puzzle: tw.WordGrid) -> Json:
    with about("words"):
        _check_grid(len(puzzle.grid), len(puzzle.grid[0]))
    return vars(puzzle) | {"words": list(map(vars, puzzle.words))}


def _check_grid(rows: int, cols: int) -> None:
    check_at_most(max(rows, cols), _LONGEST_SIDE, "cells a side")


def _pdf(job: Job) -> Json:
    """Print the very puzzles that the page has, rather than search for them again."""
    request = job.request
    forms = get_or_none(request, "book", list) or [get(request, "puzzle", dict)]
    check_at_most(len(forms), _MOST_PUZZLES, "puzzles in a book")
    puzzles = list(map(_read_puzzle, forms))
    cells = sum(len(puzzle.grid) * len(puzzle.grid[0]) for puzzle in puzzles)
    check_at_most(cells, _MOST_CELLS, "cells in a book")
    options = Options(paper=get(request, "paper", str), sheet=get_or_none(request, "sheet", dict))
    return transfer.written("pdf", lambda path: files.save(puzzles, path, options)) | {"notes": []}


def _read_puzzle(form: Json) -> tw.WordGrid:
    rows, words = get(form, "grid", list), get(form, "words", list)
    is_grid = rows and all(isinstance(row, list) and len(row) == len(rows[0]) > 0 for row in rows)
    if not is_grid or not words or not any(map(any, rows)):
        raise InputError("the puzzle needs rows of one length, and some words")
    _check_grid(len(rows), len(rows[0]))
    check_at_most(len(words), _MOST_WORDS, "words")
    placed = []
    for word in words:
        cells = [read_position(cell, len(rows), len(rows[0])) for cell in get(word, "cells", list)]
        if not cells:
            raise InputError("a word of the puzzle has no cells")
        clue = checked_text(word.get("clue") or "", "a clue") or None
        placed.append(tw.PlacedWord(_text(word.get("word")), tuple(cells), clue))
    grid = tuple(tuple(None if cell is None else _text(cell) for cell in row) for row in rows)
    title = checked_text(form.get("title"), "the title")
    seed = whole_number(form.get("seed"), "the seed", -_LARGEST_SEED, _LARGEST_SEED)
    return tw.WordGrid(grid, tuple(placed), title, "", (), seed, None)


def _text(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_TEXT:
        raise InputError(f"each letter and word must be a text of 1 to {MAX_TEXT} characters")
    return value


TAB = Tab("words", "Word search")
ACTIONS = {
    "words/choices": Action(_choices),
    "words/open": Action(_open),
    "words/outline": Action(_outline),
    "words/make": Action(_make, is_search=True),
    "words/size": Action(_working_size, is_search=True),
    "words/copies": Action(_copies, is_search=True),
    "words/pdf": Action(_pdf),
}
