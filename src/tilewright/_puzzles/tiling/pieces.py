"""Pieces: drawn one by one, or taken from a named set."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from tilewright._draw.colors import read_color
from tilewright._errors import (
    InputError,
    blaming,
    check_keys,
    check_limit,
    quote,
    suggestion,
    whole_number,
)
from tilewright._grids.board import as_array, transformed
from tilewright._grids.cell_input import binary_depth
from tilewright._grids.grid import CUBE, Grid, grid_named, on_grid
from tilewright._grids.sizes import sides_of
from tilewright._grids.symmetry import Cell, Symmetry
from tilewright._model.storage import read_cost
from tilewright._puzzles.shapes import names
from tilewright._puzzles.shapes.families import FAMILIES, MAX_SIZE
from tilewright._puzzles.shapes.listing import shapes
from tilewright._puzzles.shapes.shape import Shape

MAX_PIECES = 5000
ANY_NUMBER = 10**18
_LARGEST_SET = 12  # cells; beyond it every family has too many members

_PREFIXES = ("mon", "d", "tr", "tetr", "pent", "hex", "hept", "oct", "non", "dec")
_JOINTS = ("o", "i", "i", "a", "a", "a", "a", "a", "a", "a")
SET_NAMES = {
    name: (family, size)
    for size, (prefix, joint) in enumerate(zip(_PREFIXES, _JOINTS, strict=True), 1)
    for name, family in (
        (f"{prefix}ominoes", "polyominoes"),
        (f"hinged {prefix}ominoes", "hinged"),
        (f"{prefix}{joint}plets", "hinged"),
        (f"{prefix}iamonds", "polyiamonds"),
        (f"{prefix}{joint}hexes", "polyhexes"),
        (f"{prefix}{joint}cubes", "polycubes"),
    )
}
_LETTERED = {("polyominoes", 4): names.TETROMINOES, ("polyominoes", 5): names.PENTOMINOES}
_LETTERED |= {("polyiamonds", 6): names.HEXIAMONDS}

# Kadon's names. Most are a flat tetromino, and the number of the cell that bears the fifth cube.
_SOLID_PENTACUBES = {
    **{f"L{k}": f"#./#./##//{top}" for k, top in enumerate(["#", "./#", "././#", "././.#"], 1)},
    **{f"J{k}": f".#/.#/##//{top}" for k, top in [(1, ".#"), (2, "./.#"), (4, "././#")]},
    **{"S1": "#./##/.#//#", "S2": "#./##/.#//./#", "N1": ".#/##/#.//.#", "N2": ".#/##/#.//./.#"},
    **{"T1": "###/.#.//.#", "T2": "###/.#.//./.#", "V1": ".#./.##//##", "V2": "#./##//./.#/.#"},
    **{"Q": "##/##//#", "A": "#./##//#./.#"},
}
POLYCUBES = {
    3: names.TROMINOES,
    4: names.TETROMINOES | {letter: names.SOMA[letter] for letter in "ABP"},
    5: names.PENTOMINOES | _SOLID_PENTACUBES,
}
_PIECE_KEYS = ["name", "count", "rotate", "flip", "cost", "color", "group"]
_PUZZLE_KEYS = ["grid", "optional", "pieces", "card", "gaps", "wrap"]


@dataclass(frozen=True)
class Piece:
    name: str
    cells: tuple[Cell, ...]
    least: int
    most: int
    rotate: bool
    flip: bool
    colors: Mapping[Cell, int] = field(default_factory=dict)
    cost: float | None = None
    paint: str | None = None  # its own color in pictures, as #rrggbb
    groups: Mapping[int, int] = field(default_factory=dict)  # -> how many copies may stay in it
    alias: str | None = None  # a polycube with a usual name also answers to its label

    @property
    def has_partial_groups(self) -> bool:
        """Only BurrTools can put copies in several groups, or just some of them in one."""
        return len(self.groups) > 1 or any(copies < self.most for copies in self.groups.values())

    def poses(self, grid: Grid) -> list[Sequence[Cell]]:
        """Each way in which it may lie is one of these after one of its `moves`."""
        return grid.poses(self.cells) if self.rotate else [self.cells]

    def moves(self, grid: Grid) -> tuple[Symmetry, ...]:
        if self.rotate:
            return grid.group("free" if self.flip else "one-sided")
        return grid.symmetries[:: len(grid.symmetries) // 2][: 1 + self.flip]

    def images(self, grid: Grid) -> list[tuple[Cell, ...]]:
        """List the ways in which it may lie, some perhaps twice."""
        ways = itertools.product(map(as_array, self.poses(grid)), self.moves(grid))
        return [grid.normalized(transformed(pose, move).tolist()) for pose, move in ways]


@dataclass(frozen=True)
class Rules:
    """How often a piece is used, and how it may lie. None leaves a rule to the default."""

    count: tuple[int, int] | None = None
    rotate: bool | None = None
    flip: bool | None = None

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class DrawnPiece:
    """A piece as a puzzle states it, with only the rules that are its own."""

    name: str
    cells: tuple[Cell, ...]
    rules: Rules = Rules()
    colors: Mapping[Cell, int] = field(default_factory=dict)
    cost: float | None = None
    paint: str | None = None  # its own color in pictures, as #rrggbb
    groups: Mapping[int, int] = field(default_factory=dict)  # -> how many copies may stay in it

    def under(self, usual: Rules, grid: Grid) -> Piece:
        default = Rules((1, 1), True, grid.dimensions == 2)
        rules = default.given() | usual.given() | self.rules.given()
        least, most = rules.pop("count")
        own = self.colors, self.cost, self.paint, self.groups
        return Piece(self.name, self.cells, least, most, rules["rotate"], rules["flip"], *own)


class _Styled:
    """Room for how a piece is drawn, outside its fields, its `vars` and its equality."""

    __slots__ = ("_style",)

    def __setstate__(self, state: Any) -> None:
        fields, slots = state if isinstance(state, tuple) else (state, {})
        for name, value in (fields | slots).items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class PlacedPiece(_Styled):
    name: str
    cells: tuple[Cell, ...]


class Style(NamedTuple):
    """A piece that crosses a joined edge has `wholes`: its whole shape, once at each part."""

    paint: str
    wholes: tuple[tuple[Cell, ...], ...] = ()


def styled(piece: PlacedPiece, style: Style) -> PlacedPiece:
    object.__setattr__(twin := replace(piece), "_style", style)
    return twin


def style_of(piece: PlacedPiece) -> Style | None:
    return getattr(piece, "_style", None)


def read_count(count: Any) -> tuple[int, int]:
    if isinstance(count, str) and count.lower() == "any":
        return 0, ANY_NUMBER
    pair = count if isinstance(count, (list, tuple)) and len(count) == 2 else (count, count)
    most = whole_number(pair[1], 'a count, unless it is "any" or [least, most],', 0, ANY_NUMBER)
    return whole_number(pair[0], "the least count", 0, most), most


def read_rules(table: Mapping[str, Any]) -> Rules:
    count = read_count(table["count"]) if "count" in table else None
    for key in table.keys() & {"rotate", "flip"}:
        if not isinstance(table[key], bool):
            raise InputError(f"{key} must be true or false, not {quote(table[key])}")
    return Rules(count, table.get("rotate"), table.get("flip"))


def all_pieces(sets: list[str], drawn: list[DrawnPiece], grid: Grid, rules: Rules) -> list[Piece]:
    """List the members of the sets and then the drawn pieces, each with all its rules."""
    from_sets: list[Piece] = []
    listed: list[list[Piece]] = []
    for name in sets:
        if (members := named_set(name, grid, rules)) in listed:
            raise InputError(f"the set {quote(name)} is there twice; for copies, give a count")
        listed.append(members)
        from_sets += members
        check_limit(len(from_sets) + len(drawn), MAX_PIECES, "pieces")
    # Sets share letters, so the I tetromino and the I pentomino become I4 and I5.
    uses = Counter(piece.name for piece in from_sets) + Counter(piece.name for piece in drawn)
    pieces = [
        replace(p, name=f"{p.name}{len(p.cells)}") if uses[p.name] > 1 else p for p in from_sets
    ]
    pieces = _with_usual_names(_told_apart(pieces), [piece.name for piece in drawn])
    pieces += [piece.under(rules, grid) for piece in drawn]
    for name, times in Counter(piece.name for piece in pieces).most_common(1):
        if times > 1:
            raise InputError(f"{times} pieces are named {quote(name)}; for copies, give a count")
    if not pieces:
        raise InputError("there are no pieces")
    return pieces


def _told_apart(pieces: list[Piece]) -> list[Piece]:
    """Where the size does not tell two sets' members apart, the later is L4-2."""
    seen, renamed = Counter[str](), []
    for piece in pieces:
        seen[piece.name] += 1
        number = seen[piece.name]
        renamed.append(replace(piece, name=f"{piece.name}-{number}") if number > 1 else piece)
    return renamed


