"""From the text of a word list to its title, words and clues."""

import re
from collections.abc import Callable, Sequence

from tilewright._errors import InputError, quote
from tilewright._puzzles.wordsearch.lists import headings
from tilewright._puzzles.wordsearch.lists.entries import Entry, WordList
from tilewright._puzzles.wordsearch.lists.fields import (
    COMMAS,
    split_cells,
    split_entries,
    split_rows,
    spread_entries,
    tidy,
)
from tilewright._puzzles.wordsearch.lists.literals import read_literal
from tilewright._puzzles.wordsearch.lists.markers import find_markers, one_item_a_line
from tilewright._puzzles.wordsearch.lists.rows import (
    clue_parts,
    delimiter_of,
    has_inline_clues,
    pick_columns,
    read_rows,
    with_tabs,
)

_RULE = re.compile(r"```\w*|[-=_*|:+~\s]{3,}")  # a fence of code, or a line across the page
_COMMENT = re.compile(r"(?:#{1,6}|//) +(.*)")
_EMPHASIS = re.compile(r"\*\*([^*]+)\*\*")
_LOOKS_MARKED = re.compile(r"#|[0-9]{1,4}[.)] ")
_REMARK = re.compile(r"\s*(\S+\s+){2,}\S*[.!:]")
_QUOTED = re.compile(r"['‘‚“„«] ?(.+?) ?['’‘”“»]")
_MOST_ROWS, _LONGEST_ROW = 200_000, 100_000
_MOST_ABOVE = 6  # lines above a list


def read_list(text: str, as_typed: bool = False) -> WordList:
    """With `as_typed`, every field is an entry, and nothing is left out."""
    if as_typed:
        return WordList([(entry, "") for entry in split_entries(text)])
    if literal := read_literal(text):
        return literal
    reader = _Reader(text)
    reader.result.entries = reader.entries()
    reader.result.title = headings.title_among(reader.above)
    reader.result.leave_out(reader.above, "a title or heading")
    return reader.result


