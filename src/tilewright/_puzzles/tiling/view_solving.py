"""The tiling view's searches, and the pictures of what they find."""

import math
import time
from collections import deque
from contextlib import closing, suppress
from typing import Any

import tilewright as tw
from tilewright._draw.colors import read_color
from tilewright._draw.marks import PAPER
from tilewright._engine.questions.asking import hints
from tilewright._errors import InputError, whole_number
from tilewright._front import limits, transfer
from tilewright._front.drawings import layer_drawings, pieces_drawing
from tilewright._front.fields import Json, check_cells, get, get_cells, get_grid, get_or_none
from tilewright._front.jobs import Action, Job, exact
from tilewright._grids.cell_input import read_cell
from tilewright._grids.grid import CUBE, SQUARE, Grid
from tilewright._puzzles.tiling import view_form
from tilewright._puzzles.tiling.assembly import Assembly, Move
from tilewright._puzzles.tiling.picture import paints
from tilewright._puzzles.tiling.pieces import PlacedPiece, Style, style_of, styled

SOLVE_SECONDS, COUNT_SECONDS = 120.0, 3600.0
_MEMORY = "2G"  # of the whole server, for a count
_LAST_NUMBER = 100_000  # of a solution
# The server remembers no search, so it sends the solutions around the wanted one as well.
_BEHIND, _AHEAD, _AHEAD_SECONDS = 12, 36, 0.15


class _Enough(Exception):  # noqa: N818
    """The wanted solution is in hand, and those after it are slow to come."""


def _puzzle_and_settings(job: Job) -> tuple[tw.Puzzle[Any], dict[str, Any]]:
    puzzle = view_form.checked_puzzle(view_form.read_design(get(job.request, "puzzle", dict)))
    job.check()
    asked = puzzle.apart() if get_or_none(job.request, "apart", bool) else puzzle
    return asked, {"up_to": get_or_none(job.request, "upTo", str)}


def _solve(job: Job) -> Json:
    """Find the solution of a number, from 1. `total` is set only if the search came to its end."""
    wanted = whole_number(job.request.get("number"), "the number", 1, _LAST_NUMBER)
    puzzle, settings = _puzzle_and_settings(job)
    kept: deque[tw.Tiling] = deque(maxlen=_BEHIND + 1 + _AHEAD)
    found, total, deadline = 0, None, math.inf

    def report(progress: tw.Progress) -> None:
        job.report(progress)
        if time.monotonic() > deadline and progress.fraction < 1:
            raise _Enough

    tilings = tw.solutions(puzzle, progress=report, time_limit=SOLVE_SECONDS, **settings)
    try:
        with closing(tilings), suppress(_Enough):
            for found, tiling in enumerate(tilings, 1):
                job.check()
                kept.append(tiling)
                if found == wanted:
                    deadline = time.monotonic() + _AHEAD_SECONDS
                if found == wanted + _AHEAD:
                    break
            else:
                total = found
    except tw.Stopped:
        if found < wanted:
            raise
    return {
        "first": found - len(kept) + 1,
        "tilings": list(map(_tiling_form, kept)),
        "total": total,
        "reasons": [] if found else _reasons(puzzle),
    }


def _tiling_form(tiling: tw.Tiling) -> Json:
    """A piece's style goes to the page and back, so that each picture has the puzzle's colors."""
    pieces = [vars(piece) | {"style": style_of(piece)} for piece in tiling.pieces]
    moves = {"moves": list(map(vars, tiling.moves))} if hasattr(tiling, "moves") else {}
    return vars(tiling) | {"pieces": pieces} | moves


def _count(job: Job) -> Json:
    puzzle, settings = _puzzle_and_settings(job)
    settings |= {"time_limit": COUNT_SECONDS, "memory_limit": _MEMORY}
    count = tw.count(puzzle, progress=job.report, **settings)
    return {"count": exact(count), "reasons": [] if count else _reasons(puzzle)}


def _reasons(puzzle: tw.Puzzle[Any]) -> list[str]:
    reason, cures = hints(puzzle)
    cures = [cure.partition(" (")[0] for cure in cures]
    return [*view_form.brief_notes(puzzle), *filter(None, [reason]), *cures]


def _read_styled(form: Json, grid: Grid) -> PlacedPiece:
    piece = view_form.read_named_cells(form, grid)
    if not (style := get_or_none(form, "style", list)):
        return piece
    parts = dict(zip(Style._fields, style, strict=False))
    wholes = [get_cells({"cells": whole}, "cells", grid) for whole in get(parts, "wholes", list)]
    if not all(wholes):
        raise InputError("there is nothing to draw")
    return styled(piece, Style(read_color(parts["paint"]), tuple(tuple(sorted(w)) for w in wholes)))


def _read_tiling(request: Json) -> tw.Tiling:
    form = get(request, "tiling", dict)
    grid = get_grid(form)
    pieces = [_read_styled(piece, grid) for piece in get(form, "pieces", list)]
    empty = sorted(get_cells(form, "empty", grid))
    check_cells(cells := [*empty, *(cell for piece in pieces for cell in piece.cells)], grid)
    if not cells or not all(piece.cells for piece in pieces):
        raise InputError("there is nothing to draw")
    return tw.Tiling(tuple(pieces), tuple(empty), grid.name)


def _draw(job: Job) -> Json:
    """Draw in the colors of the download. A box is also drawn layer by layer, from the bottom."""
    tiling = _read_tiling(job.request)
    grid, solid = get_grid(vars(tiling)), [piece.cells for piece in tiling.pieces]
    parts = [*solid, *((cell,) for cell in tiling.empty)]
    colors = paints(tiling.pieces, grid) + [PAPER] * len(tiling.empty)
    if grid.dimensions == 2:
        return {"whole": pieces_drawing(grid, parts, colors), "colors": colors, "layers": []}
    # The page draws pieces of cubes itself, so that they can turn.
    whole = None if solid and grid is CUBE else pieces_drawing(grid, parts, colors)
    return {"whole": whole, "colors": colors, "layers": layer_drawings(grid, parts, colors)}


def _picture(job: Job) -> Json:
    """An assembly with its moves makes a PDF of instructions."""
    tiling, form = _read_tiling(job.request), job.request["tiling"]
    suffix, paper = transfer.get_format(job.request), get_or_none(job.request, "paper", str) or "a4"
    if suffix == "pdf" and (moves := get_or_none(form, "moves", list)):
        level = [whole_number(n, "a level", 1, len(moves)) for n in get(form, "level", list)]
        own = tuple(_read_move(move, tiling) for move in moves)
        tiling = Assembly(**vars(tiling), level=tuple(level), moves=own)
    return transfer.written(suffix, lambda path: tw.save(tiling, path, paper=paper))


def _read_move(form: Json, tiling: tw.Tiling) -> Move:
    grid, last = get_grid(vars(tiling)), len(tiling.pieces) - 1
    pieces, among = (
        tuple(whole_number(k, "a piece's place", 0, last) for k in get(form, key, list))
        for key in ("pieces", "among")
    )
    by = read_cell(get(form, "by", list), grid, "a move")
    is_slide = grid in (SQUARE, CUBE) and sum(map(bool, by)) == 1
    if not is_slide or max(map(abs, by)) > limits.COORDINATE or not set() < {*pieces} < {*among}:
        raise InputError("a move slides some of the pieces that hang together along one axis")
    return Move(pieces, by, among, get(form, "separates", bool))


ACTIONS = {
    "tiling/solve": Action(_solve, is_search=True),
    "tiling/count": Action(_count, is_search=True),
    "tiling/draw": Action(_draw),
    "tiling/picture": Action(_picture),
}
