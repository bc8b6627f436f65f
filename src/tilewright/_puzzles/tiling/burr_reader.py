"""Reading the .xmpuzzle files of BurrTools, on its grids of cubes, prisms and spheres."""

import gzip
import math
import os
import re
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright._errors import InputError, blaming, quote, whole_number
from tilewright._files.documents import parse_xml
from tilewright._files.reading import decode
from tilewright._files.source import Source
from tilewright._grids.grid import CUBE
from tilewright._grids.symmetry import Cell
from tilewright._kernels.layout import Ints
from tilewright._puzzles.tiling.burr_grids import BURR_GRIDS, BurrGrid
from tilewright._puzzles.tiling.design import MAX_CELLS, Design, homeward
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, MAX_PIECES, DrawnPiece, Rules, read_count

_MAX_BYTES = 64 << 20
_SAMPLE_BYTES = 4096
_COLORS = 64
_OTHER_GRIDS = {3: "rhombic", 4: "tetrahedron-octahedron"}
_UNCHECKED = "assemblies are counted, with no check that they come apart"
NOT_TAKEN_APART = f"{_UNCHECKED} (--apart)"
_UNREADABLE = (OSError, EOFError, zlib.error, ValueError)
_Mark = tuple[str, int]  # `#` or `+`, and a color

_MARKS = re.compile("(?:[_#+]++[0-9]{0,2})*+")
_START = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<puzzle[\s>/]", re.DOTALL)
# BurrTools writes and reads these, raw or as references, though XML forbids them.
_CONTROLS = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF], " ")
_REFERENCES = re.compile("&#0*(?:[0-8]|1[124-9]|2[0-9]|3[01]|x0*(?:[0-8bcef]|1[0-9a-f]));", re.I)
# Saved solutions can pass the limits of XML: they nest a level for each piece that comes out.
_UNUSED = re.compile(
    r"<solutions>.*?(?:</solutions\s*>|\Z)|<!--.*?(?:-->|\Z)|(<!\[CDATA\[.*?(?:]]>|\Z))", re.DOTALL
)


def is_xmpuzzle(path: str) -> bool:
    """Tell by its content. A pipe is never one, since looking would use it up."""
    try:
        start = _read(path, _SAMPLE_BYTES) if os.path.isfile(path) else b""
        return bool(_START.match(decode(start, path, keep_bytes=True).lstrip("\ufeff")))
    except _UNREADABLE:
        return False


def read_xmpuzzle(source: Source) -> Design:
    try:
        root = _root(source.path)
        kind = max((_number(node, "type", 0) for node in root.iterfind("gridType")), default=0)
        if kind >= len(BURR_GRIDS):
            name = _OTHER_GRIDS.get(kind, f"type {kind}")
            raise InputError(
                f"it is on the {name} grid, and only the cube, prism and sphere grids can be read"
            )
        problems = root.findall("problems/problem")
        if not problems:
            raise InputError("it has no problem to solve")
        chosen = source.choose(len(problems))
        design = _design(problems[chosen or 0], root, BURR_GRIDS[kind])
    except _UNREADABLE as error:
        raise InputError(f"{source.name}: {getattr(error, 'strerror', None) or error}") from None
    others = f"this is problem 1 of {len(problems)}; --problem chooses another"
    is_unchosen = chosen is None and len(problems) > 1
    return replace(design, remarks=design.remarks + (others,) * is_unchosen)


def _root(path: str) -> Any:
    if len(data := _read(path, _MAX_BYTES + 1)) > _MAX_BYTES:
        raise InputError(f"it holds more than the limit of {_MAX_BYTES >> 20} MiB")
    if not (text := decode(data, "the file").lstrip("\ufeff").lstrip()):
        raise InputError("the file is empty")
    text = _UNUSED.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    root = parse_xml(_REFERENCES.sub(" ", text.translate(_CONTROLS)))
    if root.tag != "puzzle":
        raise InputError(f"a BurrTools file starts with <puzzle>, not {quote(f'<{root.tag}>')}")
    if (version := _number(root, "version", 2)) not in (1, 2):
        raise InputError(f"it is of version {version}, and only 1 and 2 can be read")
    return root


def _read(path: str, size: int) -> bytes:
    with open(path, "rb") as file:
        return (gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file).read(size)


def _number(node: Any, key: str, default: int | None = None) -> int:
    text = node.get(key) or ("" if default is None else str(default))
    if not re.fullmatch("[0-9]{1,18}", text.strip()):
        raise InputError(f"<{node.tag}> needs a whole number as {key}, not {quote(text)}")
    return int(text)


