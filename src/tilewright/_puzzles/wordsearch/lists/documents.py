"""The text of a word list's file. A table becomes lines with tabs between its cells."""

import datetime
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from tilewright._errors import InputError, quote
from tilewright._files.reading import decode, note_taker, split_lines
from tilewright._files.writing import suffix_of
from tilewright._puzzles.wordsearch.lists.fields import quoted, tidy
from tilewright._puzzles.wordsearch.lists.headings import names_words

MAX_FILE_BYTES = 32 << 20  # A handout may have photographs.
_MOST_TEXT_BYTES = 4 << 20
_MOST_UNPACKED_BYTES = 64 << 20
_MOST_ROWS, _MOST_COLUMNS = 100_000, 100
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_OTHER_FORMATS = {b"%PDF-": "a PDF", b"\xd0\xcf\x11\xe0": "an old or locked Office file"}
_ADVICE = "save the list as .docx, .xlsx, .csv or .txt"


def text_in(data: bytes, name: str, encoding: str | None, as_typed: bool) -> str:
    """Unless `as_typed`, a document's headings and list items are marked as in Markdown."""
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name}: this is {what}; {_ADVICE}")
    if data.startswith(b"PK\x03\x04"):
        lines = _office_lines(data, name, as_typed)
    elif len(data) > _MOST_TEXT_BYTES:
        raise InputError(
            f"{name}: the file is larger than the limit of {_MOST_TEXT_BYTES >> 20} MiB"
        )
    elif (text := decode(data, name, encoding)).startswith("{\\rtf"):
        lines = _rtf_lines(text, name)
    else:
        lines = split_lines(text)
    # In a text "word" or "Pets" may be a word, but on top of a column it is a header.
    if suffix_of(name) in _TABLE_SUFFIXES and not as_typed and lines[1:]:
        first, rest = lines[0], "".join(lines[1:])
        is_unlike = first.isalpha() and first[0].isupper() and rest.islower() and lines[3:]
        lines[0] += ":" * bool(names_words(first) or (is_unlike and not set(rest) & {*",;\t"}))
    return "\n".join(lines)


def _rtf_lines(text: str, name: str) -> list[str]:
    from striprtf.striprtf import rtf_to_text

    try:
        lines = split_lines(rtf_to_text(text))
    except (ValueError, LookupError):
        raise InputError(f"{name}: this RTF file cannot be read; {_ADVICE}") from None
    return [line.replace("|", "\t") if line.endswith("|") else line for line in lines]


def _office_lines(data: bytes, name: str, as_typed: bool) -> list[str]:
    try:
        with zipfile.ZipFile(file := io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and the like.
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise InputError(f"it unpacks to more than {_MOST_UNPACKED_BYTES >> 20} MiB")
            folders = {part.partition("/")[0] for part in archive.namelist()}
            if "xl" in folders:
                return _workbook_lines(file, name)
            if "word" in folders:
                return list(_document_lines(file, as_typed))
            raise InputError(f"this kind of file cannot be read; {_ADVICE}")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:  # The libraries raise many kinds for a damaged file.
        raise InputError(f"{name}: the file is damaged ({error}); {_ADVICE}") from None


def _workbook_lines(file: io.BytesIO, name: str) -> list[str]:
    import openpyxl

    filled = {}
    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # Some programs record them wrongly.
        rows = itertools.islice(sheet.iter_rows(values_only=True), _MOST_ROWS + 1)
        lines = [_row(map(_cell_text, row)) for row in rows] * (sheet.sheet_state == "visible")
        if any(lines[_MOST_ROWS:]):
            raise InputError(f"the limit is {_MOST_ROWS:,} rows")
        if any(lines):
            filled[sheet.title] = lines
    if len(filled) > 1:
        note_taker.get()(f"{name}: only the first sheet, {quote(next(iter(filled)))}, is read")
    return next(iter(filled.values()), [])


def _cell_text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, bool):  # Excel turns the words "true" and "false" into these.
        return str(value).upper()
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def _row(cells: Iterable[str]) -> str:
    line = "\t".join(map(quoted, cells)).rstrip("\t")
    if line.count("\t") >= _MOST_COLUMNS:
        raise InputError(f"the limit is {_MOST_COLUMNS} columns")
    return line


def _document_lines(file: io.BytesIO, as_typed: bool) -> Iterator[str]:
    import docx
    from docx.table import Table

    document = docx.Document(file)
    _bring_out(document.element.body)
    for block in document.iter_inner_content():
        if not isinstance(block, Table):
            yield from _paragraph_lines(block, as_typed)
            continue
        # A cell that spans columns comes once for each.
        rows = [list(dict.fromkeys(row.cells)) for row in block.rows]
        # Some tables only set lists in columns, perhaps under a row of headings.
        has_lists = [bool(row) and row[0].text.strip().count("\n") > 1 for row in rows]
        if len(rows) > 1 and not all(has_lists[1:]):
            yield from (_row(cell.text for cell in row) for row in rows)
            continue
        if len(rows) > 1 and not has_lists[0] and not as_typed:
            yield "# " + " ".join(tidy(cell.text) for cell in rows.pop(0))
        paragraphs = (paragraph for row in rows for cell in row for paragraph in cell.paragraphs)
        yield from (line for each in paragraphs for line in _paragraph_lines(each, as_typed))


def _bring_out(body: Any) -> None:
    """Move text to where python-docx looks, which is in no text box, control or tracked change."""
    for copy in body.xpath(".//*[local-name()='Fallback']"):  # of a text box, for old programs
        copy.getparent().remove(copy)
    for wrapper in body.xpath(".//w:sdt|.//w:sdtContent|.//w:ins|.//w:moveTo|.//w:smartTag"):
        for child in list(wrapper):
            wrapper.addprevious(child)
    for block in body.xpath("w:p|w:tbl"):
        for inner in reversed(block.xpath(".//w:txbxContent/*|.//w:tc/w:tbl")):
            block.addnext(inner)


def _paragraph_lines(paragraph: Any, as_typed: bool) -> list[str]:
    style, mark = paragraph.style.name or "", ""
    is_numbered = paragraph.paragraph_format.element.xpath("w:pPr/w:numPr")
    if style.startswith(("Title", "Subtitle", "Heading")):
        mark = "# "
    elif style.startswith(("List Bullet", "List Number")) or is_numbered:
        mark = "• "
    lines = split_lines(paragraph.text)
    return lines if as_typed else [mark * bool(line.strip()) + line for line in lines]
