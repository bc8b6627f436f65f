"""The tiling view's actions that search nothing: examples, files, and checking what is drawn."""

import json
import math
import re
from contextlib import suppress
from pathlib import Path

import tilewright as tw
from tilewright._errors import InputError, choice, quote
from tilewright._formats.documents import parse_toml
from tilewright._formats.examples import EXAMPLES
from tilewright._formats.puzzle_toml import looks_like_toml, read_toml
from tilewright._formats.reading import read_lines
from tilewright._formats.tiling_plan import (
    TilingPlan,
    has_comments,
    plan_of_burr_puzzle,
    plan_of_toml,
)
from tilewright._formats.tiling_writer import board_size, tiling_toml
from tilewright._formats.writing import printable, suffix_of
from tilewright._grids.sizes import sides_of
from tilewright._tiling.board import read_board
from tilewright._tiling.pictures import _PAINTS
from tilewright._web import limits, tiling_form, transfer
from tilewright._web.drawings import thumbnails
from tilewright._web.fields import (
    FieldError,
    Json,
    about,
    check_at_most,
    check_cells,
    get,
    get_grid,
)
from tilewright._web.jobs import Action, Job

_SQUARE_SETS = ["dominoes", "trominoes", "tetrominoes", "pentominoes", "hexominoes"]
_OFFERED_SETS = {
    "square": [
        *_SQUARE_SETS,
        *("one-sided tetrominoes", "one-sided pentominoes"),
        *("hinged trominoes", "hinged tetrominoes"),
    ],
    "hex": ["dihexes", "trihexes", "tetrahexes", "pentahexes"],
    "triangle": [
        "diamonds",
        "triamonds",
        "tetriamonds",
        "pentiamonds",
        "hexiamonds",
        "heptiamonds",
    ],
    "cube": ["soma", "tricubes", "tetracubes", "pentacubes", *_SQUARE_SETS],
}
_ONLY_TILINGS = "this is not a tiling puzzle; “tilewright solve” reads the other kinds"
_LONGEST_NAME = 100
_MARK = re.compile(r"[#Xx1*?]")


def _choices(_: Job) -> Json:
    examples = [{"name": name, "summary": EXAMPLES[name].summary} for name in _examples()]
    return {"examples": examples, "sets": _OFFERED_SETS, "fileBytes": limits.FILE_BYTES}


def _examples() -> dict[str, list[str]]:
    texts = {name: list(each.lines()) for name, each in EXAMPLES.items() if each.comment == "#"}
    return {name: lines for name, lines in texts.items() if not _is_other_puzzle(_table(lines))}


def _example(job: Job) -> Json:
    examples = _examples()
    name = choice(job.request.get("name"), "the example", examples)
    return {"puzzle": tiling_form.plan_form(_toml_plan(examples[name], name)[0])}


def _open(job: Job) -> Json:
    """Read an uploaded file. Its name is only shown, and says whether it is of BurrTools."""
    given = get(job.request, "name", str)
    name, is_burr = printable(given[-_LONGEST_NAME:]), suffix_of(given) == ".xmpuzzle"
    with transfer.scratch_file("xmpuzzle" if is_burr else "toml", name) as path:
        path.write_bytes(transfer.uploaded_bytes(job.request))
        try:
            plan, notes = _read_burr(path) if is_burr else _read_text(path, suffix_of(given))
            tiling_form.checked_pieces(plan)
        except InputError as error:
            is_named = str(error).startswith(str(path))
            raise InputError(str(error) if is_named else f"{path}: {error}") from None
    return {"puzzle": tiling_form.plan_form(plan), "notes": notes}


def _read_burr(path: Path) -> tuple[TilingPlan, list[str]]:
    puzzle = tw.load(path)
    notes = [note.replace("--problem", "the command's --problem") for note in puzzle._remarks]
    return plan_of_burr_puzzle(puzzle), [*notes, "it will be saved as TOML"]


def _read_text(path: Path, suffix: str) -> tuple[TilingPlan, list[str]]:
    lines = read_lines(str(path))
    if suffix != ".toml" and not looks_like_toml(lines):
        raise InputError(_ONLY_TILINGS)
    notes = ["its comments will not be in a saved copy"] * has_comments(lines)
    plan, doubts = _toml_plan(lines, str(path))
    return plan, doubts + notes


