"""Listing and counting whole families."""

import itertools
import threading

import pytest
from support.pacing import ctrl_c_once_begun
from support.processes import wait_for
from support.sequences import PUBLISHED

import tilewright as tw

FAMILIES = ["polyominoes", "hinged", "polyhexes", "polyiamonds", "polycubes"]


@pytest.mark.parametrize(("family", "kind", "holes"), PUBLISHED)
def test_counts_and_listings_are_the_published_ones(family, kind, holes):
    for size, published in enumerate(PUBLISHED[family, kind, holes], 1):
        assert tw.count_shapes(family, size, kind, holes=holes) == published
        if published < 20_000:
            listed = list(tw.shapes(family, size, kind, holes=holes))
            assert len({shape.label(kind) for shape in listed}) == len(listed) == published
            for shape in listed[:: 1 + published // 30]:
                assert len(shape) == size and shape.connected_by
                assert tw.Shape(shape.cells, shape.grid).label(kind) == shape.label(kind)


@pytest.mark.parametrize("kind", ["free", "one-sided", "fixed"])
@pytest.mark.parametrize(("family", "size"), [("hinged", 6), ("polyhexes", 7), ("polyiamonds", 10)])
def test_the_kernel_and_the_shape_agree_on_holes(family, size, kind):
    whole = [shape for shape in tw.shapes(family, size, kind) if not shape.holes]
    assert list(tw.shapes(family, size, kind, holes=False)) == whole
    assert tw.count_shapes(family, size, kind, holes=False) == len(whole)
    assert len(whole) < tw.count_shapes(family, size, kind)


def test_the_smallest_polycubes_with_a_cavity():
    # Six cubes wall in a cell, and it takes five more, each between two of them, to join them.
    walls = [cell for cell in itertools.product((-1, 0, 1), repeat=3) if cell.count(0) == 2]
    joints = [cell for cell in itertools.product((-1, 0, 1), repeat=3) if cell.count(0) == 1]
    built = (tw.Shape([*walls, *five], "cube") for five in itertools.combinations(joints, 5))
    hollow = {shape.label() for shape in built if shape.connected_by == "faces"}
    assert tw.count_shapes("polycubes", 11, holes=False) == 1279537 - len(hollow) < 1279537


@pytest.mark.parametrize("family", FAMILIES)
def test_the_largest_size_streams(family):
    some = set(itertools.islice(tw.shapes(family, 40, "fixed"), 0, 3000, 500))
    assert len(some) == 6
    for shape in some:
        assert len(shape) == 40
        assert tw.Shape.from_label(shape.label("fixed")) == shape


def test_threads_and_progress():
    reports = []
    count = tw.count_shapes("polyominoes", 16, threads=3, progress=reports.append)
    assert count == tw.count_shapes("polyominoes", 16, threads=1) == 13079255
    assert [r.fraction for r in reports] == sorted(r.fraction for r in reports)
    assert (reports[-1].fraction, reports[-1].count) == (1, count)


@pytest.mark.parametrize("holes", [True, False])
def test_a_count_can_be_stopped_or_interrupted(holes):
    before = set(threading.enumerate())
    with pytest.raises(tw.Stopped, match="shape"):
        tw.count_shapes("polyominoes", 40, holes=holes, time_limit=0.1)
    with pytest.raises(KeyboardInterrupt):
        tw.count_shapes("polyominoes", 40, holes=holes, progress=ctrl_c_once_begun())
    wait_for(lambda: set(threading.enumerate()) <= before)
