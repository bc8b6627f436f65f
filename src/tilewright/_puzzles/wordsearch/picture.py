"""A word search and its key as pages to print."""

import bisect
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilewright._draw.fonts import Typeface
from tilewright._draw.marks import (
    FAINT_INK,
    INK,
    PALETTE,
    Line,
    Mark,
    Page,
    Point,
    Polygon,
    Text,
    shaded,
)
from tilewright._draw.pieces import border
from tilewright._draw.sheet import PAPERS
from tilewright._grids.grid import SQUARE
from tilewright._puzzles.wordsearch.contents import Contents, set_apart
from tilewright._puzzles.wordsearch.letters import reads_leftward

_MARGIN = 44.0
_GAP = 18.0
_TITLE_SIZE = 22.0
_LARGEST_CELL = 46.0
_SMALL_CELL = 15.0
_PICTURE_CELL = 18.0  # the least, where the page can grow
# Ways for the list to share the grid's page, best first: the least share of its full size that
# the grid keeps, and the size of the list's type.
_SHARING = ((1, 15), (1, 13), (1, 12), (0.9, 12), (0.9, 11), (0.8, 10), (0.7, 9), (0.7, 8))
_LEADING = 1.5
_RING = 0.40  # a radius, in cells
_ENGLISH = "Answer key · seed 0123456789-"


