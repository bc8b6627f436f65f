"""Puzzle files in TOML. The keys tell which kind of puzzle one holds."""

import re
import tomllib

from tilewright._edges.edge_puzzle import EdgePuzzle
from tilewright._errors import InputError, quote
from tilewright._formats.edge_files import edge_puzzle
from tilewright._formats.tiling_files import tiling_puzzle
from tilewright._tiling.puzzle import TilingPuzzle

_KEYS = "board|grid|pieces|optional|count|tiles|rotate|flip|border|wrap|match"


def looks_like_toml(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "#"), "")
    return re.match(rf"\s*(\[\[|({_KEYS})\s*=)", first) is not None


def read_toml(lines: list[str], name: str) -> EdgePuzzle | TilingPuzzle:
    try:
        table = tomllib.loads("\n".join(lines))
        is_edge_matching = any(key.lower().startswith("til") for key in table)
        return edge_puzzle(table) if is_edge_matching else tiling_puzzle(table)
    except tomllib.TOMLDecodeError as error:
        # The line itself shows what the eye misses, such as a no-break space.
        places = re.findall(r"at line ([0-9]+), column", str(error))
        shown = "".join(f", in {quote(lines[int(line) - 1])}" for line in places[-1:])
        raise InputError(f"{name}: {error}{shown}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name}: {error}") from None
