"""What the rows of a list hold: a word and its clue, or several words."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

from tilewright._errors import check_limit, quote
from tilewright._puzzles.wordsearch.lists.entries import Entry, WordList
from tilewright._puzzles.wordsearch.lists.fields import (
    COMMAS,
    WIDE_SPACE,
    quoted,
    split_cells,
    split_entries,
    tidy,
)
from tilewright._puzzles.wordsearch.lists.markers import counts_up

_DASH = r"\s*(?:—|--|=>|->|→|=)\s*|\s+[-–]\s*|[-–]\s+"
_CLUE_FORMS = [
    re.compile(rf"""("[^"]+"|[^\t{COMMAS}]+?)(?:\s*[:：](?!\d)\s*|:\s+|{_DASH})(.*)"""),
    re.compile(rf"([^\t{COMMAS}(]+?)\s+\(([^()]+)\)"),
    re.compile(r"(\w{3,})-([^\s-]+(?: \S+){2,})"),
    re.compile(r"(\w{4,})\. +(\S+(?: \S+){2,}\.)"),
]
_ASIDE = re.compile(r"(.*\S)\s+(\([^()]*\))")  # such as a part of speech
_LAST_OF_SERIES = re.compile(r"(?:and|&|y|et|und) (.+?)\.?")
_SPACED_SIGN = re.compile(r"(?<=\S) +[-–—/•·*] +")
# A comma within one entry: 1,000 and Washington, D.C.
_INNER_COMMA = re.compile(r"\d{1,3}(,\d{3})+( \D+)?|[^,]+, (Jr|Sr|Inc|[A-Z]\.[A-Z])\.?")
_LINKING_WORDS = re.compile(
    r"(?i)\b(the|an?|of|and|in|on|to|for|is|your?|my|it|del?|l[aeo]s?|el|y|du|et|d[ei]r|die|das|und|van)\b"
)
_LONGEST_WORD_PART = 5  # words before a clue
_LONGEST_CLUED = 2000  # characters in a row
_MOST_CELLS = 300_000
_CLUE_WORDS = 2.5  # in a clue, on average, if nothing else shows it to be one
_PHRASE_WORDS = 3  # Several lines of so many, such as "great white shark", are phrases.
_MANY_WORDS = 8  # in a line that is no phrase


def clue_parts(row: str) -> tuple[str, str] | None:
    """Split a row such as "word: clue" or "word - clue"."""
    if row.startswith('"') and len(whole := split_entries(row)) == 1:
        row = whole[0]  # a spreadsheet's cell
    for form in _CLUE_FORMS if len(row) < _LONGEST_CLUED else ():
        if (found := form.fullmatch(row)) and len(found[1].split()) <= _LONGEST_WORD_PART:
            word, clue = tidy(found[1]), tidy(found[2])
            if word.startswith('"') and len(whole := split_entries(clue)) == 1:
                clue = whole[0]  # a line of a dict
            return word.strip('"'), clue
    return None


def has_inline_clues(rows: Sequence[str]) -> bool:
    """Titles such as "Star Wars: A New Hope" are few in their list, or share their first parts."""
    words = [parts[0] for parts in map(clue_parts, rows) if parts and parts[1]]
    return len(words) > len(rows) / 2 and len(set(words)) > 0.7 * len(words)


def delimiter_of(rows: Sequence[str]) -> str | None:
    """Find the mark that divides most rows. Commas come last, as clues have them too."""
    divided = {
        mark: sum(len(split_cells(row, mark)) > 1 for row in rows if mark in row)
        for mark in "\t" + COMMAS
    }
    usual = [mark for mark, count in divided.items() if 2 * count >= len(rows) > 0]
    return min(usual, key=lambda mark: 2 * divided[mark] == len(rows), default=None)


