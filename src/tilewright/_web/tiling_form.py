"""A tiling plan to and from the form in which the page edits it.

The form has `grid`, `board`, `optional`, `sets`, `drawn`, `placed` and the rules. A count is the
text that was typed, such as "2", "0-3" or "any". A rule that is empty or null is the default.
"""

import re
from dataclasses import replace

from tilewright._errors import InputError, quote
from tilewright._formats.tiling_plan import DrawnPiece, Rules, TilingPlan
from tilewright._grids.grid import Grid
from tilewright._tiling.answer import PlacedPiece
from tilewright._tiling.pieces import ANY_NUMBER, Piece, read_count
from tilewright._tiling.puzzle import TilingPuzzle
from tilewright._web import limits
from tilewright._web.fields import (
    Json,
    about,
    check_at_most,
    check_cells,
    get,
    get_cells,
    get_grid,
    get_or_none,
)

_RANGE = re.compile(r"([0-9]{1,19})(?:\s*(?:-|–|to)\s*([0-9]{1,19}))?")


def read_plan(form: Json) -> TilingPlan:
    """Read the form. It may be unfinished, with no board or with a piece of no cells."""
    grid, sets, drawn = get_grid(form), get(form, "sets", list), get(form, "drawn", list)
    with about("board"):
        optional = get_cells(form, "optional", grid)
        board = get_cells(form, "board", grid) | optional
    with about("pieces"):
        check_at_most(len(drawn), limits.PIECES, "pieces")
        check_sets(sets)
    with about("count"):
        rules = _read_rules(form)
    pieces = []
    for number, piece in enumerate(drawn):
        with about(f"piece {number}"):
            shape = read_named_cells(piece, grid)
            pieces.append(DrawnPiece(shape.name, shape.cells, _read_rules(piece)))
    placed = [read_named_cells(piece, grid) for piece in get(form, "placed", list)]
    return TilingPlan(grid, board, optional, sets, pieces, rules, placed)


def read_named_cells(piece: object, grid: Grid) -> PlacedPiece:
    return PlacedPiece(get(piece, "name", str), tuple(sorted(get_cells(piece, "cells", grid))))


def check_sets(sets: list[object]) -> None:
    """Refuse a large family by its name, since even its first members can be slow to list."""
    check_at_most(len(sets), limits.SETS, "sets")
    for name in sets:
        if not isinstance(name, str):
            raise InputError(f"a set is given by its name, not by {quote(name)}")
        if any(int(size) > limits.FAMILY_SIZE for size in re.findall("[0-9]{1,9}", name)):
            raise InputError(f"the page's limit is {limits.PIECES} pieces; {quote(name)} has more")


def checked_pieces(plan: TilingPlan) -> list[Piece]:
    """List the pieces, unless they or the board pass the page's limits."""
    with about("board"):
        check_cells(plan.board, plan.grid)
    for number, drawn in enumerate(plan.drawn):
        with about(f"piece {number}"):
            check_cells(drawn.cells, plan.grid)
            replace(plan, sets=[], drawn=[drawn]).pieces()
    with about("pieces"):
        pieces = plan.pieces()
        check_at_most(len(pieces), limits.PIECES, "pieces")
        laying = len(plan.board) * sum(len(p.cells) * len(p.moves(plan.grid)) for p in pieces)
        if laying * len(plan.grid.symmetries) > limits.LAYING:
            raise InputError(
                "these pieces on this board are past the page's limit; the command line takes more"
            )
    return pieces


def checked_puzzle(plan: TilingPlan) -> TilingPuzzle:
    with about("board"):
        if not plan.board:
            raise InputError("the board has no cells")
    checked_pieces(plan)
    with about("board"):  # All that is left to go wrong is where a placed piece lies.
        return plan.puzzle()


def brief_notes(puzzle: TilingPuzzle) -> list[str]:
    """Leave out how the board and the pieces were read, since the page shows them."""
    return [note.partition("\n")[0] for note in puzzle.notes if note not in puzzle._remarks]


def plan_form(plan: TilingPlan) -> Json:
    return {
        "grid": plan.grid.name,
        "board": sorted(plan.board - plan.optional),
        "optional": sorted(plan.optional),
        "sets": plan.sets,
        "drawn": [piece_form(piece) for piece in plan.drawn],
        "placed": [vars(piece) for piece in plan.placed],
        **_rules_form(plan.rules),
    }


def piece_form(piece: DrawnPiece) -> Json:
    return {"name": piece.name, "cells": piece.cells, **_rules_form(piece.rules)}


def _read_rules(form: Json) -> Rules:
    text, count = get(form, "count", str).strip(), None
    if match := _RANGE.fullmatch(text):
        count = read_count((int(match[1]), int(match[2] or match[1])))
    elif text.lower() == "any":
        count = read_count(text)
    elif text:
        raise InputError(f"a count is a number, a range such as 0-2, or “any”, not {quote(text)}")
    return Rules(count, get_or_none(form, "rotate", bool), get_or_none(form, "flip", bool))


def _rules_form(rules: Rules) -> Json:
    bounds = "-".join(map(str, dict.fromkeys(rules.count or ())))
    return vars(rules) | {"count": "any" if rules.count == (0, ANY_NUMBER) else bounds}
