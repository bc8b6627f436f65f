"""Splitting text into entries, as typed or as saved from a spreadsheet."""

import re

from tilewright._errors import quote

# Line breaks, tabs, and the commas and semicolons of Latin, Arabic and East Asian text.
_SEPARATORS = r"\n\r\t,;،؛，、；\u2028\u2029"
_FIELD = re.compile(rf' *"((?:[^"]|""){{0,1000}})" *(?=[{_SEPARATORS}]|\Z)|([^{_SEPARATORS}]+)')
_EXCEL_HINT = re.compile(r'\A\s*"?sep=."?[\r\n]')
_HEADING = re.compile(r"(\w+ )?(words?|list|wordlist|terms?|vocabulary|answers?)\W*|.*:", re.I)
_MARKED = re.compile(r"#|```|[0-9]{1,4}[.)] ")  # as a comment, a block of code or a numbered item


def split_entries(text: str) -> list[str]:
    """A field in double quotes is one entry, whatever it holds."""
    fields = _FIELD.findall(_EXCEL_HINT.sub("", text))
    entries = (" ".join((quoted.replace('""', '"') or plain).split()) for quoted, plain in fields)
    return [entry for entry in entries if entry]


def doubts(entries: list[str]) -> list[str]:
    """Point out entries of a file that may not be meant as words. None is left out on a guess."""
    notes = []
    if entries[1:] and _HEADING.fullmatch(entries[0]):
        notes.append(f"{quote(entries[0])} is read as a word; if it is a heading, remove it")
    if marked := next(filter(_MARKED.match, entries), None):
        notes.append(
            f"{quote(marked)} is read as a word, whole; a list has no comments or numbering"
        )
    return notes
