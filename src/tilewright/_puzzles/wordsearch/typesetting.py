"""Lines and columns of text for a word search's pages. Each block starts at x = 0 and y = 0."""

import bisect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import regex

from tilewright._draw.fonts import Typeface, is_drawable
from tilewright._draw.marks import FAINT_INK, INK, Line, Mark, Text
from tilewright._errors import quote
from tilewright._files.reading import note_taker
from tilewright._puzzles.wordsearch.contents import set_apart

Align = Literal["left", "center", "right"]

GAP = 18.0
_OPPOSITE: dict[Align, Align] = {"left": "right", "center": "center", "right": "left"}
_LEADING, _CLOSE_LEADING = 1.5, 1.25
_EMOJI = regex.compile(r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|.\ufe0f?\u20e3)\X")


class Block(NamedTuple):
    marks: list[Mark]
    height: float

    def at(self, right: float, down: float) -> list[Mark]:
        return [
            replace(mark, x=mark.x + right, y=mark.y + down)
            if isinstance(mark, Text)
            else replace(mark, points=[(x + right, y + down) for x, y in mark.points])
            for mark in self.marks
        ]


def stacked(*blocks: Block) -> Block:
    marks, top = list[Mark](), 0.0
    for block in blocks:
        marks += block.at(0, top) if top else block.marks
        top += block.height
    return Block(marks, top)


def space(height: float) -> Block:
    return Block([], height)


def mirrored(block: Block, width: float) -> Block:
    """Lay a block out from the right, for a script that reads leftward."""
    marks: list[Mark] = [
        replace(mark, x=width - mark.x, align=_OPPOSITE[mark.align])
        if isinstance(mark, Text)
        else replace(mark, points=[(width - x, y) for x, y in mark.points])
        for mark in block.marks
    ]
    return Block(marks, block.height)


