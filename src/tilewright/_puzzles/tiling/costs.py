"""The cheapest tilings, and the fewest gaps."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.symmetry.orbits import least_images
from tilewright._engine.symmetry.placements import Action
from tilewright._puzzles.tiling.placements import Placements


def piece_costs(placements: Placements) -> list[float]:
    """A piece costs 1 unless it says otherwise. The hole, if any, comes last and is free."""
    own = [1 if piece.cost is None else piece.cost for piece in placements.pieces]
    return own + [0] * placements.has_holes


def option_costs(placements: Placements, costs: list[float]) -> dict[int, float]:
    return {k: costs[piece] for k, piece in enumerate(placements.piece.tolist()) if costs[piece]}


def only_cost(placements: Placements) -> float | None:
    """Give the cost of every tiling, if the counts or the area plainly make all cost the same."""
    pairs = list(zip(placements.pieces, piece_costs(placements), strict=False))
    if all(piece.least == piece.most for piece, _ in pairs):
        return sum(piece.least * cost for piece, cost in pairs)
    (size, cost), *others = {(len(piece.cells), cost) for piece, cost in pairs}
    least, most = placements.to_cover
    return most // size * cost if least == most and not others else None


def first_of_classes(
    placements: Placements, group: list[Action], answers: Callable[[Batch], Iterable[Any]]
) -> Callable[[Batch], list[Any | None]]:
    """Make a reader of solutions that gives None for the image of an earlier one."""

    def read(batch: Batch) -> list[Any | None]:
        rows = batch.rows()
        if len(rows):
            rows = least_images(placements, group, np.ones(len(placements), bool), rows)
        firsts = set(np.unique(rows, axis=0, return_index=True)[1].tolist())
        return [answer if k in firsts else None for k, answer in enumerate(answers(batch))]

    return read
