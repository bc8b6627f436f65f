"""Reading the .xmpuzzle files of BurrTools, on its cube grid."""

import gzip
import itertools
import math
import re
import zlib
from typing import Any

import numpy as np
from defusedxml import ElementTree

from tilewright._errors import InputError, quote, whole_number
from tilewright._grids.grid import CUBE
from tilewright._grids.symmetry import Cell
from tilewright._tiling.board import MAX_CELLS, Board
from tilewright._tiling.pieces import MAX_PIECES, Piece, read_count
from tilewright._tiling.puzzle import TilingPuzzle

_MAX_BYTES = 64 << 20
_COLORS = 64
_GRIDS = ("cube", "triangular prism", "sphere", "rhombic", "tetrahedron-octahedron")
_REMARK = "assemblies are counted, with no check that they come apart"


def read_xmpuzzle(path: str, problem: int | None) -> TilingPuzzle:
    try:
        if not (text := _text(path)):
            raise InputError("the file is empty")
        root = ElementTree.fromstring(text)
        for node in root.iterfind("gridType"):
            if kind := _number(node, "type", 0):
                name = _GRIDS[kind] if kind < len(_GRIDS) else f"type {kind}"
                raise InputError(f"it is on the {name} grid, and only the cube grid can be read")
        problems = root.findall("problems/problem")
        if not problems:
            raise InputError("it has no problem to solve")
        number = 1 if problem is None else whole_number(problem, "the problem", 1, len(problems))
        puzzle = _puzzle(problems[number - 1], root.findall("shapes/voxel"))
    except (OSError, EOFError, zlib.error, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    others = f"this is problem 1 of {len(problems)}; --problem chooses another"
    puzzle._remarks = (_REMARK, others) if problem is None and problems[1:] else (_REMARK,)
    return puzzle


def _text(path: str) -> str:
    with open(path, "rb") as file:
        data = (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(
            _MAX_BYTES + 1
        )
    if len(data) > _MAX_BYTES:
        raise InputError(f"it holds more than the limit of {_MAX_BYTES >> 20} MiB")
    try:
        return data.decode(
            "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        ).lstrip()
    except UnicodeDecodeError:  # Old files are Latin-1, and do not say so.
        return data.decode("latin-1").lstrip()


def _number(node: Any, key: str, default: int | None = None) -> int:
    text = node.get(key, "" if default is None else str(default))
    if not re.fullmatch("[0-9]{1,18}", text.strip()):
        raise InputError(f"<{node.tag}> needs a whole number as {key}, not {quote(text)}")
    return int(text)


def _cells(voxels: list[Any], node: Any) -> dict[Cell, tuple[str, int]]:
    """Read the shape that a node refers to: the mark and color of each cell that is not empty."""
    number = _number(node, "id")
    if number >= len(voxels):
        raise InputError(f"<{node.tag}> refers to shape {number}, which is not in the file")
    box, text = (
        [_number(voxels[number], axis) for axis in "zyx"],
        (voxels[number].text or "").strip(),
    )
    if math.prod(box) > 10 * MAX_CELLS or text.count("#") + text.count("+") > MAX_CELLS:
        raise InputError(f"shape {number} passes the limit of {MAX_CELLS:,} cells")
    marks = re.findall(r"([_#+])([0-9]{0,2})", text[: 3 * math.prod(box) + 1])
    is_sound = "".join(map("".join, marks)) == text and len(marks) == math.prod(box)
    if not is_sound or any(int(color or 0) >= _COLORS for _, color in marks):
        raise InputError(
            f"shape {number} should be {math.prod(box)} of _ # +, with colors below 64"
        )
    cells = zip(itertools.product(*map(range, box)) if marks else (), marks, strict=True)
    return {cell[::-1]: (mark, int(color or 0)) for cell, (mark, color) in cells if mark != "_"}


def _puzzle(problem: Any, voxels: list[Any]) -> TilingPuzzle:
    result = problem.find("result")
    if (
        result is None
        or _number(result, "id") >= len(voxels)
        or not (space := _cells(voxels, result))
    ):
        raise InputError("the problem has no result shape")
    optional = {cell for cell, (mark, _) in space.items() if mark == "+"}
    board = Board(CUBE, space, optional, {cell: color for cell, (_, color) in space.items()})

    pieces: dict[str, Piece] = {}
    parts = problem.findall("shapes/shape")
    for part in parts[: whole_number(len(parts), "the number of pieces", 1, MAX_PIECES)]:
        colors = {c: color for c, (mark, color) in _cells(voxels, part).items() if mark == "#"}
        number, count = _number(part, "id"), _number(part, "count", 1)
        if not colors:
            raise InputError(f"shape {number} is a piece, but has no cells")
        ranged = "count" not in part.attrib and {"min", "max"} <= part.attrib.keys()
        least, most = read_count((_number(part, "min"), _number(part, "max")) if ranged else count)
        name = (
            "".join(filter(str.isprintable, voxels[number].get("name", "")))[:60]
            or f"S{number + 1}"
        )
        while name in pieces:
            name += "'"
        pieces[name] = Piece(name, tuple(colors), least, most, True, False, colors)

    fits = np.zeros((_COLORS, _COLORS), dtype=bool)
    fits[0] = fits[:, 0] = True
    for pair in problem.iterfind("bitmap/pair"):
        colors_of = (
            whole_number(_number(pair, key), key, 0, _COLORS - 2) for key in ("piece", "result")
        )
        fits[tuple(color + 1 for color in colors_of)] = True
    volume_varies = any(piece.least < piece.most for piece in pieces.values())
    capped = volume_varies and "maxHoles" in problem.attrib
    puzzle = object.__new__(TilingPuzzle)
    puzzle._set_up(
        board, list(pieces.values()), (), fits, _number(problem, "maxHoles") if capped else None
    )
    return puzzle
