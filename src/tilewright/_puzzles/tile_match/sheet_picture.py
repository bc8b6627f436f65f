"""A sheet's own art with its stranded pixels marked: tile by tile, or laid as a floor."""

import itertools
import math
from collections import defaultdict

import numpy as np

import tilewright as tw
from tilewright._draw.marks import FAINT_INK, INK, Bitmap, Line, Page, Text
from tilewright._engine.running.chance import SeededRandom
from tilewright._errors import InputError, check_limit, plural
from tilewright._puzzles.tile_match import art, files
from tilewright._puzzles.tile_match.picture import LATER_COLOR, LEGEND, STRANDED_COLOR
from tilewright._puzzles.tile_match.sheet import SheetCheck
from tilewright._puzzles.tile_match.stranding import Labels, Way

MAX_DRAWN_TILES = 2000

# A pixel of a PNG, in points. Lengths are multiples of it, so that the art's pixels come out even.
_DOT = 72 / 150
_MARGIN, _GAP, _CAPTION = 50 * _DOT, 20 * _DOT, 30 * _DOT
_LEAST_WIDTH = 760 * _DOT
_FLOOR_DOTS, _ACROSS = 768, 4


def marks_page(check: SheetCheck) -> Page:
    """Draw the tiles apart, in the sheet's own rows and columns."""
    check_limit(len(check.numbers), MAX_DRAWN_TILES, "tiles; use --tiles", "a picture")
    columns = check.sheet.columns or math.ceil(math.sqrt(len(check.numbers)))
    order = check.numbers if check.sheet.columns else range(len(check.numbers))
    # Rows and columns without a checked tile take no room.
    rows, cols = (np.unique(at, return_inverse=True)[1] for at in np.divmod(order, columns))
    first = check.patches[0]
    scale = _scale(192 if cols.max() < 8 else 96, max(first.width, first.height))
    width, height = first.width * scale, first.height * scale
    across, down = max(width, 96 * _DOT) + _GAP, height + _CAPTION + _GAP
    page = Page(
        max(_LEAST_WIDTH, 2 * _MARGIN + (cols.max() + 1) * across - _GAP),
        2 * _MARGIN + (rows.max() + 1) * down,
    )
    marked = _marked(check, is_faded=True)
    for tile, own in enumerate(files.by_tile(check.repair)):
        x, y = _MARGIN + cols[tile] * across, _MARGIN + rows[tile] * down
        page.bitmaps.append(Bitmap(x, y, marked[tile], scale))
        page.marks.append(_frame(x, y, width, height))
        caption = f"{check.numbers[tile]}" + f": {len(own)} px" * bool(own)
        color = STRANDED_COLOR if own else FAINT_INK
        page.marks.append(Text(x + width / 2, y + height + 11, caption, 8.5, color, bool(own)))
    page.marks.sort(key=lambda mark: isinstance(mark, Text))  # Like marks are drawn together.
    page.marks.append(Text(page.width / 2, page.height - _MARGIN + 6, LEGEND, 9.5, FAINT_INK))
    return page


def floor_page(check: SheetCheck, seed: int) -> Page:
    laid, first = _lay(check, seed), check.patches[0]
    scale = _scale(_FLOOR_DOTS, _ACROSS * max(first.width, first.height))
    width, height = (_ACROSS * side * scale for side in (first.width, first.height))
    room, top = max(width, _LEAST_WIDTH), 2 * _MARGIN
    page = Page(2 * room + 3 * _MARGIN, top + height + 80 * _DOT)
    marked = _marked(check, is_faded=False)
    art.repaint(check.patches, check.rule, files.by_tile(check.repair))
    after = [_on_paper(patch.colors_of(patch.samples)) for patch in check.patches]
    count = plural(len(check.repair.removals), "pixel")
    sides = [(marked, "Before", LEGEND), (after, "After", f"{count} repainted in the sheet")]
    for k, (tiles, title, caption) in enumerate(sides):
        x = _MARGIN + k * (room + _MARGIN) + _DOT * ((room - width) // (2 * _DOT))
        rows = (np.hstack([_turned(tiles[tile], way) for tile, way in row]) for row in laid)
        page.bitmaps.append(Bitmap(x, top, np.vstack(list(rows)), scale))
        page.marks.append(_frame(x, top, width, height))
        page.marks.append(Text(x + width / 2, top - 12, title, 15, INK, bold=True))
        page.marks.append(Text(x + width / 2, top + height + 20, caption, 9.5, FAINT_INK))
    return page


def _lay(check: SheetCheck, seed: int) -> list[list[tuple[int, Way]]]:
    """Lay a floor whose labels agree. Of tiles that lie alone, it has the worst."""
    counts = list(map(len, files.by_tile(check.repair)))
    tiles = [counts.index(max(counts))] if check.is_alone else range(len(counts))
    alike = defaultdict[Labels, list[tuple[int, Way]]](list)
    for tile, way in itertools.product(tiles, check.ways):
        alike[way.labels(check.labels[tile])].append((tile, way))
    cells = list(itertools.product(range(_ACROSS), repeat=2))
    seams = itertools.product("-|", range(_ACROSS + 1), range(_ACROSS + 1))
    problem = tw.Problem(primary=cells, secondary=list(seams))
    for (row, col), labels in itertools.product(cells, alike):
        top, right, bottom, left = labels
        shown = {("-", row, col): top, ("-", row + 1, col): bottom[::-1]}
        shown |= {("|", row, col): left[::-1], ("|", row, col + 1): right}
        problem.add([(row, col)], colors=shown, name=((row, col), labels))
    if (solution := tw.solve(problem, seed=seed % 2**32, threads=1)) is None:
        raise InputError(f"these tiles cannot be laid {_ACROSS}x{_ACROSS} by their terrains")
    chance, at = SeededRandom(seed, "floor"), dict(solution.options)
    choices = [[alike[at[row, col]] for col in range(_ACROSS)] for row in range(_ACROSS)]
    return [[some[chance.below(len(some))] for some in row] for row in choices]


def _turned(pixels: np.ndarray, way: Way) -> np.ndarray:
    return np.rot90(np.fliplr(pixels) if way.mirrored else pixels, -way.turns)


def _marked(check: SheetCheck, is_faded: bool) -> list[np.ndarray]:
    """Faded, all but the pattern is pale, which shows whether the rule is the right one."""
    tiles = [_on_paper(patch.colors) for patch in check.patches]
    for pixels, patch in zip(tiles, check.patches, strict=True) if is_faded else ():
        rest = ~check.rule.pattern(patch.colors)
        pixels[rest] = 255 - (255 - pixels[rest]) // 4
    for removal in check.repair.removals:
        color = STRANDED_COLOR if removal.round == 1 else LATER_COLOR
        tiles[removal.tile][removal.cell] = (*bytes.fromhex(color[1:]), 255)
    return tiles


def _on_paper(colors: np.ndarray) -> np.ndarray:
    """Put a light gray behind transparent pixels, against which white art shows too."""
    alpha = colors[..., 3:].astype(np.uint16)
    shown: np.ndarray = ((colors * alpha + 208 * (255 - alpha)) // 255).astype(np.uint8)
    shown[..., 3] = 255
    return shown


def _scale(dots: int, pixels: int) -> float:
    return _DOT * (dots // pixels or dots / pixels)


def _frame(x: float, y: float, width: float, height: float) -> Line:
    left, top, right, bottom = x - _DOT, y - _DOT, x + width + _DOT, y + height + _DOT
    ring = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    return Line(ring, "#9aa5af", _DOT)
