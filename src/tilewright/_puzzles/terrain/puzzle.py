"""`TileFill`: a seamless random map from a Tiled tileset, around whatever is painted."""

from collections.abc import Iterable, Mapping
from typing import Literal

from tilewright._engine.puzzle import Puzzle
from tilewright._errors import InputError, quote
from tilewright._model.problem import Problem
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.mending import MendingModel
from tilewright._puzzles.terrain.model import MapModel
from tilewright._puzzles.terrain.painting import Painting, blank, painted, read_rectangle
from tilewright._puzzles.terrain.tileset import Tileset, tiles_of


class TileFill(Puzzle[TileMap]):
    """A map to be laid. `solve` lays it, and returns a `TileMap`.

    size: "40x60" or `(rows, cols)`, for a new map. Without it, `tileset` must have been loaded
        from a map, and the empty cells of that are filled.
    wangset: the name of a terrain set. By default, the one that is painted most, or the first.
    pins: a dict of `(row, col)` -> the GID there.
    layer: the name of the layer to fill. By default, the lowest that has tiles of a terrain set.
    clear: rectangles to empty first, each as two opposite corners `((row, col), (row, col))`.
    shares: a dict of a terrain's name -> its share of all corners and edges, from 0 to 1.
    patch: about how many cells a patch of one terrain is across.
    wrap: True, "horizontal" or "vertical", to make opposite edges of the map fit.
    mend: whether painted tiles may be replaced, where they have a bad seam or are in a conflict.
    """

    def __init__(
        self,
        tileset: Tileset | Painting,
        size: str | tuple[int, int] | None = None,
        *,
        wangset: str | None = None,
        pins: Mapping[tuple[int, int], int] | None = None,
        layer: str | None = None,
        clear: Iterable[tuple[tuple[int, int], tuple[int, int]]] = (),
        shares: Mapping[str, float] | None = None,
        patch: int | None = None,
        wrap: bool | Literal["horizontal", "vertical"] = False,
        mend: bool = False,
    ) -> None:
        if not isinstance(clear, Iterable):
            raise InputError(f"clear is a list of rectangles, not {quote(clear)}")
        boxes = list(map(read_rectangle, clear))
        if isinstance(tileset, Painting):  # The page has one of its own.
            start = tileset.cleared(boxes)
        elif not isinstance(tileset, Tileset):
            raise InputError(f"expected a Tileset, which `load` reads, not {quote(tileset)}")
        elif size is None:
            start = painted(tiles_of(tileset), layer, wangset, boxes)
        elif layer is not None or boxes or mend:
            raise InputError("a size makes a new map, which has no layer to choose, clear or mend")
        else:
            start = blank(tiles_of(tileset), size, wangset)
        if not isinstance(tileset, Tileset) or start.tiles is not tiles_of(tileset):
            tileset = Tileset(start.tiles.name, start.tiles)
        start = start if pins is None else start.pinned(pins)
        self.__model = (MendingModel if mend else MapModel)(start, tileset, shares, patch, wrap)

    @property
    def notes(self) -> list[str]:
        """The conflicts that rule out a map. Some show only once `solve` has found none."""
        return self.__model.notes

    def problem(self) -> Problem:
        raise InputError("a map is laid tile by tile, so it has no exact-cover problem")

    def _own_model_(self) -> MapModel:
        return self.__model
