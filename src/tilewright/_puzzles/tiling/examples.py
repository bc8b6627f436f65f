"""The built-in tiling puzzles, as the text of their files."""

from collections.abc import Iterator

from tilewright._files.source import Example


def _calendar() -> Iterator[str]:
    yield "# Two rows of months, then the days from 1 to 31. A dot leaves a date open: 21 May."
    rows = ["####.#", "######", "#######", "#######", "######.", "#######", "###"]
    yield from ('board = """', *rows, '"""')
    pictures = {"L": "####/#", "N": "###/..##", "P": "###/##", "U": "###/#.#", "V": "###/#/#"}
    for name, picture in (pictures | {"Y": "####/.#", "Z": "##/.#/.##", "O": "###/###"}).items():
        yield from ("", "[[piece]]", f'name = "{name}"', f'shape = "{picture}"')


def _bedlam() -> Iterator[str]:
    yield 'board = "4x4x4"'
    for name, piece in zip("ABCDEFGHIJKLM", _BEDLAM.split(), strict=True):
        cells = [list(map(int, cell)) for cell in piece.split("-")]
        yield from ("", "[[piece]]", f'name = "{name}"', f"shape = {cells}")


_BEDLAM = """
010-110-210-100-220 010-110-210-100-120 000-100-110-210-220 000-100-110-210-211 010-110-210-100-111
110-210-000-100-101 000-100-200-110-111 010-110-210-000-011 010-110-210-000-211 010-110-210-200-201
000-100-110-111-211 010-110-210-000-111 010-110-000-001
"""


def _pyramid() -> Iterator[str]:
    yield "# Twelve flat pieces of balls. A piece may also stand upright."
    yield 'board = "pyramid 5"'
    for name, picture in zip("ABCDEFGHIJKL", _BALL_PIECES.split(), strict=True):
        yield from ("", "[[piece]]", f'name = "{name}"', f'shape = "{picture}"')


_BALL_PIECES = """
###/#.. ###/##. ####/#... ####/.#.. ###./..## ##/#. ###/#../#.. ##./.##/..# ###/#.# #### ##/##
.#./###/.#.
"""


def _burr() -> Iterator[str]:
    yield "# Six notched sticks cross in pairs. The cells inside may stay empty."
    layers = _BURR_LAYERS.split()
    yield from ('grid = "cube"', 'board = """', "\n\n".join(layers + layers[::-1]), '"""')
    for name, picture in zip("ABCDEF", _BURR_STICKS.split(), strict=True):
        yield from ("", "[[piece]]", f'name = "{name}"', f'shape = "{picture}"')


_BURR_LAYERS = """
....../..##../..##../..##../..##../......
....../..##../##??##/##??##/..##../......
.####./.#??#./#????#/#????#/.#??#./.####.
"""
_BURR_STICKS = """
##..##/#....#//######/##...# #.#..#/######//#...##/##..## ######/##..##//#...##/#...##
#..#.#/##.#.#//##..##/###### ######/##..##//#.#..#/#.#..# #.####/#....#//##..##/######
"""


def _named_set(summary: str, board: str, pieces: str, grid: str) -> Example:
    lines = [f'grid = "{grid}"', f'board = "{board}"', f'pieces = "{pieces}"']
    return Example(summary, lambda: lines)


EXAMPLES = {
    "pentominoes-6x10": _named_set(
        "The 12 pentominoes in a rectangle", "6x10", "pentominoes", "square"
    ),
    "soma": _named_set("The Soma cube", "3x3x3", "soma", "cube"),
    "calendar": Example("A calendar puzzle, a different one each day", _calendar),
    "hexiamonds": _named_set("The 12 hexiamonds in a rhombus", "6x6", "hexiamonds", "triangle"),
    "tetrahexes": _named_set("The 7 tetrahexes in a parallelogram", "7x4", "tetrahexes", "hex"),
    "bedlam": Example("The Bedlam cube", _bedlam),
    "pyramid": Example("Twelve pieces of balls in a pyramid", _pyramid),
    "burr": Example("A six-piece burr that comes apart in one way (see --apart)", _burr),
    "hinged": _named_set(
        "The 22 hinged tetrominoes in a rectangle", "8x11", "hinged tetrominoes", "square"
    ),
}
