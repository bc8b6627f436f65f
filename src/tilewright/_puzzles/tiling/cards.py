"""Challenges as cards to print and as text, with the answers at the back."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilewright._draw.colors import Painter
from tilewright._draw.fonts import Typeface
from tilewright._draw.layers import layer_panels, shape_view
from tilewright._draw.marks import FAINT_INK, PAPER, Mark, Page, Polygon, Text
from tilewright._draw.papers import PAPERS
from tilewright._draw.pieces import Look, View
from tilewright._draw.sheet import check_sheet
from tilewright._draw.shelves import shelves
from tilewright._errors import check_limit, plural
from tilewright._files.writing import spaced
from tilewright._grids.regions import is_connected
from tilewright._puzzles.tiling.challenges import Challenge
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.picture import piece_paints, tiling_text
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, Piece, PlacedPiece

MAX_KINDS = 120  # of pieces on a card

_CARD = 264.0, 244.0  # Two by three of them fit A4 and Letter.
_ANSWER = 176.0, 183.0  # three by four
_MARGIN = 18.0  # Printers leave about a quarter of an inch blank.
_PADDING, _GAP = 12.0, 7.0
_HEADING_SIZE, _CAPTION_SIZE = 11.0, 6.5
_BOARD_CELL, _PIECE_CELL = 26.0, 11.0  # at most
_CUT_LINE = "#b8c0c8"
_OPEN = "#f3f0e8"  # unlike a hole in the board, which is white


class _Figure(NamedTuple):
    view: View
    colors: list[str]
    caption: str


def check_cards(design: Design, copies: int) -> None:
    check_limit(len(design.pieces()), MAX_KINDS, "different pieces", "a card")
    check_sheet(copies, copies * len(design.board))


def card_lines(
    made: Sequence[Challenge], design: Design, as_json: bool, paint: Painter | None
) -> Iterator[str]:
    return map(_json_line, made) if as_json else spaced(_texts(made, design, paint), False)


def _json_line(challenge: Challenge) -> str:
    fields = {"placed": challenge.placed, "difficulty": challenge.difficulty}
    fields |= {"grade": challenge.grade, "solution": challenge.solution.pieces}
    return json.dumps(fields, default=vars)


def _texts(made: Sequence[Challenge], design: Design, paint: Painter | None) -> Iterator[str]:
    for number, challenge in enumerate(made, 1):
        left = ", ".join(map(_caption, _left(challenge, design)))
        lines = [
            f"Challenge {number}: {_grade(challenge)}",
            tiling_text(challenge.placed, design.board, design.grid, paint, design.optional),
            f"Place: {left}",
            _rules(design),
        ]
        yield "\n".join(filter(None, lines))
    for number, challenge in enumerate(made, 1):
        answer = challenge.solution
        yield f"Answer {number}\n{tiling_text(answer.pieces, answer.empty, design.grid, paint)}"


def card_pages(made: Sequence[Challenge], design: Design, paper: str | None) -> list[Page]:
    """Without a `paper`, one page holds it all, with each answer to the right of its card."""
    (width, height), numbered = _CARD, list(enumerate(made, 1))
    if paper is None:
        page = Page(2 * width + 2, len(made) * height + 2)
        for number, challenge in numbered:
            top = 1 + (number - 1) * height
            page.marks += _card(number, challenge, design, _Box(1, top, *_CARD))
            page.marks += _answer(number, challenge, design, _Box(1 + width, top, *_CARD))
        return [page]
    pages, (paper_width, paper_height) = list[Page](), PAPERS[paper]
    for draw, (width, height) in ((_card, _CARD), (_answer, _ANSWER)):
        columns = int((paper_width - 2 * _MARGIN) // width)
        rows = int((paper_height - 2 * _MARGIN) // height)
        left, top = (paper_width - columns * width) / 2, (paper_height - rows * height) / 2
        for number, challenge in numbered:
            row, column = divmod((number - 1) % (columns * rows), columns)
            if not row and not column:
                pages.append(Page(paper_width, paper_height))
            box = _Box(left + column * width, top + row * height, width, height)
            pages[-1].marks += draw(number, challenge, design, box)
    return pages


def _grade(challenge: Challenge) -> str:
    return f"{challenge.grade} ({challenge.difficulty:,})"


def _left(challenge: Challenge, design: Design) -> list[Piece]:
    """Give the pieces with the counts that remain. The solution's own would give it away."""
    used = Counter(piece.name for piece in challenge.placed)
    return [
        replace(piece, least=max(0, piece.least - used[piece.name]), most=most)
        for piece in design.pieces()
        if (most := piece.most - used[piece.name] * (piece.most < ANY_NUMBER))
    ]


def _caption(piece: Piece) -> str:
    if piece.most == ANY_NUMBER:
        return f"{piece.name} ({f'{piece.least} or more' if piece.least else 'any number'})"
    if piece.least < piece.most:
        return f"{piece.name} ({piece.least} to {piece.most})"
    return piece.name + f" ({piece.most} of them)" * (piece.most > 1)


