"""Writing a file so that a failure never costs the user what was there before."""

import os
import secrets
import shutil
from collections.abc import Iterator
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


def check_writable(path: str) -> None:
    """Refuse a hopeless path before any long work is spent on it."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder")
    if not os.path.exists(path) and not os.access(folder, os.W_OK):
        cause = "is not writable" if os.path.isdir(folder) else "does not exist"
        raise InputError(f"cannot write {path}: its folder {cause}")


def path_text(path: str | os.PathLike[str]) -> str:
    try:
        text = os.fsdecode(path)
    except TypeError:
        text = ""
    if not text or "\0" in text:
        raise InputError(f"{quote(path)} is not a file name")
    return text
