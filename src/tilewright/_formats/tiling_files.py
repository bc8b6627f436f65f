"""Tiling puzzles from TOML, and their solutions to files."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._draw.colors import in_color
from tilewright._errors import InputError, check_keys, quote
from tilewright._formats import writing
from tilewright._tiling.answer import Tiling
from tilewright._tiling.puzzle import TilingPuzzle

_SETTINGS = ["grid", "optional", "count", "rotate", "flip", "placed"]


def tiling_puzzle(table: dict[str, Any]) -> TilingPuzzle:
    check_keys(table, "the file", ["board"], ["pieces", "piece", *_SETTINGS])
    sets, drawn = table.get("pieces", []), table.get("piece", [])
    if not isinstance(drawn, list) or not all(isinstance(piece, dict) for piece in drawn):
        raise InputError(f"each piece is a [[piece]] table, not {quote(drawn)}")
    pieces = [*(sets if isinstance(sets, list) else [sets]), *drawn]
    return TilingPuzzle(table["board"], pieces, **{k: table[k] for k in _SETTINGS if k in table})


def tiling_lines(tilings: Iterable[Tiling], as_json: bool, colored: bool = False) -> Iterator[str]:
    from tilewright._tiling.pictures import tiling_text

    if as_json:
        return (json.dumps(vars(tiling), default=vars) for tiling in tilings)
    return writing.paragraphs(tiling_text(t, in_color if colored else None) for t in tilings)


def save_tilings(tilings: Iterable[Tiling], path: str) -> None:
    if not writing.is_picture(path):
        writing.write_lines(path, tiling_lines(tilings, writing.is_json_not_picture(path)))
        return
    from tilewright._tiling.pictures import that_fit, tiling_pages

    drawn = that_fit(tilings)
    paged = writing.suffix_of(path) == ".pdf" and len(drawn) > 1
    writing.write_picture(path, tiling_pages(drawn, paged))
