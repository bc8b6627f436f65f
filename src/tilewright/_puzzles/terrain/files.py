"""Tilesets from Tiled's files, and maps back to them."""

import os
from collections.abc import Iterable

from tilewright._files import writing
from tilewright._files.source import Source
from tilewright._puzzles.terrain.answer import TileMap
from tilewright._puzzles.terrain.tiled_reader import is_tiled, read_tileset
from tilewright._puzzles.terrain.tiled_writer import save_map
from tilewright._puzzles.terrain.tileset import Tileset

ANSWER = TileMap


def recognizes(source: Source) -> bool:
    return bool(source.start) and is_tiled(source.raw_lines)


def read(source: Source) -> Tileset:
    # A file of these suffixes is still unread. Another is read again, to keep its line endings.
    is_readable = source.suffix.startswith((".ts", ".tm")) or os.path.isfile(source.path)
    tiles = read_tileset(source.path, None if is_readable else source.lines)
    return Tileset(tiles.name, tiles)


def save(maps: Iterable[TileMap], path: str, options: writing.Options) -> None:
    save_map(writing.alone(maps, path), path)
