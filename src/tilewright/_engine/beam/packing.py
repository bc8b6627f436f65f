"""Seeing a problem as a packing: pieces that are laid on the cells of a board."""

from typing import NamedTuple

import numpy as np

from tilewright._engine.search.plan import Plan
from tilewright._kernels import compiled
from tilewright._kernels.beam.state import SAMPLE, Growth, Partners
from tilewright._kernels.layout import Ints
from tilewright._model.tables import Int32s, Tables, make_tables

_MOST_CELLS, _MOST_PIECES = 16_384, 1024
_LEAST_SHARED = 0.2  # of a cell's holders: what its closest partner has too
_WITH_PIECES = 0.25  # of the options. From there on, every cell has a holder among them.
_AT_ONCE = 16  # suspects that are looked at before the others are sifted again
_CLEARLY_NARROWER = 0.8  # times the span of the given order


class NoPackingError(Exception):
    """The problem is not one that the beam search can take."""


class Packing(NamedTuple):
    """Each cell is covered exactly once, and each option holds one. No clues are left."""

    plan: Plan
    cells: Int32s  # the items, row by row
    pieces: Ints  # the other items that some option holds
    position: Ints  # option -> the one that it was. Any after those leave a cell empty.


def read_packing(given: Tables) -> Packing:
    """The problem must have no colors."""
    tables, position = _after_clues(given)
    if np.count_nonzero(tables.holders) > _MOST_CELLS + _MOST_PIECES:
        raise NoPackingError("the problem is too large")
    plan = Plan(tables, False, None)
    is_cell = _is_cell(plan)
    sizes = sums(tables, is_cell)
    is_piece = ~is_cell & (np.diff(plan.matrix.item_start) > 0)
    if not sizes.all() or not (is_piece | is_cell)[tables.lower > 0].all():
        raise NoPackingError("the problem is no packing")
    if is_cell.sum() > _MOST_CELLS or is_piece.sum() > _MOST_PIECES:
        raise NoPackingError("the problem is too large")
    cells = _in_rows(plan, np.flatnonzero(is_cell).astype(np.int32))
    pieces = np.flatnonzero(is_piece)
    if len(optional := cells[tables.lower[cells] == 0]):
        needed = tables.lower[pieces] @ [sizes[plan.holders(p)].min() for p in pieces.tolist()]
        # Where an option holds several pieces, that sum counts its cells too often.
        most = len(cells) - int(needed // max(1, sums(tables, is_piece).max()))
        if most > 0:
            plan = Plan(_with_holes(tables, optional, most), False, None)
            pieces = np.append(pieces, [tables.items])
    return Packing(plan, cells, pieces, position)


def sums(tables: Tables, values: Ints) -> Ints:
    """For each option, add up the values of its items."""
    return np.add.reduceat(values[tables.entry_item], tables.option_start[:-1], dtype=np.int64)


def partners(plan: Plan) -> Partners:
    items, options = plan.tables.items, plan.tables.options
    sizes = items, items + 1, options, options
    return Partners(plan.matrix, *(np.zeros(size, np.int32) for size in sizes))


def _after_clues(tables: Tables) -> tuple[Tables, Ints]:
    """Make all items primary, and keep the options that the clues leave."""
    taken = np.bincount(tables.entry_item[tables.entries_of(tables.forced)], minlength=tables.items)
    lower, upper = (bound - taken for bound in tables.bounds())
    is_usable = np.diff(tables.option_start) > 0
    is_usable[tables.forced] = is_usable[tables.unusable] = False
    if (upper <= 0).any():
        is_usable[tables.owners()[(upper <= 0)[tables.entry_item]]] = False
    if (upper < 0).any() or np.isin(tables.forced, tables.unusable).any() or not is_usable.any():
        raise NoPackingError("the clues leave nothing to lay")
    position = np.flatnonzero(is_usable)
    kept = tables if is_usable.all() else tables.only(position)
    bounds, lengths = (np.maximum(lower, 0), upper), np.diff(kept.option_start)
    return make_tables(tables.items, *bounds, lengths, kept.entry_item), position


def _is_cell(plan: Plan) -> Ints:
    """A cell shares many of its holders with a neighbor, which a piece does only if it is large.

    Such a piece still meets most items, but no other piece. A wrong guess costs only time.
    """
    tables, matrix, holders = plan.tables, plan.matrix, np.diff(plan.matrix.item_start)
    places, reach, closest = np.zeros((3, tables.items), np.int32)
    compiled.meet_partners(partners(plan), tables.items, places, reach, closest)
    shared = closest / np.clip(holders, 1, SAMPLE)
    is_cell = (tables.upper == 1) & (shared >= _LEAST_SHARED)
    is_widespread, has_piece = 2 * reach > is_cell.sum(), np.zeros(tables.options, bool)
    has_piece[matrix.entry_option[~is_cell[tables.entry_item]]] = True
    suspects = np.flatnonzero(is_cell)[np.argsort(shared[is_cell], kind="stable")]
    while len(suspects):
        # One holder clears most cells, and another is looked at each time.
        entries = matrix.item_start[suspects] + has_piece.sum() % holders[suspects]
        suspects = suspects[~has_piece[matrix.entry_option[matrix.item_entries[entries]]]]
        likely = np.flatnonzero(is_widespread[suspects] | (has_piece.mean() > _WITH_PIECES))
        for item in suspects[likely[:_AT_ONCE]].tolist():
            if not has_piece[own := plan.holders(item)].any():
                is_cell[item], has_piece[own] = False, True
        suspects = np.delete(suspects, likely[:_AT_ONCE]) if len(likely) else likely
    return np.asarray(is_cell)


def _in_rows(plan: Plan, cells: Int32s) -> Int32s:
    """Keep the given order, unless the options lie far closer together in one that is grown."""
    along = _grown(plan, cells, -1)
    across = _grown(plan, cells, int(along[:2][-1]))  # from the same corner, by another neighbor
    grown = along, across
    spans = [_span(plan.tables, order) for order in grown]
    is_narrower = min(spans) < _CLEARLY_NARROWER * _span(plan.tables, cells)
    return grown[spans.index(min(spans))] if is_narrower else cells


def _grown(plan: Plan, cells: Int32s, avoided: int) -> Int32s:
    tables, order = plan.tables, cells.copy()
    left = np.diff(plan.matrix.item_start)
    changed, touched = np.zeros((2, tables.items), np.int32)
    growth = Growth(plan.matrix, order, left, changed, touched, np.zeros(tables.options, bool))
    compiled.order_cells(growth, len(cells), avoided)
    return order


def _span(tables: Tables, cells: Int32s) -> int:
    """Add up how far each option reaches, from its first cell to its last."""
    last = len(cells) - 1 - first_cells(tables, cells[::-1])
    return int((last - first_cells(tables, cells)).sum())


def first_cells(tables: Tables, cells: Int32s) -> Int32s:
    rank = np.full(tables.items, len(cells), np.int32)
    rank[cells] = np.arange(len(cells))
    return np.minimum.reduceat(rank[tables.entry_item], tables.option_start[:-1])


def _with_holes(tables: Tables, cells: Ints, most: int) -> Tables:
    """Add a piece of one cell, for the cells that may stay empty."""
    entries = np.column_stack([cells, np.full(len(cells), tables.items)]).ravel()
    lengths = np.append(np.diff(tables.option_start), np.full(len(cells), 2))
    bounds = np.append(tables.lower, [0]), np.append(tables.upper, [most])
    return make_tables(tables.items + 1, *bounds, lengths, np.append(tables.entry_item, entries))
