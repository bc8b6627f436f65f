"""The numbers, letters, bullets and check boxes before entries.

One is a marker only if the list as a whole shows it to be: 1776 and A. A. Milne are words.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import regex

_NUMBER = regex.compile(
    r"""(?:[(\[#]|No\.?\ ?|\d\.(?=\d+\.?\s))?(?P<number>\d{1,4})
    (?:(?P<sure>(?:\.?\)|\.-|[.\]、．）])\s+|[.)](?=\p{L}{2}))
    |[º°ª]\s+|\s*[-–—:]\s+|\.?[)\]、．）]|[-.:](?!\d)|\s+)(?=\S)""",
    regex.X,
)
_LETTER = regex.compile(r"\(?(?P<letter>\p{L}|[ivxl]+|[IVXL]+)(?:\.?\)\s*|\.\s+)(?=\S)")
_INITIAL = regex.compile(r"\p{Lu}\.")
_SIGNS = r"•◦▪▫‣⁃●○■□◆◇►▶➢➤❖☐☑☒✓✔✅⬜①-⑳\p{Co}"
_SURE_BULLET = regex.compile(rf"(?:[-*]\s+)?(?:\[[ xX✓]?\]|\( ?\)|[{_SIGNS}]\ufe0f?)\s*(?=\S)")
_BULLET = regex.compile(
    r"""(?:[[\p{P}\p{S}\p{M}\u200d]--["|]]{1,8}|o)\s+(?=\S)|[-–*·](?=\p{L})""", regex.V1
)
_SUFFIX = regex.compile(r"-(ing|ed|ly|tion|sion|ness|ful|less|able|ible|er|est|ment|ous|ish)")
_INLINE_NUMBER = regex.compile(r"(?:^|(?<![\s,;])[\s,;]++)\(?(\d{1,3})(?:\)\s*|\.\s+|\.(?=\p{L}))")
_INLINE_BULLET = regex.compile(rf"(?<=[^\s,;])[\s,;]++(?=[{_SIGNS}])")
_FIRST_LETTERS = "aаαאا"
_ROMAN = [tens + ones for tens in ("", "x", "xx", "xxx", "xl", "l") for ones in
          ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")]  # fmt: skip
_LEAST_SHARE = 0.5  # of the lines


class Marked(NamedTuple):
    """`rests` has each line without its marker, or None if it has none."""

    kind: str
    rests: list[str | None]
    lacks_first: bool = False  # as when copying began after the first number


def find_markers(lines: Sequence[str]) -> Marked | None:
    return _numbers(lines) or _letters(lines) or _bullets(lines)


def one_item_a_line(lines: Sequence[str]) -> list[str]:
    """Break up lines such as "1. ant  4. dog". Numbered items come in their numbers' order."""
    lines = [part for line in lines for part in _at_bullets(line)]
    parts = [_INLINE_NUMBER.split(line) for line in lines]
    rows = [row for row in parts if row[1:] and not row[0]]
    items = sorted(
        (int(n), text) for row in rows for n, text in zip(row[1::2], row[2::2], strict=True)
    )
    if len(items) == len(rows) or [n for n, _ in items] != list(range(1, len(items) + 1)):
        return lines
    start = parts.index(rows[0])
    others = [line for line, row in zip(lines, parts, strict=True) if row[0] or not row[1:]]
    return [*others[:start], *(f"{n}. {text}" for n, text in items), *others[start:]]


def _at_bullets(line: str) -> list[str]:
    parts = _INLINE_BULLET.split(line)
    # "1. ☐ ant" has one item.
    return parts if _SURE_BULLET.match(line) or parts[2:] else [line]


def counts_up(numbers: Sequence[int]) -> bool:
    """A list may skip a few numbers, or begin again after a heading."""
    steps = [b == a + 1 or (b == 1 and a > 2) for a, b in itertools.pairwise(numbers)]
    return bool(steps) and sum(steps) >= 0.7 * len(steps)


def _numbers(lines: Sequence[str]) -> Marked | None:
    matches = list(map(_NUMBER.match, lines))
    if not (found := _if_usual(matches, lines)):
        return None
    numbers = [int(match["number"]) for match in found]
    if not all(match["sure"] for match in found):
        # Without "1. " it takes more: these may be 1 John and 2 John, or 2-D and 3-D.
        rests = {match.string[match.end() :] for match in found}
        is_bare = all(match[0].strip(" ").isdigit() for match in found)
        is_short = len(found) < 3 and (is_bare or numbers[0] != 1)
        if not counts_up(numbers) or is_short or len(rests) < 0.8 * len(found) or numbers[0] > 999:
            return None
        if is_bare and numbers[0] != 1 and len(found) < 5:
            return None
    return Marked("numbers", _rests(matches), numbers[0] == 2)


def _letters(lines: Sequence[str]) -> Marked | None:
    matches = list(map(_LETTER.match, lines))
    if not (found := _if_usual(matches, lines)):
        return None
    letters = [match["letter"].lower() for match in found]
    if sum(bool(_INITIAL.match(m.string, m.end())) for m in found) > len(found) / 2:
        return None
    if letters == _ROMAN[1 : len(letters) + 1]:
        return Marked("numbers", _rests(matches))
    # Alphabets skip a letter or two of Unicode's order, and a list may begin again.
    steps = (
        0 < ord(b[0]) - ord(a[0]) <= 2 or b == letters[0] != a
        for a, b in itertools.pairwise(letters)
    )
    return (
        Marked("letters", _rests(matches)) if letters[0] in _FIRST_LETTERS and all(steps) else None
    )


def _bullets(lines: Sequence[str]) -> Marked | None:
    sure = list(map(_SURE_BULLET.match, lines))
    matches = [its or _BULLET.match(line) for its, line in zip(sure, lines, strict=True)]
    if not _if_usual(matches, lines) or sum(bool(_SUFFIX.fullmatch(line)) for line in lines) > 1:
        matches = sure
    return Marked("bullets", _rests(matches)) if any(matches) else None


def _if_usual(
    matches: Sequence[regex.Match[str] | None], lines: Sequence[str]
) -> list[regex.Match[str]]:
    found = [match for match in matches if match]
    return found if len(found) >= max(2, _LEAST_SHARE * len(lines)) else []


def _rests(matches: Sequence[regex.Match[str] | None]) -> list[str | None]:
    return [match.string[match.end() :] if match else None for match in matches]
