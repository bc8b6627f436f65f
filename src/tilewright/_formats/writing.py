"""Lines and pages on their way to a file or a terminal."""

import os
from collections.abc import Iterable, Iterator, Sequence

from tilewright._draw.backend import PICTURE_SUFFIXES, write_pages
from tilewright._draw.marks import Page
from tilewright._errors import InputError
from tilewright._running.atomic import replacing


def write_lines(path: str, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)


def write_picture(path: str, pages: Sequence[Page]) -> None:
    with replacing(path) as file:
        write_pages(pages, suffix_of(path), file)


def is_picture(path: str) -> bool:
    return suffix_of(path) in PICTURE_SUFFIXES


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def is_json(path: str, otherwise: str) -> bool:
    """Tell a JSON file from a text file by its suffix, and refuse any other with a message."""
    suffix = suffix_of(path)
    if suffix not in (".json", ".jsonl", ".txt", ".out", ".sol", ""):
        raise InputError(f"{path}: {otherwise}")
    return suffix.startswith(".json")


def is_json_not_picture(path: str) -> bool:
    message = "a puzzle's solution is saved as .svg, .png, .pdf, .txt or .json"
    return not is_picture(path) and is_json(path, message)


def paragraphs(texts: Iterable[str]) -> Iterator[str]:
    """Put blank lines between texts."""
    return ("\n" * (number > 0) + text for number, text in enumerate(texts))


def printable(text: str) -> str:
    """Escape whatever a terminal would obey rather than show."""
    if text.isprintable():
        return text
    # The joiners are part of the spelling in several scripts, and harmless.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)