def with_tabs(rows: list[str]) -> list[str]:
    """Put tabs between columns that bars, other signs or runs of spaces divide."""
    # A clue has a dash before it, and perhaps another within.
    series = [len(_SPACED_SIGN.findall(row)) > min(len(rows), 2) for row in rows]
    if sum(series) >= len(rows) / 2 and not delimiter_of(rows):
        return [_SPACED_SIGN.sub("\t", row) for row in rows]
    if sum("|" in row for row in rows) > len(rows) / 2:
        return [re.sub(r"\s*\|\s*", "\t", row.strip("| ")) for row in rows]
    spread = sum(bool(WIDE_SPACE.search(row)) for row in rows)
    if spread > len(rows) / 2 and not has_inline_clues(rows) and not delimiter_of(rows):
        return [WIDE_SPACE.sub("\t", row) for row in rows]
    return rows


def read_rows(rows: list[str], is_marked: bool, result: WordList) -> list[Entry]:
    if has_inline_clues(rows):
        return _inline_clues(rows, result)
    if _alternates(rows):
        result.notes.append("every second line is read as a clue")
        return [(tidy(word), tidy(clue)) for word, clue in zip(rows[::2], rows[1::2], strict=True)]
    rows = [f'"{row}"' if _INNER_COMMA.fullmatch(row) else row for row in rows]
    if (mark := delimiter_of(rows)) and len(rows) > 1:
        return _table(rows, mark, result)
    bare_rows = (row for row in rows if not clue_parts(row))
    if any(map(_has_plain_clue, rows)) and not any(split_entries(row)[1:] for row in bare_rows):
        return _inline_clues(rows, result)
    fields = [split_entries(row) if is_marked else _entries_in(row) for row in rows]
    if is_marked:  # A numbered item is one entry, whatever commas it has.
        fields = [[tidy(row)] if its[1:] else its for row, its in zip(rows, fields, strict=True)]
    words = [word for its in fields for word in its]
    if len(words) == 1 and len(series := split_entries(words[0])) > _PHRASE_WORDS:
        result.notes.append("the only cell is split at its commas")
        words = series
    if len(words) == len(rows) and not is_marked and '"' not in "".join(rows) and _are_runs(words):
        result.notes.append("the words are split at spaces; give one a line to keep a phrase whole")
        words = " ".join(words).split()
    elif len(rows) > 1 and (split := [r for r, its in zip(rows, fields, strict=True) if its[1:]]):
        result.notes.append(f"{quote(split[0])} is read as several entries; quotes keep it whole")
    elif len(rows) == 1 and words[2:] and (last := _LAST_OF_SERIES.fullmatch(words[-1])):
        result.notes.append(f"{quote(words[-1])} is read as {quote(last[1])}")
        words[-1] = last[1]
    elif words[1:] and not is_marked and all(len(w.split()) == _PHRASE_WORDS for w in words[:-1]):
        result.notes.append("each line is read as one entry; commas divide it")
    return [(word, "") for word in words]


def _entries_in(row: str) -> list[str]:
    """One wide space may be a slip of the thumb, but several divide a row."""
    is_spread = '"' not in row and len(WIDE_SPACE.findall(row)) > 1
    return split_entries(WIDE_SPACE.sub("\t", row) if is_spread else row)


def _has_plain_clue(row: str) -> bool:
    """Prose after a word is a clue even if few rows have one. A subtitle has capitals."""
    clue = (clue_parts(row) or ("", ""))[1]
    return clue[1:].islower() and len(clue.split()) >= _PHRASE_WORDS and not _is_series(clue)


def _is_series(text: str) -> bool:
    parts = split_entries(text)
    return len(parts) > 2 and _length(parts) < 1.5 and not _LINKING_WORDS.search(text)


def _inline_clues(rows: list[str], result: WordList) -> list[Entry]:
    pairs = [clue_parts(row) or (tidy(row), "") for row in rows]
    if all(_is_series(clue) for _, clue in pairs):
        result.leave_out([heading for heading, _ in pairs], "headings")
        return [(word, "") for _, series in pairs for word in split_entries(series)]
    example = next(filter(clue_parts, rows))
    result.notes.append(f"what follows each word is read as its clue, as in {quote(example)}")
    return [_without_aside(*pair) for pair in pairs]


