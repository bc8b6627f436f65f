"""A tiling puzzle for the verbs: its placements as problems, and their solutions as tilings."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.model import Check, CoverModel
from tilewright._engine.running.run import Run
from tilewright._engine.symmetry.classes import SymmetryClasses
from tilewright._engine.symmetry.placements import PAD
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError, Stopped, blaming, quote, suggestion
from tilewright._grids.board import Board
from tilewright._grids.symmetry import Cell
from tilewright._model.problem import Problem, tables_of
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.dead_ends import viable
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.obstacles import obstacle
from tilewright._puzzles.tiling.pieces import PlacedPiece
from tilewright._puzzles.tiling.placements import Placements

HOLE = ("hole",)  # the item of the piece that stands for an empty cell
_FLIP_TRIAL_SECONDS = 2
_MANY_PLACEMENTS = 50_000
_HUGE = 10_000_000  # entries times symmetries: from here on, moving them all takes seconds


class TilingModel(CoverModel[Tiling]):
    up_to = ("rotation", "symmetry")

    def __init__(self, design: Design, may_flip: bool = False) -> None:
        self.design = design
        with blaming("the board"):
            board = Board(design.grid, design.board, design.optional, design.colors)
        pieces = [replace(piece, flip=True) if may_flip else piece for piece in design.pieces()]
        self.placements = Placements(board, pieces, design.fits, design.most_holes)
        covered: set[Cell] = set()
        for number, piece in enumerate(design.placed, 1):
            self.placements.placed.append(self.find(piece, f"placed piece {number}"))
            if shared := covered.intersection(piece.cells):
                raise InputError(f"two placed pieces cover cell {list(min(shared))}")
            covered.update(piece.cells)
        self.obstacle = obstacle(self.placements)
        self._known_pieces: dict[int, PlacedPiece] = {}
        self._classes: SymmetryClasses | None = None

    def find(self, piece: PlacedPiece, where: str) -> int:
        name, names = piece.name, [piece.name for piece in self.placements.pieces]
        if name not in names:
            raise InputError(f"{where}: there is no piece {quote(name)}{suggestion(name, names)}")
        if (option := self.placements.find(names.index(name), set(piece.cells))) is None:
            raise InputError(f"{where}: {quote(name)} cannot lie on those cells of the board")
        return option

    def footprint(self) -> tuple[int, int]:
        entries = 0 if self.obstacle else len(self.placements) * (self.placements.width + 1)
        return (0 if self._classes else 16 * entries), entries

    def _plain_term(self) -> Term | None:
        """The problem, if it is too plain for symmetry: impossible, or with nothing to lay."""
        if self.obstacle or not len(self.placements):
            is_impossible = self.obstacle or self.placements.required.any()
            return Term(tables_of(Problem(["obstacle"] if is_impossible else [])))
        return None

    def _symmetric(self) -> SymmetryClasses:
        if self._classes is None:
            usable, placed = viable(self.placements), self.placements.placed
            usable[placed] = True
            self._classes = SymmetryClasses(self.placements, placed, usable)
        return self._classes

    def terms(self, up_to: str | None, check: Check) -> Formula:
        if term := self._plain_term():
            return Formula([term])
        depth = 3 if len(self.placements) < _MANY_PLACEMENTS else 1
        return self._symmetric().formula(up_to, depth, check)

    def term(self, up_to: str | None, check: Check) -> Term:
        return self._plain_term() or self._symmetric().term(up_to, check)

    def term_for_one(self, check: Check) -> Term:
        entries = len(self.placements) * self.placements.width
        if entries * len(self.design.grid.symmetries) > _HUGE:
            return self.term(None, check)
        return self._plain_term() or self._symmetric().term_for_one(check)

    def answers(self, batch: Batch) -> Iterator[Tiling]:
        return self.tilings(batch.positions())

    def tilings(self, solutions: Iterable[Iterable[int]]) -> Iterator[Tiling]:
        placements, board, known = self.placements, self.placements.board, self._known_pieces
        real = sum(placements.counts[: len(placements.pieces)])
        optional = sorted(itertools.compress(board.cells, board.optional))
        for options in solutions:
            laid = [k for k in options if k < real]
            pieces = tuple([known.get(k) or known.setdefault(k, self._piece_at(k)) for k in laid])
            used = {cell for piece in pieces for cell in piece.cells} if optional else set()
            yield Tiling(pieces, tuple(c for c in optional if c not in used), board.grid.name)

    def _piece_at(self, option: int) -> PlacedPiece:
        placements, board = self.placements, self.placements.board
        cells = sorted(board.cells[k] for k in placements.cells[option].tolist() if k != PAD)
        return PlacedPiece(placements.pieces[placements.piece[option]].name, tuple(cells))

    def hints(self, run: Run) -> list[str]:
        if not all(piece.flip for piece in self.placements.pieces):
            with suppress(Stopped, InputError):
                twin = TilingModel(self.design, may_flip=True)
                trial = run.trial(_FLIP_TRIAL_SECONDS, method="search")
                trial.make_room(*twin.footprint())
                if twin.solve(trial):
                    return ["it would work if the pieces could be flipped (flip = true)"]
        return []

    def problem(self) -> Problem:
        placements, (tables, item) = self.placements, self.placements.tables_and_items()
        things = [*placements.board.cells, *(piece.name for piece in placements.pieces), HOLE]
        names = [things[k] for k in np.argsort(item, kind="stable") if item[k] != PAD]
        bounds = zip(tables.lower.tolist(), tables.upper.tolist(), strict=True)
        problem = Problem(dict(zip(names, bounds, strict=False)), names[tables.primaries :])
        for entries in np.split(tables.entry_item, tables.option_start[1:])[:-1]:
            problem.add([names[k] for k in entries.tolist()])
        problem.force(*placements.placed)
        return problem
