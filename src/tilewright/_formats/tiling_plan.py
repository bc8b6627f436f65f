"""A tiling puzzle as its file states it, with each board and shape spelled out as cells.

A `TilingPuzzle` forgets which pieces came from a set and which rules were left to the default.
A plan keeps that, so that a file can be edited and written again.
"""

import itertools
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from tilewright._errors import InputError, check_keys
from tilewright._formats.documents import parse_toml
from tilewright._formats.tiling_files import tiling_puzzle
from tilewright._grids.grid import CUBE, Grid
from tilewright._grids.symmetry import Cell
from tilewright._polyforms.cell_input import cells_from_list
from tilewright._tiling.answer import PlacedPiece
from tilewright._tiling.pieces import Piece, read_count, read_pieces
from tilewright._tiling.puzzle import TilingPuzzle

_FILE_KEYS = ("grid", "board", "optional", "pieces", "piece", "placed")
# TOML's four kinds of string, in which a # is a cell, and then the start of a comment.
_STRING_OR_COMMENT = re.compile(r"""(?s)"{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'[^']*'|#""")


@dataclass(frozen=True)
class Rules:
    """How often a piece is used, and how it may lie. None leaves a rule to the default."""

    count: tuple[int, int] | None = None
    rotate: bool | None = None
    flip: bool | None = None

    @classmethod
    def of(cls, table: Any) -> "Rules":
        count = read_count(table["count"]) if "count" in table else None
        return cls(count, table.get("rotate"), table.get("flip"))

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class DrawnPiece:
    name: str
    cells: tuple[Cell, ...]
    rules: Rules = Rules()

    def table(self) -> dict[str, Any]:
        return {"name": self.name, "shape": self.cells, **self.rules.given()}


@dataclass(frozen=True)
class TilingPlan:
    """`board` includes the `optional` cells."""

    grid: Grid
    board: set[Cell]
    optional: set[Cell] = field(default_factory=set)
    sets: list[str] = field(default_factory=list)
    drawn: list[DrawnPiece] = field(default_factory=list)
    rules: Rules = Rules()
    placed: list[PlacedPiece] = field(default_factory=list)

    @property
    def usual(self) -> Piece:
        """The rules of a piece that has none of its own."""
        rules = Rules((1, 1), True, self.grid is not CUBE).given() | self.rules.given()
        least, most = rules["count"]
        return Piece("", (), least, most, rules["rotate"], rules["flip"])

    def pieces(self) -> list[Piece]:
        """List the members of the sets and then the drawn pieces, without laying any."""
        tables = [piece.table() for piece in self.drawn]
        return read_pieces([*self.sets, *tables], self.grid, self.usual)

    def members(self) -> list[list[DrawnPiece]]:
        """For each set, list the drawn pieces that would mean the same."""
        usual = self.usual
        sets = [read_pieces([name], self.grid, usual) for name in self.sets]
        # A member's name depends on the other pieces, which may not be finished yet.
        names = [piece.name for members in sets for piece in members]
        with suppress(InputError):
            names = [piece.name for piece in self.pieces()]
        naming = iter(names)

        def spelled_out(piece: Piece) -> DrawnPiece:
            rotate = None if piece.rotate == usual.rotate else piece.rotate
            flip = None if piece.flip == usual.flip else piece.flip
            return DrawnPiece(next(naming), piece.cells, Rules(None, rotate, flip))

        return [list(map(spelled_out, members)) for members in sets]

    def puzzle(self) -> TilingPuzzle:
        return tiling_puzzle(
            {
                "grid": self.grid.name,
                "board": sorted(self.board),
                "optional": sorted(self.optional),
                "pieces": self.sets,
                "piece": [piece.table() for piece in self.drawn],
                "placed": [vars(piece) for piece in self.placed],
                **self.rules.given(),
            }
        )

    def slid_home(self) -> "TilingPlan":
        """Move the board to the top left, where a size or a picture can state it."""
        grid = self.grid
        low = [min(axis) for axis in zip(*self.board, strict=True)]
        if not _fills_its_box(self.board):
            places = [grid.text_position(*cell) for cell in self.board]
            layer, line, column = map(min, zip(*places, strict=True))
            # On the hex grid, only every other column holds a cell.
            corner = grid.cell_at(layer, line, column) or grid.cell_at(layer, line, column - 1)
            low = list(corner or low)
        shift = [-value if axis < grid.dimensions else 0 for axis, value in enumerate(low)]

        def slid(cell: Cell) -> Cell:
            return tuple(map(int.__add__, cell, shift))

        return replace(
            self,
            board=set(map(slid, self.board)),
            optional=set(map(slid, self.optional)),
            placed=[PlacedPiece(p.name, tuple(map(slid, p.cells))) for p in self.placed],
        )


def _fills_its_box(cells: set[Cell]) -> bool:
    return len(cells) == math.prod(max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))


def has_comments(lines: list[str]) -> bool:
    return any(match[0] == "#" for match in _STRING_OR_COMMENT.finditer("\n".join(lines)))


def plan_of_toml(lines: list[str], puzzle: TilingPuzzle) -> TilingPlan:
    """Read a file again that has given this puzzle, and so is known to be sound."""
    table, (board, pieces, *_) = parse_toml("\n".join(lines)), puzzle._given
    grid, listed = board.grid, table.get("pieces", [])
    entries = [*(listed if isinstance(listed, list) else [listed]), *table.get("piece", [])]
    tables = [e if isinstance(e, dict) else {} for e in entries if not isinstance(e, str)]
    # A key that the format has gained and a plan has not must not be lost without a word.
    rules = list(vars(Rules()))
    check_keys(table, "for editing, the file", [], [*_FILE_KEYS, *rules])
    for own in tables:
        check_keys(own, "for editing, a piece", [], ["name", "shape", *rules])
    drawn = zip(pieces[len(pieces) - len(tables) :], tables, strict=True)
    return TilingPlan(
        grid,
        set(board.cells),
        set(itertools.compress(board.cells, board.optional)),
        sets=[entry for entry in entries if isinstance(entry, str)],
        drawn=[DrawnPiece(piece.name, piece.cells, Rules.of(own)) for piece, own in drawn],
        rules=Rules.of(table),
        placed=[
            PlacedPiece(entry["name"], tuple(sorted(cells_from_list(entry["cells"], grid))))
            for entry in table.get("placed", ())
        ],
    )


def plan_of_burr_puzzle(puzzle: TilingPuzzle) -> TilingPlan:
    """Refuse whatever a BurrTools problem says and a TOML file cannot."""
    board, pieces, _, _, most_holes = puzzle._given
    if board.colors.any() or any(any(piece.colors.values()) for piece in pieces):
        raise InputError("it has colors, which only the command line can solve with")
    optional = {cell for cell, may in zip(board.cells, board.optional, strict=True) if may}
    if most_holes is not None and most_holes < len(optional):
        raise InputError("it limits the holes, which only the command line can solve with")
    drawn = [DrawnPiece(p.name, p.cells, Rules((p.least, p.most))) for p in pieces]
    return TilingPlan(CUBE, set(board.cells), optional, drawn=drawn)
