"""Puzzle files in TOML. The keys tell which kind of puzzle one holds."""

import itertools
import re

from tilewright._edges.edge_puzzle import EdgePuzzle
from tilewright._errors import InputError
from tilewright._formats.documents import parse_toml
from tilewright._formats.edge_files import edge_puzzle
from tilewright._formats.tiling_files import tiling_puzzle
from tilewright._tiling.puzzle import TilingPuzzle

_KEYS = "board|grid|pieces?|optional|count|tiles?|rotate|flip|border|wrap|match|pin|placed"


def looks_like_toml(lines: list[str]) -> bool:
    """An item of DLX text may be named `x=1`, so an unknown key needs more to show for it."""
    filled = (line for line in lines if line.strip() and line.lstrip()[0] != "#")
    start = list(itertools.islice(filled, 50))
    if not start or start[0].lstrip().startswith(("|", "//", "<")):
        return False
    known = rf"""\s*(\[\[\s*({_KEYS})\s*]]|["']?({_KEYS})["']?\s*=\s*["'\[{{])"""
    return bool(re.match(rf"\s*(\[\[\s*[^\s0-9]|({_KEYS})\s*=)", start[0])) or any(
        re.match(known, line, re.IGNORECASE) for line in start
    )


def read_toml(lines: list[str], name: str) -> EdgePuzzle | TilingPuzzle:
    try:
        table = parse_toml("\n".join(lines))
        is_edge_matching = any(key.lower().startswith("til") for key in table)
        return edge_puzzle(table) if is_edge_matching else tiling_puzzle(table)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
