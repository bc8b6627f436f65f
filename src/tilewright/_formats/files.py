"""`load` and `save`."""

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._edges.edge_puzzle import EdgePuzzle
from tilewright._edges.edge_tiles import EdgeTiling
from tilewright._edges.tile_fill import TileMap
from tilewright._edges.tile_match import TileRepair
from tilewright._errors import InputError, quote, suggestion
from tilewright._formats import edge_files, tile_files, tiled_reader, tiled_writer, tiling_files
from tilewright._formats.burr_files import is_xmpuzzle, read_xmpuzzle
from tilewright._formats.dlx_reader import read_dlx
from tilewright._formats.dlx_writer import dlx_lines
from tilewright._formats.examples import EXAMPLES
from tilewright._formats.puzzle_toml import looks_like_toml, read_toml
from tilewright._formats.reading import STANDARD_INPUT, display_name, read_lines, require_utf8
from tilewright._formats.shape_files import save_shapes
from tilewright._formats.solution_text import solution_lines, wants_json
from tilewright._formats.text_kinds import looks_like_dlx, read_numbers, refuse_other_documents
from tilewright._formats.wordsearch_files import MAX_COPIES, save_word_grids
from tilewright._formats.writing import suffix_of, write_lines
from tilewright._polyforms.shape import Shape
from tilewright._running.atomic import path_text
from tilewright._tiling.answer import Tiling
from tilewright._tiling.puzzle import TilingPuzzle
from tilewright._wordsearch.answer import WordGrid

_Answer = Solution | Shape | WordGrid | EdgeTiling | Tiling | TileMap | TileRepair
_TELLING = (".dlx", ".toml", *tiled_reader.SUFFIXES)
_Thing = TypeVar("_Thing")


def load(source: str | os.PathLike[str], *, problem: int | None = None) -> Any:
    """Read a file, standard input for "-", or the built-in example of that name.

    DLX text and a matrix of 0s and 1s give a `Problem`. TOML gives a `TilingPuzzle` or an
    `EdgePuzzle`, and so do a file of BurrTools, of which `problem` chooses one from 1, and a list
    of four numbers a line. A file of the Tiled editor gives a `Tileset`.
    """
    name = path_text(source)
    suffix = suffix_of(name)
    is_burr = suffix == ".xmpuzzle" or (suffix not in _TELLING and is_xmpuzzle(name))
    if problem is not None and not is_burr:
        raise InputError(f"{name}: only a BurrTools file has problems to choose from")
    if name in EXAMPLES and not os.path.isfile(name):
        return _read_text(list(EXAMPLES[name].lines()), name, "")
    if name != STANDARD_INPUT and not os.path.lexists(name):
        raise InputError(f"{name}: there is no such file or example{suggestion(name, EXAMPLES)}")
    if suffix in tiled_reader.SUFFIXES:
        return tiled_reader.read_tileset(name)
    if is_burr:
        return read_xmpuzzle(name, problem)
    # Knuth's programs take any byte for a color.
    return _read_text(read_lines(name, errors="surrogateescape"), name, suffix)


def _read_text(lines: list[str], source: str, suffix: str) -> Any:
    name = display_name(source)
    if suffix == ".toml" or (suffix != ".dlx" and looks_like_toml(lines)):
        require_utf8(lines, name)
        return read_toml(lines, name)
    if suffix != ".csv" and looks_like_dlx(lines):
        return read_dlx(lines, name)
    if tiled_reader.is_tiled(lines):
        require_utf8(lines, name)
        return tiled_reader.read_tileset(source, lines)
    if puzzle := read_numbers(lines, name, may_be_tiles=suffix != ".dlx"):
        return puzzle
    refuse_other_documents(lines, name, suffix)
    return read_dlx(lines, name)


def save(
    what: Problem | EdgePuzzle | TilingPuzzle | _Answer | Iterable[_Answer],
    path: str | os.PathLike[str],
    *,
    knuth: bool = False,
    show: str | None = None,
    paper: str = "a4",
    font: str | os.PathLike[str] | None = None,
) -> None:
    """Write a file, whole or not at all, in the format that its suffix chooses.

    A problem is saved as .dlx. With `knuth`, names and colors are shortened to what Knuth's own
    programs read. One solution or several are saved as .txt or .json.

    Shapes and tilings, one or several, are drawn as .svg, .png or .pdf, or listed as .txt or
    .json. So is a tile repair, for which `show` is "tile" or "floor". A tile map is saved as .tmx,
    .tmj or .png.

    One word search or several are saved as any of those, or as .csv. `show` is "puzzle", "key" or
    "both"; `paper` is "a4" or "letter"; `font` is a font's file or name.
    """
    name = path_text(path)
    if isinstance(what, (Problem, EdgePuzzle, TilingPuzzle)):
        if suffix_of(name) not in (".dlx", ".txt", ""):
            raise InputError(f"{name}: an exact-cover problem is saved as .dlx")
        write_lines(name, dlx_lines(what if isinstance(what, Problem) else what._problem, knuth))
    else:
        things = iter(what if isinstance(what, Iterable) and not isinstance(what, str) else [what])
        first = next(things, None)
        if isinstance(first, TileMap):
            tiled_writer.save_map(_alone(first, things, name), name)
        elif isinstance(first, TileRepair):
            tile_files.save_repair(_alone(first, things, name), name, show)
        elif isinstance(first, WordGrid):
            puzzles = list(itertools.islice(_all_like(first, things), MAX_COPIES + 1))
            save_word_grids(puzzles, name, show, paper, None if font is None else path_text(font))
        elif isinstance(first, EdgeTiling):
            edge_files.save_tilings(_all_like(first, things), name)
        elif isinstance(first, Tiling):
            tiling_files.save_tilings(_all_like(first, things), name)
        elif isinstance(first, Shape):
            save_shapes(_all_like(first, things), name)
        elif isinstance(first, Solution):
            lines = solution_lines(_all_like(first, things), wants_json(name))
            write_lines(name, lines)
        else:
            raise InputError(
                f"cannot save {quote(what)}: it is no problem, solution, shape or puzzle"
            )


def _alone(first: _Thing, others: Iterator[object], name: str) -> _Thing:
    if next(others, None) is not None:
        raise InputError(f"{name}: a file holds one {type(first).__name__}; save each to its own")
    return first


def _all_like(first: _Thing, others: Iterable[object]) -> Iterator[_Thing]:
    yield first
    for other in others:
        if not isinstance(other, type(first)):
            raise InputError(f"cannot save {quote(other)} along with a {type(first).__name__}")
        yield other
