"""A word search and its key as pages to print."""

import math
from collections.abc import Iterator, Sequence

from tilewright._draw.marks import FAINT_INK, INK, PALETTE, Line, Mark, Page, Point, Polygon, shaded
from tilewright._draw.papers import PAPERS
from tilewright._draw.pieces import border
from tilewright._errors import InputError
from tilewright._grids.grid import SQUARE
from tilewright._puzzles.wordsearch.contents import Contents, is_leftward
from tilewright._puzzles.wordsearch.sheet import Sheet, prompt
from tilewright._puzzles.wordsearch.typesetting import (
    GAP,
    Block,
    Typesetter,
    mirrored,
    pagefuls,
    space,
    stacked,
)

_MARGIN, _SMALL_MARGIN, _SMALL_PAPER = 44.0, 38.0, 520.0
_POINTS_PER_MM = 72 / 25.4
_TITLE_SIZE, _SMALL_TITLE_SIZE, _TEXT_SIZE = 22.0, 15.0, 11.0
_LARGEST_CELL = 46.0
_SMALL_CELL = 15.0
_PICTURE_CELL = 18.0  # the least, where the page can grow
# Ways for the list to share the grid's page, best first: the least share of its full size that
# the grid keeps, and the size of the list's type.
_SHARING = (
    (1, 15),
    (1, 13),
    (1, 12),
    (0.9, 12),
    (0.9, 11),
    (0.8, 10),
    (0.7, 10),
    (0.6, 9),
    (0.6, 8),
)
_RING = 0.40  # a radius, in cells
_RIGHT_TO_LEFT = "\u200f"  # It puts the dot on the left of a number.
_SIGNS = "·_ \xa00123456789-.()"

# What a page holds, and the puzzle whose seed goes at its foot.
_Body = tuple[Block, Contents | None]


