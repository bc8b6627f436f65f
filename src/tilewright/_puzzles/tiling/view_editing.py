"""The tiling view's actions that search nothing: examples, files, and checking what is drawn."""

import json
import math
import re

from tilewright._errors import InputError, blaming, choice, printable, quote
from tilewright._files.source import Source
from tilewright._files.writing import Options, suffix_of
from tilewright._front import fields, limits, transfer
from tilewright._front.drawings import thumbnails
from tilewright._front.fields import Json, about, check_at_most, get
from tilewright._front.jobs import Action, Job
from tilewright._grids.grid import CUBE, grid_named
from tilewright._grids.piles import read_pile
from tilewright._grids.sizes import sides_of
from tilewright._puzzles import kinds
from tilewright._puzzles.shapes.view import MOST_SHAPES, family_members
from tilewright._puzzles.tiling import files, view_form
from tilewright._puzzles.tiling.design import Design, compact_board
from tilewright._puzzles.tiling.examples import EXAMPLES
from tilewright._puzzles.tiling.export import export
from tilewright._puzzles.tiling.notation import read_board
from tilewright._puzzles.tiling.picture import piece_paints
from tilewright._puzzles.tiling.pieces import SET_NAMES, Rules
from tilewright._puzzles.tiling.toml_writer import board_size, tiling_toml

_SQUARE_SETS = ["dominoes", "trominoes", "tetrominoes", "pentominoes", "hexominoes"]
_OFFERED_SETS = {
    "square": [
        *_SQUARE_SETS,
        *("one-sided tetrominoes", "one-sided pentominoes"),
        *("hinged trominoes", "hinged tetrominoes"),
    ],
    "hex": ["dihexes", "trihexes", "tetrahexes", "pentahexes"],
    "triangle": [f"{prefix}iamonds" for prefix in ("d", "tr", "tetr", "pent", "hex", "hept")],
    "cube": ["soma", "tricubes", "tetracubes", "pentacubes", *_SQUARE_SETS],
}
_OFFERED_SETS |= {"sphere": _SQUARE_SETS + _OFFERED_SETS["hex"], "prism": _OFFERED_SETS["triangle"]}
_ONLY_TILINGS = "this is not a tiling puzzle; “tilewright solve” reads the other kinds"
_EXPORTS = ("stl", "3mf", "dxf", "svg", "pdf", "xmpuzzle")
_LONGEST_NAME = 100
# TOML's four kinds of string, in which a # is a cell, and then the start of a comment.
_STRING_OR_COMMENT = re.compile(r"""(?s)"{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'[^']*'|#""")
_MARK = re.compile(r"[#Xx1*?]")


def _choices(_: Job) -> Json:
    examples = [{"name": name, "summary": each.summary} for name, each in EXAMPLES.items()]
    return {"examples": examples, "sets": _OFFERED_SETS, "fileBytes": limits.FILE_BYTES}


def _example(job: Job) -> Json:
    name = choice(job.request.get("name"), "the example", EXAMPLES)
    return {"puzzle": view_form.design_form(files.design_in(EXAMPLES[name].source(name)))}


def _open(job: Job) -> Json:
    """Read an uploaded file. Its name is only shown, and its suffix may tell what it holds."""
    given = get(job.request, "name", str)
    suffix = {".toml": "toml", ".xmpuzzle": "xmpuzzle"}.get(suffix_of(given), "txt")
    with transfer.scratch_file(suffix, printable(given[-_LONGEST_NAME:])) as path:
        path.write_bytes(transfer.uploaded_bytes(job.request))
        design, notes = _read(Source(str(path)))
    return {"puzzle": view_form.design_form(design), "notes": notes}


def _read(source: Source) -> tuple[Design, list[str]]:
    if source.suffix != ".toml" and files.recognizes(source):
        notes = ["it will be saved as TOML"]
    else:
        if kinds.kind_of_source(source).folder != "tiling":
            raise InputError(f"{source.name}: {_ONLY_TILINGS}")
        table = source.table
        with blaming(source.name):
            _check_before_laying(table)
        marks = _STRING_OR_COMMENT.findall("\n".join(source.lines))
        notes = ["its comments will not be in a saved copy"] * ("#" in marks)
    design = files.design_in(source)
    with blaming(source.name):
        view_form.check_showable(design)
    remarks = [note.replace("--problem", "the command's --problem") for note in design.remarks]
    notes += [f"{rule} holds here, though the page does not show it" for rule in _unseen(design)]
    switch = "unless you tick “Only those that come apart”"
    return design, [note.replace("(--apart)", switch) for note in remarks] + notes


def _unseen(design: Design) -> list[str]:
    """Name the rules that only BurrTools has."""
    caps_holes = design.most_holes is not None and design.most_holes < len(design.optional)
    return ["the coloring of cells"] * design.has_colors + ["the limit on holes"] * caps_holes


def _check_before_laying(table: Json) -> None:
    """Refuse at once what the library could take long over. It judges everything else."""
    board, sets, drawn, optional = (
        value if isinstance(value, list) else [value]
        for value in (table.get(key, []) for key in ("board", "pieces", "piece", "optional"))
    )
    if sides := sides_of(table.get("board")):
        cells = math.prod(sides)
    elif pile := read_pile(table.get("board")):
        cells = pile.volume
    else:
        cells = sum(len(_MARK.findall(part)) if isinstance(part, str) else 1 for part in board)
    check_at_most(max(cells, len(optional)), limits.CELLS, "cells")
    check_at_most(len(sets) + len(drawn), MOST_SHAPES, "pieces")
    view_form.check_sets([name for name in sets if isinstance(name, str)])