class _Reader:
    """Each step takes from `_rows` what the list as a whole shows to be no entry."""

    def __init__(self, text: str) -> None:
        self.result, self.above = WordList(), list[str]()
        rows = split_rows(re.sub(r"[^\S\t\n\r\v\f\u2028\u2029]{3,}", "  ", text))
        if max(map(len, rows)) > _LONGEST_ROW or len(rows) > _MOST_ROWS:
            raise InputError(f"the limit is {_MOST_ROWS:,} lines of {_LONGEST_ROW:,} characters")
        rows = [_EMPHASIS.sub(r"\1", row).strip(" \xa0").rstrip() for row in rows]
        rows = [
            row if row.strip('\t" ' + COMMAS) and not _RULE.fullmatch(row) else "" for row in rows
        ]
        self._rows = list(filter(None, rows))
        blocks = "\n".join(rows).strip("\n").split("\n\n")
        self._first_stands_alone = (
            len(blocks) > 1 and "\n" not in blocks[0] and "\n" in blocks[1].strip()
        )

    def entries(self) -> list[Entry]:
        self._drop_blanks()
        self._drop_headings()
        self._rows = with_tabs(self._rows) if not find_markers(self._rows) else self._rows
        if (found := self._under_header()) is not None:
            return self._unmarked_words(found)
        self._drop_first(self._reads_as_title)
        if not delimiter_of([row.lstrip() for row in self._rows]):  # Then tabs only indent.
            self._rows = [row.lstrip() for row in self._rows]
        is_marked = self._drop_markers()
        if is_marked:
            self._rows = with_tabs(self._rows)
        else:
            self._drop_first(self._is_set_apart)
        if not self._rows:
            return []
        found = self._unmarked_words(read_rows(self._rows, is_marked, self.result))
        self._note_doubts([word for word, _ in found])
        return found

    def _drop_blanks(self) -> None:
        """A worksheet has a line to write on after each word. In a clue, a blank is the gap."""
        are_blank = [row.endswith("___") and not clue_parts(row) for row in self._rows]
        if sum(are_blank) > max(len(self._rows) / 2, 1):
            self.result.notes.append("the blanks after the entries are left out")
            self._rows = [
                row.rstrip("_ \t") or row if its else row
                for row, its in zip(self._rows, are_blank, strict=True)
            ]

    def _drop_headings(self) -> None:
        """Drop the lines that are no entries wherever they stand."""
        kept, inner = list[str](), list[str]()
        # Where most lines end in a colon or start with #, that is only how the list is typed.
        most = max(len(self._rows) / 2, 1)
        colons = sum(headings.is_heading(_sole(row)) for row in self._rows)
        comments = sum(bool(_COMMENT.match(row)) for row in self._rows)
        for row in self._rows:
            comment = _COMMENT.fullmatch(row) if comments <= most else None
            is_heading = headings.is_heading(_sole(row)) and colons <= most
            if comment or is_heading or headings.is_form(row):
                text = tidy(comment[1] if comment else _sole(row) or row)
                (inner if kept else self.above).append(text)
            else:
                kept.append(row)
        self._rows = kept
        self.result.leave_out(inner, "a heading within the list")

    def _drop_first(self, is_title: Callable[[str, Sequence[str]], bool]) -> None:
        for _ in range(_MOST_ABOVE):
            first, *rest = self._rows or [""]
            # In "Week 1, Week 2, Week 3" the first is no title.
            alike = sum(headings.is_title(_sole(row)) for row in rest[:20]) > len(rest[:20]) / 2
            if not rest or alike or not is_title(first, rest):
                return
            self.above.append(_sole(first) or tidy(first))
            self._rows, self._first_stands_alone = rest, False

    def _reads_as_title(self, first: str, rest: Sequence[str]) -> bool:
        if headings.is_labeled(first) and has_inline_clues(rest):
            # Among words with clues, "theme: the main idea" is one more.
            return first[0].isupper() and not any(row[0].isupper() for row in rest)
        if headings.is_title(_sole(first)):
            return not headings.is_like_entries(first, rest)
        if not _sole(first) or clue_parts(first):
            return False
        is_over_instruction = headings.is_instruction(rest[0]) and not clue_parts(rest[0])
        if is_over_instruction and rest[2:] and not any(map(headings.is_sentence, rest[1:])):
            return not first.islower()
        return headings.is_sentence(first) and sum(map(headings.is_sentence, rest)) < len(rest) / 2

    def _is_set_apart(self, first: str, rest: Sequence[str]) -> bool:
        """A lone cell above a table is a title, and so is an unlike line above a blank one."""
        if not (text := _sole(first)):
            return False
        mark = delimiter_of(rest)
        if has_inline_clues(rest):
            return not clue_parts(first) and not text.islower()
        if mark or min(len(row.split()) for row in rest) > max(4, len(text.split())):
            return not text.islower() and (mark is None or all(mark in row for row in rest[:-1]))
        if not self._first_stands_alone or len(rest) < 2:
            return False
        is_only_capital = not text.islower() and sum(map(str.islower, rest)) > 0.7 * len(rest)
        longest = max(len(row.split()) for row in rest)
        is_longest = len(text.split()) > longest + (text == text.lower())
        return is_only_capital or is_longest or (text.isupper() and not any(map(str.isupper, rest)))

    def _under_header(self) -> list[Entry] | None:
        """Read a table by its header row, if it has one."""
        for number, row in enumerate(self._rows[:_MOST_ABOVE]):
            above, below = self._rows[:number], self._rows[number + 1 :]
            if mark := delimiter_of([row]):
                names = split_cells(row, mark)
                is_blank_form = mark == "\t" and bool(below[1:]) and mark not in "".join(below)
                if not (columns := headings.header_columns(names, is_blank_form)):
                    if _sole(row):
                        continue
                    return None
                if not below and not (len(names) == 2 and headings.names_words(names[columns[0]])):
                    return None  # On its own, "English, French" is a list.
                table = [split_cells(each, mark) for each in below]
                is_alike = all(c.isalpha() and c.istitle() for cells in table for c in cells)
                if ", " in row and names[2:] and is_alike:
                    return None  # "Word, Sentence, Paragraph" is only the first of its rows.
                self.above += filter(None, map(_sole, above))
                self.result.leave_out([" ".join(filter(None, names))], "a header")
                word, clue = columns
                if all(len(cells) == len(names) + 1 and cells[0][:1].isdigit() for cells in table):
                    table = [cells[1:] for cells in table]  # The numbers have no name.
                if clue is not None:
                    self.result.notes.append(f"the column {quote(names[clue])} is read as clues")
                return pick_columns(table, word, clue, len(names), mark, self.result)
            if (
                (parts := clue_parts(row))
                and headings.header_columns(parts) == (0, 1)
                and (headings.names_words(parts[0]) and has_inline_clues(below))
            ):
                self.above += map(tidy, above)
                self.result.leave_out([tidy(row)], "a header")
                self._rows = below
                return None
        return None

    def _drop_markers(self) -> bool:
        self._rows, is_marked = one_item_a_line(self._rows), False
        for _ in range(2):  # as in "1. ☐ ant"
            marked = find_markers([row.lstrip() for row in self._rows])
            if not marked or (is_marked and marked.kind != "bullets"):
                break
            pairs = list(zip(self._rows, marked.rests, strict=True))
            start = next(k for k, (_, rest) in enumerate(pairs) if rest)
            if sum(map(bool, marked.rests)) < len(pairs) / 2 or is_marked:
                start = 0
            start = max(0, start - marked.lacks_first)
            self.above += [_sole(row) or tidy(row) for row, _ in pairs[:start]]
            self._rows = self._items(pairs[start:], has_title=start > 0)
            self._note_markers(marked.kind, *next(pair for pair in pairs if pair[1]))
            is_marked = True
        return is_marked

    def _items(self, pairs: list[tuple[str, str | None]], has_title: bool) -> list[str]:
        """Take each row and its rest. A row with no marker may be a clue, a heading or a word."""
        items, between = pairs[::2], pairs[1::2]
        alternate = all(rest for _, rest in items) and not any(rest for _, rest in between)
        if alternate and len(items) == len(between):
            return [
                f"{rest}: {tidy(row)}" for (_, rest), (row, _) in zip(items, between, strict=True)
            ]
        kept, asides, first = list[str](), [], _marker(*next(pair for pair in pairs if pair[1]))
        for (row, rest), following in zip(pairs, [*pairs[1:], ("", None)], strict=True):
            # A list that begins again has a heading, if the first had one or numbers show it.
            begins_again = _marker(*following) == first and (
                has_title or first[0].isalnum() or "1" in first
            )
            if not rest and (
                (begins_again and kept) or _REMARK.fullmatch(row) or headings.is_title(row)
            ):
                asides.append(row)
            else:
                kept.append(rest or row)
        self.result.leave_out(asides, "a remark or heading within the list")
        return kept

    def _unmarked_words(self, entries: list[Entry]) -> list[Entry]:
        """Markers may also lie within the cells of a table, and quotes around every word."""
        inner = [(found[1], clue) for word, clue in entries if (found := _QUOTED.fullmatch(word))]
        if inner and len(inner) == len(entries):
            self.result.notes.append("the quotes around the entries are left out")
            entries = inner
        if not (marked := find_markers([word for word, _ in entries])) or not all(marked.rests):
            return entries
        self._note_markers(marked.kind, entries[0][0], marked.rests[0])
        return [
            (rest or word, clue) for rest, (word, clue) in zip(marked.rests, entries, strict=True)
        ]

    def _note_markers(self, kind: str, row: str, rest: str | None) -> None:
        marker = _marker(row, rest)
        self.result.notes.append(
            f"the {kind} before the entries, such as {quote(marker)}, are left out"
        )

    def _note_doubts(self, words: Sequence[str]) -> None:
        """Point out what may not be meant as a word, but cannot be left out on a guess."""
        if not words[1:]:
            if words and " " in words[0]:
                self.result.notes.append(
                    f"{quote(words[0])} is read as one entry; commas divide it"
                )
            return
        spread = {entry for row in self._rows for entry in spread_entries(row)}
        if whole := next((word for word in words if word in spread), None):
            self.result.notes.append(
                f"{quote(whole)} is read as one entry, despite its wide space; commas divide it"
            )
        is_only_capital = not words[0].islower() and all(map(str.islower, words[1:]))
        is_only_capital |= words[0].isupper() and not any(map(str.isupper, words[1:]))
        stands_out = is_only_capital and len(words) > 3 and not self.above
        if headings.names_words(words[0]) or stands_out:
            self.result.notes.append(
                f"{quote(words[0])} is read as a word; if it is a title, end it with a colon"
            )
        elif odd := next((w for w in words if _LOOKS_MARKED.match(w) or clue_parts(w)), None):
            self.result.notes.append(
                f"{quote(odd)} is read as a word, whole, since few others are like it"
            )


def _sole(row: str) -> str:
    """Give a row's only cell, or nothing if it has several."""
    cells = split_entries(row)
    return cells[0] if len(cells) == 1 else ""


def _marker(row: str, rest: str | None) -> str:
    return row.removesuffix(rest).strip() if rest else ""
