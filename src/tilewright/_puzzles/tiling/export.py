"""A tiling puzzle itself in a file: to keep, to look at, to print or to cut."""

from dataclasses import replace
from typing import Any

from tilewright._engine.puzzle import model_of
from tilewright._errors import InputError, blaming, quote
from tilewright._files import writing
from tilewright._files.atomic import replacing
from tilewright._puzzles.tiling.design import Design
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.picture import piece_paints
from tilewright._puzzles.tiling.toml_writer import tiling_toml


def export(puzzle: Any, path: str, options: writing.Options) -> list[str]:
    suffix, model = writing.suffix_of(path), model_of(puzzle)
    if not isinstance(model, TilingModel):
        raise InputError(f"{path}: this {type(puzzle).__name__} has rules that the file would lose")
    design, is_sized = model.design, (options.cell, options.gap) != (None, None)
    colors = piece_paints(design.pieces())
    if suffix in (".stl", ".3mf", ".dxf") or (suffix == ".svg" and is_sized):
        from tilewright._files.parts import write_parts
        from tilewright._puzzles.tiling.parts import make_parts

        is_cut = suffix in (".svg", ".dxf")
        with blaming(path):
            parts, notes = make_parts(design, colors, is_cut, options.cell, options.gap)
        write_parts(path, parts)
        return notes
    options.refuse_sizes(path)
    if writing.is_picture(path):
        from tilewright._puzzles.tiling.unsolved import unsolved_pages

        paper = options.paper_of(path)
        writing.write_picture(path, unsolved_pages(design, colors, paper, options.font))
    elif suffix == ".toml":
        with blaming(path):
            design = _for_toml(design)
        writing.write_lines(path, tiling_toml(design))
    else:
        from tilewright._puzzles.tiling.burr_writer import xmpuzzle

        with blaming(path):
            data = xmpuzzle(design)
        with replacing(path) as file:
            file.write(data)
    return []


def _for_toml(design: Design) -> Design:
    """Restate what only BurrTools says, or refuse it."""
    lost = ["colors of cells"] * design.has_colors
    parted = (piece.name for piece in design.pieces() if piece.has_partial_groups)
    lost += [f"groups that hold only some copies of piece {quote(name)}" for name in parted]
    if design.most_holes is not None and design.most_holes < len(design.optional):
        lost += ["maxHoles of a result with fixed cells"] * (design.optional != design.board)
        design = replace(design, optional=set(), gaps=(0, design.most_holes))
    if lost:
        raise InputError(f"TOML has no place for the {lost[0]}; save it as .xmpuzzle")
    return design