def _without_aside(word: str, clue: str) -> Entry:
    found = _ASIDE.fullmatch(word := word.removesuffix(":"))
    return (found[1], tidy(f"{found[2]} {clue}")) if found else (word, clue)


def _alternates(rows: Sequence[str]) -> bool:
    lengths = [len(row.split()) for row in rows]
    is_paired = len(rows) >= 4 and len(rows) % 2 == 0 and not delimiter_of(rows[::2])
    return is_paired and max(lengths[::2]) <= 2 < min(lengths[1::2]) and _length(rows[1::2]) > 3.5


def _are_runs(lines: Sequence[str]) -> bool:
    """Tell lines of words with only spaces between from names and phrases."""
    lengths, text = [len(line.split()) for line in lines], " ".join(lines)
    least = min(lengths[:-1] or lengths, default=0)
    if least < _PHRASE_WORDS + (len(lines) > 1) or re.search(r"[.!?]( |$)", text):
        return False
    if _LINKING_WORDS.search(text):
        words = text.lower().split()
        is_lone = len(lines) == 1 and least > 3 and (text.islower() or least > 5)
        return is_lone or (least >= _MANY_WORDS and len(set(words)) == len(words))
    # Three capitalized words are a name.
    return least > _PHRASE_WORDS or not text.istitle()


def _table(lines: list[str], mark: str, result: WordList) -> list[Entry]:
    """Read a table that has no header which we know."""
    rows = [split_cells(line, mark) for line in lines]
    width = max(map(len, rows))
    check_limit(width * len(rows), _MOST_CELLS, "cells", "a table")
    columns = [[row[k] if k < len(row) else "" for row in rows] for k in range(width)]
    places = [k for k, column in enumerate(columns) if any(column)]
    if not places:
        return []
    is_pairs = 2 * sum(len(row) == 2 for row in rows) > len(rows)
    if mark != "\t" and width > 2 and is_pairs and _is_wordier(*columns[:2]):
        # Some clues have commas that were not quoted.
        lines = [f"{quoted(row[0])}\t{quoted(f'{mark} '.join(row[1:]))}" for row in rows]
        return _table(lines, "\t", result)
    numbers = [k for k in places if _are_tallies(columns[k])]
    clues = [k for k in places if _are_clues(columns[k])]
    words = sorted(set(places).difference(numbers, clues))
    if not words and clues and numbers and not _is_count(columns[numbers[0]]):
        words = [numbers.pop(0)]  # years, with what happened in them
    if not words:
        words, clues, numbers = (places, [], []) if numbers == places else (clues, [], numbers)
        if len(words) == 2 and 2 * _length(columns[words[0]]) <= _length(columns[words[1]]):
            words, clues = words[:1], words[1:]
    elif not clues and len(words) == 2 and _is_wordier(*(columns[k] for k in words)):
        words, clues = words[:1], words[1:]
    kinds = ([columns[k] for k in kind] for kind in (numbers, words, clues))
    if len(rows) > 2 and _is_header(lines[0], rows[0], *kinds):
        result.leave_out([" ".join(filter(None, rows[0]))], "a header")
        rows, columns = rows[1:], [column[1:] for column in columns]
    elif not all(_is_tally(columns[k][0]) for k in numbers):
        words, numbers = sorted(words + numbers), []

    if not clues:
        _note_unused(numbers, result)
        if words[1:] and all(columns[words[-1]]):
            hint = '; under a header "Word, Clue" the second is a clue' * (len(words) == 2)
            result.notes.append(f"each of the {len(words)} columns is read as words{hint}")
        cells = (
            cell for row in zip(*(columns[k] for k in words), strict=True) for cell in row if cell
        )
        # A list may mix its separators, so only quotes keep a cell whole.
        whole = {*split_entries("\n".join(lines))}
        return [(w, "") for c in cells for w in ([c] if c in whole else split_entries(c))]
    if len(words) == len(clues) > 1 and all(w + 1 == c for w, c in zip(words, clues, strict=True)):
        result.notes.append("the columns are read as words and their clues, in turn")
        return [e for w in words for e in zip(columns[w], columns[w + 1], strict=True) if e[0]]
    result.notes.append(f"column {words[0] + 1} is read as words, and {clues[0] + 1} as clues")
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    narrowest = min(usual, *(len(row) for row in rows if row[1:]))
    return pick_columns(rows, words[0], clues[0], narrowest, mark, result)