def _toml_plan(lines: list[str], name: str) -> tuple[TilingPlan, list[str]]:
    _check_before_laying(_table(lines))
    puzzle = read_toml(lines, name)
    if not isinstance(puzzle, tw.TilingPuzzle):
        raise InputError(_ONLY_TILINGS)
    return plan_of_toml(lines, puzzle), list(puzzle._remarks)


def _check_before_laying(table: Json) -> None:
    """Refuse at once what the library could take long over. It judges everything else."""
    if _is_other_puzzle(table):
        raise InputError(_ONLY_TILINGS)
    board, sets, drawn, optional = (
        value if isinstance(value, list) else [value]
        for value in (table.get(key, []) for key in ("board", "pieces", "piece", "optional"))
    )
    if sides := sides_of(table.get("board")):
        cells = math.prod(sides)
    else:
        cells = sum(len(_MARK.findall(part)) if isinstance(part, str) else 1 for part in board)
    check_at_most(max(cells, len(optional)), limits.CELLS, "cells")
    check_at_most(len(sets) + len(drawn), limits.PIECES, "pieces")
    tiling_form.check_sets([name for name in sets if isinstance(name, str)])


def _table(lines: list[str]) -> Json:
    with suppress(InputError):  # It comes up again, with the file's name.
        return parse_toml("\n".join(lines))
    return {}


def _is_other_puzzle(table: Json) -> bool:
    return bool({"tile", "tiles"} & table.keys())


def _save(job: Job) -> Json:
    """Write the file. A board that was not repainted keeps the coordinates that it came with."""
    form = get(job.request, "puzzle", dict)
    plan = tiling_form.read_plan(form)
    tiling_form.checked_puzzle(plan)
    lines = tiling_toml(plan.slid_home() if form.get("repainted") else plan)
    return transfer.download("".join(f"{line}\n" for line in lines).encode())


def _board(job: Job) -> Json:
    grid, size = get_grid(job.request), get(job.request, "size", str)
    with about("size"):
        if not sides_of(size):
            example = "3x4x5" if grid.dimensions == 3 else "6x10"
            raise InputError(f"a size is like {example}, not {quote(size)}")
        cells, _ = read_board(size, (), grid)
        check_cells(cells, grid)
    return {"board": sorted(cells)}


def _check(job: Job) -> Json:
    """Draw the pieces, even of a puzzle that is unfinished, and say what stands in its way."""
    form = get(job.request, "puzzle", dict)
    plan = tiling_form.read_plan(form)
    answer: Json = _piece_pictures(plan) | {"problem": None, "obstacle": None}
    answer["size"] = board_size(plan.slid_home()) if plan.board else None
    try:
        for note in tiling_form.brief_notes(tiling_form.checked_puzzle(plan)):
            cells = [json.loads(cell) for cell in re.findall(r"cover cell (\[[-0-9, ]+\])$", note)]
            answer["obstacle"] = {"message": note, "cells": cells}
    except FieldError as error:
        answer["problem"] = {"message": str(error), "field": error.field}
    return answer


def _piece_pictures(plan: TilingPlan) -> Json:
    with about("pieces"):
        sets = plan.members()
        check_at_most(sum(map(len, sets)), limits.PIECES, "pieces")
    shapes = [piece.cells for pieces in (*sets, plan.drawn) for piece in pieces]
    colors = [_PAINTS[number % len(_PAINTS)] for number, cells in enumerate(shapes) if cells]
    pictures = iter(thumbnails(plan.grid, list(filter(None, shapes)), colors))
    return {
        "sets": [
            [{"piece": tiling_form.piece_form(piece), "picture": next(pictures)} for piece in each]
            for each in sets
        ],
        "drawn": [next(pictures) if piece.cells else None for piece in plan.drawn],
    }


ACTIONS = {
    "tiling/choices": Action(_choices),
    "tiling/example": Action(_example, "shapes"),
    "tiling/open": Action(_open, "shapes"),
    "tiling/save": Action(_save, "shapes"),
    "tiling/board": Action(_board),
    "tiling/check": Action(_check, "shapes"),
}