class Printer:
    """Lays out puzzles, having made sure that every glyph in them can be drawn."""

    def __init__(
        self, puzzles: Sequence[Contents], font: str | None = None, sheet: Sheet | None = None
    ) -> None:
        self._sheet = sheet = sheet or Sheet()
        texts, decorated = {_SIGNS}, {sheet.instructions}
        decorated.update(map(sheet.label, ("key", "name", "date", "number", "seed")))
        for puzzle in puzzles:
            texts.update(letter for row in puzzle.grid for letter in row if letter)
            texts.update([puzzle.message], (entry.word for entry in puzzle.words))
            decorated.update([puzzle.title], (entry.clue or "" for entry in puzzle.words))
        self._type = Typesetter(texts, decorated, font)

    def book(self, puzzles: Sequence[Contents], show: str, paper: str) -> list[Page]:
        """Print every puzzle, and then every key."""
        (width, height), gutter = PAPERS[paper], self._sheet.gutter * _POINTS_PER_MM
        margin = _MARGIN if width > _SMALL_PAPER else _SMALL_MARGIN
        room = width - 2 * margin - gutter, height - 2 * margin
        numbered = [(k * (len(puzzles) > 1), puzzle) for k, puzzle in enumerate(puzzles, 1)]
        bodies: list[_Body] = []
        for is_key in _sides(show):
            if is_key and self._sheet.keys_per_page > 1:
                bodies += ((block, None) for block in self._small_keys(numbered, *room))
            else:
                bodies += (
                    (block, puzzle)
                    for number, puzzle in numbered
                    for block in self._blocks(puzzle, is_key, number, *room)
                )
        pages, leads_left = [], is_leftward(puzzles[0])
        for number, (block, puzzle) in enumerate(bodies, 1):
            # A book's first page lies on the right, unless its script reads leftward.
            is_right = bool(number % 2) != leads_left
            foot = self._foot(puzzle, room[0], number * self._sheet.page_numbers, is_right)
            left = margin + gutter * is_right
            pages.append(Page(width, height, block.at(left, margin) + foot.at(left, height - 24)))
        return pages

    def picture(self, puzzle: Contents, show: str) -> Page:
        """Draw a puzzle, its key, or both side by side, on a page that fits them."""
        inner = max(PAPERS["a4"][0] - 2 * _MARGIN, _PICTURE_CELL * len(puzzle.grid[0]))
        blocks = [self._blocks(puzzle, is_key, 0, inner, math.inf)[0] for is_key in _sides(show)]
        width, bottom = inner + 2 * _MARGIN, _MARGIN + max(block.height for block in blocks) + GAP
        foot, marks = self._foot(puzzle, inner, 0, False), list[Mark]()
        for k, block in enumerate(blocks):
            left = k * width + _MARGIN
            marks += block.at(left, _MARGIN) + foot.at(left, bottom)
        return Page(width * len(blocks), bottom + _MARGIN / 2, marks)

    def _foot(self, puzzle: Contents | None, width: float, page: int, is_right: bool) -> Block:
        marks: list[Mark] = []
        if puzzle and (label := self._type.printable(self._sheet.label("seed"))):
            text = f"{label} {puzzle.seed}"
            marks.append(self._type.text(width / 2, 0, text, 7, 0.7 * width, FAINT_INK))
        if page:
            number = Block([self._type.text(0, 0, str(page), 10, width, align="left")], 0)
            marks += (mirrored(number, width) if is_right else number).marks
        return Block(marks, 0)

    def _blocks(
        self, puzzle: Contents, is_key: bool, number: int, width: float, height: float
    ) -> list[Block]:
        """Give a page with the grid, and any more that its list needs."""
        heading = self._heading(puzzle, is_key, number, width)
        message = self._message(puzzle, is_key, width, 14 if len(puzzle.message) < 150 else 7)
        room, rows = height - heading.height - message.height - GAP, len(puzzle.grid) + 0.5
        cell = self._cell(puzzle, width, room)

        def listed(size: float, part: slice = slice(None)) -> Block:
            block = self._list(puzzle, is_key, part, size, width)
            return mirrored(block, width) if is_leftward(puzzle) else block

        def page(cell: float, *below: Block) -> Block:
            return stacked(
                heading, self._grid(puzzle, is_key, cell, width), space(GAP), message, *below
            )

        for share, size in _SHARING:
            block = listed(self._sheet.type_size or size)
            left_over = (room - block.height) / rows
            if left_over >= max(share * cell, min(cell, _SMALL_CELL)):
                return [page(min(cell, left_over), block)]
        usual = self._sheet.type_size or _TEXT_SIZE
        rest = pagefuls(len(puzzle.words), lambda part: listed(usual, part), height)
        return [page(cell), *(() if is_key and self._sheet.form(puzzle.words) != "clues" else rest)]

    def _cell(self, puzzle: Contents, width: float, height: float) -> float:
        largest = max(_LARGEST_CELL, 1.6 * (self._sheet.type_size or 0))
        if height < GAP:
            raise InputError(
                "the texts leave no room for the grid: use smaller type or larger paper"
            )
        return min(largest, width / (len(puzzle.grid[0]) + 0.5), height / (len(puzzle.grid) + 0.5))

    def _heading(self, puzzle: Contents, is_key: bool, number: int, width: float) -> Block:
        sheet, setter, blocks = self._sheet, self._type, []
        size = sheet.type_size or _TEXT_SIZE
        if sheet.name_line and not is_key:
            labels = [sheet.label("name"), sheet.label("date")]
            blanks = setter.blanks(labels, size, width)
            blocks.append(mirrored(blanks, width) if is_leftward(puzzle) else blanks)
        is_short = setter.width(setter.printable(puzzle.title), True) * _TITLE_SIZE <= width
        title_size = max(_TITLE_SIZE if is_short else _SMALL_TITLE_SIZE, 1.2 * size)
        blocks.append(setter.centered(puzzle.title, title_size, width, bold=True))
        below = " · ".join(filter(None, [sheet.label("key") * is_key, sheet.numbered(number)]))
        blocks.append(setter.centered(below, max(12, size), width, FAINT_INK))
        if sheet.instructions and not is_key:
            blocks += [space(4), setter.centered(sheet.instructions, size, width)]
        return stacked(*blocks, space(8))

    def _list(
        self, puzzle: Contents, is_key: bool, part: slice, size: float, width: float
    ) -> Block:
        form, entries = self._sheet.form(puzzle.words), list(enumerate(puzzle.words, 1))[part]
        if is_key or form == "words":
            words = [f"{number}. " * (form == "clues") + entry.word for number, entry in entries]
            return self._type.columns(words, size, width)
        if form == "clues":
            mark = _RIGHT_TO_LEFT * is_leftward(puzzle)
            return self._type.clues([(f"{mark}{k}.", prompt(e)) for k, e in entries], size, width)
        if form == "both":
            return self._type.clues([(e.word, e.clue or "") for _, e in entries], size, width)
        return space(0)

    def _small_keys(
        self, numbered: Sequence[tuple[int, Contents]], width: float, height: float
    ) -> Iterator[Block]:
        most = self._sheet.keys_per_page
        columns = 1 if most == 2 else 2 if most <= 8 else 3
        heading = self._type.centered(self._sheet.label("key"), _SMALL_TITLE_SIZE, width, bold=True)
        across = (width + GAP) / columns
        down = (height - heading.height) / math.ceil(most / columns)
        for start in range(0, len(numbered), most):
            marks = list(heading.marks)
            for k, (number, puzzle) in enumerate(numbered[start : start + most]):
                row, column = divmod(k, columns)
                column = columns - 1 - column if is_leftward(numbered[0][1]) else column
                key = self._small_key(puzzle, number, across - GAP, down - GAP / 2)
                marks += key.at(column * across, heading.height + GAP / 2 + row * down)
            yield Block(marks, height)

    def _small_key(self, puzzle: Contents, number: int, width: float, height: float) -> Block:
        """The rings show the words, so these are listed only as the answers to clues."""
        parts = filter(None, [self._sheet.numbered(number), puzzle.title])
        title = self._type.printable(" · ".join(parts))
        caption = Block([self._type.text(width / 2, 9, title, 9, width, bold=True)], 14)
        below = self._message(puzzle, True, width, 7)
        if self._sheet.form(puzzle.words) == "clues":
            answers = " ".join(f"{k}.\xa0{entry.word}" for k, entry in enumerate(puzzle.words, 1))
            ways = (stacked(below, self._type.centered(answers, size, width)) for size in (7, 6, 5))
            below = next((way for way in ways if way.height < 0.4 * height), below)
        cell = self._cell(puzzle, width, height - caption.height - below.height - 3)
        return stacked(caption, self._grid(puzzle, True, cell, width), space(3), below)

    def _grid(self, puzzle: Contents, is_key: bool, cell: float, width: float) -> Block:
        left, top = (width - len(puzzle.grid[0]) * cell) / 2, cell / 4

        def center(place: tuple[int, int]) -> Point:
            return left + (place[1] + 0.5) * cell, top + (place[0] + 0.5) * cell

        letters = {(y, x): c for y, row in enumerate(puzzle.grid) for x, c in enumerate(row) if c}
        marks: list[Mark] = [
            Line([(left + x * cell, top + y * cell) for y, x in side], INK, min(1.2, cell / 12))
            for side in _frame(set(letters), len(puzzle.grid), len(puzzle.grid[0]))
        ]
        used = set(puzzle.message_cells)
        for number, entry in enumerate(puzzle.words if is_key else ()):
            color = PALETTE[number % len(PALETTE)]
            ring = _capsule(center(entry.cells[0]), center(entry.cells[-1]), _RING * cell)
            marks.append(Polygon(ring, color + "48", shaded(color, 0.7), min(1.1, cell / 22)))
            used.update(entry.cells)
        # Small cells can spare less room.
        size = round(min(0.7 * cell, max(0.4 * cell + 4.5, self._sheet.type_size or 0)), 1)
        for place, letter in letters.items():
            x, y = center(place)
            # LL keeps clear of its neighbors.
            room = (0.72 if letter[1:].isalpha() else 0.88) * cell
            ink = "#9aa5af" if is_key and place not in used else INK
            marks.append(self._type.text(x, y + 0.35 * size, letter, size, room, ink))
        return Block(marks, (len(puzzle.grid) + 0.5) * cell)

    def _message(self, puzzle: Contents, is_key: bool, width: float, size: float) -> Block:
        """Write the message, or a blank for each of its letters."""
        text = puzzle.message if is_key else " ".join(["__"] * len(puzzle.message_cells))
        return stacked(self._type.centered(text, size, width), space(size * 0.8 * bool(text)))


def _sides(show: str) -> list[bool]:
    """For each side to print, whether it is the key."""
    return {"puzzle": [False], "key": [True], "both": [False, True]}[show]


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
