"""A tiling puzzle for the verbs: its placements as problems, and their solutions as tilings."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.model import Check, CoverModel
from tilewright._engine.running.run import Run
from tilewright._engine.running.settings import checked
from tilewright._engine.symmetry.classes import SymmetryClasses
from tilewright._engine.symmetry.placements import PAD
from tilewright._engine.terms import Formula, Term
from tilewright._errors import InputError, Stopped, plural, quote, suggestion
from tilewright._grids.symmetry import Cell
from tilewright._model.problem import Problem, tables_of
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.costs import first_of_classes, only_cost, option_costs, piece_costs
from tilewright._puzzles.tiling.dead_ends import viable
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.obstacles import covered_areas, obstacle
from tilewright._puzzles.tiling.picture import piece_paints
from tilewright._puzzles.tiling.pieces import PlacedPiece, Style, styled
from tilewright._puzzles.tiling.placements import Placements, board_of

HOLE = ("hole",)  # the item of the piece that stands for an empty cell
_Built = TypeVar("_Built")
_FLIP_TRIAL_SECONDS = 2
_TIGHTEST_FIT_SECONDS = 1
_MANY_PLACEMENTS = 50_000
_HUGE = 10_000_000  # entries times symmetries: from here on, moving them all takes seconds


class TilingModel(CoverModel[Tiling]):
    """With the fewest gaps, it allows any number until `built` or `problem` finds that number.

    The pieces' placements keep their numbers through that.
    """

    up_to = ("rotation", "symmetry")

    def __init__(self, design: Design, may_flip: bool = False) -> None:
        self.design = design
        board, gaps = board_of(design), design.gaps
        self._lacks_gaps = gaps == "fewest"
        pieces = [replace(piece, flip=True) if may_flip else piece for piece in design.pieces()]
        self._paints, self._may_flip = piece_paints(pieces), may_flip
        bounds = (0, len(board.cells)) if gaps == "fewest" else gaps
        self.placements = Placements(board, pieces, design.fits, design.most_holes, bounds)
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
        name = next((p.name for p in self.placements.pieces if p.alias and p.alias == name), name)
        if name not in names:
            raise InputError(f"{where}: there is no piece {quote(name)}{suggestion(name, names)}")
        if (option := self.placements.find(names.index(name), set(piece.cells))) is None:
            raise InputError(f"{where}: {quote(name)} cannot lie on those cells of the board")
        return option

    def built(self, run: Run, build: Callable[[Check], _Built]) -> _Built:
        if self._lacks_gaps and not self.obstacle:
            best = self._with_gaps(self._fewest_gaps(run))
            self.placements, self.obstacle, self._classes = best.placements, best.obstacle, None
            self._lacks_gaps = False
        return super().built(run, build)

    def _with_gaps(self, gaps: int) -> "TilingModel":
        return TilingModel(replace(self.design, gaps=(gaps, gaps)), self._may_flip)

    def _fewest_gaps(self, run: Run) -> int:
        """If the pieces cannot be laid at all, any number will do."""
        from tilewright._engine.cheapest.whole_costs import cheapest

        placements, area = self.placements, len(self.design.board)
        totals = covered_areas(placements) or (2 << area) - 1
        least = area + 1 - totals.bit_length()
        if totals.bit_count() == 1 or not len(placements):
            return least if len(placements) else area
        try:
            # Many puzzles fit as tightly as the areas allow, which a plain search soon shows.
            with suppress(Stopped):
                trial = run.trial(_TIGHTEST_FIT_SECONDS, up_to=None, seed=None, method="auto")
                if self._with_gaps(least).solve(trial):
                    return least
            run.check()
            sizes: list[float] = [-len(piece.cells) for piece in placements.pieces]
            costs = option_costs(placements, sizes + [0] * placements.has_holes)
            tables = super().built(run, partial(self.term, None)).tables
            step = run.aside(run.check, up_to=None, seed=None, progress=None)
            found = cheapest(tables, costs, 1, step, self.answers)
        except Stopped as stop:
            cause = str(stop).partition(", with ")[0]
            so_far = [f"; the best fit so far has {plural(len(t.empty), 'gap')}" for t in stop.best]
            message = f"{cause}, before the fewest gaps were known{''.join(so_far)}"
            (early := Stopped(message, 0, run.seconds)).best = stop.best
            raise early from None
        return len(found[0].empty) if found else least

    def cheapest(self, run: Run, size: int) -> list[Tiling]:
        from tilewright._engine.cheapest.whole_costs import cheapest

        tables = self.built(run, partial(self.term, None)).tables
        placements, up_to = self.placements, run.settings.up_to if size > 1 else None
        costs = {} if self._plain_term() else option_costs(placements, piece_costs(placements))
        if (cost := only_cost(placements) if costs else 0) is not None:
            try:
                return super().cheapest(run, size)
            except Stopped as stop:
                stop.bound = cost
                raise
        group = self.built(run, placements.actions) if up_to else []
        group = [action for action in group if up_to == "symmetry" or not action.mirror]
        read, wanted = first_of_classes(placements, group, self.answers), size
        while True:  # Ask for more, until enough of them are of different classes.
            try:
                found = cheapest(tables, costs, wanted, run, read)
            except Stopped as stop:
                stop.best = list(filter(None, stop.best))[:size]
                raise
            if len(kept := list(filter(None, found))) >= size or len(found) < wanted:
                return kept[:size]
            wanted *= 4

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
        optional = sorted(itertools.compress(board.cells, board.optional))
        for options in solutions:
            laid = [k for k in options if k < placements.of_pieces]
            pieces = tuple([known.get(k) or known.setdefault(k, self._piece_at(k)) for k in laid])
            used = {cell for piece in pieces for cell in piece.cells} if optional else set()
            yield Tiling(pieces, tuple(c for c in optional if c not in used), board.grid.name)

    def _piece_at(self, option: int) -> PlacedPiece:
        placements, board = self.placements, self.placements.board
        cells = sorted(board.cells[k] for k in placements.cells[option].tolist() if k != PAD)
        piece = placements.pieces[placements.piece[option]]
        style = Style(self._paints[piece.name], placements.wholes(piece, cells))
        return styled(PlacedPiece(piece.name, tuple(cells)), style)

    def hints(self, run: Run) -> list[str]:
        if self.design.gaps == "fewest" and any(piece.least for piece in self.design.pieces()):
            return ["to let pieces stay out of the best fit, give count = [0, 1]"]
        if not all(piece.flip for piece in self.placements.pieces):
            with suppress(Stopped, InputError):
                twin = TilingModel(self.design, may_flip=True)
                trial = run.trial(_FLIP_TRIAL_SECONDS, method="search")
                trial.make_room(*twin.footprint())
                if twin.solve(trial):
                    return ["it would work if the pieces could be flipped (flip = true)"]
        return []

    def prepare_problem(self, run: Run) -> None:
        self.built(run, lambda _: None)

    def usual_costs(self) -> dict[int, float]:
        placements = self.placements
        is_flat = only_cost(placements) is not None
        return {} if is_flat else option_costs(placements, piece_costs(placements))

    def problem(self) -> Problem:
        self.prepare_problem(Run(checked()))
        placements, (tables, item) = self.placements, self.placements.tables_and_items()
        things = [*placements.board.cells, *(piece.name for piece in placements.pieces), HOLE]
        names = [things[k] for k in np.argsort(item, kind="stable") if item[k] != PAD]
        bounds = zip(tables.lower.tolist(), tables.upper.tolist(), strict=True)
        problem = Problem(dict(zip(names, bounds, strict=False)), names[tables.primaries :])
        has_costs = any(piece.cost is not None for piece in placements.pieces)
        costs = option_costs(placements, piece_costs(placements)) if has_costs else {}
        for option, entries in enumerate(np.split(tables.entry_item, tables.option_start[1:])[:-1]):
            problem.add([names[k] for k in entries.tolist()], cost=costs.get(option, 0))
        problem.force(*placements.placed)
        return problem
