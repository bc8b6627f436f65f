"""A word search as lines of text, with colors for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tilewright._draw.marks import PALETTE
from tilewright._puzzles.wordsearch.contents import Contents, PlacedWord, set_apart
from tilewright._puzzles.wordsearch.directions import NAMED
from tilewright._puzzles.wordsearch.letters import reads_leftward
from tilewright._puzzles.wordsearch.sheet import Sheet, prompt

_LINE_WIDTH = 72
# It keeps a terminal that knows right-to-left text from turning the rows around.
_LEFT_TO_RIGHT = "\u200e"


def book_text(puzzles: Sequence[Contents], show: str, sheet: Sheet) -> list[Text]:
    """Write every puzzle, and then every key."""
    lines: list[Text] = []
    for side, write in (("puzzle", puzzle_text), ("key", _key_text)):
        for number, puzzle in enumerate(puzzles if show in (side, "both") else (), 1):
            lines += [Text()] * 2 * bool(lines)
            lines += [Text(sheet.numbered(number))] * (len(puzzles) > 1)
            lines += write(puzzle, sheet)
    return lines


def puzzle_text(puzzle: Contents, sheet: Sheet) -> list[Text]:
    labels = filter(None, map(sheet.label, ("name", "date") * sheet.name_line))
    above = [
        Text("   ".join(f"{label} {'_' * 20}" for label in labels)),
        Text(puzzle.title, "bold"),
        Text(sheet.instructions),
    ]
    lines = [line for text in above if text for line in (text, Text())] + _grid(puzzle, None)
    if listing := _listing(puzzle.words, sheet.form(puzzle.words)):
        lines += [Text(), *(Text(line.rstrip()) for line in listing)]
    if puzzle.message:
        hint = sheet.label("message-hint").replace("{}", str(len(puzzle.message_cells)))
        lines += [Text(), Text(hint)]
    return lines


def _listing(entries: Sequence[PlacedWord], form: str) -> list[str]:
    if form == "none":
        return []
    if form == "clues":
        return [f"{number}. {prompt(entry)}" for number, entry in enumerate(entries, 1)]
    words, long = set_apart([entry.word for entry in entries], cell_len, _LINE_WIDTH)
    width = max(map(cell_len, words)) + 3

    def padded(word: str) -> str:
        return word + " " * max(3, width - cell_len(word))

    if form == "both":
        return [padded(entry.word) + (entry.clue or "") for entry in entries]
    rows = -(-len(words) // max(1, _LINE_WIDTH // width))
    return ["".join(map(padded, words[k::rows])) for k in range(rows)] + long


def _key_text(puzzle: Contents, sheet: Sheet) -> list[Text]:
    styles = dict.fromkeys(puzzle.message_cells, "italic")
    lines, is_numbered = [], sheet.form(puzzle.words) == "clues"
    for number, entry in enumerate(puzzle.words):
        color = f"bold {PALETTE[number % len(PALETTE)]}"
        styles.update(dict.fromkeys(entry.cells, color))
        row, column, way = locate(entry, sheet)
        place = f": {sheet.label('row')} {row}, {sheet.label('column')} {column}, {way}"
        lines.append(Text.assemble(f"{number + 1}. " * is_numbered, (entry.word, color), place))
    if puzzle.message:
        lines += [Text(), Text(f"{sheet.label('message')}: {puzzle.message}")]
    return [Text(sheet.label("key"), "bold"), Text(), *_grid(puzzle, styles), Text(), *lines]


def locate(entry: PlacedWord, sheet: Sheet) -> tuple[int, int, str]:
    """Give a word's first row and column, counted from 1, and its direction."""
    (row, col), *rest = entry.cells
    step = (rest[0][0] - row, rest[0][1] - col) if rest else NAMED["right"]
    return row + 1, col + 1, sheet.label(next(name for name, its in NAMED.items() if its == step))


def _grid(puzzle: Contents, shown: dict[tuple[int, int], str] | None) -> list[Text]:
    width = 1 + max(cell_len(letter) for row in puzzle.grid for letter in row if letter)
    lines = []
    for y, row in enumerate(puzzle.grid):
        line = Text()
        for x, letter in enumerate(row):
            hidden = shown is not None and (y, x) not in shown
            glyph = "" if letter is None else "·" if hidden else letter
            mark = _LEFT_TO_RIGHT * reads_leftward(glyph[:1])
            line.append(mark + glyph + mark, (shown or {}).get((y, x)))
            line.append(" " * (width - cell_len(glyph)))
        line.rstrip()
        lines.append(line)
    return lines
