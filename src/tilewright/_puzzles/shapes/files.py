"""Shapes from files and arguments, and to sheets and lists."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator

from tilewright._draw.sheet import MAX_PANELS, check_sheet, sheet_pages
from tilewright._errors import InputError, blaming, quote
from tilewright._files import writing
from tilewright._files.reading import display_name, is_file, read_lines
from tilewright._grids.grid import KINDS
from tilewright._grids.pictures import MAX_PICTURE
from tilewright._grids.piles import read_pile
from tilewright._puzzles.shapes.label_format import looks_like_label
from tilewright._puzzles.shapes.shape import Shape, panel_of, title_of

ANSWER = Shape


def read_shapes(source: str, grid: str) -> list[Shape]:
    """Read a picture or a label, given inline or in a file. A file may hold many labels."""
    if is_file(source):
        name, lines = display_name(source), read_lines(source, MAX_PICTURE)
    elif looks_like_label(source):
        return [Shape.from_label(source)]
    elif read_pile(source):
        return [Shape(source, grid)]
    elif re.search(r"[^\W\dxX]{2}|\.[^\W\dxX]", source) and "#" not in source:
        raise InputError(f"{source}: there is no such file, and it is not a picture")
    else:
        name, lines = quote(source), [source]

    if looks_like_label(next((line for line in lines if line.strip()), "")):
        return [_labeled(name, *row) for row in enumerate(lines, 1) if row[1].strip()]
    with blaming(name):
        return [Shape.parse("\n".join(lines), grid)]


def _labeled(name: str, number: int, line: str) -> Shape:
    with blaming(f"{name}, line {number}"):
        return Shape.from_label(line)


def wants_json(path: str) -> bool:
    return writing.is_json(path, "shapes are saved as .svg, .png, .pdf, .txt or .json")


def lines_of(shapes: Iterable[Shape], kind: str, as_json: bool) -> Iterator[str]:
    return (_json_line(shape, kind) if as_json else shape.label(kind) for shape in shapes)


def _json_line(shape: Shape, kind: str) -> str:
    facts = {
        key: getattr(shape, key) for key in ("grid", "cells", "name", "number", "connected_by")
    }
    counts = {"holes": len(shape.holes), "symmetries": len(shape.symmetries)}
    return json.dumps({"label": shape.label(kind)} | facts | counts)


def tidied(shapes: Iterable[Shape]) -> Iterator[Shape]:
    """Put a small family in the order of its numbers or names. Others pass as they come."""
    rest = iter(shapes)
    first = list(itertools.islice(rest, 200))
    if all(title_of(shape) for shape in first):
        first.sort(key=lambda shape: (shape.number or 0, title_of(shape)))
    return itertools.chain(first, rest)


def write_sheet(
    shapes: Iterable[Shape], path: str, kind: str | None, title: str = "", paper: str = "a4"
) -> None:
    """Draw shapes with their labels: by default, of the loosest kind that tells them apart."""
    # One more than the limit is enough to be refused.
    drawn = list(itertools.islice(shapes, MAX_PANELS + 1))
    check_sheet(len(drawn), sum(map(len, drawn)))
    kind = kind or _telling_kind(drawn)
    title = title and f"{title}: {len(drawn):,}"
    panels = [panel_of(shape, kind) for shape in drawn]
    pages = sheet_pages(panels, title, writing.Options(paper=paper).paper_of(path))
    writing.write_picture(path, pages)


def _telling_kind(shapes: list[Shape]) -> str:
    distinct = set(shapes)
    return next(k for k in KINDS if len({shape.label(k) for shape in distinct}) == len(distinct))


def save(shapes: Iterable[Shape], path: str, options: writing.Options) -> None:
    if writing.is_picture(path):
        write_sheet(shapes, path, None, paper=options.paper_of(path) or "a4")
    else:
        writing.write_lines(path, lines_of(shapes, "fixed", wants_json(path)))
