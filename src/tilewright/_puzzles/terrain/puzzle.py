"""`TileFill`: a seamless random map from a Tiled tileset."""

from collections.abc import Mapping

from tilewright._engine.puzzle import Puzzle
from tilewright._errors import InputError
from tilewright._model.problem import Problem
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.model import MapModel
from tilewright._puzzles.terrain.tileset import Tileset


class TileFill(Puzzle[TileMap]):
    """A map to be laid. `solve` lays it, and returns a `TileMap`.

    size: "40x60" or `(rows, cols)`.
    wangset: the name of a terrain set. By default, the tileset's first.
    pins: a dict of `(row, col)` -> the GID there.
    """

    def __init__(
        self,
        tileset: Tileset,
        size: str | tuple[int, int],
        *,
        wangset: str | None = None,
        pins: Mapping[tuple[int, int], int] | None = None,
    ) -> None:
        self.__model = MapModel(tileset, size, wangset, pins)

    @property
    def notes(self) -> list[str]:
        """A plain reason why there is no map, if one shows."""
        return self.__model.notes

    def problem(self) -> Problem:
        raise InputError("a map is laid as many small problems, so it has no single one")

    def _own_model_(self) -> MapModel:
        return self.__model
