"""The built-in sudoku, as the text of its file."""

from tilewright._files.source import Example

_ROWS = (
    "..26.7...",
    ".8352..79",
    ".67....8.",
    "......9..",
    ".2.7.3.4.",
    "..5......",
    ".1....35.",
    "23..9541.",
    "...3.18..",
)

EXAMPLES = {"sudoku-9x9": Example("A sudoku as a grid, with one solution", lambda: _ROWS, ".sdk")}
