"""Files to and from the browser. They pass through a folder of our own, under our own names."""

import base64
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from tilewright._errors import InputError, choice
from tilewright._files.reading import note_taker, taking_notes
from tilewright._front import limits
from tilewright._front.fields import Json, check_at_most, get

PICTURE_FORMATS = ("svg", "png", "pdf")


@contextmanager
def scratch_file(suffix: str, shown_as: str) -> Iterator[Path]:
    """Give a path for the library to use, and keep it out of the library's messages."""
    with tempfile.TemporaryDirectory(prefix="tilewright-") as folder:
        path, take = Path(folder, f"file.{suffix}"), note_taker.get()
        try:
            with taking_notes(lambda note: take(note.replace(str(path), shown_as))):
                yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), shown_as)) from None


def uploaded_bytes(request: Json) -> bytes:
    text = get(request, "data", str)
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError("the file did not arrive as Base64") from None
    check_at_most(len(data), limits.FILE_BYTES, "bytes in a file")
    return data


def get_format(request: Json, formats: Collection[str] = PICTURE_FORMATS) -> str:
    return choice(request.get("format"), "the format", formats)


def download(data: bytes) -> Json:
    return {"data": base64.b64encode(data).decode()}


def written(suffix: str, write: Callable[[str], object]) -> Json:
    with scratch_file(suffix, "the download") as path:
        write(str(path))
        return download(path.read_bytes())