def _cells(voxels: list[Any], node: Any, on: BurrGrid) -> dict[Cell, _Mark]:
    """Read the shape that a node refers to: the mark and color of each cell that is not empty."""
    number = _number(node, "id")
    if number >= len(voxels):
        raise InputError(f"<{node.tag}> refers to shape {number}, which is not in the file")
    if kind := _number(voxels[number], "type", 0):
        raise InputError(f"shape {number} is of type {kind}, and only type 0 can be read")
    box = [_number(voxels[number], axis) for axis in "zyx"]
    text, volume = (voxels[number].text or "").strip(), math.prod(box)
    if volume > 10 * MAX_CELLS or text.count("#") + text.count("+") > MAX_CELLS:
        raise InputError(f"shape {number} passes the limit of {MAX_CELLS:,} cells")
    unsound = InputError(f"shape {number} should be {volume} of _ # +, with colors below 64")
    if len(text) > 3 * volume or not _MARKS.fullmatch(text):
        raise unsound
    codes = np.frombuffer(f"{text}__".encode(), np.uint8).astype(np.int32)
    is_digit = (codes >= ord("0")) & (codes <= ord("9"))
    starts, digits = np.flatnonzero(~is_digit)[:-2], (codes - ord("0")) * is_digit
    has_two = is_digit[starts + 1] & is_digit[starts + 2]
    colors = np.where(has_two, 10 * digits[starts + 1] + digits[starts + 2], digits[starts + 1])
    if len(starts) != volume or colors.max(initial=0) >= _COLORS:
        raise unsound
    filled = np.flatnonzero(codes[starts] != ord("_"))
    if not len(filled):
        return {}
    cells = zip(*(axis.tolist() for axis in np.unravel_index(filled, box)[::-1]), strict=True)
    marks = zip(map(chr, codes[starts[filled]].tolist()), colors[filled].tolist(), strict=True)
    found = dict(zip(cells, marks, strict=True))
    return found if on.grid is CUBE else _as_cells(found, on, number)


def _as_cells(voxels: dict[Cell, _Mark], on: BurrGrid, number: int) -> dict[Cell, _Mark]:
    """Our coordinates run another way, so the shape is moved to where a picture of it starts."""
    cells = {}
    for voxel, mark in voxels.items():
        if (cell := on.cell(*voxel)) is None:
            raise InputError(f"shape {number} fills {list(voxel)}, which lies between the spheres")
        cells[cell] = mark
    return dict(zip(map(homeward(set(cells), on.grid), cells), cells.values(), strict=True))


def _design(problem: Any, root: Any, on: BurrGrid) -> Design:
    voxels, results = root.findall("shapes/voxel"), problem.findall("result")
    if results[1:]:
        raise InputError("the problem has more than one <result>")
    has_result = results and _number(results[0], "id") < len(voxels)
    if not has_result or not (space := _cells(voxels, results[0], on)):
        raise InputError("the problem has no result shape")
    optional = {cell for cell, (mark, _) in space.items() if mark == "+"}
    colors = {cell: color for cell, (_, color) in space.items()}

    remarks = [NOT_TAKEN_APART if on.grid is CUBE else _UNCHECKED]
    pieces = _pieces(problem.findall("shapes/shape"), voxels, on, remarks)
    pairs = problem.findall("bitmap/pair")
    has_colors = bool(pairs) or root.find("colors/color") is not None
    if not has_colors and any(colors.values()):
        remarks.append("the file defines no colors, so any cell of a piece fits any of the result")
    fits = _fits(pairs) if has_colors else None
    volume_varies = any(len(set(piece.rules.count or ())) > 1 for piece in pieces)
    most_holes = _number(problem, "maxHoles") if volume_varies and problem.get("maxHoles") else None
    burr: dict[str, Any] = {"colors": colors, "fits": fits, "most_holes": most_holes}
    return Design(on.grid, set(space), optional, drawn=pieces, remarks=tuple(remarks), **burr)


def _pieces(
    parts: list[Any], voxels: list[Any], on: BurrGrid, remarks: list[str]
) -> list[DrawnPiece]:
    pieces: dict[str, DrawnPiece] = {}
    for part in parts[: whole_number(len(parts), "the number of pieces", 1, MAX_PIECES)]:
        cells, number = _cells(voxels, part, on), _number(part, "id")
        name = "".join(filter(str.isprintable, voxels[number].get("name", ""))).strip()[:60]
        name = name or f"S{number + 1}"
        while name in pieces:
            name += "'"
        where = f"piece {quote(name)} (shape {number})"
        if not cells:
            raise InputError(f"{where} has no cells")
        if any(mark == "+" for mark, _ in cells.values()):
            raise InputError(f"{where} has a variable cell `+`, which only the result may have")
        ranged = not part.get("count") and part.get("min") and part.get("max")
        count = [_number(part, k) for k in ("min", "max")] if ranged else _number(part, "count", 1)
        if not ranged and (part.get("min") or part.get("max")):
            remarks.append(f"{where} has the count {count}: a range needs min, max and no count")
        with blaming(where):
            least, most = read_count(count)
        colors = {cell: color for cell, (_, color) in cells.items()}
        rules, groups = Rules((least, most)), _groups(part, most)
        pieces[name] = DrawnPiece(name, tuple(colors), rules, colors, groups=groups)
    return list(pieces.values())


def _groups(part: Any, most: int) -> dict[int, int]:
    given = [(_number(part, "group", 0), most)]
    given += [(_number(node, "group"), _number(node, "count")) for node in part.iterfind("group")]
    return {group: ANY_NUMBER if n >= most else n for group, n in given if group and n}


def _fits(pairs: list[Any]) -> Ints:
    """Tell for each color of a piece, and each of the result, whether they go together."""
    fits = np.zeros((_COLORS, _COLORS), dtype=bool)
    fits[0] = fits[:, 0] = True
    for pair in pairs:
        colors = (whole_number(_number(pair, k), k, 0, _COLORS - 2) for k in ("piece", "result"))
        fits[tuple(color + 1 for color in colors)] = True
    return fits
