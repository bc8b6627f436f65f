"""A finished map."""

from dataclasses import dataclass, field, replace

import numpy as np

from tilewright._errors import InputError
from tilewright._puzzles.terrain.painting import Painting
from tilewright._puzzles.terrain.tiled_layers import Box
from tilewright._puzzles.terrain.tileset import Tileset, tiles_of


@dataclass(frozen=True)
class TileMap:
    """Rows of Tiled GIDs with their flip bits.

    A map that was filled keeps its own GIDs. In a new one, the tileset's first tile is 1.
    `notes` tell what is not as it was asked for, such as a share that the tiles cannot reach.
    """

    tiles: tuple[tuple[int, ...], ...]
    seed: int
    tileset: Tileset = field(compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    _start: Painting | None = field(default=None, compare=False, repr=False)


def painting_of(laid: TileMap) -> Painting:
    gids, start = np.array(laid.tiles), laid._start
    if start is None or start.layer is None:
        tiles = tiles_of(laid.tileset)
        return Painting(
            tiles, start.terrain if start else tiles.sets[0], Box(0, 0, *gids.shape), gids
        )
    if gids.shape != start.gids.shape:
        raise InputError("the tiles of a filled map must keep the size of its layer")
    return replace(start, gids=gids, demands={})
