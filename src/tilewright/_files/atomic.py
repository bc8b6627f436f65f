"""Writing a file so that a failure never costs the user what was there before."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tilewright._errors import InputError, quote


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


def check_writable(path: str, inputs: Iterable[str | os.PathLike[str] | None] = ()) -> None:
    """Refuse a hopeless path, or one of the inputs, before any long work is spent on it."""
    if any(_is_same_file(source, path) for source in filter(None, inputs)):
        raise InputError(f"cannot write {path}: it is an input, and what it holds would be lost")
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.exists(path) and not os.access(folder, os.W_OK):
        cause = "is not writable" if os.path.isdir(folder) else "does not exist"
        raise InputError(f"cannot write {path}: its folder {cause}")


def _is_same_file(source: str | os.PathLike[str], path: str) -> bool:
    try:
        read = os.fstat(0) if source == "-" else os.stat(source)
        return stat.S_ISREG(read.st_mode) and os.path.samestat(read, os.stat(path))
    except (OSError, ValueError):
        return False


def path_text(path: str | os.PathLike[str]) -> str:
    try:
        text = os.fsdecode(path)
    except TypeError:
        text = ""
    if not text or "\0" in text:
        raise InputError(f"{quote(path)} is not a file name")
    return text
