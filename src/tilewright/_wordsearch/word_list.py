"""Splitting text into entries, as typed or as saved from a spreadsheet."""

import re

# Line breaks, tabs, and the commas and semicolons of Latin, Arabic and East Asian text.
_SEPARATORS = r"\n\r\t,;،؛，、；\u2028\u2029"
_FIELD = re.compile(rf' *"((?:[^"]|""){{0,1000}})" *(?=[{_SEPARATORS}]|\Z)|([^{_SEPARATORS}]+)')
_EXCEL_HINT = re.compile(r'\A\s*"?sep=."?[\r\n]')


def split_entries(text: str) -> list[str]:
    """A field in double quotes is one entry, whatever it holds."""
    fields = _FIELD.findall(_EXCEL_HINT.sub("", text))
    entries = (" ".join((quoted.replace('""', '"') or plain).split()) for quoted, plain in fields)
    return [entry for entry in entries if entry]
