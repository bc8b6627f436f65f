"""A matrix of 0s and 1s, as CSV or as plain text: rows are options, and columns are items."""

import csv
import itertools
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence

from tilewright._errors import InputError, blaming, plural, quote
from tilewright._model.problem import Problem, storage_of

_SAMPLE_LINES = 200
_NUMBER = re.compile(r"([01])(?:[.,]0*)?(?:e[-+]?0+)?")  # as spreadsheets and NumPy write them
_BLANK = re.compile(r"[\s,;]*|sep=.|[#|](?![A-Z/0]+[!?]?[,;\t]).*")  # but not #N/A
_MARKS = {"1": 1, "x": 1, "true": 1, "0": 0, "": 0, "false": 0}
_Row = tuple[int, list[str]]  # its line's number, and its fields


def looks_like_matrix(lines: list[str]) -> bool:
    rows = [fields for _, fields in itertools.islice(_rows(lines), _SAMPLE_LINES)]
    return 2 * sum(map(_is_data, rows)) >= max(1, len(rows) - 1)


def read_matrix(lines: list[str], name: str) -> Problem:
    """A title, a header or the number of columns may come first, and a name before each row."""
    with blaming(name, ", "):
        rows = list(_rows(lines))
        first = next(k for k, (_, fields) in enumerate(rows) if _is_data(fields))
        return _problem(rows[:first], rows[first:])


def _rows(lines: list[str]) -> Iterator[_Row]:
    numbered = ((k, line.strip(" []")) for k, line in enumerate(lines, 1))
    filled = (row for row in numbered if not _BLANK.fullmatch(row[1]))
    start = list(itertools.islice(filled, _SAMPLE_LINES))
    # A row that ends in `],` is of a list in Python or JSON.
    counts = {d: sum(d in line.removesuffix("],") for _, line in start) for d in "\t;,"}
    delimiter = next((d for d, count in counts.items() if 2 * count >= len(start)), None)
    for number, line in itertools.chain(start, filled):
        for part in re.split(r"]\s*,\s*\[", line.removesuffix("],")):
            if delimiter:
                fields = _fields(part, delimiter, number)
            else:
                fields = list(part) if re.fullmatch("[01]+", part) else part.split()
            yield number, fields


def _fields(line: str, delimiter: str, number: int) -> list[str]:
    try:
        (fields,) = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise InputError(f"line {number}: {error}") from None
    return list(map(str.strip, fields))


def _bit(field: str) -> int | None:
    if (bit := _MARKS.get(field.lower())) is None and (number := _NUMBER.fullmatch(field.lower())):
        return int(number[1])
    return bit


def _is_data(fields: list[str]) -> bool:
    """The first field may be a name. A title has none but empty ones after that."""
    values = fields[1:] if fields[1:] and _bit(fields[0]) is None else fields
    has_digit = any(value.lower() not in ("", "x") for value in values)
    is_marked = has_digit or (any(values) and not all(values))
    return is_marked and all(_bit(value) is not None for value in values)


def _problem(above: list[_Row], rows: list[_Row]) -> Problem:
    width = len(rows[0][1])
    for number, fields in rows:
        if len(fields) != width:
            has = plural(len(fields), "value")
            raise InputError(f"line {number}: it has {has}, but line {rows[0][0]} has {width}")
    top_line, top = above[-1] if above else (0, [])
    sizes = list(filter(None, top))
    is_size = 0 < len(sizes) <= 2 and all(re.fullmatch("[0-9]{1,18}", size) for size in sizes)
    # pandas and R leave the field above the rows' names empty, or out.
    is_header = len(top) in (width, width - 1) and any(top[1:]) and not is_size
    header = [""] * (width - len(top)) + top if is_header else []
    has_names = header[:1] == [""] or all(_bit(row[0]) is None for _, row in rows[2:] or rows)
    # A column that is empty throughout comes from a separator at the end of each line.
    while not any(header[width - 1 : width]) and not any(row[width - 1] for _, row in rows):
        width -= 1
    columns = slice(has_names, width)
    items: Sequence[Hashable] = header[columns] or range(width - has_names)
    if is_size and sorted(map(int, sizes)) not in ([len(items)], sorted([len(items), len(rows)])):
        shape = f"{plural(len(rows), 'row')} of {plural(len(items), 'column')}"
        raise InputError(f"line {top_line}: it gives {' '.join(sizes)}, but {shape} follow")
    for number, fields in above[: -1 if is_size else None]:
        digits = [field for field in fields[columns] if re.fullmatch("[0-9]{1,9}", field)]
        is_numbering = all(int(b) - int(a) == 1 for a, b in itertools.pairwise(digits))
        has_bits = not {"0", "1"}.isdisjoint(digits) and len(fields) == len(rows[0][1])
        if has_bits and not (is_numbering and len(digits) == len(items)):
            _ones(number, fields[columns])  # It is no header, but a row with a mistake.
    with blaming(f"line {top_line}"):
        problem = Problem(items)
    for position, (number, fields) in enumerate(rows):
        held = [items[column] for column in _ones(number, fields[columns])]
        with blaming(f"line {number}"):
            problem.add(held, name=fields[0] if has_names and fields[0] != f"{position}" else None)
    titles = above[: -1 if is_header or is_size else None]
    remarks = storage_of(problem).remarks
    remarks += [f"line {number} is read as a title" for number, _ in titles]
    if len(items) == 4 and not above and not has_names:  # as many as a tile has edges
        remarks.append("read as a matrix of 0s and 1s, not as a list of tiles")
    if any("0" in fields for _, fields in rows):
        gaps = [number for number, fields in rows if "" in fields[columns]]
        remarks += [f"an empty field is read as 0, as in line {k}" for k in gaps[:1]]
    return problem


def _ones(number: int, fields: Iterable[str]) -> list[int]:
    ones = []
    for column, field in enumerate(fields):
        if field != "0":
            if (bit := _bit(field)) is None:
                raise InputError(f"line {number}: {quote(field)} in a matrix is neither 0 nor 1")
            ones += [column] * bit
    return ones
