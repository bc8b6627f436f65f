"""The grids in a text: one to a line, or one row to a line."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tilewright._errors import InputError, plural
from tilewright._puzzles.sudoku.lines import Line, box_width, read_lines
from tilewright._puzzles.sudoku.symbols import BLANKS, MAX_SIZE, SIZE_OF


class Written(NamedTuple):
    """A square of cells as they were written. `lines` has the line of each row, if known."""

    cells: list[str]
    lines: tuple[int, ...] = ()
    drawn: tuple[int | None, int | None] = (None, None)  # the height and width of a box
    notes: tuple[str, ...] = ()


def grids_in(lines: list[str]) -> Iterator[Written]:
    for is_heading, group in itertools.groupby(read_lines(lines), lambda x: x.role == "heading"):
        block = list(group)
        if not is_heading and (rows := [line for line in block if line.role == "cells"]):
            yield from _grids_of_block(block, rows)


def usual_width(rows: list[Line]) -> int:
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def wrong_length(found: int) -> str:
    nearest = 81 if 45 <= found <= 90 else min(SIZE_OF, key=lambda cells: abs(cells - found))
    size, usual = SIZE_OF[nearest], ", and a 9x9 has 81" * (nearest != 81)
    return f"found {plural(found, 'cell')}, but a {size}x{size} sudoku has {nearest}{usual}"


def _grids_of_block(block: list[Line], rows: list[Line]) -> Iterator[Written]:
    width = usual_width(rows)
    if placed := _with_spaces_as_blanks(block):
        yield placed
    elif width == 27 and [len(row.cells) for row in rows] == [27] * 3:  # a band to a line
        numbers = tuple(row.number for row in rows for _ in range(3))
        yield Written([cell for row in rows for cell in row.cells], numbers)
    elif width > MAX_SIZE or not rows[1:] or _are_spaced(rows):
        yield from map(_on_one_line, rows)
    elif width == 16 and _are_small_puzzles(rows):
        notes = ("the 16 lines are read as 4x4 puzzles, not as one 16x16",) * (len(rows) == 16)
        yield _on_one_line(rows[0])._replace(notes=notes)
        yield from map(_on_one_line, rows[1:])
    else:
        for part in _parts(block, width):
            yield _on_rows(part, width)


def _are_spaced(rows: list[Line]) -> bool:
    """Whether each line is a 9x9 with a space for each empty cell."""
    return all(re.fullmatch("[1-9 ]{81}", row.text) for row in rows)


def _are_small_puzzles(rows: list[Line]) -> bool:
    clues = [set(row.cells).difference(BLANKS, "0", [""]) for row in rows]
    return set().union(*clues) <= set("1234") and (len(rows) != 16 or all(clues))


def _on_one_line(line: Line) -> Written:
    cells = line.cells
    if len(line.text) in SIZE_OF and re.fullmatch("[1-9 ]*  [1-9 ]*", line.text):
        cells = list(line.text.replace(" ", "."))
    elif len(cells) - 1 in SIZE_OF and not cells[-1]:  # A separator ends the line.
        cells = cells[:-1]
    if len(cells) not in SIZE_OF:
        raise InputError(f"line {line.number}: {wrong_length(len(cells))}")
    return Written(cells, (line.number,) * SIZE_OF[len(cells)])


def _with_spaces_as_blanks(block: list[Line]) -> Written | None:
    """Read a 4x4 to 9x9 grid by its columns, if it has no mark for an empty cell."""
    rows = [x for x in block if x.role == "cells" or (x.role == "gap" and "|" in x.text)]
    size = len(rows)
    if size not in (4, 6, 8, 9) or not all(re.fullmatch("[1-9 |‖]+", row.text) for row in rows):
        return None
    # A solved grid that has lost a digit is a mistake, and its columns no longer line up.
    if sum(len(row.cells) == size for row in rows) > size // 2:
        return None
    columns = sorted({k for row in rows for k, mark in enumerate(row.text) if mark.isdigit()})
    if all(len(row.text.rstrip()) <= size and "|" not in row.text for row in rows):
        columns = list(range(size))
    if len(columns) != size:
        return None
    cells = [row.text[k : k + 1].strip() for row in rows for k in columns]
    boxes = len(re.split("[|‖]", rows[0].text[columns[0] : columns[-1]]))
    width = size // boxes if 1 < boxes < size else None
    return Written(cells, tuple(row.number for row in rows), (_box_height(block, rows), width))


def _parts(block: list[Line], width: int) -> Iterator[list[Line]]:
    """Divide lines into grids. An empty line may lie between two grids, or between two bands."""
    if _rows_among(block) < 1.5 * width:
        yield block
        return
    groups = itertools.groupby(block, lambda line: not line.text.strip())
    paragraphs = [part for _, group in groups if _rows_among(part := list(group))]
    if width in map(_rows_among, paragraphs) and min(map(_rows_among, paragraphs)) > width / 2:
        yield from paragraphs
        return
    rows = [k for k, line in enumerate(block) if line.role == "cells"]
    for start, end in itertools.pairwise([*rows[::width], len(block)]):
        yield block[start:end]


def _rows_among(lines: list[Line]) -> int:
    return sum(line.role == "cells" for line in lines)


def _on_rows(part: list[Line], width: int) -> Written:
    filled = [line for line in part if line.role == "cells"]
    # A line of commas or dashes is a row without clues, if the grid needs it.
    possible = [line for line in part if line.role == "cells" or len(line.cells) == width]
    inner = [line for line in possible if filled[0].number <= line.number <= filled[-1].number]
    needed = (rows for rows in (filled, inner, possible) if len(rows) == width)
    rows = next(needed, filled)
    size = len(rows)
    if size < width and size * size in SIZE_OF:  # A spreadsheet may add empty columns.
        for keep in (slice(size), slice(width - size, None)):
            if all(any(r.cells) and "".join(r.cells[keep]) == "".join(r.cells) for r in rows):
                rows, width = [row._replace(cells=row.cells[keep]) for row in rows], size
                break
    for row in rows:
        if len(row.cells) != width:
            has = plural(len(row.cells), "cell")
            raise InputError(f"line {row.number}: found {has}, but the other rows have {width}")
    cells = [cell for row in rows for cell in row.cells]
    if size != width:
        raise InputError(
            f"line {rows[0].number}: found {plural(size, 'row')} of {plural(width, 'cell')} from "
            f"here, {len(cells):,} cells in all, but a {width}x{width} sudoku has {width * width}"
        )
    widths = set(map(box_width, rows))
    drawn = _box_height(part, rows), widths.pop() if len(widths) == 1 else None
    return Written(cells, tuple(row.number for row in rows), drawn)


def _box_height(part: list[Line], rows: list[Line]) -> int | None:
    """Give the number of rows between rules, or failing those, between empty lines."""
    numbers = {row.number for row in rows}
    for role in ("rule", "gap"):
        dividers = (line for line in part if line.role == role and line.number not in numbers)
        above = {sum(number < line.number for number in numbers) for line in dividers}
        height = math.gcd(len(rows), *above)
        if 1 < height < len(rows) and above >= set(range(height, len(rows), height)):
            return height
    return None