class Typesetter:
    """It makes sure that every glyph can be drawn. Only `decorated` texts may lose an emoji."""

    def __init__(self, texts: set[str], decorated: set[str], font: str | None) -> None:
        emoji = {found for text in decorated - texts for found in _EMOJI.findall(text)}
        self._lost = {each for each in emoji if not is_drawable(each, font)}
        if self._lost:
            shown = quote(" ".join(sorted(self._lost)))
            note_taker.get()(f"no installed font can print {shown}, so it is left out")
        self._face = Typeface(texts | set(map(self.printable, decorated)), font)

    def printable(self, text: str) -> str:
        if not self._lost:
            return text
        return " ".join(
            _EMOJI.sub(lambda its: "" if its[0] in self._lost else its[0], text).split()
        )

    def width(self, text: str, bold: bool = False) -> float:
        """Measure a text, in multiples of its size."""
        return self._face.width(text, bold)

    def text(
        self, x: float, y: float, text: str, size: float, room: float, color: str = INK,
        bold: bool = False, align: Align = "center",
    ) -> Text:  # fmt: skip
        """Shrink the type until the text fits its room. An invisible text has no width."""
        fitted = min(size, math.floor(10 * room / max(self.width(text, bold), 0.1)) / 10 or 0.1)
        return Text(x, y, text, fitted, color, bold, self._face.families(text), align)

    def centered(
        self, text: str, size: float, width: float, color: str = INK, bold: bool = False
    ) -> Block:
        lines = self.wrapped(self.printable(text), width / size, bold)
        marks: list[Mark] = [
            self.text(width / 2, size * (0.9 + 1.35 * k), line, size, width, color, bold)
            for k, line in enumerate(lines)
        ]
        return Block(marks, 1.35 * size * len(lines))

    def wrapped(self, text: str, width: float, bold: bool = False) -> list[str]:
        """Break at spaces, or anywhere within a run that is longer than a line."""
        if self.width(text, bold) <= width:
            return [text] * bool(text)
        lines, used, gap = list[str](), math.inf, 0.35
        for word in text.split(" "):
            parts = [word] if self.width(word, bold) <= width else regex.findall(r"\X", word)
            for number, part in enumerate(parts):
                joint, its = " " * (number == 0), self.width(part, bold)
                if (used := used + gap * len(joint) + its) <= width:
                    lines[-1] += joint + part
                else:
                    lines.append(part)
                    used = its
        return lines

    def columns(self, words: Sequence[str], size: float, width: float) -> Block:
        """Set entries in columns, and any very long ones below them."""
        short, long = set_apart(list(words), self.width, width / size)
        widest, longest = (min(width, max(map(self.width, w)) * size) for w in (short, words))
        most = max(1, min(int((width + GAP) / (widest + GAP)), max(4, len(short) // 6)))
        rows = math.ceil(len(short) / most)
        gaps = math.ceil(len(short) / rows) - 1
        pitch = min(widest + 3 * GAP, (width - widest) / max(1, gaps))
        edge = (width - max(longest, widest + pitch * gaps)) / 2
        places = [divmod(number, rows) for number in range(len(short))]
        places += [(0, rows + number) for number in range(len(long))]
        marks: list[Mark] = [
            self.text(
                edge + k * pitch, size * (1 + row * _LEADING), word, size, width, align="left"
            )
            for word, (k, row) in zip(short + long, places, strict=True)
        ]
        return Block(marks, (rows + len(long)) * size * _LEADING)

    def clues(self, pairs: Sequence[tuple[str, str]], size: float, width: float) -> Block:
        """Set each clue after its word or number. Short ones go in two columns."""
        pairs = [(head, self.printable(clue)) for head, clue in pairs]
        indent = min(0.4 * width, size * (max(self.width(head, True) for head, _ in pairs) + 0.8))
        needed = indent + size * max(self.width(clue) for _, clue in pairs)
        sides = 2 if len(pairs) > 6 and 2 * needed + GAP <= width else 1
        pitch = min(needed + 2 * GAP, width - needed)
        edge = max(0, width - needed - pitch * (sides - 1)) / 2

        def item(head: str, clue: str) -> Block:
            lines = self.wrapped(clue, (width - indent) / size)
            marks: list[Mark] = [
                self.text(0, size, head, size, indent - size / 2, INK, True, "left")
            ]
            for k, line in enumerate(lines):
                y = size * (1 + k * _CLOSE_LEADING)
                marks.append(self.text(indent, y, line, size, width - indent, align="left"))
            return Block(marks, size * (_LEADING + _CLOSE_LEADING * max(0, len(lines) - 1)))

        rows = math.ceil(len(pairs) / sides)
        parts = [stacked(*(item(*pair) for pair in pairs[k * rows :][:rows])) for k in range(sides)]
        marks = [mark for k, part in enumerate(parts) for mark in part.at(edge + k * pitch, 0)]
        return Block(marks, max(part.height for part in parts))

    def blanks(self, labels: Sequence[str], size: float, width: float) -> Block:
        """Set two labels, each before a line to write on."""
        marks: list[Mark] = []
        for label, (left, right) in zip(
            labels, ((0, 0.62 * width), (0.66 * width, width)), strict=True
        ):
            if label := self.printable(label):
                text = self.text(left, size, label, size, (right - left) / 2, align="left")
                start = left + text.size * self.width(label) + size / 2
                marks += [text, Line([(start, 1.1 * size), (right, 1.1 * size)], FAINT_INK, 0.6)]
        return Block(marks, 2.4 * size)


def pagefuls(count: int, block: Callable[[slice], Block], height: float) -> Iterator[Block]:
    """Divide so many entries among pages. Each takes one at least."""
    start = 0
    while start < count:
        ends = range(start + 1, count + 1)
        fitting = bisect.bisect(ends, height, key=lambda end: block(slice(ends[0] - 1, end)).height)
        yield block(slice(start, start := start + max(1, fitting)))
