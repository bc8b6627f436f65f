"""A tiling design to and from the form in which the page edits it.

The form has `grid`, `board`, `optional`, `sets`, `drawn`, `placed` and the rules. A count is the
text that was typed, such as "2", "0-3" or "any". A rule that is empty or null is the default.
"""

import re
from contextlib import suppress

from tilewright._errors import InputError, quote
from tilewright._front import fields
from tilewright._front.fields import Json, about, check_at_most, get
from tilewright._grids.cell_input import cells_from_list
from tilewright._grids.grid import Grid
from tilewright._puzzles.shapes.view import LARGEST_FAMILY, MOST_SHAPES
from tilewright._puzzles.tiling import pieces
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.pieces import DrawnPiece, Piece, PlacedPiece, Rules
from tilewright._puzzles.tiling.puzzle import TilingPuzzle

_MOST_SETS = 20
# The board's cells, times those of all pieces in all orientations, times the grid's symmetries.
_MOST_LAYING = 50_000_000
_RANGE = re.compile(r"([0-9]{1,19})(?:\s*(?:-|–|to)\s*([0-9]{1,19}))?")


def read_design(form: Json) -> Design:
    """Read the form. It may be unfinished, or too large to solve, and can still be saved."""
    grid, sets, drawn = fields.get_grid(form), get(form, "sets", list), get(form, "drawn", list)
    with about("board"):
        optional = cells_from_list(get(form, "optional", list), grid)
        board = cells_from_list(get(form, "board", list), grid) | optional
    with about("pieces"):
        check_at_most(len(drawn), MOST_SHAPES, "pieces")
        check_sets(sets)
    with about("count"):
        rules = _read_rules(form)
    own = []
    for number, piece in enumerate(drawn):
        with about(f"piece {number}"):
            shape = read_named_cells(piece, grid)
            own.append(DrawnPiece(shape.name, shape.cells, _read_rules(piece)))
    placed = [read_named_cells(piece, grid) for piece in get(form, "placed", list)]
    return Design(grid, board, optional, sets, own, rules, placed)


def read_named_cells(piece: object, grid: Grid) -> PlacedPiece:
    name, cells = get(piece, "name", str), fields.get_cells(piece, "cells", grid)
    return PlacedPiece(name, tuple(sorted(cells)))


def check_sets(sets: list[object]) -> None:
    """Refuse a large family by its name, since even its first members can be slow to list."""
    check_at_most(len(sets), _MOST_SETS, "sets")
    for name in sets:
        if not isinstance(name, str):
            raise InputError(f"a set is given by its name, not by {quote(name)}")
        if any(int(size) > LARGEST_FAMILY for size in re.findall("[0-9]{1,9}", name)):
            raise InputError(f"the page's limit is {MOST_SHAPES} pieces; {quote(name)} has more")


def check_showable(design: Design) -> None:
    """Refuse a board or pieces that are too large for the page to show."""
    with about("board"):
        fields.check_cells(design.board, design.grid)
    with about("pieces"):
        for drawn in design.drawn:
            fields.check_cells(drawn.cells, design.grid)
        sets = (pieces.named_set(name, design.grid, design.rules) for name in design.sets)
        check_at_most(sum(map(len, sets)) + len(design.drawn), MOST_SHAPES, "pieces")


def check_drawn(design: Design) -> None:
    """Refuse what no file could hold: an empty board, or a piece without cells or a name."""
    with about("board"):
        if not design.board:
            raise InputError("the board has no cells")
    for number, drawn in enumerate(design.drawn):
        with about(f"piece {number}"):
            pieces.read_piece({"name": drawn.name, "shape": drawn.cells}, number, design.grid)


def check_limits(design: Design) -> None:
    """Refuse a puzzle that is unfinished, or too large for the page to solve."""
    check_showable(design)
    check_drawn(design)
    with about("pieces"):
        laid = design.pieces()
        laying = len(design.board) * sum(len(p.cells) * len(p.moves(design.grid)) for p in laid)
        if laying * len(design.grid.symmetries) > _MOST_LAYING:
            raise InputError(
                "these pieces on this board are past the page's limit; the command line takes more"
            )


def checked_puzzle(design: Design) -> TilingPuzzle:
    check_limits(design)
    with about("board"):  # All that is left to go wrong is where a placed piece lies.
        return TilingPuzzle(design, ())


def brief_notes(puzzle: TilingPuzzle) -> list[str]:
    """Leave out how the board and the pieces were read, since the page shows them."""
    return [note.partition("\n")[0] for note in puzzle.notes]


def set_members(design: Design) -> list[list[DrawnPiece]]:
    """For each set, list the drawn pieces that would mean the same."""
    usual = DrawnPiece("", ()).under(design.rules, design.grid)
    sets = [pieces.named_set(name, design.grid, design.rules) for name in design.sets]
    # A member's name depends on the other pieces, which may not be finished yet.
    names = [piece.name for members in sets for piece in members]
    with suppress(InputError):
        names = [piece.name for piece in design.pieces()]
    naming = iter(names)

    def spelled_out(piece: Piece) -> DrawnPiece:
        rotate = None if piece.rotate == usual.rotate else piece.rotate
        flip = None if piece.flip == usual.flip else piece.flip
        return DrawnPiece(next(naming), piece.cells, Rules(None, rotate, flip))

    return [list(map(spelled_out, members)) for members in sets]


def design_form(design: Design) -> Json:
    return {
        "grid": design.grid.name,
        "board": sorted(design.board - design.optional),
        "optional": sorted(design.optional),
        "sets": design.sets,
        "drawn": [piece_form(piece) for piece in design.drawn],
        "placed": [vars(piece) for piece in design.placed],
        **_rules_form(design.rules),
    }


def piece_form(piece: DrawnPiece) -> Json:
    return {"name": piece.name, "cells": piece.cells, **_rules_form(piece.rules)}


def _read_rules(form: Json) -> Rules:
    text, count = get(form, "count", str).strip(), None
    if match := _RANGE.fullmatch(text):
        count = pieces.read_count((int(match[1]), int(match[2] or match[1])))
    elif text.lower() == "any":
        count = pieces.read_count(text)
    elif text:
        raise InputError(f"a count is a number, a range such as 0-2, or “any”, not {quote(text)}")
    return Rules(count, *(fields.get_or_none(form, key, bool) for key in ("rotate", "flip")))


def _rules_form(rules: Rules) -> Json:
    bounds = "-".join(map(str, dict.fromkeys(rules.count or ())))
    return vars(rules) | {"count": "any" if rules.count == (0, pieces.ANY_NUMBER) else bounds}