class Printer:
    """Lays out puzzles, having made sure that every glyph in them can be drawn."""

    def __init__(self, puzzles: Sequence[Contents], font: str | None = None) -> None:
        texts = {_ENGLISH}
        for puzzle in puzzles:
            texts.update(letter for row in puzzle.grid for letter in row if letter)
            texts.update([puzzle.title, puzzle.message], (entry.word for entry in puzzle.words))
        self._face = Typeface(texts, font)

    def book(self, puzzles: Sequence[Contents], show: str, paper: str) -> list[Page]:
        """Print every puzzle, and then every key."""
        return [
            page
            for is_key in _sides(show)
            for number, puzzle in enumerate(puzzles, 1)
            for page in self._pages(puzzle, is_key, number * (len(puzzles) > 1), *PAPERS[paper])
        ]

    def picture(self, puzzle: Contents, show: str) -> Page:
        """Draw a puzzle, its key, or both side by side, on a page that fits them."""
        width = max(PAPERS["a4"][0], 2 * _MARGIN + _PICTURE_CELL * len(puzzle.grid[0]))
        pages = [self._pages(puzzle, is_key, 0, width, None)[0] for is_key in _sides(show)]
        marks = [_moved(mark, k * width) for k, page in enumerate(pages) for mark in page.marks]
        return Page(width * len(pages), max(page.height for page in pages), marks)

    def _pages(
        self, puzzle: Contents, is_key: bool, number: int, width: float, height: float | None
    ) -> list[Page]:
        inner, rows, cols = width - 2 * _MARGIN, len(puzzle.grid), len(puzzle.grid[0])
        marks, top = self._heading(puzzle, is_key, number, width)
        bottom = math.inf if height is None else height - _MARGIN
        message = self._message(puzzle, is_key, width)
        room = bottom - top - 2 * _GAP - _height(message)
        cell = min(_LARGEST_CELL, inner / (cols + 0.5), room / (rows + 0.5))

        words = [entry.word for entry in puzzle.words]
        size, follows = 11.0, True
        for share, its_size in _SHARING:
            lines = self._lines(words, its_size, inner)
            left_over = (room - lines * its_size * _LEADING) / (rows + 0.5)
            if left_over >= max(share * cell, min(cell, _SMALL_CELL)):
                size, follows, cell = its_size, False, min(cell, left_over)
                break
        marks += self._grid(puzzle, is_key, (width - cols * cell) / 2, top + cell / 4, cell)
        top += (rows + 0.5) * cell + _GAP
        marks += [_moved(mark, 0, top) for mark in message]
        top += _height(message)

        sheets = [marks]
        if not follows:
            listed = self._list(words, size, width, top)
            marks += listed
            top = max(top, _height(listed)) + _GAP
        elif not is_key:
            parts = self._pagefuls(words, size, inner, int((bottom - _MARGIN) / (size * _LEADING)))
            sheets += [self._list(part, size, width, _MARGIN) for part in parts]
        height = height or top + _GAP
        footer = self._text(width / 2, height - _MARGIN / 2, f"seed {puzzle.seed}", 7, FAINT_INK)
        return [Page(width, height, [*sheet, footer]) for sheet in sheets]

    def _heading(
        self, puzzle: Contents, is_key: bool, number: int, width: float
    ) -> tuple[list[Mark], float]:
        marks: list[Mark] = []
        top, inner = _MARGIN, width - 2 * _MARGIN
        size = _TITLE_SIZE if self._face.width(puzzle.title, True) * _TITLE_SIZE <= inner else 15
        for line in self._wrapped(puzzle.title, inner / size, bold=True):
            fitted = self._fitted(line, size, inner, bold=True)
            marks.append(replace(self._text(width / 2, top + 0.8 * size, line, fitted), bold=True))
            top += 1.35 * size
        if below := " · ".join(filter(None, ["Answer key" * is_key, str(number or "")])):
            marks.append(self._text(width / 2, top + 11, below, 12, FAINT_INK))
            top += 17
        return marks, top + 8

    def _grid(
        self, puzzle: Contents, is_key: bool, left: float, top: float, cell: float
    ) -> list[Mark]:
        def center(place: tuple[int, int]) -> Point:
            return left + (place[1] + 0.5) * cell, top + (place[0] + 0.5) * cell

        letters = {(y, x): c for y, row in enumerate(puzzle.grid) for x, c in enumerate(row) if c}
        marks: list[Mark] = [
            Line([(left + x * cell, top + y * cell) for y, x in side], INK, 1.2)
            for side in _frame(set(letters), len(puzzle.grid), len(puzzle.grid[0]))
        ]
        used = set(puzzle.message_cells)
        for number, entry in enumerate(puzzle.words if is_key else ()):
            color = PALETTE[number % len(PALETTE)]
            ring = _capsule(center(entry.cells[0]), center(entry.cells[-1]), _RING * cell)
            marks.append(Polygon(ring, color + "48", shaded(color, 0.7), min(1.1, cell / 22)))
            used.update(entry.cells)
        size = min(0.7 * cell, 0.4 * cell + 4.5)  # Small cells can spare less room.
        for place, letter in letters.items():
            x, y = center(place)
            fitted = round(self._fitted(letter, size, 0.88 * cell), 1)
            ink = "#9aa5af" if is_key and place not in used else INK
            marks.append(self._text(x, y + 0.35 * size, letter, fitted, ink))
        return marks

    def _message(self, puzzle: Contents, is_key: bool, width: float) -> list[Mark]:
        """Write the message, or a blank for each of its letters, from y = 0."""
        inner, size = width - 2 * _MARGIN, 14 if len(puzzle.message) < 150 else 7
        text = puzzle.message if is_key else " ".join(["__"] * len(puzzle.message_cells))
        return [
            self._text(width / 2, size * (1 + 1.6 * k), line, self._fitted(line, size, inner))
            for k, line in enumerate(self._wrapped(text, inner / size, bold=False))
        ]

    def _arranged(
        self, words: list[str], size: float, inner: float
    ) -> tuple[list[str], int, list[str]]:
        """Give the entries in columns, their number of rows, and the long entries below them."""
        short, long = set_apart(words, self._face.width, inner / size)
        widest = max(map(self._face.width, short)) * size
        columns = max(1, min(int((inner + _GAP) / (widest + _GAP)), max(4, len(short) // 6)))
        return short, math.ceil(len(short) / columns), long

    def _lines(self, words: list[str], size: float, inner: float) -> int:
        _, rows, long = self._arranged(words, size, inner)
        return rows + len(long)

    def _pagefuls(
        self, words: list[str], size: float, inner: float, lines: int
    ) -> Iterator[list[str]]:
        def needed(entries: int) -> int:
            return self._lines(words[:entries], size, inner)

        while words:
            fitting = bisect.bisect(range(1, len(words) + 1), lines, key=needed)
            yield words[:fitting]
            words = words[fitting:]

    def _list(self, words: list[str], size: float, width: float, top: float) -> list[Mark]:
        inner = width - 2 * _MARGIN
        short, rows, long = self._arranged(words, size, inner)
        columns = math.ceil(len(short) / rows)
        widest, longest = (min(inner, max(map(self._face.width, w)) * size) for w in (short, words))
        pitch = min(widest + 3 * _GAP, (inner - widest) / max(1, columns - 1))
        edge = (width - max(longest, widest + pitch * (columns - 1))) / 2
        places = [divmod(number, rows) for number in range(len(short))]
        places += [(0, rows + number) for number in range(len(long))]
        leftward, marks = reads_leftward("".join(words)), list[Mark]()
        for word, (column, row) in zip(short + long, places, strict=True):
            x, y = edge + column * pitch, top + size * (1 + row * _LEADING)
            fitted = self._fitted(word, size, inner)
            text = self._text(width - x if leftward else x, y, word, fitted)
            marks.append(replace(text, align="right" if leftward else "left"))
        return marks

    def _fitted(self, text: str, size: float, room: float, bold: bool = False) -> float:
        """Shrink the type until a text fits. An invisible text has no width."""
        return min(size, room / max(self._face.width(text, bold), 0.1))

    def _wrapped(self, text: str, width: float, bold: bool) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            if lines and self._face.width(f"{lines[-1]} {word}", bold) <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _text(self, x: float, y: float, text: str, size: float, color: str = INK) -> Text:
        return Text(x, y, text, size, color, fonts=self._face.families(text))


def _sides(show: str) -> list[bool]:
    """For each side to print, whether it is the key."""
    return {"puzzle": [False], "key": [True], "both": [False, True]}[show]


def _height(marks: list[Mark]) -> float:
    return max((mark.y + 1.2 * mark.size for mark in marks if isinstance(mark, Text)), default=0)


def _moved(mark: Mark, right: float, down: float = 0) -> Mark:
    if isinstance(mark, Text):
        return replace(mark, x=mark.x + right, y=mark.y + down)
    return replace(mark, points=[(x + right, y + down) for x, y in mark.points])


def _frame(cells: set[tuple[int, int]], rows: int, cols: int) -> list[Sequence[Sequence[float]]]:
    """Outline a shaped grid along its cells, and a full one with a little room around it."""
    if len(cells) < rows * cols:
        return list(border(SQUARE, cells))
    top, left, bottom, right = -0.25, -0.25, rows + 0.25, cols + 0.25
    return [[(top, left), (top, right), (bottom, right), (bottom, left), (top, left)]]


def _capsule(start: Point, end: Point, radius: float) -> list[Point]:
    heading = math.atan2(end[1] - start[1], end[0] - start[0])
    return [
        (x + radius * math.cos(angle), y + radius * math.sin(angle))
        for (x, y), facing in ((end, heading), (start, heading + math.pi))
        for angle in (facing + math.pi * (step / 16 - 0.5) for step in range(17))
    ]
