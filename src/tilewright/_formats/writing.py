"""Writing files so that a failure never costs the user what was there before."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from tilewright._errors import InputError

if TYPE_CHECKING:
    from rich.text import Text


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends normally."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe.
            with open(path, "wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".tilewright-{secrets.token_hex(6)}.tmp")
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def check_writable(path: str) -> None:
    """Refuse a hopeless path before any long work is spent on it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.exists(path) and not os.access(folder, os.W_OK):
        cause = "is not writable" if os.path.isdir(folder) else "does not exist"
        raise InputError(f"cannot write {path}: its folder {cause}")


def write_lines(path: str, lines: Iterable[str]) -> None:
    with replacing(path) as file:
        file.writelines(f"{line}\n".encode(errors="backslashreplace") for line in lines)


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
    return suffix_of(path) not in (".svg", ".png", ".pdf") and is_json(path, message)


def paragraphs(texts: Iterable["Text"], colored: bool) -> Iterator[str]:
    """Put blank lines between styled texts, and keep their colors only for a terminal."""
    from rich.console import Console

    console = Console(soft_wrap=True)
    for number, text in enumerate(texts):
        if colored:
            with console.capture() as capture:
                console.print(text, end="")
        lines = (capture.get() if colored else text.plain).split("\n")
        yield "\n" * (number > 0) + "\n".join(line.rstrip() for line in lines)


def printable(text: str) -> str:
    """Escape whatever a terminal would obey rather than show."""
    if text.isprintable():
        return text
    # The joiners are part of the spelling in several scripts, and harmless.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)
