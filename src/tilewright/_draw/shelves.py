"""Laying boxes out in rows, without overlap."""

from collections.abc import Iterable, Iterator

from tilewright._draw.marks import Point


def shelves(
    widths: Iterable[float], room: float, space: float
) -> Iterator[list[tuple[int, float]]]:
    """Yield rows, each with the numbers and left sides of its boxes. A wide box stands alone."""
    row, left = list[tuple[int, float]](), 0.0
    for number, width in enumerate(widths):
        if row and left + width > room:
            yield row
            row, left = [], 0.0
        row.append((number, left))
        left += width + space
    if row:
        yield row


def packed(sizes: list[Point], space: float) -> list[Point]:
    """Find a corner for each box, in order, so that together they make about a square."""
    area = sum((width + space) * (height + space) for width, height in sizes)
    widths, corners, top = [width for width, _ in sizes], list[Point](), 0.0
    for row in shelves(widths, max(1.2 * area**0.5, *widths), space):
        corners += [(left, top) for _, left in row]
        top += max(sizes[number][1] for number, _ in row) + space
    return corners
