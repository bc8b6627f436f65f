"""Counting, listing and labeling shapes."""

import time
from functools import partial

import numpy as np

import tilewright as tw
from bench import table
from bench.solvers import timed

# (family, cells, free shapes), from the OEIS: A000105, A030222, A000228, A000577, A038119.
_COUNTED = [
    ("polyominoes", 18, 192622052),
    ("hinged", 13, 211637205),
    ("polyhexes", 15, 76581875),
    ("polyiamonds", 22, 121419260),
    ("polycubes", 13, 69513546),
]
_LISTED = [
    ("polyominoes", 14, 901971),
    ("hinged", 10, 758381),
    ("polyhexes", 12, 683101),
    ("polyiamonds", 18, 1736328),
    ("polycubes", 11, 1279537),
]
_MASKS = 10_000_000


def _list_labels(family: str, size: int) -> int:
    return sum(1 for shape in tw.shapes(family, size) if shape.label())


def run() -> None:
    tw.count_shapes("hinged", 4), _list_labels("hinged", 4), tw.labels([1])

    table.heading("Counting free shapes", ["family", "cells", "shapes", "seconds", "CPU seconds"])
    for family, size, published in _COUNTED:
        start = time.process_time()
        timing = timed(partial(tw.count_shapes, family, size))
        cpu = time.process_time() - start
        count = table.checked(family, [timing.count, published])
        table.row(family, size, count, f"{timing.seconds:.1f}", f"{cpu:.1f}")

    table.heading("Listing free shapes", ["family", "cells", "shapes", "labels a second"])
    for family, size, published in _LISTED:
        timing = timed(partial(_list_labels, family, size))
        count = table.checked(family, [timing.count, published])
        table.row(family, size, count, f"{round(timing.count / timing.seconds, -3):,.0f}")

    table.heading("Labeling 4x4 masks in one call", ["masks", "millions a second"])
    masks = np.random.default_rng(1).integers(1, 1 << 16, _MASKS)
    start = time.perf_counter()
    labels = tw.labels(masks)
    seconds = time.perf_counter() - start
    if labels[-1000:].tolist() != [tw.Shape.from_mask(mask).label() for mask in masks[-1000:]]:
        raise SystemExit("labels() and Shape.label() disagree")
    table.row(f"{_MASKS:,}", f"{_MASKS / seconds / 1e6:.0f}")
