"""Lines and pages on their way to a file or a terminal."""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from tilewright._draw.papers import PAPERS
from tilewright._errors import InputError, choice
from tilewright._files.atomic import replacing

if TYPE_CHECKING:
    from tilewright._draw.marks import Page

_PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
_Answer = TypeVar("_Answer")


class Options(NamedTuple):
    """The keywords of `save` that only some kinds of puzzle or answer take."""

    show: str | None = None
    paper: str = "a4"
    font: str | None = None
    cell: float | None = None
    gap: float | None = None
    sheet: Mapping[str, object] | None = None

    def paper_of(self, path: str) -> str | None:
        """Only a PDF is laid out on paper."""
        paper = choice(self.paper, "the paper", PAPERS)
        return paper if suffix_of(path) == ".pdf" else None

    def refuse_sizes(self, path: str) -> None:
        if (self.cell, self.gap) != (None, None):
            raise InputError(
                f"{path}: a cell size and a gap are for a puzzle's parts, "
                "as .stl, .3mf, .dxf or .svg"
            )


def write_lines(path: str, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)


def write_picture(path: str, pages: Sequence["Page"]) -> None:
    from tilewright._draw.backend import write_pages

    with replacing(path) as file:
        write_pages(pages, suffix_of(path), file)


def is_picture(path: str) -> bool:
    return suffix_of(path) in _PICTURE_SUFFIXES


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def is_json(path: str, otherwise: str) -> bool:
    """Tell a JSON file from a text file by its suffix, and refuse any other with a message."""
    suffix = suffix_of(path)
    if suffix not in (".json", ".jsonl", ".txt", ".out", ".sol", ""):
        raise InputError(f"{path}: {otherwise}")
    return suffix.startswith(".json")


def spaced(records: Iterable[str], as_json: bool) -> Iterator[str]:
    """Put blank lines between paragraphs of text."""
    return ("\n" * (number > 0 and not as_json) + text for number, text in enumerate(records))


def alone(answers: Iterable[_Answer], path: str) -> _Answer:
    """Take the one answer for a file that cannot hold more."""
    first, *others = itertools.islice(answers, 2)
    if others:
        raise InputError(f"{path}: a file holds one {type(first).__name__}; save each to its own")
    return first
