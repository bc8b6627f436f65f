"""`Shape`: a set of cells, wherever it lies."""

from collections.abc import Collection, Iterable
from typing import Any

from tilewright._draw.backend import svg_or_none
from tilewright._draw.sheet import Panel, sheet_pages
from tilewright._errors import InputError, blaming, quote
from tilewright._grids import cell_input, regions
from tilewright._grids.grid import SQUARE, Grid, grid_named
from tilewright._grids.pictures import write_picture
from tilewright._grids.symmetry import Cell, Symmetry
from tilewright._puzzles.shapes import label_format, names


class Shape:
    """Cells of the square, hex, triangle, cube, sphere or prism grid. Immutable and hashable.

    A shape has no position: its cells are slid up against 0. It does have an orientation, so two
    shapes are equal only if one is a translate of the other. `label` sees through orientation.

    `cells` is a list of coordinates, rows of 0s and 1s, a text picture or a size such as "2x3".
    """

    __slots__ = ("_cells", "_grid", "_labels")

    _cells: tuple[Cell, ...] | None  # A listed shape has only a label, until its cells are used.
    _grid: Grid
    _labels: dict[str, str]

    def __init__(self, cells: Iterable[Iterable[int]] | str, grid: str = "square") -> None:
        on = grid_named(grid)
        self._fill(cell_input.read_cells(cells, on), on)

    @classmethod
    def parse(cls, picture: str, grid: str = "square") -> "Shape":
        """Read a text picture: `# X 1 *` are filled, `. - 0` and space empty, `/` ends a row."""
        if not isinstance(picture, str):
            raise InputError(f"a picture must be a string, not {quote(picture)}")
        return cls(picture, grid)

    @classmethod
    def from_array(cls, array: Any, grid: str = "square") -> "Shape":
        """Read an array, or nested lists, of 0s and 1s, indexed by the grid's coordinates."""
        on = grid_named(grid)
        return cls._of(cell_input.cells_from_array(array, on), on)

    @classmethod
    def from_mask(cls, bits: int, width: int = 4) -> "Shape":
        """Read square cells from an integer, in which bit `width * row + col` is a cell."""
        return cls._of(cell_input.cells_from_mask(bits, width), SQUARE)

    @classmethod
    def from_label(cls, label: str) -> "Shape":
        """Return the shape, in the orientation, that a label of any kind describes."""
        with blaming(f"{quote(label)} is not a label"):
            if not isinstance(label, str):
                raise InputError("it is not a string")
            text = label.strip().lower()
            grid, cells = label_format.decode(text)
            shape = cls._of(cells, grid)
            if shape.label("fixed") != text:
                raise InputError(f"the label of those cells is {quote(shape.label('fixed'))}")
        return shape

    def label(self, kind: str = "free") -> str:
        """Return a short text that is the same for two shapes just when they are the same.

        `free` shapes may be rotated and reflected, `one-sided` ones rotated, and `fixed` ones
        only moved.
        """
        if not isinstance(kind, str) or kind not in self._labels:
            grid, group = self._grid, self._grid.group(kind)
            placing = min(label_format.least_placing(c, grid, group) for c in self._poses(kind))
            self._labels[kind] = label_format.encode(placing, grid)
        return self._labels[kind]

    @property
    def grid(self) -> str:
        return self._grid.name

    @property
    def cells(self) -> tuple[Cell, ...]:
        """The cells, sorted."""
        if self._cells is None:
            self._cells = tuple(sorted(label_format.decode(self._labels["fixed"])[1]))
        return self._cells

    @property
    def name(self) -> str | None:
        """The usual name, such as "T pentomino", if there is one."""
        return names.usual_name(self.cells, self._grid)

    @property
    def number(self) -> int | None:
        """For a hinged tetromino, its number from 1 to 22."""
        return names.hinged_number(self.cells, self._grid)

    @property
    def connected_by(self) -> str | None:
        """The closest contact that joins all cells: "faces" (of solids), "edges" or "corners".

        Balls touch at "points". None if the shape is disconnected.
        """
        contacts = self._grid.steps
        return next((c for c in contacts if regions.is_connected(self.cells, self._grid, c)), None)

    @property
    def holes(self) -> tuple[tuple[Cell, ...], ...]:
        """The cells of each enclosed region. A seal at only a corner counts."""
        return tuple(map(tuple, regions.find_holes(self.cells, self._grid)))

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The symmetries of the grid that carry the shape onto a translate of itself."""
        return tuple(g for g in self._grid.symmetries if self._image(self.cells, g) == self)

    def orientations(self, kind: str = "free") -> tuple["Shape", ...]:
        """The different shapes that share this one's label of that kind, this one first."""
        group, poses = self._grid.group(kind), self._poses(kind)
        return tuple(dict.fromkeys(self._image(cells, g) for cells in poses for g in group))

    def __len__(self) -> int:
        return len(self.cells)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shape):
            return NotImplemented
        return self.label("fixed") == other.label("fixed")

    def __hash__(self) -> int:
        return hash(self.label("fixed"))

    def __str__(self) -> str:
        """A picture that `parse` reads back."""
        return write_picture(self.cells, self._grid)

    def __repr__(self) -> str:
        return f"Shape.from_label({self.label('fixed')!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape.from_label, (self.label("fixed"),)

    def _repr_svg_(self) -> str | None:
        return svg_or_none(lambda: sheet_pages([panel_of(self, "free")], "", None)[0])

    def _poses(self, kind: str) -> list[tuple[Cell, ...]]:
        """Follow the grid's half turns as far as they lead, so that sameness is transitive."""
        found = [self.cells]
        for cells in found if self._grid.half_turns and kind != "fixed" else ():
            turned = dict.fromkeys(map(self._grid.normalized, self._grid.poses(cells)))
            found += [pose for pose in turned if pose not in found]
        return found

    def _image(self, cells: Iterable[Cell], symmetry: Symmetry) -> "Shape":
        return Shape._of([*map(symmetry, cells)], self._grid)

    def _fill(self, cells: Collection[Cell], grid: Grid) -> None:
        if not cells:
            raise InputError("the shape is empty: it needs at least one cell")
        self._cells, self._grid, self._labels = grid.normalized(cells), grid, {}

    @classmethod
    def _of(cls, cells: Collection[Cell], grid: Grid) -> "Shape":
        shape = object.__new__(cls)
        shape._fill(cells, grid)
        return shape


def listed_shape(label: str, grid: Grid, kind: str) -> Shape:
    """Make a shape from a label that is known to be right, without working out its cells."""
    shape = Shape.__new__(Shape)
    shape._cells, shape._grid, shape._labels = None, grid, {kind: label, "fixed": label}
    return shape


def title_of(shape: Shape) -> str:
    name, hinged = shape.name, f"hinged tetromino {shape.number}" if shape.number else ""
    return f"the {name}" + (hinged and f" ({hinged})") if name else hinged


def panel_of(shape: Shape, kind: str) -> Panel:
    heading = " · ".join(str(part) for part in (shape.number, shape.name) if part)
    return Panel(shape._grid, [shape.cells], heading, shape.label(kind))
