"""The tile edges view's size and downloads, in a real browser."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from support.web import downloaded, paint, press

pytest_plugins = ["support.web"]


def resize(page, side):
    page.get_by_label("Cells a side").fill(str(side))
    page.get_by_label("Cells a side").press("Enter")


def test_shrinking_says_what_it_leaves_out_and_keeps_it(open_view):
    page = open_view("edges")
    press(page, "Clear")
    paint(page, "tile", [(1, 1), (2, 4), (6, 0)])
    resize(page, 3)
    note, painted = page.locator("#tile-outside"), page.locator("#tile-painter .on")
    expect(note).to_contain_text("leaves out 2 colored cells. A side of 7")
    expect(painted).to_have_count(1)
    page.reload()
    resize(page, 5)
    expect(note).to_contain_text("leaves out 1 colored cell.")
    resize(page, 7)
    expect(note).to_be_empty()
    expect(painted).to_have_count(3)


def test_the_repaired_tile_at_a_scale(open_view, tmp_path):
    page = open_view("edges")
    resize(page, 4)
    press(page, "Clear")
    paint(page, "tile", [(0, 0), (1, 2)])
    repaired = np.full((4, 4), 255)
    repaired[1, 2] = 0
    for scale in (32, 1):
        with Image.open(downloaded(page, "PNG", tmp_path, "#tile-downloads")) as image:
            assert np.array_equal(image, np.kron(repaired, np.ones((scale, scale))))
        page.get_by_label("PNG size").select_option(label="4 × 4")