def pick_columns(
    rows: list[list[str]], word: int, clue: int | None, width: int, mark: str, result: WordList
) -> list[Entry]:
    """Cells past the table's `width` are the rest of a clue whose commas were not quoted."""
    if clue == width - 1 and mark != "\t":
        rows = [[*row[:clue], f"{mark} ".join(filter(None, row[clue:]))] for row in rows]
    unused = {k for row in rows for k, cell in enumerate(row) if cell} - {word, clue}
    _note_unused(sorted(unused), result)
    pairs = [("".join(row[word : word + 1]), "" if clue is None else "".join(row[clue : clue + 1]))
             for row in rows]  # fmt: skip
    result.leave_out([text for its, text in pairs if text and not its], "clues without a word")
    return [_without_aside(*pair) if clue is not None else pair for pair in pairs if pair[0]]


def _note_unused(columns: Sequence[int], result: WordList) -> None:
    if columns:
        numbers = ", ".join(str(column + 1) for column in columns)
        result.notes.append(f"left out as neither words nor clues: column {numbers}")


def _length(cells: Sequence[str]) -> float:
    """Give the mean number of words in the filled cells. Chinese and Japanese have no spaces."""
    counts = [len(c.split()) + len(re.findall("[\u3040-\u9fff]", c)) // 4 for c in cells if c]
    return statistics.fmean(counts or [0])


def _are_clues(cells: Sequence[str]) -> bool:
    """One long entry does not make it so."""
    lengths = [_length([cell]) for cell in cells if cell]
    return _length(cells) >= _CLUE_WORDS and statistics.median_low(lengths) > 1


def _is_wordier(first: Sequence[str], second: Sequence[str]) -> bool:
    longer = sum(_length([b]) > _length([a]) for a, b in zip(first, second, strict=True))
    return _length(second) >= max(2, _length(first) + 0.9) and longer > len(first) / 2


def _is_tally(cell: str) -> bool:
    return bool(re.fullmatch(r"[#(]?[\d.,%]*\)?|[☐☑☒✓✔•xX]|TRUE|FALSE|True|False", cell))


def _are_tallies(column: Sequence[str]) -> bool:
    """Numbers or check marks fill it, perhaps under a header."""
    filled = sum(_is_tally(cell) for cell in column if cell)
    return filled >= max(2, 0.6 * len(column)) and all(map(_is_tally, column[1:]))


def _is_count(column: Sequence[str]) -> bool:
    numbers = [int(found[0]) for cell in column if (found := re.search(r"\d{1,4}", cell))]
    return counts_up(numbers) and numbers[0] < 1000


def _is_header(
    line: str,
    row: list[str],
    tallies: list[list[str]],
    words: list[list[str]],
    clues: list[list[str]],
) -> bool:
    """It has text above a column of numbers, or capitals above words that have none."""
    if any(not _is_tally(tally[0]) for tally in tallies):
        return True
    if not all(its[0].istitle() or its[0].isupper() or its[0].startswith("What ") for its in clues):
        return False  # "Mars, Red planet" is a name with its clue.
    if ", " in line and not clues:
        return False  # It was typed as a series, and not saved from a table.
    below = "".join(cell[:1] for column in words for cell in column[1:])
    is_full = all(column[0] for column in words)
    return is_full and all(cell[:1].isupper() for cell in row if cell) and below.islower()
