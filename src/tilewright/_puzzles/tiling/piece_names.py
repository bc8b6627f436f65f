"""The usual names of single pieces, and `pieces` written as names or as a lettered picture."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

from tilewright._errors import InputError, blaming, quote
from tilewright._grids.grid import Grid
from tilewright._grids.regions import is_connected
from tilewright._puzzles.shapes import names
from tilewright._puzzles.shapes.shape import Shape
from tilewright._puzzles.tiling.letters import lettered, rows_of
from tilewright._puzzles.tiling.pieces import ANY_NUMBER, POLYCUBES, Rules, is_set


@cache
def _known() -> dict[str, tuple[str, str, str]]:
    """Map each spelling, in lower case, to a name, a picture and a grid."""
    flat = {3: names.TROMINOES, 4: names.TETROMINOES, 5: names.PENTOMINOES}
    rows = [("{}", {"monomino": "#", "domino": "##"} | names.PENTOMINOES, "square")]
    rows += [("{}", names.HEXIAMONDS, "triangle"), ("Soma {}", names.SOMA, "cube")]
    for size, prefix, solid in [(3, "tr", "tri"), (4, "tetr", "tetra"), (5, "pent", "penta")]:
        rows += [(f"{{}}{end}", flat[size], "square") for end in (size, f" {prefix}omino")]
        rows += [(f"{{}} {solid}cube", POLYCUBES[size], "cube")]
    return {
        form.format(name).lower(): (form.format(name), picture, grid)
        for form, pictures, grid in rows
        for name, picture in pictures.items()
    }


def _key(name: Any) -> str:
    if not isinstance(name, str):
        return ""
    return " ".join(re.sub(r"(?<=\w)-(?=\w{3})", " ", name.lower()).split())


def with_named_shapes(pieces: list[Any], rules: Rules) -> list[Any]:
    """Turn pieces' names into tables, and give a table without a shape the one of its name."""
    if len(pieces) == 1 and isinstance(text := pieces[0], str) and _key(text) not in _known():
        pieces = _listed(text) or pieces
    keys = Counter(key for key in map(_key, pieces) if key in _known())
    least, most = rules.count or (1, 1)
    spelled = []
    for entry in pieces:
        key = _key(entry.get("name") if isinstance(entry, Mapping) else entry)
        if key not in _known() or (isinstance(entry, Mapping) and "shape" in entry):
            if isinstance(entry, str) and len(key) == 1 and key.isalpha():
                hint = f"; the tetromino is {quote(key.upper() + '4')}" * (f"{key}4" in _known())
                raise InputError(f"there is no pentomino {quote(entry)}{hint}")
            spelled.append(entry)
            continue
        name, picture, grid = _known()[key]
        table: dict[str, Any] = {"name": name, "shape": Shape(picture, grid)}
        if isinstance(entry, Mapping):
            spelled.append(table | dict(entry))
        elif copies := keys.pop(key, 0):
            count = min(copies * least, ANY_NUMBER), min(copies * most, ANY_NUMBER)
            spelled.append(table | ({"count": count} if copies > 1 else {}))
    return spelled


def _listed(text: str) -> list[str]:
    """Read "L, Y, T", "L Y T" and "LYT" as names."""
    if is_set(text):
        return [text]
    words = re.split(r"\s*,\s*" if "," in text else " +", text.strip())
    if all(_key(word) in _known() or is_set(word) for word in words):
        return words
    letters = text.strip()
    if set(letters) <= names.PENTOMINOES.keys() and re.search(r"(.)\1", letters):
        raise InputError(
            f"{quote(text)} could be a picture or names: "
            f"write {quote(letters + '/')} or {quote(', '.join(letters))}"
        )
    return list(letters) if set(letters) <= names.PENTOMINOES.keys() else []


def picture_in(pieces: list[Any]) -> tuple[str, list[Any]]:
    """Part a lettered picture, if there is one, from the other pieces."""
    texts = [entry for entry in pieces if isinstance(entry, str) and not is_set(entry)]
    if any(re.search("[#*?]", text) for text in texts):
        raise InputError("a picture of the pieces takes a letter for each; `#` is for one `shape`")
    is_rows = bool(texts) and all(re.fullmatch(r"[A-Z0-9. -]+", text) for text in texts)
    is_rows = is_rows and any(re.search(r"([A-Z1-9]) ?\1", text) for text in texts)
    if not is_rows:
        texts = [text for text in texts if re.search("[\n\r/]", text.strip())][:1]
    for row in rows_of("\n".join(texts)):
        if is_set(row):
            raise InputError(f"several sets go in a list, as in {[row.strip(), 'dominoes']}")
    return "\n".join(texts), [p for p in pieces if not (isinstance(p, str) and p in texts)]


def pieces_of_picture(picture: str, grid: Grid) -> tuple[list[dict[str, Any]], list[str]]:
    """Give a table for each letter, and a note on those that may be meant as several copies."""
    with blaming("the picture of the pieces"):
        found = sorted(lettered(picture, grid).items())
    notes = [
        f"the cells of {quote(letter)} do not touch, and are read as one piece"
        for letter, cells in found
        if not is_connected(cells, grid, grid.hinges)
    ]
    return [{"name": letter, "shape": Shape(c, grid.name)} for letter, c in found], notes
