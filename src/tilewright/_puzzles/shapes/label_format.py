"""The label format, in plain Python. docs/shapes.md specifies it; users store these labels.

A *box* is a shape's extent along each coordinate in reading order, and a cell's *place* is its
position when the box is read that way.
"""

import math
import re
from collections.abc import Iterable, Sequence

from tilewright._errors import InputError, quote
from tilewright._grids.grid import GRIDS, Grid
from tilewright._grids.pictures import check_size
from tilewright._grids.symmetry import Cell, Symmetry, rows_of

ALWAYS_BITMAP = 256  # places

_GRID_OF_LETTER = {grid.letter: grid for grid in GRIDS.values()}
_NUMBER = "[0-9]{1,60}"
_LABEL = re.compile(rf"([a-z])({_NUMBER}(?:x{_NUMBER}){{1,2}})(?:-([0-9a-f]+)|((?:_{_NUMBER})+))")

# The box and the sorted places. Of a shape's orientations, the least one gives the label.
Placing = tuple[tuple[int, ...], list[int]]


def least_placing(cells: Sequence[Cell], grid: Grid, group: Iterable[Symmetry]) -> Placing:
    """Find the orientation that comes first."""
    columns = list(zip(*cells, strict=True))
    axes: dict[tuple[int, ...], tuple[int, list[int]]] = {}

    def axis(row: tuple[int, ...], slides: bool) -> tuple[int, list[int]]:
        """Give the extent and the values of one coordinate. Many symmetries share each."""
        if (*row, slides) not in axes:
            values = [row[-1]] * len(cells)
            for factor, column in zip(row, columns, strict=False):
                if factor:
                    values = [a + factor * b for a, b in zip(values, column, strict=True)]
            least, most = (min(values), max(values)) if slides else (0, len(grid.origins) - 1)
            axes[*row, slides] = most - least + 1, [value - least for value in values]
        return axes[*row, slides]

    images = [[axis(rows_of(g)[k], k < grid.dimensions) for k in grid.reading_order] for g in group]
    boxes = [tuple([extent for extent, _ in image]) for image in images]
    box = min(boxes)

    def places(image: list[tuple[int, list[int]]]) -> list[int]:
        total = image[0][1]
        for extent, values in image[1:]:
            total = [a * extent + b for a, b in zip(total, values, strict=True)]
        return sorted(total)

    return box, min(places(image) for image, its in zip(images, boxes, strict=True) if its == box)


def encode(placing: Placing, grid: Grid) -> str:
    box, places = placing
    head = grid.letter + "x".join(map(str, box[: grid.dimensions]))
    volume = math.prod(box)
    digits = (volume + 3) // 4
    if volume > ALWAYS_BITMAP:
        runs = _runs(places)
        if len(runs) < 1 + digits:
            return head + runs
    bits = bytearray(b"0" * (4 * digits))
    for place in places:
        bits[place] = ord("1")
    return f"{head}-{int(bits, 2):0{digits}x}"


def _runs(places: list[int]) -> str:
    lengths: list[int] = []
    end = 0
    for place in places:
        if lengths and place == end:
            lengths[-1] += 1
        else:
            lengths += [place - end, 1]
        end = place + 1
    return "".join(f"_{length}" for length in lengths)


def looks_like_label(text: str) -> bool:
    return re.match(r"\s*[a-w][0-9]+x[0-9]", text, re.IGNORECASE) is not None


def decode(label: str) -> tuple[Grid, list[Cell]]:
    """Read any spelling of a label. `Shape.from_label` then insists on the proper one."""
    match = _LABEL.fullmatch(label)
    if not match:
        good = re.match(r"([a-z]([0-9]+(x[0-9]+)*(-[0-9a-f]*|[_0-9]*))?)?", label)
        end = good.end() if good else 0
        cause = f"{quote(label[end])} at character {end + 1}" if label[end:] else "ending there"
        raise InputError(f"it should look like s2x3-e8, without {cause}")
    letter, extents, bitmap, runs = match.groups()
    if letter not in _GRID_OF_LETTER:
        letters = ", ".join(_GRID_OF_LETTER)
        raise InputError(f"its first letter names the grid, and must be one of {letters}")
    grid = _GRID_OF_LETTER[letter]
    box = [int(extent) for extent in extents.split("x")]
    if len(box) != grid.dimensions:
        raise InputError(f"a box on the {grid.name} grid has {grid.dimensions} sides")
    box += [len(grid.origins)] * (len(grid.coordinates) - grid.dimensions)
    volume = math.prod(box)

    if bitmap:
        if len(bitmap) != (digits := (volume + 3) // 4):
            raise InputError(f"a box of {extents} takes {digits} hex digits, not {len(bitmap)}")
        number = int(bitmap, 16)
        check_size(number.bit_count())
        places = [one.start() for one in re.finditer("1", f"{number:0{4 * digits}b}")]
    else:
        lengths = [int(length) for length in runs[1:].split("_")]
        check_size(sum(lengths[1::2]))
        places, end = [], 0
        for gap, length in zip(lengths[0::2], lengths[1::2], strict=False):
            end += gap + length
            places += range(end - length, end)
    if not places:
        raise InputError("it has no cells")
    if places[-1] >= volume:
        raise InputError(f"it has cells outside its box of {extents}")

    columns = {}
    for axis, extent in zip(grid.reading_order[::-1], box[::-1], strict=True):
        columns[axis] = [place % extent for place in places]
        places = [place // extent for place in places]
    return grid, list(zip(*[columns[axis] for axis in range(len(box))], strict=True))
