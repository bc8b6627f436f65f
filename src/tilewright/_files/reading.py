"""Reading users' files, in the encodings and line endings that their editors save."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO

from tilewright._errors import InputError, quote

MAX_FILE_BYTES = 1 << 30
STANDARD_INPUT = "-"

_CHUNK_BYTES = 1 << 20
_SAMPLE_BYTES = 4096
# The candidates, and the most "mess" that the library may find in one. Given more candidates, it
# mistakes short Western texts; at its usual 0.2 it refuses many accents, and pictures of cells.
_NARROW = ["utf_16", "cp1252"], 1.0
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], 100.0  # Only these have zero bytes.

note_taker: ContextVar[Callable[[str], object]] = ContextVar("note_taker", default=lambda _: None)


@contextmanager
def taking_notes(take: Callable[[str], object]) -> Iterator[None]:
    """Hear the block's remarks on files, such as one that is read in a guessed encoding."""
    before = note_taker.set(take)
    try:
        yield
    finally:
        note_taker.reset(before)


def display_name(source: str) -> str:
    return "standard input" if source == STANDARD_INPUT else source


def is_file(source: str) -> bool:
    """Tell a file, or standard input, from an argument that holds the text itself."""
    return source == STANDARD_INPUT or (os.path.exists(source) and not os.path.isdir(source))


def read_lines(source: str, limit: int = MAX_FILE_BYTES) -> list[str]:
    """Read a text file, or standard input, as lines without their endings."""
    return split_lines(decode(read_bytes(source, limit), display_name(source)))


def read_bytes(source: str, limit: int = MAX_FILE_BYTES) -> bytes:
    name = display_name(source)
    try:
        if source == STANDARD_INPUT:
            if sys.stdin is None:
                raise InputError("standard input is closed")
            return _read_all(sys.stdin.buffer, name, limit)
        with open(source, "rb") as file:
            status = os.fstat(file.fileno())
            if stat.S_ISREG(status.st_mode) and status.st_size > limit:
                raise _too_large(name, limit)
            return _read_all(file, name, limit)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


def decode(data: bytes, name: str, encoding: str | None = None, keep_bytes: bool = False) -> str:
    """Turn a file's bytes into text. Without an `encoding`, they are Unicode or Windows-1252.

    With `keep_bytes`, each byte that is not Unicode stays as a character of its own instead.
    """
    is_wide = b"\0" in data[:_SAMPLE_BYTES]
    if encoding is not None:
        return _decode_as(data, name, encoding)
    if not is_wide:
        with suppress(UnicodeDecodeError):  # Sound UTF-8 is never left to a guess.
            return data.decode()
    from charset_normalizer import from_bytes

    candidates, mess = _WIDE if is_wide else _NARROW
    matches = from_bytes(data, threshold=mess, cp_isolation=candidates)
    found = next(
        (m for m in matches if not is_wide or _is_text(str(m)[:_SAMPLE_BYTES], m.bom)), None
    )
    if is_wide and found is None:
        raise InputError(f"{name}: this is not a text file")
    if found is not None and found.encoding != "cp1252":
        return str(found)
    if keep_bytes:
        return data.decode(errors="surrogateescape")
    if found is None:
        return _decode_as(data, name, "utf-8")
    note_taker.get()(f"{name} is not Unicode, and is read as Western text (Windows-1252)")
    return str(found)


def split_lines(text: str) -> list[str]:
    """Split where editors do, unlike `str.splitlines`, so that line numbers agree with theirs."""
    # Joining files leaves byte-order marks inside them; DOS programs end theirs with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "\x1b" in text:  # The colors of text that was copied from a terminal.
        text = re.sub("\x1b\\[[0-9;]*m", "", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _is_text(start: str, has_mark: bool) -> bool:
    """Almost any bytes pass for UTF-16, but a real text has spaces, digits or line breaks."""
    return "\0" not in start and (has_mark or 8 * sum(map(str.isascii, start)) > len(start))


def _read_all(file: BinaryIO, name: str, limit: int) -> bytes:
    chunks, size = [], 0
    # Reading on after the end would block at a terminal.
    while size % _CHUNK_BYTES == 0 and (chunk := file.read(_CHUNK_BYTES)):
        chunks.append(chunk)
        if (size := size + len(chunk)) > limit:
            raise _too_large(name, limit)
        if b"\0" * 8 in chunks[0][:8]:  # such as a device that never ends
            raise InputError(f"{name}: this is not a text file")
    return b"".join(chunks)


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(split_lines(data[: error.start].decode(encoding, "replace")))
        raise InputError(
            f"{name}, line {line}: this is not {encoding.upper()} text "
            f"(byte 0x{data[error.start]:02X}); save the file as UTF-8"
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"{quote(encoding)} is not an encoding, such as utf-8, cp1250 or shift-jis"
        ) from None


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name}: the file is larger than the limit of {limit >> 20:,} MiB")
