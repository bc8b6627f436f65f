"""`load` and `save`."""

import os
from collections.abc import Iterable

from tilewright._cover.problem import Problem
from tilewright._cover.solution import Solution
from tilewright._errors import InputError, quote, suggestion
from tilewright._formats.dlx_reader import read_dlx
from tilewright._formats.dlx_writer import dlx_lines
from tilewright._formats.examples import EXAMPLES
from tilewright._formats.reading import STANDARD_INPUT, display_name, read_lines
from tilewright._formats.shape_files import save_shapes
from tilewright._formats.solution_text import solution_describer, solution_json, wants_json
from tilewright._formats.writing import suffix_of, write_lines
from tilewright._polyforms.shape import Shape


def load(source: str | os.PathLike[str]) -> Problem:
    """Read a DLX file, standard input for "-", or the built-in example of that name."""
    name = _path_text(source)
    if name in EXAMPLES and not os.path.isfile(name):
        return read_dlx(EXAMPLES[name].lines(), name)
    if name != STANDARD_INPUT and not os.path.lexists(name):
        raise InputError(f"{name}: there is no such file or example{suggestion(name, EXAMPLES)}")
    return read_dlx(read_lines(name), display_name(name))


def save(
    what: Problem | Solution | Shape | Iterable[Shape],
    path: str | os.PathLike[str],
    *,
    knuth: bool = False,
) -> None:
    """Write a file in the format that its suffix chooses.

    A problem is saved as .dlx, and a solution as .txt or .json. One shape or several are drawn
    as .svg, .png or .pdf, or listed by their fixed labels as .txt or .json.
    With `knuth`, names and colors are shortened to what Knuth's own programs read.
    The file is replaced whole or not at all.
    """
    name = _path_text(path)
    if isinstance(what, Problem):
        if suffix_of(name) not in (".dlx", ".txt", ""):
            raise InputError(f"{name}: an exact-cover problem is saved as .dlx")
        write_lines(name, dlx_lines(what, knuth))
    elif isinstance(what, Solution):
        describe = solution_json if wants_json(name) else solution_describer(what._problem)
        write_lines(name, [describe(what)])
    else:
        save_shapes(map(_as_shape, what if isinstance(what, Iterable) else [what]), name)


def _as_shape(value: object) -> Shape:
    if not isinstance(value, Shape):
        raise InputError(f"cannot save {quote(value)}: give a problem, a solution or shapes")
    return value


def _path_text(path: str | os.PathLike[str]) -> str:
    try:
        text = os.fsdecode(path)
    except TypeError:
        text = ""
    if not text or "\0" in text:
        raise InputError(f"{quote(path)} is not a file name")
    return text
