"""An edge-matching puzzle for the verbs, with the symmetries of its board."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.model import Check, CoverModel
from tilewright._engine.symmetry.classes import SymmetryClasses
from tilewright._engine.symmetry.placements import NO_IMAGE, PAD, BoardPlacements, Move
from tilewright._engine.terms import Formula, Term
from tilewright._grids.board import Board
from tilewright._grids.grid import SQUARE
from tilewright._kernels.layout import Ints
from tilewright._model.problem import Problem, tables_of
from tilewright._model.tables import Tables, make_tables
from tilewright._puzzles.edge_matching.answer import EdgeTiling
from tilewright._puzzles.edge_matching.rules import Rules

_STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # across each side


class EdgeModel(CoverModel[EdgeTiling]):
    up_to = ("rotation", "symmetry")

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._built: tuple[Tables, list[Any]] | None = None  # with the options' names
        self._classes: SymmetryClasses | None = None

    def footprint(self) -> tuple[int, int]:
        options = len(self._rules.tile_of) * len(self._rules.cells)
        return (0 if self._built else 300 * options), 6 * options

    def _build(self, check: Check) -> tuple[Tables, list[Any]]:
        if self._built is None:
            rules = self._rules
            is_short = rules.supply.total() < len(rules.cells)
            problem = Problem(["a tile that is missing"]) if is_short else rules.problem(check)
            self._built = tables_of(problem), list(problem.options)
        return self._built

    def _symmetric(self, check: Check) -> SymmetryClasses | None:
        tables, names = self._build(check)
        if names and self._classes is None:
            placements = _Placements(self._rules, tables, names)
            self._classes = SymmetryClasses(placements, [], np.ones(len(names), dtype=bool))
        return self._classes

    def term(self, up_to: str | None, check: Check) -> Term:
        if up_to and (classes := self._symmetric(check)):
            return classes.uncut_term(up_to, check)
        return Term(self._build(check)[0])

    def terms(self, up_to: str | None, check: Check) -> Formula:
        # The first release looked at every solution, and kept the least of each class.
        whole = Formula([self.term(up_to, check)], up_to=up_to)
        classes = self._symmetric(check)
        return replace(classes.formula(up_to, 1, check), earlier=whole) if classes else whole

    def answers(self, batch: Batch) -> Iterator[EdgeTiling]:
        names = self._build(int)[1]
        return (self.tiling(map(names.__getitem__, options)) for options in batch.positions())

    def tiling(self, names: Iterable[Any]) -> EdgeTiling:
        lying, tile_of = [edges for _, edges in names], self._rules.tile_of
        layout = tuple(zip(*[iter(lying)] * self._rules.cols, strict=True))
        return EdgeTiling(layout, tuple(tuple(map(tile_of.__getitem__, row)) for row in layout))


class _Placements(BoardPlacements):
    """A placement is a cell and a way for a tile to lie. Those ways are numbered in their order."""

    def __init__(self, rules: Rules, tables: Tables, names: list[Any]) -> None:
        self._rules, self._tables = rules, tables
        self._ways = {edges: number for number, edges in enumerate(sorted(rules.tile_of))}
        self._way = self.rank = np.array([self._ways[edges] for _, edges in names])
        self.cells = np.array([[row * rules.cols + col] for (row, col), _ in names])
        self.required = np.ones(len(rules.cells), dtype=bool)
        tiles = {tile: number for number, tile in enumerate(rules.supply)}
        self.piece = np.array([tiles[rules.tile_of[edges]] for edges in self._ways])[self._way]
        supply = [min(copies, len(rules.cells)) for copies in rules.supply.values()]
        self.bounds = [(copies * rules.uses_all, copies) for copies in supply]
        shown = [rules.seam_colors(edges) for edges in self._ways]
        self._colors = np.unique(shown, return_inverse=True)[1].reshape(-1, 4)

    def tables(self, groups: Ints | None = None) -> Tables:
        tables = self._tables
        if groups is None:
            return tables
        owner, member = np.nonzero(groups != PAD)[0], groups[groups != PAD]
        entries = tables.entries_of(member)
        owner = np.repeat(owner, np.diff(tables.option_start)[member])
        item, color = tables.entry_item[entries], tables.entry_color[entries]
        keys = owner * tables.items + item
        _, first, same, times = np.unique(keys, True, True, True)
        lower, repeated = tables.lower.copy(), item[first[times > 1]]
        lower[repeated[repeated < tables.primaries]] = 0
        lengths = np.bincount(owner[first], minlength=len(groups))
        clashing = np.unique(owner[color != color[first][same]])
        bounds = lower, tables.upper
        return make_tables(tables.items, *bounds, lengths, item[first], color[first], (), clashing)

    def moves(self, check: Check) -> Iterator[Move]:
        rules, cell, count = self._rules, self.cells[:, 0], len(self._rules.cells)
        board = Board(SQUARE, rules.cells, set(), {})
        ours: Ints = board.points @ (rules.cols, 1)  # The board numbers its cells in another order.
        placement = np.full((count, len(self._ways) + 1), NO_IMAGE)
        placement[cell, self._way] = np.arange(len(self))
        # If A meets a but a does not meet A, as with ß and SS, no image need be a solution.
        is_mutual = all(c.swapcase().swapcase() == c for c in itertools.chain(*self._ways))
        for symmetry, moved in board.symmetries():
            check()
            sides = np.argsort([_STEPS.index(symmetry(step)) for step in _STEPS]).tolist()  # type: ignore[arg-type]
            ways = np.array([self._ways.get(tuple(e[k] for k in sides), -1) for e in self._ways])
            cells = ours[moved][np.argsort(ours)]
            image = placement[cells[cell], ways[self._way]]
            needed = {k for k, (least, _) in enumerate(self.bounds) if least}
            has_image = image != NO_IMAGE
            kept = set(np.unique(self.piece[has_image]).tolist())
            can_work = len(np.unique(cell[has_image])) == count and needed <= kept
            if can_work or sides == [0, 1, 2, 3]:
                keeps_wraps = sides[0] % 2 == 0 or rules.wraps[0] == rules.wraps[1]
                yield symmetry.mirror, cells, image, keeps_wraps and is_mutual

    def are_legal(self, images: Ints) -> Ints:
        rules, legal = self._rules, self.in_bounds(images)
        colors = self._colors[self._way[images]].reshape(len(images), rules.rows, rules.cols, 4)
        for axis, (after, before) in enumerate([(2, 0), (1, 3)]):
            meets = colors[..., after] == np.roll(colors[..., before], -1, axis + 1)
            inner = np.delete(meets, [] if rules.wraps[axis] else [-1], axis + 1)
            legal &= inner.all(axis=(1, 2))
        return legal
