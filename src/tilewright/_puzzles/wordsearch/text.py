"""A word search as lines of text, with colors for a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tilewright._draw.marks import PALETTE
from tilewright._puzzles.wordsearch.contents import Contents, PlacedWord, set_apart
from tilewright._puzzles.wordsearch.directions import NAMED
from tilewright._puzzles.wordsearch.letters import reads_leftward

_LINE_WIDTH = 72
# It keeps a terminal that knows right-to-left text from turning the rows around.
_LEFT_TO_RIGHT = "\u200e"


def book_text(puzzles: Sequence[Contents], show: str) -> list[Text]:
    """Write every puzzle, and then every key."""
    lines: list[Text] = []
    for side, write in (("puzzle", puzzle_text), ("key", _key_text)):
        for number, puzzle in enumerate(puzzles if show in (side, "both") else (), 1):
            lines += [Text()] * 2 * bool(lines) + [Text(f"No. {number}")] * (len(puzzles) > 1)
            lines += write(puzzle)
    return lines


def puzzle_text(puzzle: Contents) -> list[Text]:
    words, long = set_apart([entry.word for entry in puzzle.words], cell_len, _LINE_WIDTH)
    width = max(map(cell_len, words)) + 3
    rows = -(-len(words) // max(1, _LINE_WIDTH // width))
    padded = [word + " " * (width - cell_len(word)) for word in words]
    listing = ["".join(padded[k::rows]) for k in range(rows)]
    lines = [Text(puzzle.title, "bold"), Text()] if puzzle.title else []
    lines += [*_grid(puzzle, None), Text(), *(Text(line.rstrip()) for line in listing + long)]
    if puzzle.message:
        letters = len(puzzle.message_cells)
        lines += [Text(), Text(f"The first {letters} unused letters spell a message.")]
    return lines


def _key_text(puzzle: Contents) -> list[Text]:
    styles = dict.fromkeys(puzzle.message_cells, "italic")
    lines = []
    for number, entry in enumerate(puzzle.words):
        color = f"bold {PALETTE[number % len(PALETTE)]}"
        styles.update(dict.fromkeys(entry.cells, color))
        place = ": row {}, column {}, {}".format(*locate(entry))
        lines.append(Text.assemble((entry.word, color), place))
    if puzzle.message:
        lines += [Text(), Text(f"Message: {puzzle.message}")]
    return [Text("Answer key", "bold"), Text(), *_grid(puzzle, styles), Text(), *lines]


def locate(entry: PlacedWord) -> tuple[int, int, str]:
    """Give a word's first row and column, counted from 1, and its direction."""
    (row, col), *rest = entry.cells
    step = (rest[0][0] - row, rest[0][1] - col) if rest else NAMED["right"]
    return row + 1, col + 1, next(name for name, its in NAMED.items() if its == step)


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
