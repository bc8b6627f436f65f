"""Splitting text into entries, as typed or as saved from a spreadsheet."""

import csv
import re

# Line breaks, tabs, and the commas and semicolons of Latin, Arabic and East Asian text.
COMMAS = ";,،؛，、；"
_SEPARATORS = rf"\n\r\t{COMMAS}\u2028\u2029"
_FIELD = re.compile(rf' *"((?:[^"]|""){{0,1000}})" *(?=[{_SEPARATORS}]|\Z)|([^{_SEPARATORS}]+)')
WIDE_SPACE = re.compile(r"\s{2,}")
_EXCEL_HINT = re.compile(r'\A\s*"?sep=."?[\r\n]')


def split_entries(text: str) -> list[str]:
    """A field in double quotes is one entry, whatever it holds."""
    fields = _FIELD.findall(_EXCEL_HINT.sub("", text))
    entries = (tidy(quoted.replace('""', '"') or plain) for quoted, plain in fields)
    return [entry for entry in entries if entry]


def split_typed(text: str) -> list[str]:
    """Split words that are given in place of a file. With no other separator, wide spaces serve."""
    entries = split_entries(text)
    return entries if entries[1:] or '"' in text else split_entries(WIDE_SPACE.sub("\t", text))


def spread_entries(row: str) -> list[str]:
    """List the entries that have a wide space within them, and no quotes around."""
    return [tidy(plain) for _, plain in _FIELD.findall(row) if WIDE_SPACE.search(plain.strip())]


def split_rows(text: str) -> list[str]:
    """Split at the line breaks that are not within a quoted field."""
    joined = _FIELD.sub(lambda field: re.sub("[\r\n]+", " ", field[0]), _EXCEL_HINT.sub("", text))
    return re.split("\r\n|[\n\r\v\f\u2028\u2029]", joined)


def split_cells(row: str, delimiter: str) -> list[str]:
    """Empty cells keep their places."""
    return [
        tidy(cell) for cell in next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    ]


def quoted(cell: str) -> str:
    """Write a cell so that it is read back whole."""
    cell = tidy(cell)
    return '"{}"'.format(cell.replace('"', '""')) if re.search(f'^"|[{COMMAS}]', cell) else cell


def tidy(text: str) -> str:
    return " ".join(text.split())
