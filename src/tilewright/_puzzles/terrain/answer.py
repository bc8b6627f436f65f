"""A finished map."""

from dataclasses import dataclass, field

from tilewright._puzzles.terrain.tileset import Tileset


@dataclass(frozen=True)
class TileMap:
    """Rows of Tiled GIDs with their flip bits, the tileset's first tile being 1."""

    tiles: tuple[tuple[int, ...], ...]
    seed: int
    tileset: Tileset = field(compare=False)
