"""One line of a sudoku's text: what it is, and the cells that are written on it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tilewright._puzzles.sudoku.symbols import BLANKS, MAX_SIZE, SIZE_OF

_HEAVY = "‖"
_PLAIN = str.maketrans(
    dict.fromkeys(map(chr, range(0x2500, 0x2580)), "+")
    | dict.fromkeys("│┆┊╎¦!", "|")
    | dict.fromkeys("║┃┇┋╏", _HEAVY)
    | dict.fromkeys("‐‒–—−", "-")
    | dict.fromkeys("·•∙⋅・□", ".")
    | dict.fromkeys("\"'`‘’“”\u200b", "")
)
_BAR = re.compile(f"[|:{_HEAVY}]")
_RULE = re.compile(rf"(?=.*[-+=]{{2}})[-+=|:*.,;\s{_HEAVY}]*")
_COMMENT = re.compile(r"(#(?!N/A|[A-Z/0]+[|?][,;\t])|//).*|^\s*%.*|^sep=.$")  # not #N/A
_LONG_FIELD = re.compile(rf"[0-9A-Za-z._*?-]{{{MAX_SIZE + 1},}}")
_SMALL_PUZZLE = re.compile(r"\s*([0-4._*-]{16})[\s,;]+(?![0-4._*-]{16}[\s,;]+[0-4._*-]{16})\w")
_WORD = re.compile(rf"[^\s,;|:/{_HEAVY}]+")
_DECIMAL = re.compile(r"[0-9]{1,2}\.0+|[0-9](\.[0-9]+)?[eE]\+0[01]")  # of spreadsheets and NumPy


class Line(NamedTuple):
    """A `rule` or a `gap` has cells if it may also be a row that is empty throughout."""

    number: int
    role: Literal["cells", "heading", "rule", "gap"]
    text: str
    cells: list[str]


def read_lines(lines: list[str]) -> Iterator[Line]:
    """Leave out comments, and any sections beside `[Puzzle]`, such as a player's `[State]`."""
    has_sections, is_wanted = any(line.strip().lower() == "[puzzle]" for line in lines), True
    for number, line in enumerate(lines, 1):
        if has_sections and re.fullmatch(r"\s*\[[A-Za-z ]+]\s*", line):
            is_wanted = line.strip().lower() == "[puzzle]"
            yield Line(number, "heading", line, [])
        elif is_wanted:
            text = unicodedata.normalize("NFKC", line.translate(_PLAIN)).replace("||", _HEAVY)
            if (bare := _COMMENT.sub("", text)).strip(" \t,;") or bare == text:
                # A list of lists may be all on one line.
                for part in re.split(r"]\s*,?\s*\[", bare):
                    yield _read_line(number, re.sub(r"]\s*,|[\[\]{}]", "", part))


def _read_line(number: int, text: str) -> Line:
    if _RULE.fullmatch(text) and text.count(".") < 5:
        return Line(number, "rule", text, _cells(text) if set(text) <= set("-| ") else [])
    if not _WORD.search(text):
        return Line(number, "gap", text, _cells(text))
    if field := _puzzle_field(text):
        return Line(number, "cells", field, list(field))
    if not _is_prose(text) or _is_table_row(text):
        return Line(number, "cells", text, _cells(text))
    return Line(number, "heading", text, [])


def _puzzle_field(text: str) -> str | None:
    """Find a whole puzzle among a name, a solution, a rating and the like."""
    fields = [field for field in _LONG_FIELD.findall(text) if not _is_prose(field)]
    if not fields:
        return small[1] if (small := _SMALL_PUZZLE.match(text)) else None
    field: str = next(field for field in fields if 2 * len(field) > max(map(len, fields)))
    is_in_parts = len(field) not in SIZE_OF and len(_cells(text)) in SIZE_OF
    return None if is_in_parts and len(_cells(text)) > 1.5 * len(field) else field


def _is_prose(text: str) -> bool:
    """Tell a title or a header from cells that are written as letters."""
    text = re.sub(r"(?i)\b(none|null|nan)\b|x", ".", text)
    if not re.search(r"[^\W\d_]{2}|\b[A-Za-z]1\W+[A-Za-z]2\b", text):
        return False
    marks, letters = "".join(_WORD.findall(text)), re.findall(r"[^\W\d_]", text)
    if 3 * sum(map(marks.count, "._*")) >= len(marks):
        return False
    if re.search("[A-Z][a-z]{2}", text) or len(marks) < 4:
        return True
    is_one_row = len(marks) < 81 and 3 * marks.count("0") < len(marks)
    repeats = is_one_row and len(set(letters)) < len(letters)
    last = max(ord(letter.lower()[0]) for letter in letters) - ord("a")
    return repeats or last >= min(len(marks), MAX_SIZE)


def _is_table_row(text: str) -> bool:
    """A word among numbers is a mistake in a row, and no title."""
    fields = [field.strip() for field in re.split("[,;\t]", text)]
    numbers = sum(field.isdigit() and len(field) <= 2 for field in fields)
    return len(fields) >= 4 and numbers > sum(map(bool, fields)) / 2


def _cells(text: str) -> list[str]:
    """Split at separators if that gives single cells. Otherwise each character is a cell."""
    if delimiter := next((mark for mark in ";,\t" if text.count(mark) >= 3), None):
        words = [word for part in text.split(delimiter) for word in _words_of_field(part)]
    elif _is_ruled_by_cell(text):
        words = [part.strip() for part in _BAR.split(text.strip())[1:-1]]
    else:
        words = _WORD.findall(text)
    words = [_plain(word) for word in words]
    longest = 2 if len(words) > 9 else 1
    if len(words) >= 4 and 4 * sum(len(word) > longest for word in words) <= len(words):
        return [word if word.strip(BLANKS) else word[:1] for word in words]
    return list("".join(_WORD.findall(text)))


def _words_of_field(field: str) -> list[str]:
    is_one = re.search("[A-Za-z]/[A-Z0a-z]", field)  # such as N/A
    return [field.strip()] if is_one else _WORD.findall(field) or [""]


def _is_ruled_by_cell(text: str) -> bool:
    first, *parts = _BAR.split(text.strip())
    return not first and len(parts) > 4 and not parts[-1] and all(len(p.split()) < 2 for p in parts)


def _plain(word: str) -> str:
    if word.lower() in ("none", "null", "nan"):
        return ""
    return f"{float(word):g}" if _DECIMAL.fullmatch(word) else word


def box_width(line: Line) -> int | None:
    """Give the number of cells between a row's bars, or failing those, between its spaces."""
    for divider in (_HEAVY, _BAR.pattern, r"\s+"):
        groups = [_WORD.findall(part) for part in re.split(divider, line.text.strip()) if part]
        width, rest = divmod(len(line.cells), max(1, len(groups)))
        is_even = all(width in (len(words), len("".join(words))) for words in groups)
        if 1 < width < len(line.cells) and not rest and (is_even or divider == _HEAVY):
            return width
    return None
