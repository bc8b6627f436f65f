"""`load` and `save`, for every kind of puzzle."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from tilewright._draw.colors import Painter
from tilewright._engine.problem_model import checked_problem
from tilewright._engine.puzzle import Puzzle, method_of
from tilewright._engine.questions.explanation import Explanation
from tilewright._errors import InputError, listed, quote, suggestion
from tilewright._files import writing
from tilewright._files.atomic import path_text
from tilewright._files.reading import STANDARD_INPUT
from tilewright._files.source import Source
from tilewright._model.problem import Problem
from tilewright._puzzles.kinds import EXAMPLES, KINDS, PLAIN, kind_of, kind_of_source


def load(source: str | os.PathLike[str], *, problem: int | None = None) -> Any:
    """Read a file, standard input for "-", or the built-in example of that name.

    It gives a `Problem`, a puzzle or a `Tileset`; or a list, for a file with a puzzle on each
    line. Where a file holds several problems, `problem` chooses one, from 1.
    """
    name = path_text(source)
    if name in EXAMPLES and not os.path.isfile(name):
        kind = EXAMPLES[name]
        file = kind.module("examples").EXAMPLES[name].source(name, problem)
    elif name != STANDARD_INPUT and not os.path.lexists(name):
        raise InputError(f"{name}: there is no such file or example{suggestion(name, EXAMPLES)}")
    else:
        kind = kind_of_source(file := Source(name, problem))
    loaded = kind.module("files").read(file)
    if not file.is_chosen:
        raise InputError(f"{file.name}: this kind of file has no problems to choose from")
    return loaded


def save(
    what: object,
    path: str | os.PathLike[str],
    *,
    knuth: bool = False,
    show: str | None = None,
    paper: str = "a4",
    font: str | os.PathLike[str] | None = None,
    cell: float | None = None,
    gap: float | None = None,
    sheet: Mapping[str, object] | None = None,
) -> None:
    """Write a file, whole or not at all, in the format that its suffix chooses.

    A problem or a puzzle is saved as .dlx. With `knuth`, names and colors are shortened to what
    Knuth's own programs read. One answer or several are listed as .txt or .json, or if they have
    pictures, drawn as .svg, .png or .pdf. Some kinds of answer have further formats, and take
    `show`, `paper` (such as "a4" or "letter") and `font` (a font's file or name). A word search
    also takes `sheet`, a dict of settings for its pages.

    A tiling puzzle is also saved as .toml or .xmpuzzle, or drawn unsolved. Its pieces and tray are
    saved as .stl or .3mf to print, and as .dxf to cut. Those take the width of a `cell` and the
    `gap` between pieces, in millimeters. Given either, an .svg has the outlines to cut too.
    """
    name = path_text(path)
    typeface = None if font is None else path_text(font)
    options = writing.Options(show, paper, typeface, cell, gap, sheet)
    if isinstance(what, (Problem, Puzzle)):
        save_puzzle(what, name, knuth, options)
        return
    options.refuse_sizes(name)
    is_several = isinstance(what, Iterable) and not isinstance(what, str) and not _is_answer(what)
    things = iter(what if is_several and isinstance(what, Iterable) else [what])
    if (first := next(things, None)) is None:
        raise InputError(f"cannot save {quote(what)}: it holds no solution, so nothing was written")
    if not _is_answer(first):
        raise InputError(
            f"cannot save {quote(what)}: it is no problem, solution, shape or puzzle, "
            "nor an answer with a method `picture`"
        )
    answers, own = _all_like(first, things), _hooks(first)
    if hasattr(own, "save"):
        own.save(answers, name, options)
    elif writing.is_picture(name) and (hasattr(own, "pages") or _has_picture(first)):
        from tilewright._draw.picture import pages_of

        writing.write_picture(
            name, getattr(own, "pages", pages_of)(answers, options.paper_of(name))
        )
    else:
        as_json = wants_json(name, has_pictures=kind_of(first) is not PLAIN)
        writing.write_lines(name, writing.spaced(records(answers, as_json), as_json))


def save_puzzle(
    what: Problem | Puzzle[Any], path: str, knuth: bool, options: writing.Options
) -> list[str]:
    """Write a problem or a puzzle itself, and return notes on what was written."""
    if is_dlx(path):
        options.refuse_sizes(path)
        writing.write_lines(path, PLAIN.module("dlx_writer").dlx_lines(problem_of(what), knuth))
        return []
    kind = kind_of(what)
    if not kind or not kind.exports:
        hint = "; for a picture, save what `solve` returns" * isinstance(what, Puzzle)
        raise InputError(f"{path}: an exact-cover problem is saved as .dlx{hint}")
    if writing.suffix_of(path) not in (suffixes := kind.exports.split()):
        raise InputError(f"{path}: this puzzle is saved as .dlx, {listed(suffixes, 'or')}")
    if knuth:
        raise InputError(f"{path}: only a .dlx file can be written for Knuth's programs")
    return list(kind.module("export").export(what, path, options))


def is_dlx(path: str) -> bool:
    return writing.suffix_of(path) in (".dlx", ".txt", "")


def problem_of(thing: Problem | Puzzle[Any]) -> Problem:
    return thing if isinstance(thing, Problem) else checked_problem(method_of(thing, "problem")())


def wants_json(path: str, has_pictures: bool) -> bool:
    """Tell from a file's suffix how answers are written to it, or refuse it."""
    if not has_pictures:
        return writing.is_json(
            path, "a solution of an exact-cover problem is saved as .txt or .json"
        )
    message = "a puzzle's solution is saved as .svg, .png, .pdf, .txt or .json"
    if any(writing.suffix_of(path) in kind.exports.split() for kind in KINDS):
        message += "; `export` writes the puzzle itself"
    return not writing.is_picture(path) and writing.is_json(path, message)


def records(answers: Iterable[Any], as_json: bool, paint: Painter | None = None) -> Iterator[str]:
    """Write a line of JSON or a paragraph of text for each answer. They are all of one kind."""
    for first in (rest := iter(answers)):
        every, own = itertools.chain([first], rest), _hooks(first)
        if as_json:
            yield from map(getattr(own, "json_line", _json_line), every)
        else:
            yield from getattr(own, "texts", _texts)(every, paint)


def _is_answer(thing: object) -> bool:
    return _has_picture(thing) or isinstance(thing, getattr(_hooks(thing), "ANSWER", ()))


def _has_picture(thing: object) -> bool:
    from tilewright._draw.picture import Picture

    return hasattr(thing, "picture") or isinstance(thing, Picture)


def _hooks(answer: object) -> Any:
    kind = kind_of(answer)
    return kind and kind.module("files")


def _json_line(answer: object) -> str:
    if isinstance(answer, Explanation):
        weights = answer.weights and list(answer.weights.items())
        answer = {"solvable": False, **_plain(answer), "weights": weights, "text": str(answer)}
    try:
        return json.dumps(_plain(answer))
    except RecursionError:
        raise InputError(f"cannot write {quote(answer)} as JSON: it contains itself") from None


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if isinstance(value, Mapping):
        pairs = [(_plain(key), _plain(part)) for key, part in value.items()]
        # JSON has no keys such as cells.
        return pairs if any(isinstance(key, (list, dict)) for key, _ in pairs) else dict(pairs)
    if isinstance(value, (list, tuple, Set)):
        parts = [_plain(part) for part in value]
        return sorted(parts, key=json.dumps) if isinstance(value, Set) else parts
    slots = {k: getattr(value, k) for k in getattr(value, "__slots__", ()) if hasattr(value, k)}
    fields = slots | getattr(value, "__dict__", {})
    return {key: _plain(part) for key, part in fields.items() if key[0] != "_"} or repr(value)


def _texts(answers: Iterable[Any], paint: Painter | None) -> Iterator[str]:
    from tilewright._draw.picture import picture_of, text_of

    for answer in answers:
        yield str(answer) if isinstance(answer, Explanation) else text_of(picture_of(answer), paint)


def _all_like(first: Any, others: Iterable[object]) -> Iterator[Any]:
    yield first
    for other in others:
        if not isinstance(other, type(first)):
            raise InputError(f"cannot save {quote(other)} along with a {type(first).__name__}")
        yield other