def _save(job: Job) -> Json:
    """Write the file, even of a puzzle that cannot be solved here, so that no drawing is lost.

    A board that was not repainted keeps the coordinates that it came with.
    """
    form = get(job.request, "puzzle", dict)
    design = view_form.read_design(form)
    view_form.check_drawn(design)
    lines = tiling_toml(design.slid_home() if form.get("repainted") else design)
    try:
        data = "".join(f"{line}\n" for line in lines).encode()
    except UnicodeError:
        raise InputError("a name holds half of a character") from None
    cure = "a BurrTools file, under “Make it”, keeps it"
    notes = [f"{rule} is not in the TOML file; {cure}" for rule in _unseen(design)]
    for piece in (drawn.under(design.rules, design.grid) for drawn in design.drawn):
        if piece.has_partial_groups:
            notes.append(
                f"in TOML all copies of {quote(piece.name)} are in one group; "
                "a BurrTools file, under “Make it”, keeps its groups as they are"
            )
    try:
        view_form.checked_puzzle(design)
    except InputError as error:
        notes.append(f"saved, though it cannot be solved here as it stands: {error}")
    return transfer.download(data) | {"notes": notes}


def _export(job: Job) -> Json:
    """Write the puzzle to print, to cut or for BurrTools. An SVG with a `cell` is for cutting."""
    form, suffix = get(job.request, "puzzle", dict), transfer.get_format(job.request, _EXPORTS)
    design = view_form.read_design(form)
    view_form.check_drawn(design)
    puzzle = view_form.checked_puzzle(design.slid_home() if form.get("repainted") else design)
    sizes = {key: job.request.get(key) for key in ("cell", "gap")}
    options, notes = Options(paper=get(job.request, "paper", str), **sizes), list[str]()
    file = transfer.written(suffix, lambda path: notes.extend(export(puzzle, path, options)))
    return file | {"notes": notes}


def _board(job: Job) -> Json:
    grid, size = fields.get_grid(job.request), get(job.request, "size", str)
    with about("size"):
        if not sides_of(size) and not read_pile(size):
            example = "3x4x5" if grid.dimensions == 3 else "6x10"
            example = "pyramid 5 or tetrahedron 4" if grid.is_round else example
            raise InputError(f"a size is like {example}, not {quote(size)}")
        cells, _ = read_board(size, (), grid)
        fields.check_cells(cells, grid)
    return {"board": sorted(cells)}


def _check(job: Job) -> Json:
    """Draw the pieces, even of a puzzle that is unfinished, and say what stands in its way."""
    design = view_form.read_design(get(job.request, "puzzle", dict))
    view_form.check_showable(design)
    answer: Json = _piece_pictures(design) | {"problem": None, "obstacle": None}
    answer["size"] = board_size(design.slid_home()) if design.board else None
    try:
        for note in view_form.brief_notes(view_form.checked_puzzle(design)):
            cells = [json.loads(cell) for cell in re.findall(r"cover cell (\[[-0-9, ]+\])$", note)]
            answer["obstacle"] = {"message": note, "cells": cells}
    except fields.FieldError as error:
        answer["problem"] = {"message": str(error), "field": error.field}
    return answer


def _piece_pictures(design: Design) -> Json:
    with about("pieces"):
        sets = view_form.set_members(design)
    every = [piece for pieces in (*sets, design.drawn) for piece in pieces]
    paints, shown = piece_paints(every), [piece for piece in every if piece.cells]
    colors = [paints[piece.name] for piece in shown]
    pictures = iter(thumbnails(design.grid, [piece.cells for piece in shown], colors))
    return {
        "paints": [paints[piece.name] for piece in design.drawn],
        "placed": [paints.get(piece.name) for piece in design.placed],
        "sets": [
            [{"piece": view_form.piece_form(piece), "picture": next(pictures)} for piece in each]
            for each in sets
        ],
        "drawn": [next(pictures) if piece.cells else None for piece in design.drawn],
    }


def _as_puzzle(job: Job) -> Json:
    """Make a tiling puzzle of a family, on a board of its area."""
    shapes, kind, _ = family_members(job.request)
    grid, family, size = grid_named(shapes[0].grid), job.request["family"], len(shapes[0])
    usual = (name for name, meant in SET_NAMES.items() if meant == (family, size))
    name = next(usual, f"{family} {size}")
    # Unless told otherwise, solid pieces are one-sided and flat ones are free.
    name = name if kind == ("one-sided" if grid is CUBE else "free") else f"{kind} {name}"
    rules = Rules(flip=True if grid is CUBE and kind == "free" else None)
    design = Design(grid, compact_board(size * len(shapes), grid), sets=[name], rules=rules)
    view_form.check_limits(design)
    return {"puzzle": view_form.design_form(design), "name": name}


ACTIONS = {
    "shapes/puzzle": Action(_as_puzzle),
    "tiling/choices": Action(_choices),
    "tiling/example": Action(_example),
    "tiling/open": Action(_open),
    "tiling/save": Action(_save),
    "tiling/export": Action(_export, is_search=True),
    "tiling/board": Action(_board),
    "tiling/check": Action(_check),
}
