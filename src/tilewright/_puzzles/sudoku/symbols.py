"""The symbols of a grid, and the numbers from 1 that they stand for."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase, digits

from tilewright._errors import InputError, quote

MAX_SIZE = 25
# By the number of cells. A prime size is left out, since it has no boxes but its rows.
SIZE_OF = {n * n: n for n in range(4, MAX_SIZE + 1) if any(n % k == 0 for k in range(2, n))}
BLANKS = "._-*?"

Symbols = tuple[str, ...]


def read_symbols(
    cells: Sequence[str], size: int, place: Callable[[int], str]
) -> tuple[list[int], Symbols, list[str]]:
    """Give each cell's number or 0, the symbols in their order, and notes on what was guessed."""
    spelled = {cell: _spelling(cell) for cell in cells}
    used = set(spelled.values())
    for cell in spelled:
        if cell.islower() and cell.upper() in spelled:
            raise InputError(
                f"{place(cells.index(cell))}: both {quote(cell)} and {quote(cell.upper())} appear; "
                "write all letters in one case"
            )
    marks = {symbol for symbol in used if not symbol.strip(BLANKS)}
    zeros = [k // size for k, cell in enumerate(cells) if spelled[cell] == "0"]
    # A 0 is the usual blank. It may be a symbol where there is another, or no row has it twice.
    may_count = bool(zeros) and (bool(marks) or len(set(zeros)) == len(zeros) == size)
    blanks = marks if size > 9 and may_count else marks | {"0"}
    if not marks and not zeros:
        blanks.add("X")  # Where X is one of the symbols, it gets its number all the same.
    used -= blanks
    choices = _alphabets(size, all(map(str.isdigit, used)))
    if zeros and "0" in blanks:
        choices = [symbols for symbols in choices if "0" not in symbols]
    fitting = [symbols for symbols in choices if used.issubset(symbols)]
    if not fitting:
        nearest = max(choices, key=lambda symbols: sum(spelled[c] in symbols for c in cells))
        k = next(k for k, cell in enumerate(cells) if spelled[cell] in used.difference(nearest))
        doubt = "; if 0 is an empty cell, write all empty cells alike" * ("0" in used)
        raise InputError(
            f"{place(k)}: {quote(cells[k])} is not among the symbols of this {size}x{size} sudoku, "
            f"{_span(nearest)}{doubt}"
        )
    symbols, notes = fitting[0], []
    if size > 9 and fitting[1:] and not all(map(str.isdigit, used)):
        notes.append(f"the symbols are read as {_span(symbols)}, but could be {_span(fitting[1])}")
    elif may_count and "0" in blanks and str(size) not in used and len(set(zeros)) == len(zeros):
        notes.append(f"0 is read as an empty cell, and the symbols as {_span(symbols)}")
    number_of = {symbol: number for number, symbol in enumerate(symbols, 1)}
    if any(cell.islower() and spelled[cell] in number_of for cell in spelled):
        symbols = tuple(map(str.lower, symbols))
    return [number_of.get(spelled[cell], 0) for cell in cells], symbols, notes


def _spelling(cell: str) -> str:
    if not cell.isascii():
        return cell
    return cell.lstrip("0") or "0" if cell.isdigit() else cell.upper()


def _alphabets(size: int, only_numbers: bool) -> list[Symbols]:
    """List the usual ways to write a grid of some size, the likeliest first."""
    starts = (1, 0) if size > 9 else (1,)
    if only_numbers:
        return [tuple(map(str, range(start, start + size))) for start in starts]
    mixed = [tuple((digits + ascii_uppercase)[start : start + size]) for start in starts]
    return [tuple(ascii_uppercase[:size]), *mixed]


def _span(symbols: Symbols) -> str:
    return f"{symbols[0]} to {symbols[-1]}"
