"""Writing a file so that a failure never costs the user what was there before."""

import errno
import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from tilewright._errors import InputError, quote

_IS_WINDOWS = os.name == "nt"
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1)


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends normally."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # A device or a pipe.
            with open(path, "wb") as file:
                yield file
            return
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".tilewright-{os.urandom(6).hex()}.tmp")
        try:
            with open(draft, "xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            _replace(draft, target)
        finally:
            with suppress(OSError):
                os.unlink(draft)
    except OSError as error:
        if is_closed_pipe(error):
            raise
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None


def is_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to one an invalid argument."""
    is_invalid = _IS_WINDOWS and error.errno == errno.EINVAL and error.filename is None
    return is_invalid or isinstance(error, BrokenPipeError)


def _replace(draft: str, target: str) -> None:
    """Windows refuses while the file is open, as it briefly is in a virus scanner or an indexer."""
    for wait in _RETRY_SECONDS if _IS_WINDOWS else ():
        with suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(wait)
    try:
        os.replace(draft, target)
    except PermissionError as error:
        cause = "it is read-only, or open in another program" if _IS_WINDOWS else error.strerror
        raise PermissionError(error.errno, cause) from None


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
