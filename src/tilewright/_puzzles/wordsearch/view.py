"""The word search view's actions."""

import tilewright as tw
from tilewright._draw.marks import PALETTE
from tilewright._errors import InputError, whole_number
from tilewright._front import transfer
from tilewright._front.fields import Json, about, check_at_most, get, get_or_none
from tilewright._front.jobs import Action, Job, Tab
from tilewright._grids.sizes import read_position, read_size
from tilewright._puzzles.wordsearch.lexicon import MAX_TEXT
from tilewright._puzzles.wordsearch.word_list import split_entries

_SECONDS = 30.0
_MOST_WORDS, _MOST_CHARACTERS, _LONGEST_SIDE = 300, 20_000, 60
_MOST_LETTERS = _LONGEST_SIDE**2 // 2  # An automatic size is about half filled.
_LARGEST_SEED = 2**53


def _make(job: Job) -> Json:
    """Without a seed, choose one. `puzzle` is null only if there is provably none."""
    request = job.request
    with about("title"):
        title = _checked_title(get(request, "title", str))
    with about("size"):
        size = get(request, "size", str).strip()
        sides = read_size(size, _LONGEST_SIDE) if size else None
    with about("words"):
        entries = _checked_entries(get(request, "words", str))
        search = tw.WordSearch(entries, sides, directions=get(request, "level", str), title=title)
    seed = get_or_none(request, "seed", int)
    made = tw.solve(search, seed=seed, progress=job.report, time_limit=_SECONDS)
    if made is None:
        return {"puzzle": None, "notes": search.notes}
    with about("words"):
        _check_grid(len(made.grid), len(made.grid[0]))
    puzzle = vars(made) | {"words": list(map(vars, made.words))}
    return {"puzzle": puzzle, "notes": search.notes, "colors": PALETTE}


def _checked_title(title: str) -> str:
    """Have the library judge the title alone, so that its error is known to be the title's."""
    tw.WordSearch(["any"], title=title)
    return title


def _checked_entries(text: str) -> list[str]:
    check_at_most(len(text), _MOST_CHARACTERS, "characters in the list")
    entries = split_entries(text)
    check_at_most(len(entries), _MOST_WORDS, "words")
    check_at_most(sum(map(str.isalnum, "".join(entries))), _MOST_LETTERS, "letters")
    return entries


def _check_grid(rows: int, cols: int) -> None:
    check_at_most(max(rows, cols), _LONGEST_SIDE, "cells a side")


def _pdf(job: Job) -> Json:
    """Print the very puzzle that the page shows, rather than search for it again."""
    puzzle = _read_puzzle(get(job.request, "puzzle", dict))
    paper = get(job.request, "paper", str)
    try:
        return transfer.written("pdf", lambda path: tw.save(puzzle, path, paper=paper))
    except InputError as error:
        raise InputError(str(error).removesuffix(", or name its file with --font")) from None


def _read_puzzle(form: Json) -> tw.WordGrid:
    rows, words = get(form, "grid", list), get(form, "words", list)
    is_grid = rows and all(isinstance(row, list) and len(row) == len(rows[0]) > 0 for row in rows)
    if not is_grid or not words:
        raise InputError("the puzzle needs rows of one length, and some words")
    _check_grid(len(rows), len(rows[0]))
    check_at_most(len(words), _MOST_WORDS, "words")
    placed = []
    for word in words:
        cells = [read_position(cell, len(rows), len(rows[0])) for cell in get(word, "cells", list)]
        if not cells:
            raise InputError("a word of the puzzle has no cells")
        placed.append(tw.PlacedWord(_text(word.get("word")), tuple(cells)))
    grid = tuple(tuple(map(_text, row)) for row in rows)
    title = _checked_title(get(form, "title", str))
    seed = whole_number(form.get("seed"), "the seed", -_LARGEST_SEED, _LARGEST_SEED)
    return tw.WordGrid(grid, tuple(placed), title, "", (), seed, None)


def _text(value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_TEXT:
        raise InputError(f"each letter and word must be a text of 1 to {MAX_TEXT} characters")
    return value


TAB = Tab("words", "Word search")
ACTIONS = {
    "words/make": Action(_make, is_search=True),
    "words/pdf": Action(_pdf),
}
