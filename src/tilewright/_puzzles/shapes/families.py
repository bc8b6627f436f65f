"""The families of shapes."""

from dataclasses import dataclass

from tilewright._errors import choice, plural, whole_number
from tilewright._grids.grid import CUBE, HEX, SQUARE, TRIANGLE, Grid

MAX_SIZE = 40


@dataclass(frozen=True)
class Family:
    name: str
    grid: Grid
    contact: str


_HINGED = Family("hinged polyominoes", SQUARE, "corners")

FAMILIES = {
    "polyominoes": Family("polyominoes", SQUARE, "edges"),
    "hinged": _HINGED,
    "polyplets": _HINGED,
    "polykings": _HINGED,
    "polyhexes": Family("polyhexes", HEX, "edges"),
    "polyiamonds": Family("polyiamonds", TRIANGLE, "edges"),
    "polycubes": Family("polycubes", CUBE, "faces"),
}


def check_request(family: str, size: int, kind: str) -> tuple[Family, int]:
    found = FAMILIES[choice(family, "the family", FAMILIES)]
    found.grid.group(kind)
    return found, whole_number(size, "the size", 1, MAX_SIZE)


def describe(family: Family, size: int, kind: str, holes: bool) -> str:
    text = f"{kind.capitalize()} {family.name} of {plural(size, 'cell')}"
    return text if holes else f"{text}, without holes"