def _with_usual_names(pieces: list[Piece], others: Iterable[str]) -> list[Piece]:
    """Name polycubes last, and only with names that are free, so that no other piece's changes."""
    taken = {*others, *(piece.name for piece in pieces)}
    for sized in (False, True):
        for k, piece in enumerate(pieces):
            usual = _polycube_names().get(piece.name) if len(piece.cells[0]) == 3 else None
            if usual and (name := usual + str(len(piece.cells)) * sized) not in taken:
                taken.add(name)
                pieces[k] = replace(piece, name=name, alias=piece.name)
    return pieces


@cache
def _polycube_names() -> dict[str, str]:
    named = (pair for pictures in POLYCUBES.values() for pair in pictures.items())
    return {Shape(picture, "cube").label("one-sided"): name for name, picture in named}


def read_piece(entry: Any, number: int, grid: Grid) -> DrawnPiece:
    table = dict(entry) if isinstance(entry, Mapping) else {"shape": entry}
    name = table.get("name", str(number))
    for key in (key for key in _PUZZLE_KEYS if key in table):
        raise InputError(
            f"piece {quote(name)} has `{key}`, which is a key of the whole puzzle; "
            "in a file, move it above the first [[piece]]"
        )
    check_keys(table, f"piece {quote(name)}", ["shape"], _PIECE_KEYS)
    with blaming(f"piece {quote(name)}"):
        if not isinstance(name, str) or not 0 < len(name) <= 60 or not name.isprintable():
            raise InputError("its name must be a text of 1 to 60 printable characters")
        cells, rules, groups = _cells(table["shape"], grid), read_rules(table), {}
        cost = read_cost(table["cost"]) if "cost" in table else None
        paint = read_color(table["color"]) if "color" in table else None
        if "group" in table:
            groups[whole_number(table["group"], "its group", 1, MAX_PIECES)] = ANY_NUMBER
        return DrawnPiece(name, cells, rules, cost=cost, paint=paint, groups=groups)