def _rules(design: Design) -> str:
    """Say what a player would not assume."""
    pieces, rules = design.pieces(), []
    barred = {"turn": [p.name for p in pieces if not p.rotate]}
    if design.grid.dimensions == 2:
        barred["flip"] = [p.name for p in pieces if not p.flip]
    elif mirrored := [p.name for p in pieces if p.flip]:
        rules.append(f"You may mirror {_which(mirrored, pieces)}.")
    rules += [f"Do not {verb} {_which(names, pieces)}." for verb, names in barred.items() if names]
    if design.gaps == "fewest":
        rules.append("Leave as few cells empty as you can.")
    elif design.gaps:
        least, most = design.gaps
        rules.append(f"Leave {f'{least} to ' * (least < most)}{plural(most, 'cell')} empty.")
    if design.most_holes is not None:
        rules.append(f"Leave at most {plural(design.most_holes, 'cell')} empty.")
    if any(design.colors.values()):
        rules.append("The puzzle's color rules apply, but are not shown.")
    if design.wrap:
        edges = {"horizontal": "The left and right", "vertical": "The top and bottom"}
        rules.append(f"{edges.get(str(design.wrap), 'Opposite')} edges are joined.")
    if design.optional:
        rules.append("Cells marked ? may stay empty.")
    return " ".join(rules)


def _which(names: list[str], pieces: list[Piece]) -> str:
    return "the pieces" if len(names) == len(pieces) else ", ".join(names)


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def frame(self, heading: str, remark: str) -> list[Mark]:
        left, top, right, bottom = *self[:2], self.left + self.width, self.top + self.height
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        line = top + _PADDING + 0.75 * _HEADING_SIZE
        return [
            Polygon(corners, PAPER, _CUT_LINE, 0.5),
            Text(left + _PADDING, line, heading, _HEADING_SIZE, bold=True, align="left"),
            Text(right - _PADDING, line, remark, 9, FAINT_INK, align="right"),
        ]

    def band(self, top: float, height: float) -> "_Box":
        return _Box(self.left + _PADDING, self.top + top, self.width - 2 * _PADDING, height)


def _card(number: int, challenge: Challenge, design: Design, box: _Box) -> list[Mark]:
    grid, paints = design.grid, piece_paints(design.pieces())
    left = [
        _Figure(shape_view(grid, piece.cells), [paints[piece.name]], _caption(piece))
        for piece in _left(challenge, design)
    ]
    marks = box.frame(f"Challenge {number}", _grade(challenge))
    marks += _arranged(_board(challenge.placed, design), box.band(30, 112), _BOARD_CELL)
    marks += _arranged(left, box.band(149, 78), _PIECE_CELL)
    if rules := _rules(design):
        face, foot = Typeface([rules]), box.band(box.height - 8, 0)
        size = min(_CAPTION_SIZE, foot.width / face.width(rules))
        middle = foot.left + foot.width / 2
        marks.append(Text(middle, foot.top, rules, size, fonts=face.families(rules)))
    return marks


def _answer(number: int, challenge: Challenge, design: Design, box: _Box) -> list[Mark]:
    figures = _board(challenge.solution.pieces, design)
    room = box.band(30, box.height - 30 - _PADDING)
    return box.frame(f"Answer {number}", "") + _arranged(figures, room, _BOARD_CELL)


def _board(shown: Sequence[PlacedPiece], design: Design) -> list[_Figure]:
    """Draw a flat board, or each layer of a box. Short names are written on, for gray printers."""
    grid, paints = design.grid, piece_paints(design.pieces())
    looks = {cell: Look(_OPEN, "?" * (cell in design.optional)) for cell in sorted(design.board)}
    copies, seen = Counter(piece.name for piece in shown), Counter[str]()
    for piece in shown:
        text = piece.name if len(piece.name) < 3 else ""
        seen[piece.name] += 1
        # Copies share a color, so where no one outline holds each together, a number does.
        is_whole = grid.dimensions == 2 and is_connected(piece.cells, grid, grid.hinges)
        text += f"#{seen[piece.name]}" * (copies[piece.name] > 1 and not is_whole)
        looks |= dict.fromkeys(piece.cells, Look(paints[piece.name], text))
    parts = [*(piece.cells for piece in shown), sorted(design.board)]
    if grid.dimensions == 2:
        return [_Figure(View(grid, parts, looks), [PAPER] * len(parts), "")]
    layers = layer_panels(grid, parts, looks, FAINT_INK)  # Dark cells are off the board.
    return [_Figure(panel.view(), [], panel.caption) for _, panel in layers]


def _arranged(figures: list[_Figure], box: _Box, scale: float) -> list[Mark]:
    """Lay figures out in centered rows, at the largest scale up to this one at which they fit."""
    face, has_captions = Typeface(figure.caption for figure in figures), bool(figures[0].caption)
    while True:
        size, gap = min(_CAPTION_SIZE, 1.2 * scale) * has_captions, min(_GAP, scale)
        widths = [max(scale * f.view.width, size * face.width(f.caption)) + gap for f in figures]
        rows = [[place for place, _ in row] for row in shelves(widths, box.width + gap, 0)]
        heights = [scale * max(figures[k].view.height for k in row) for row in rows]
        spare = box.height + gap - sum(heights) - len(rows) * (1.3 * size + gap)
        if spare >= 0 and max(widths) <= box.width + gap:
            break
        scale *= 0.96
    marks, top = list[Mark](), box.top + spare / 2
    for row, height in zip(rows, heights, strict=True):
        left = box.left + (box.width - sum(widths[k] for k in row)) / 2
        for place in row:
            (view, colors, caption), middle = figures[place], left + widths[place] / 2
            corner = middle - scale * view.width / 2, top + height - scale * view.height
            marks += view.marks(colors, *corner, scale)
            if caption:
                fonts = face.families(caption)
                marks.append(Text(middle, top + height + 1.3 * size, caption, size, fonts=fonts))
            left += widths[place]
        top += height + 1.3 * size + gap
    return marks
