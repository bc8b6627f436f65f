"""Reading users' files, in the encodings and line endings that their editors save."""

import codecs
import os
import re
import stat
import sys
from typing import BinaryIO

from tilewright._errors import InputError

MAX_FILE_BYTES = 1 << 30
STANDARD_INPUT = "-"

_CHUNK_BYTES = 1 << 20
_SAMPLE_BYTES = 4096
# UTF-32's marks begin like UTF-16's, so they come first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def display_name(source: str) -> str:
    return "standard input" if source == STANDARD_INPUT else source


def is_file(source: str) -> bool:
    """Tell a file, or standard input, from an argument that holds the text itself."""
    return source == STANDARD_INPUT or (os.path.exists(source) and not os.path.isdir(source))


def read_lines(source: str, limit: int = MAX_FILE_BYTES, errors: str = "strict") -> list[str]:
    """Read a text file, or standard input, as lines without their endings.

    With `errors="surrogateescape"`, bytes that are not UTF-8 are kept, each as its own character.
    """
    name = display_name(source)
    try:
        if source == STANDARD_INPUT:
            if sys.stdin is None:
                raise InputError("standard input is closed")
            text = _read_text(sys.stdin.buffer, name, limit, errors)
        else:
            with open(source, "rb") as file:
                status = os.fstat(file.fileno())
                if stat.S_ISREG(status.st_mode) and status.st_size > limit:
                    raise _too_large(name, limit)
                text = _read_text(file, name, limit, errors)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None
    return split_lines(text)


def require_utf8(lines: list[str], name: str) -> None:
    """Refuse the bytes that `read_lines` kept, once the file turns out to be of a strict kind."""
    for number, line in enumerate(lines, 1):
        if not line.isascii() and (kept := re.search("[\udc80-\udcff]", line)):
            raise _not_text(name, number, "utf-8", ord(kept[0]) & 0xFF)


def split_lines(text: str) -> list[str]:
    """Split where editors do, unlike `str.splitlines`, so that line numbers agree with theirs."""
    # Joining files leaves byte-order marks inside them; DOS programs end theirs with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if "\x1b" in text:  # The colors of text that was copied from a terminal.
        text = re.sub("\x1b\\[[0-9;]*m", "", text)
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _read_text(file: BinaryIO, name: str, limit: int, errors: str) -> str:
    data = bytearray(file.read(_SAMPLE_BYTES))
    encoding = _encoding(bytes(data), name)
    more = len(data) == _SAMPLE_BYTES  # Reading on after the end would block at a terminal.
    while more and (chunk := file.read(_CHUNK_BYTES)):
        data += chunk
        if len(data) > limit:
            raise _too_large(name, limit)
    try:
        return data.decode(encoding, errors if encoding == "utf-8" else "strict")
    except UnicodeDecodeError as error:
        line = len(split_lines(data[: error.start].decode(encoding, "replace")))
        raise _not_text(name, line, encoding, data[error.start]) from None


def _encoding(start: bytes, name: str) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" not in start:
        return "utf-8"
    # Without its mark, UTF-16 shows by the zero halves of spaces, digits and Latin letters.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if b"\0\0\0" not in start and max(even, odd) > 8 * min(even, odd) + len(start) // 16:
        return "utf-16-le" if odd > even else "utf-16-be"
    raise InputError(f"{name}: this is not a text file")


def _not_text(name: str, line: int, encoding: str, byte: int) -> InputError:
    return InputError(
        f"{name}, line {line}: this is not {encoding.upper()} text "
        f"(byte 0x{byte:02X}); save the file as UTF-8"
    )


def _too_large(name: str, limit: int) -> InputError:
    return InputError(f"{name}: the file is larger than the limit of {limit >> 20:,} MiB")