def _cells(shape: Any, grid: Grid) -> tuple[Cell, ...]:
    if not isinstance(shape, Shape):
        shape = Shape(shape, grid_of_shape(shape, grid).name)
    if (cells := on_grid(shape.cells, grid_named(shape.grid), grid)) is None:
        raise InputError(
            f"it is of the {shape.grid} grid, but the board is of the {grid.name} grid"
        )
    return tuple(cells)


def grid_of_shape(shape: Any, grid: Grid) -> Grid:
    """A piece for a solid may be given flat."""
    if (flat := grid.flat) is None:
        return grid
    if sides := sides_of(shape):
        return flat if len(sides) == 2 else grid
    is_flat = isinstance(shape, (list, tuple)) and all(_is_cell(cell, flat) for cell in shape)
    return flat if is_flat else grid


def _is_cell(cell: Any, grid: Grid) -> bool:
    is_list = isinstance(cell, (list, tuple))
    return is_list and len(cell) == len(grid.coordinates) and not binary_depth(cell)


def is_set(name: str) -> bool:
    rest = re.sub("^(one-sided|fixed|free) ", "", _tidy(name))
    family, _, size = rest.partition(" ")
    is_family = family in FAMILIES and size.isdigit()
    return rest == "soma" or rest in SET_NAMES or is_family or bool(sides_of(rest))


def set_grid(name: str) -> Grid:
    return grid_named(_members(_tidy(name))[0][1].grid)


def _tidy(name: str) -> str:
    name = " ".join(name.lower().replace("one sided", "one-sided").split())
    name = re.sub("^solid (?=.*omino)|(?<=^soma) cube$", "", name)
    return re.sub(r"ominos\b", "ominoes", name)


def named_set(name: str, grid: Grid, given: Rules) -> list[Piece]:
    kind, usual = _tidy(name).partition(" ")[0], DrawnPiece("", ()).under(given, grid)
    rules = replace(usual, flip=usual.flip and kind not in ("one-sided", "fixed"))
    rules = replace(rules, rotate=usual.rotate and kind != "fixed")
    with blaming(f"the set {quote(name)}"):
        return [replace(rules, name=n, cells=_cells(s, grid)) for n, s in _members(_tidy(name))]


@lru_cache(32)
def _members(name: str) -> list[tuple[str, Shape]]:
    if name == "soma":
        return [(letter, Shape(picture, "cube")) for letter, picture in names.SOMA.items()]
    if sides := sides_of(name):
        return [("x".join(map(str, sides)), Shape(name, "cube" if sides[2:] else "square"))]
    prefix, rest = re.fullmatch(r"(?:(one-sided|fixed|free) )?(.*)", name).groups()  # type: ignore[union-attr]
    numbered = re.fullmatch(r"(\w+) ([0-9]{1,9})", rest)
    if numbered and numbered[1] in FAMILIES:
        family, size = numbered[1], whole_number(int(numbered[2]), "the size", 1, MAX_SIZE)
    elif rest in SET_NAMES:
        family, size = SET_NAMES[rest]
    else:
        hint = suggestion(rest, [*SET_NAMES, "soma"]) or '; try "pentominoes" or "polyhexes 4"'
        raise InputError(f"there is no set {quote(name)}{hint}")
    grid = FAMILIES[family].grid
    # A solid piece cannot be turned into its mirror image.
    kind = prefix or ("one-sided" if grid is CUBE else "free")
    members = shapes(family, size, kind) if size <= _LARGEST_SET else iter(())
    listed = list(itertools.islice(members, MAX_PIECES + 1))
    if not 0 < len(listed) <= MAX_PIECES:
        raise InputError(f"the limit is {MAX_PIECES:,} pieces")

    usual: dict[str, tuple[str, Shape]] = {}
    for letter, picture in _LETTERED.get((family, size), {}).items() if kind != "fixed" else ():
        shape = Shape(picture, grid.name)
        usual |= {image.label(kind): (f"{letter}'", image) for image in shape.orientations()}
        usual[shape.label(kind)] = letter, shape
    named = (usual.get(s.label(kind)) or (s.label(kind), s) for s in listed)
    return sorted(named, key=lambda member: member[0])
