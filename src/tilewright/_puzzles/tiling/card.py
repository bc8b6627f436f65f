"""A card: the pieces that are placed in advance, drawn as letters on the board."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._engine.problem_model import ProblemModel
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import Settings
from tilewright._errors import InputError, Stopped, plural, quote
from tilewright._grids.pictures import parse_picture
from tilewright._grids.piles import read_pile
from tilewright._grids.sizes import sides_of
from tilewright._grids.symmetry import Cell
from tilewright._model.problem import Problem
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.letters import Place, lettered, rows_of
from tilewright._puzzles.tiling.pieces import Piece, PlacedPiece
from tilewright._puzzles.tiling.placements import Placements, board_of

_SECONDS = 10  # to part the copies of one piece


def with_card(design: Design, card: Any, board: Any) -> Design:
    """`board` is the board as it was written, which tells where its top left is."""
    if not isinstance(card := _text(card), str):
        raise InputError(f'it must be a picture such as "UUX/UXXX/UUX", not {quote(card)}')
    rows, pieces = rows_of(card), design.pieces()
    if design.grid.dimensions == 2 and any(rows) and "" in rows:
        raise InputError(f"line {rows.index('') + 1} is blank: write an open row as `.`")
    placed, remarks = list(design.placed), design.remarks
    for letter, cells in lettered(card, design.grid, _corner(design, _text(board))).items():
        if outside := set(cells) - design.board:
            raise InputError(f"{quote(letter)} covers {list(min(outside))}, which is off the board")
        placed += _copies(design, letter, cells, _named(letter, pieces))
    is_indented = "\n" in card and all(row[0] == " " for row in card.splitlines() if row.strip())
    if is_indented and design.grid.is_rectangular and any(row[:1] == " " for row in rows):
        remarks += ("the card's indentation is ignored; write `.` for open cells on its left",)
    return replace(design, placed=placed, remarks=remarks)


def _text(value: Any) -> Any:
    is_lines = isinstance(value, (list, tuple)) and all(isinstance(row, str) for row in value)
    return "\n".join(value) if is_lines else value


def _corner(design: Design, board: Any) -> Place:
    """A picture's top left may be no cell. Other boards start at their first row and column."""
    grid = design.grid
    layer, line, column = map(
        min, zip(*(grid.text_position(*c) for c in design.board), strict=True)
    )
    if isinstance(board, str) and not sides_of(board) and not read_pile(board):
        bare = parse_picture("\n".join(rows_of(board)), grid, set())
        return 0, 0, column - min((grid.text_position(*cell)[2] for cell in bare), default=0)
    return layer, line, column - grid.origin_of(grid.cell_at(layer, line, column) or ())


def _named(letter: str, pieces: list[Piece]) -> list[Piece]:
    """Failing a piece of just that name, a letter may stand for I4 or for I5."""
    for pattern in ("{}", "(?i){}", r"(?i){}([0-9]| ).*"):
        name = re.compile(pattern.format(re.escape(letter)))
        if found := [piece for piece in pieces if name.fullmatch(piece.name)]:
            return found
    names = " ".join(piece.name for piece in pieces)
    raise InputError(f"there is no piece {quote(letter)}; the pieces are {quote(names)}")


def _copies(
    design: Design, letter: str, cells: list[Cell], pieces: list[Piece]
) -> list[PlacedPiece]:
    """Part a letter's cells into pieces, if there is just one way."""
    problem = Problem(cells)
    for laid in _within(design, cells, pieces):
        problem.add(laid.cells, name=laid)
    try:
        ways = list(ProblemModel(problem).first(Run(Settings("search", time_limit=_SECONDS)), 2))
    except Stopped:
        raise InputError(
            f"the cells of {quote(letter)} are too hard to part; use `placed`"
        ) from None
    what = f"{quote(letter)} on {plural(len(cells), 'cell')}"
    if not ways:
        raise InputError(f"{what} is not a way in which that piece may lie")
    if ways[1:]:
        raise InputError(f"{what} can be parted into pieces in several ways; use `placed`")
    return list(ways[0].options)


def _within(design: Design, cells: list[Cell], pieces: list[Piece]) -> Iterator[PlacedPiece]:
    board = board_of(design)
    placements, own = Placements(board, pieces, None, None), board.find(np.array(cells))
    for number, piece in enumerate(pieces):
        for rows in placements.cells_of(number):
            for row in rows[np.isin(rows, own).all(axis=1)].tolist():
                yield PlacedPiece(piece.name, tuple(sorted(board.cells[k] for k in row)))
