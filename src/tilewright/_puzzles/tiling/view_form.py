"""A tiling design to and from the form in which the page edits it.

The form has `grid`, `board`, `optional`, `sets`, `drawn`, `placed` and the rules. A count is the
text that was typed, such as "2", "0-3" or "any". A rule that is empty or null is the default.
`gaps` is typed likewise. Stored forms may lack it, `wrap`, and a piece's `cost`, `paint`
and `groups`. What only BurrTools says is carried along unseen: the `colors` of cells, `fits` and
`mostHoles`.
"""

import itertools
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._draw.colors import read_color
from tilewright._errors import InputError, quote, whole_number
from tilewright._front import fields
from tilewright._front.fields import Json, about, check_at_most, get
from tilewright._grids.board import COLOR_MASK
from tilewright._grids.cell_input import cells_from_list, read_cell
from tilewright._grids.grid import CUBE, SQUARE, Grid
from tilewright._grids.sizes import read_wrap
from tilewright._grids.symmetry import Cell
from tilewright._model.storage import read_cost
from tilewright._puzzles.shapes.view import LARGEST_FAMILY, MOST_SHAPES
from tilewright._puzzles.tiling import pieces
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.notation import read_gaps
from tilewright._puzzles.tiling.pieces import DrawnPiece, Piece, PlacedPiece, Rules
from tilewright._puzzles.tiling.puzzle import TilingPuzzle

_MOST_SETS = 20
# The cells of all pieces in all their orientations and places, times the grid's symmetries.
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
            own.append(_read_piece(piece, grid))
    placed = [read_named_cells(piece, grid) for piece in get(form, "placed", list)]
    with about("board"):
        typed = _typed_range(fields.get_or_none(form, "gaps", str) or "", "gaps are", "fewest")
        gaps = read_gaps(typed, len(board) or pieces.ANY_NUMBER)
        wrap = read_wrap(form.get("wrap") or False)
        burr = _read_burr_rules(form, board, grid)
    return Design(grid, board, optional, sets, own, rules, placed, gaps=gaps, wrap=wrap, **burr)


def _read_burr_rules(form: Json, board: set[Cell], grid: Grid) -> Json:
    rules: Json = {"colors": _read_colors(form, board, grid)}
    if (pairs := fields.get_or_none(form, "fits", list)) is not None:
        rules["fits"] = np.zeros((COLOR_MASK + 1, COLOR_MASK + 1), bool)
        for pair in pairs:
            rules["fits"][_color_in(pair, "piece"), _color_in(pair, "board")] = True
        rules["fits"][0] = rules["fits"][:, 0] = True
    if form.get("mostHoles") is not None:
        rules["most_holes"] = whole_number(form["mostHoles"], "maxHoles", 0, pieces.ANY_NUMBER)
    return rules


def _read_colors(form: Json, cells: Collection[Cell], grid: Grid) -> dict[Cell, int]:
    """Cells may have been erased since they got their colors."""
    given = fields.get_or_none(form, "colors", list) or ()
    colors = {read_cell(get(each, "cell", list), grid): _color_in(each, "color") for each in given}
    return {cell: colors[cell] for cell in cells if cell in colors}


def _color_in(table: Json, key: str) -> int:
    return whole_number(get(table, key, int), "a color", 0, COLOR_MASK)


def _colors_form(colors: Mapping[Cell, int]) -> list[Json]:
    return [{"cell": cell, "color": color} for cell, color in colors.items() if color]


def _typed_range(text: str, what: str, word: str) -> tuple[int, int] | str | None:
    if match := _RANGE.fullmatch(text := text.strip()):
        return int(match[1]), int(match[2] or match[1])
    if text.lower() not in ("", word):
        raise InputError(f"{what} a number, a range such as 0-2, or “{word}”, not {quote(text)}")
    return text or None


def _read_piece(form: Json, grid: Grid) -> DrawnPiece:
    shape, cost, paint = read_named_cells(form, grid), form.get("cost"), form.get("paint")
    cost = None if cost is None else read_cost(cost)
    groups = {
        whole_number(get(each, "group", object), "a group", 1, pieces.ANY_NUMBER): whole_number(
            each.get("copies"), "the copies in a group", 0, pieces.ANY_NUMBER
        )
        for each in fields.get_or_none(form, "groups", list) or ()
    }
    colors = _read_colors(form, shape.cells, grid)
    piece = DrawnPiece(shape.name, shape.cells, _read_rules(form), colors, cost, groups=groups)
    return piece if paint is None else replace(piece, paint=read_color(paint))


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
        if _is_too_much_laying(design, laid):
            raise InputError(
                "these pieces on this board are past the page's limit; the command line takes more"
            )


def _is_too_much_laying(design: Design, laid: list[Piece]) -> bool:
    """A piece has no more places than the board has cells, and a long one, as in a burr, few."""
    grid, area = design.grid, len(design.board)
    laying = area * sum(len(piece.cells) * len(piece.moves(grid)) for piece in laid)
    if laying <= _MOST_LAYING and grid in (SQUARE, CUBE) and not design.wrap:
        room, laying = np.ptp([*design.board], axis=0) + 1, 0
        for piece in laid:
            sides = np.ptp(piece.cells, axis=0).tolist()
            turns = list(itertools.permutations(sides))
            places = np.maximum(0, room - turns).prod(axis=1).max()
            laying += min(area, int(places)) * len(piece.cells) * len(piece.moves(grid))
    return laying * len(grid.symmetries) > _MOST_LAYING


def checked_puzzle(design: Design) -> TilingPuzzle:
    check_limits(design)
    with about("board"):  # All that is left to go wrong is where a placed piece lies.
        return TilingPuzzle(design, ())


def brief_notes(puzzle: Any) -> list[str]:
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
    pairs = [] if design.fits is None else (np.argwhere(design.fits[1:, 1:]) + 1).tolist()
    fits = [{"piece": of_piece, "board": of_board} for of_piece, of_board in pairs]
    return {
        "grid": design.grid.name,
        "board": sorted(design.board - design.optional),
        "optional": sorted(design.optional),
        "sets": design.sets,
        "drawn": [piece_form(piece) for piece in design.drawn],
        "placed": [vars(piece) for piece in design.placed],
        "gaps": design.gaps if isinstance(design.gaps, str) else _range_text(design.gaps),
        "wrap": design.wrap,
        "colors": _colors_form(design.colors),
        "fits": None if design.fits is None else fits,
        "mostHoles": design.most_holes,
        **_rules_form(design.rules),
    }


def piece_form(piece: DrawnPiece) -> Json:
    groups = [{"group": group, "copies": copies} for group, copies in piece.groups.items()]
    own: Json = {"cost": piece.cost, "paint": piece.paint, "groups": groups}
    own["colors"] = _colors_form(piece.colors)
    return {"name": piece.name, "cells": piece.cells, **own, **_rules_form(piece.rules)}


def _read_rules(form: Json) -> Rules:
    typed = _typed_range(get(form, "count", str), "a count is", "any")
    count = None if typed is None else pieces.read_count(typed)
    return Rules(count, *(fields.get_or_none(form, key, bool) for key in ("rotate", "flip")))


def _rules_form(rules: Rules) -> Json:
    is_any = rules.count == (0, pieces.ANY_NUMBER)
    return vars(rules) | {"count": "any" if is_any else _range_text(rules.count)}


def _range_text(bounds: tuple[int, int] | None) -> str:
    return "-".join(map(str, dict.fromkeys(bounds or ())))
