"""A fast exact-cover solver, and the grid puzzles that stand on it.

The names in `__all__` are the whole public interface. Each is imported on first use, so that
a program pays only for what it calls.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "AlgorithmXSolver": "_solve.algorithm_x",
    "DLXCell": "_solve.dancing_links",
    "EdgePuzzle": "_edges.edge_puzzle",
    "EdgeTiling": "_edges.edge_tiles",
    "Estimate": "_solve.estimating",
    "InputError": "_errors",
    "Option": "_cover.problem",
    "PlacedPiece": "_tiling.answer",
    "PlacedWord": "_wordsearch.answer",
    "Problem": "_cover.problem",
    "Progress": "_running.control",
    "Shape": "_polyforms.shape",
    "Solution": "_cover.solution",
    "Stopped": "_errors",
    "Symmetry": "_grids.symmetry",
    "TileFill": "_edges.tile_fill",
    "TileMap": "_edges.tile_fill",
    "TileMatch": "_edges.tile_match",
    "TileRepair": "_edges.tile_match",
    "Tileset": "_edges.tileset",
    "Tiling": "_tiling.answer",
    "TilingPuzzle": "_tiling.puzzle",
    "WordGrid": "_wordsearch.answer",
    "WordSearch": "_wordsearch.puzzle",
    "cheapest": "_solve.verbs",
    "count": "_solve.verbs",
    "count_shapes": "_polyforms.counting",
    "estimate": "_solve.verbs",
    "is_unique": "_solve.verbs",
    "labels": "_polyforms.masks",
    "load": "_formats.files",
    "sample": "_solve.verbs",
    "save": "_formats.files",
    "shapes": "_polyforms.listing",
    "solutions": "_solve.verbs",
    "solve": "_solve.verbs",
    "violations": "_cover.checker",
}

__all__ = [
    "AlgorithmXSolver",
    "DLXCell",
    "EdgePuzzle",
    "EdgeTiling",
    "Estimate",
    "InputError",
    "Option",
    "PlacedPiece",
    "PlacedWord",
    "Problem",
    "Progress",
    "Shape",
    "Solution",
    "Stopped",
    "Symmetry",
    "TileFill",
    "TileMap",
    "TileMatch",
    "TileRepair",
    "Tileset",
    "Tiling",
    "TilingPuzzle",
    "WordGrid",
    "WordSearch",
    "cheapest",
    "count",
    "count_shapes",
    "estimate",
    "is_unique",
    "labels",
    "load",
    "sample",
    "save",
    "shapes",
    "solutions",
    "solve",
    "violations",
]

if _TYPE_CHECKING:
    from tilewright._cover.checker import violations
    from tilewright._cover.problem import Option, Problem
    from tilewright._cover.solution import Solution
    from tilewright._edges.edge_puzzle import EdgePuzzle
    from tilewright._edges.edge_tiles import EdgeTiling
    from tilewright._edges.tile_fill import TileFill, TileMap
    from tilewright._edges.tile_match import TileMatch, TileRepair
    from tilewright._edges.tileset import Tileset
    from tilewright._errors import InputError, Stopped
    from tilewright._formats.files import load, save
    from tilewright._grids.symmetry import Symmetry
    from tilewright._polyforms.counting import count_shapes
    from tilewright._polyforms.listing import shapes
    from tilewright._polyforms.masks import labels
    from tilewright._polyforms.shape import Shape
    from tilewright._running.control import Progress
    from tilewright._solve.algorithm_x import AlgorithmXSolver
    from tilewright._solve.dancing_links import DLXCell
    from tilewright._solve.estimating import Estimate
    from tilewright._solve.verbs import (
        cheapest,
        count,
        estimate,
        is_unique,
        sample,
        solutions,
        solve,
    )
    from tilewright._tiling.answer import PlacedPiece, Tiling
    from tilewright._tiling.puzzle import TilingPuzzle
    from tilewright._wordsearch.answer import PlacedWord, WordGrid
    from tilewright._wordsearch.puzzle import WordSearch
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(_import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
