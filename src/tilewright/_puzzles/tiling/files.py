"""Tiling puzzles from TOML and from BurrTools, and their solutions as text."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import cast

from tilewright._draw.colors import Painter
from tilewright._draw.marks import Page
from tilewright._draw.picture import pages_of
from tilewright._draw.sheet import check_sheet
from tilewright._errors import InputError, blaming, check_keys, quote
from tilewright._files.source import Source
from tilewright._grids.grid import GRIDS
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.assembly import Assembly, move_lines
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.notation import read_design
from tilewright._puzzles.tiling.picture import tiling_text
from tilewright._puzzles.tiling.puzzle import TilingPuzzle

_SETTINGS = ["grid", "optional", "count", "rotate", "flip", "placed", "gaps", "card", "wrap"]


def recognizes(source: Source) -> bool:
    from tilewright._puzzles.tiling.burr_reader import is_xmpuzzle

    return source.suffix == ".xmpuzzle" or is_xmpuzzle(source.path)


def read(source: Source) -> TilingPuzzle:
    design = design_in(source)
    with blaming(source.name):
        return TilingPuzzle(design, ())


def design_in(source: Source) -> Design:
    if source.suffix != ".toml" and recognizes(source):
        from tilewright._puzzles.tiling.burr_reader import read_xmpuzzle

        return read_xmpuzzle(source)
    table = source.table
    with blaming(source.name):
        check_keys(table, "the file", ["board"], ["pieces", "piece", *_SETTINGS])
        sets, drawn = table.get("pieces", []), table.get("piece", [])
        if not isinstance(drawn, list) or not all(isinstance(piece, dict) for piece in drawn):
            raise InputError(f"each piece is a [[piece]] table, not {quote(drawn)}")
        pieces = [*(sets if isinstance(sets, list) else [sets]), *drawn]
        return read_design(table["board"], pieces, table)


def texts(tilings: Iterable[Tiling], paint: Painter | None) -> Iterator[str]:
    for tiling in tilings:
        text = tiling_text(tiling.pieces, tiling.empty, GRIDS[tiling.grid], paint)
        yield "\n".join([text, *move_lines(tiling)]) if isinstance(tiling, Assembly) else text


def pages(tilings: Iterable[Tiling], paper: str | None) -> list[Page]:
    """On paper, an assembly that comes apart is drawn as instructions."""
    first = next(rest := iter(tilings))
    if paper is None or not isinstance(first, Assembly):
        return pages_of(chain([first], rest), paper)
    from tilewright._puzzles.tiling.instructions import instruction_pages

    found, steps, cells = list[Page](), 0, 0
    for assembly in cast(Iterator[Assembly], chain([first], rest)):
        sizes = [len(piece.cells) for piece in assembly.pieces]
        cells += sum(sizes[k] for move in assembly.moves for k in move.among)
        check_sheet(steps := steps + len(assembly.moves), cells)
        found += instruction_pages(assembly, paper)
    return found
