"""Tiling puzzles from TOML and from BurrTools, and their solutions as text."""

from collections.abc import Iterable, Iterator

from tilewright._draw.colors import Painter
from tilewright._errors import InputError, blaming, check_keys, quote
from tilewright._files.source import Source
from tilewright._grids.grid import GRIDS
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.notation import read_design
from tilewright._puzzles.tiling.picture import tiling_text
from tilewright._puzzles.tiling.puzzle import TilingPuzzle

_SETTINGS = ["grid", "optional", "count", "rotate", "flip", "placed", "gaps", "card", "wrap"]


def recognizes(source: Source) -> bool:
    from tilewright._puzzles.tiling.burr_reader import is_xmpuzzle

    return source.suffix == ".xmpuzzle" or is_xmpuzzle(source.path)


def read(source: Source) -> TilingPuzzle:
    design = design_in(source)
    with blaming(source.name):
        return TilingPuzzle(design, ())


def design_in(source: Source) -> Design:
    if source.suffix != ".toml" and recognizes(source):
        from tilewright._puzzles.tiling.burr_reader import read_xmpuzzle

        return read_xmpuzzle(source)
    table = source.table
    with blaming(source.name):
        check_keys(table, "the file", ["board"], ["pieces", "piece", *_SETTINGS])
        sets, drawn = table.get("pieces", []), table.get("piece", [])
        if not isinstance(drawn, list) or not all(isinstance(piece, dict) for piece in drawn):
            raise InputError(f"each piece is a [[piece]] table, not {quote(drawn)}")
        pieces = [*(sets if isinstance(sets, list) else [sets]), *drawn]
        return read_design(table["board"], pieces, table)


def texts(tilings: Iterable[Tiling], paint: Painter | None) -> Iterator[str]:
    return (tiling_text(t.pieces, t.empty, GRIDS[t.grid], paint) for t in tilings)
