"""The built-in edge-matching puzzle, as the text of its file."""

import itertools
from collections.abc import Iterator

from tilewright._files.source import Example


def _macmahon() -> Iterator[str]:
    yield from ('board = "4x6"', 'border = "a"', "# Top, right, bottom and left.", "tiles = [")
    colorings = map("".join, itertools.product("abc", repeat=4))
    tiles = sorted({min(edges[k:] + edges[:k] for k in range(4)) for edges in colorings})
    for start in range(0, len(tiles), 8):
        yield "    " + " ".join(f'"{tile}",' for tile in tiles[start : start + 8])
    yield "]"


EXAMPLES = {"macmahon": Example("MacMahon's 24 three-color squares (edge matching)", _macmahon)}
