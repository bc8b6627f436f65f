"""What is printed around a word search's grid, and in which words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from tilewright._errors import InputError, check_keys, choice, quote, whole_number

if TYPE_CHECKING:
    from tilewright._puzzles.wordsearch.contents import PlacedWord

MAX_TEXT = 500  # characters in an entry, a clue or any other text
LISTS = ("both", "words", "clues", "none")
LABELS = {
    "key": "Answer key",
    "name": "Name",
    "date": "Date",
    "number": "No.",
    "seed": "seed",
    # Only text and CSV have the rest.
    "message": "Message",
    "message-hint": "The first {} unused letters spell a message.",
    "row": "row",
    "column": "column",
    **{
        way: way
        for way in ("right", "left", "up", "down", "up-right", "up-left", "down-right", "down-left")
    },
}
_MOST_KEYS = 12


@dataclass(frozen=True)
class Sheet:
    """`type_size` is in points, and `gutter` in millimeters."""

    list: str = "both"
    name_line: bool = False
    instructions: str = ""
    type_size: float | None = None
    page_numbers: bool = False
    keys_per_page: int = 1
    gutter: float = 0
    labels: Mapping[str, str] = field(default_factory=dict)

    def label(self, name: str) -> str:
        return self.labels.get(name, LABELS[name])

    def numbered(self, number: int) -> str:
        """A puzzle on its own is number 0."""
        return f"{self.label('number')} {number}".strip() if number else ""

    def form(self, entries: Sequence["PlacedWord"]) -> str:
        """Tell what is listed under a grid. Where there are no clues, the words are."""
        return self.list if self.list == "none" or any(e.clue for e in entries) else "words"


def read_sheet(given: Any) -> Sheet:
    """Check a dict of settings. One that is None keeps its usual value."""
    check_keys(given or {}, "the sheet", [], [each.name for each in fields(Sheet)])
    values = vars(Sheet()) | {k: value for k, value in (given or {}).items() if value is not None}
    check_keys(labels := values["labels"], "the table of labels", [], list(LABELS))
    size = values["type_size"]
    return Sheet(
        choice(values["list"], "the list", LISTS),
        bool(values["name_line"]),
        checked_text(values["instructions"], "the text of the instructions"),
        None if size is None else _number(size, "the type size", 6, 36),
        bool(values["page_numbers"]),
        whole_number(values["keys_per_page"], "the number of keys on a page", 1, _MOST_KEYS),
        _number(values["gutter"], "the binding margin", 0, 40),
        {name: checked_text(text, f"the label {quote(name)}") for name, text in labels.items()},
    )


def checked_text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be a string, not {quote(value)}")
    text = " ".join(value.split())
    if len(text) > MAX_TEXT:
        raise InputError(f"{what} has {len(text):,} characters, but the limit is {MAX_TEXT:,}")
    if stray := re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffd-\uffff]", text):
        raise InputError(f"{what}, {quote(text)}, holds U+{ord(stray[0]):04X}, which is not text")
    return text


def _number(value: Any, what: str, least: int, most: int) -> float:
    if not isinstance(value, (int, float)) or not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most}, not {quote(value)}")
    return float(value)


def prompt(entry: "PlacedWord") -> str:
    """Give what stands in place of a word: its clue and length, or without a clue the word."""
    return f"{entry.clue} ({len(entry.cells)})" if entry.clue else entry.word
