"""Telling what a text holds, when its file's name does not say."""

import itertools
import re

from tilewright._cover.problem import Problem
from tilewright._edges.edge_puzzle import EdgePuzzle
from tilewright._errors import InputError
from tilewright._formats.edge_files import looks_like_tile_list, read_tile_list
from tilewright._formats.matrix_files import looks_like_matrix, read_matrix

_SAMPLE_LINES = 2000


def looks_like_dlx(lines: list[str]) -> bool:
    """Its first line has distinct names, and nearly all the others pick from those."""
    rows = (row for row in map(str.split, lines) if row and not row[0].startswith(("|", "//")))
    names, *options = [*itertools.islice(rows, _SAMPLE_LINES)] or [[]]
    items = {name.rpartition("|")[2] for name in names}
    if len(set(names)) < len(names) or not options:
        return False
    held = ([token.partition(":")[0] for token in row if token[0] != "|"] for row in options)
    sound = sum(len(items.intersection(row)) == len(row) for row in held)
    # Four numbers a line, each of them the same four, are more likely tiles.
    are_tiles = all(len(row) == 4 for row in [names, *options]) and "".join(names).isdigit()
    return sound > 0.9 * len(options) and not are_tiles


def read_numbers(lines: list[str], name: str, may_be_tiles: bool) -> Problem | EdgePuzzle | None:
    """Read a matrix or a list of tiles, if the text is one."""
    is_tile_list = may_be_tiles and looks_like_tile_list(lines)
    # The first row may be a header, and the first column may number the rows.
    rows = [line for line in lines[:_SAMPLE_LINES] if re.match(r"\W*[0-9]", line)]
    has_colors = is_tile_list and any(re.search("[2-9]|[0-9]{2}", row) for row in rows[1:])
    is_indexed = any(re.match(r"\s*[,;]\s*\w", line) for line in lines[:5])
    if (has_colors and not is_indexed) or not looks_like_matrix(lines):
        return read_tile_list(lines, name) if is_tile_list else None
    problem = read_matrix(lines, name)
    if is_tile_list and len(problem.primary) == 4:
        problem._remarks.append("read as a matrix of 0s and 1s; for tiles, write a TOML file")
    return problem


def refuse_other_documents(lines: list[str], name: str, suffix: str) -> None:
    """As DLX text, a document on one line would pass for items without options."""
    start = next(filter(None, map(str.strip, lines)), "")
    if re.match(r"""[\[{]\s*(["\[{]|$)|<[?!a-z]""", start):
        kind = "XML" if start[0] == "<" else "JSON"
        raise InputError(f"{name}: this is {kind}, but neither a puzzle nor a file of Tiled")
    if suffix == ".csv" and not looks_like_dlx(lines):
        raise InputError(
            f"{name}: a CSV file holds a matrix of 0s and 1s, with any names in its first row and "
            "column, or four whole numbers for each tile"
        )
