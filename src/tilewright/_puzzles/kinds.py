"""The table of kinds: all that the rest of the package knows about each kind of puzzle.

A kind is a folder here. Its modules are imported only when a row shows that they are needed:

files: `recognizes(source)` and `read(source)`. To write its answers in ways of its own, also
    `texts(answers, paint)`, `json_line(answer)`, `pages(answers, paper)` or
    `save(answers, path, options)`; and `ANSWER`, their class, unless that has a `picture`.
export: `export(puzzle, path, options)`, which writes the puzzle itself and returns any notes.
examples: `EXAMPLES`, a dict of name -> `Example`.
command: a Click command for each name in its row.
view: `TAB` and `ACTIONS`, for the page, and `REQUEST_BYTES` if its requests may be larger than
    usual. Beside it, page/ has view.html, view.js and any view.css.
"""

from collections.abc import Mapping
from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tilewright._files.source import Source


class Kind(NamedTuple):
    """Lists are written as words with spaces between."""

    folder: str
    names: Mapping[str, str] = MappingProxyType({})  # module -> its public names
    suffixes: str = ""  # of the files that are its own, whatever they hold
    keys: str = ""  # at the top of its TOML files
    examples: str = ""
    commands: str = ""
    has_view: bool = False
    exports: str = ""  # the suffixes, besides .dlx, under which its puzzles can be saved

    def module(self, name: str) -> Any:
        return import_module(f"{__package__}.{self.folder}.{name}")


# fmt: off
KINDS = (
    Kind("tiling", {"puzzle": "TilingPuzzle", "answer": "Tiling", "pieces": "PlacedPiece"},
         exports=".toml .xmpuzzle .svg .png .pdf .stl .3mf .dxf",
         suffixes=".xmpuzzle",
         keys="board grid pieces piece optional count rotate flip placed gaps card wrap",
         examples="pentominoes-6x10 soma calendar hexiamonds tetrahexes bedlam pyramid burr hinged",
         commands="challenges", has_view=True),
    Kind("cover", {"algorithm_x": "AlgorithmXSolver", "dancing_links": "DLXCell"},
         suffixes=".dlx",
         examples="queens sudoku langford latin-squares triple-systems round-robins map-coloring "
                  "number-words two-per-line"),
    Kind("wordsearch", {"puzzle": "WordSearch", "answer": "WordGrid", "contents": "PlacedWord"},
         commands="wordsearch", has_view=True),
    Kind("sudoku", {"puzzle": "Sudoku", "answer": "SudokuGrid"},
         suffixes=".sdk .sdm .ss", examples="sudoku-9x9"),
    Kind("edge_matching", {"puzzle": "EdgePuzzle", "answer": "EdgeTiling"},
         keys="board tiles tile rotate flip border wrap match pin", examples="macmahon"),
    Kind("terrain", {"puzzle": "TileFill", "answer": "TileMap", "tileset": "Tileset"},
         suffixes=".tsx .tsj .tmx .tmj", commands="fill seams missing", has_view=True),
    Kind("tile_match", {"puzzle": "TileMatch TileRepair"}, commands="edges", has_view=True),
    Kind("shapes", {"shape": "Shape", "listing": "shapes", "counting": "count_shapes",
                    "masks": "labels"}, commands="label shapes", has_view=True),
)
# fmt: on

# The kind of a `Problem` and a `Solution`, and of any file that no other kind knows.
PLAIN = next(kind for kind in KINDS if kind.folder == "cover")
EXAMPLES = {name: kind for kind in KINDS for name in kind.examples.split()}

_KEY_LINES = 50


def kind_of_source(source: "Source") -> Kind:
    """Go by a file's suffix, or failing that, by what it holds."""
    for kind in KINDS:
        if source.suffix in kind.suffixes.split():
            return kind
    if source.suffix != ".toml" and PLAIN.module("files").recognizes(source):
        return PLAIN
    if source.suffix == ".toml" or _has_keys(source):
        # By three letters, so that a mistyped key still leads to the right suggestion.
        keys = {key[:3].lower() for key in source.table}
        return max(KINDS, key=lambda kind: len(keys & {key[:3] for key in kind.keys.split()}))
    readers = (kind for kind in KINDS if kind.suffixes or kind.keys)
    return next((kind for kind in readers if kind.module("files").recognizes(source)), PLAIN)


def _has_keys(source: "Source") -> bool:
    known = {key for kind in KINDS for key in kind.keys.split()}
    lines = [line for line in source.start if line.strip()[:1] not in ("", "#")][:_KEY_LINES]
    stated = (line.partition("=")[0] for line in lines if "=" in line or "[[" in line)
    return not known.isdisjoint(key.strip(" \t[]\"'").lower() for key in stated)


def kind_of(thing: object) -> Kind | None:
    """Find the kind whose class a puzzle or an answer is of. It is None for a user's own."""
    for module in (each.__module__ for each in type(thing).__mro__):
        if module.startswith("tilewright._model."):
            return PLAIN
        for kind in KINDS:
            if module.startswith(f"{__package__}.{kind.folder}."):
                return kind
    return None
