"""The word search, tile edges and shapes views, in a real browser."""

import random
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from support.pacing import AMPLE
from support.web import cell, downloaded, paint, press, searches, wait_until

import tilewright as tw
from tilewright._grids.grid import GRIDS

pytest_plugins = ["support.web"]


def letters(page):
    expect(page.get_by_role("button", name="Download PDF")).to_be_enabled()
    return "".join(page.get_by_role("article", name="Puzzle").locator("text").all_text_contents())


def test_a_word_search_from_words_to_pdf(open_view, tmp_path):
    page, title = open_view("words"), "<script>alert(1)</script>"
    words = ["<b>ox</b>", "red fox", "cat", "catalog"]
    page.get_by_label("Title").fill(title)
    page.get_by_label("Words", exact=True).fill("\n".join(words))
    page.get_by_label("Size", exact=True).fill("8x9")
    page.get_by_label("Easy").check()
    first = letters(page)
    ours = tw.solve(tw.WordSearch(words, "8x9", directions="easy"), seed=1)
    assert first == "".join(map("".join, ours.grid))
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    key = page.get_by_role("article", name="Answer key")
    expect(key.get_by_role("listitem")).to_have_text(words)
    expect(key.locator("line")).to_have_count(4)
    expect(page.locator("#words-notes")).to_contain_text("'cat' can also be read inside 'catalog'")

    press(page, "Shuffle")
    shuffled = letters(page)
    assert shuffled != first
    page.get_by_label("Paper").select_option("a4")
    page.reload()
    assert letters(page) == shuffled

    path = downloaded(page, "Download PDF", tmp_path)
    assert path.name == "script-alert-1-script.pdf"
    puzzle, answers = PdfReader(path).pages
    assert round(puzzle.mediabox.width) == 595
    assert title in puzzle.extract_text()
    assert shuffled in "".join(puzzle.extract_text().split())
    assert "Answer key" in answers.extract_text()


def test_a_word_search_that_cannot_be_made(open_view):
    page = open_view("words")
    size = page.get_by_label("Size", exact=True)
    size.fill("big")
    expect(size).to_have_accessible_description("The size must be like 15 or 12x20, not 'big'.")
    expect(page.get_by_role("button", name="Download PDF")).to_be_disabled()
    size.fill("4")
    expect(page.locator("#word-sheets")).to_contain_text("No such puzzle exists")
    press(page, "Choose a size for me")
    assert letters(page)


def test_canceling_a_word_search(open_view, page_server, monkeypatch):
    monkeypatch.setattr("tilewright._puzzles.wordsearch.view._SECONDS", AMPLE)
    page, chance = open_view("words"), random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(45)]
    page.get_by_label("Words", exact=True).fill(",".join(words))
    page.get_by_label("Size", exact=True).fill("13")
    expect(page.locator("#words-activity")).to_contain_text("Placing the words")
    press(page, "Cancel")
    expect(page.locator("#word-sheets")).to_contain_text(re.compile("Stopped.*may still be"))
    wait_until(lambda: not searches(page_server))


def test_a_tile_from_painting_to_repair(open_view, tmp_path):
    page = open_view("edges")
    side = page.get_by_label("Cells a side")
    side.fill("1")
    side.press("Enter")
    expect(side).to_have_accessible_description("A side has 2 to 32 cells.")
    side.fill("3")
    side.press("Enter")
    press(page, "Clear")
    paint(page, "tile", [(row, col) for row in (0, 1) for col in (0, 1, 2)])
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Uncolor 5 cells")
    repair = tw.TileMatch().repair("XXX/XXX/---")
    for removal in repair.removals:
        mark = "stranded" if removal.round == 1 else "later"
        expect(cell(page, "tile", removal.cell)).to_have_class(f"on {mark}")
    press(page, "Row 1, column 2")
    expect(page.locator("#why-text")).to_have_text(
        "Row 1, column 2It touches no color of another tile if the copy above is not turned."
    )

    tw.save(repair, tmp_path / "ours.svg")
    floor = downloaded(page, "SVG", tmp_path, "#floor-downloads").read_bytes()
    assert floor == (tmp_path / "ours.svg").read_bytes()
    press(page, "Turn again")
    assert downloaded(page, "SVG", tmp_path, "#floor-downloads").read_bytes() != floor

    press(page, "Apply the repair")
    expect(page.locator("#verdict")).to_contain_text("No cell is stranded")
    expect(page.locator("#tile-painter .on")).to_have_count(1)
    assert downloaded(page, "TXT", tmp_path).read_text() == "---\n-X-\n---\n"
    press(page, "Undo")
    expect(page.locator("#tile-painter .on")).to_have_count(6)


@pytest.mark.parametrize(
    ("grid", "picture", "heading", "symmetries"),
    [
        ("square", "###/.#.", "T tetromino · hinged tetromino 4", "1 mirror line"),
        ("hex", "#.#/.#", "A shape of 3 cells", "Turning by 120°, and 3 mirror lines"),
        ("triangle", ".###/.###", "Hexagon hexiamond", "Turning by 60°, and 6 mirror lines"),
        ("cube", "##/#.//#./..", "Soma P", "2 rotations, and 3 reflections"),
    ],
)
def test_painting_a_shape(open_view, grid, picture, heading, symmetries):
    page, shape = open_view("shapes"), tw.Shape.parse(picture, grid)
    page.get_by_label(grid.capitalize(), exact=True).check()
    press(page, "Clear")
    paint(page, "shape", sorted(shape.cells, key=lambda its: its[-1]))
    facts = page.locator("#shape-facts")
    expect(facts.locator("code")).to_have_text([*map(shape.label, ("free", "one-sided", "fixed"))])
    expect(facts).to_contain_text(heading)
    expect(facts).to_contain_text(f"Symmetries{symmetries}Orientations")


@pytest.mark.parametrize("grid", ["square", "hex", "triangle"])
def test_the_painter_draws_cells_where_the_library_does(open_view, grid):
    page = open_view("shapes")
    page.get_by_label(grid.capitalize(), exact=True).check()
    drawn = page.locator("#shape-painter [data-cell]").evaluate_all(
        "cells => cells.map(c => [c.dataset.cell, Array.from(c.points, p => [p.x, p.y])])"
    )
    corners = {
        tuple(map(int, key.split(","))): {(round(x, 2), round(y, 2)) for x, y in points}
        for key, points in drawn
    }
    assert len(corners) >= 60
    for one, its in corners.items():
        touching = {other for other, theirs in corners.items() if len(its & theirs) == 2}
        assert touching == set(GRIDS[grid].neighbors(one, "edges")) & corners.keys()


def test_from_a_family_to_a_sheet_and_a_tiling(open_view, tmp_path):
    page = open_view("shapes")
    gallery = page.locator("#gallery").get_by_role("button")
    expect(gallery).to_have_count(22)
    gallery.nth(17).click()
    expect(page.locator("#shape-facts")).to_contain_text("Hinged tetromino 18")
    expect(gallery.nth(17)).to_have_attribute("aria-pressed", "true")
    assert downloaded(page, "SVG", tmp_path).read_text("utf-8").count(">s") == 22

    label = page.get_by_label("A label to draw")
    label.fill("<script>")
    press(page, "Draw it")
    expect(label).to_have_accessible_description(re.compile("'<script>' is not a label"))
    label.fill(tw.Shape.parse(".###/.###", "triangle").label())
    press(page, "Draw it")
    expect(page.locator("#shape-facts")).to_contain_text("Hexagon hexiamond")

    size = page.get_by_label("Cells", exact=True)
    size.fill("9")
    size.press("Enter")
    expect(page.locator("#family-error")).to_contain_text("more than 500")
    press(page, "Undo")
    press(page, "Tile with this set")
    expect(page.get_by_role("img", name="Solution 1, with 22 pieces")).to_be_visible()
    expect(page.get_by_role("link", name="Tiling")).to_have_attribute("aria-current", "page")


@pytest.mark.parametrize("view", ["tiling", "words", "edges", "shapes"])
def test_at_tablet_width_everything_stays_within_its_card(open_view, view):
    page = open_view(view, width=768, has_touch=True)
    expect(page.locator(f"#{view}-view :is(.drawing, .sheet)").first).to_be_visible()
    overflowing = page.locator("html, .card").evaluate_all(
        "nodes => nodes.filter(n => n.scrollWidth > n.clientWidth).map(n => n.innerText)"
    )
    assert not overflowing
    if view == "tiling":
        cell(page, "board", (0, 0)).tap()
        expect(page.locator("#board-area")).to_have_text("59 cells")


@pytest.mark.parametrize("view", ["tiling", "words", "map", "edges", "shapes"])
def test_every_menu_opens_on_the_screen(open_view, view):
    page = open_view(view)
    for width in (320, 480, 699, 768):
        page.set_viewport_size({"width": width, "height": 800})
        for menu in page.locator(f"#{view}-view .menu:visible").all():
            menu.locator("summary").click()
            is_inside = """list => {
                const {left, right} = list.getBoundingClientRect();
                const {scrollWidth, clientWidth} = document.documentElement;
                return left >= 0 && right > left && Math.max(right, scrollWidth) <= clientWidth;
            }"""
            page.wait_for_function(is_inside, arg=menu.locator("> div").element_handle())
            page.keyboard.press("Escape")


def test_a_sheet_is_named_after_the_size_that_was_just_typed(open_view, tmp_path):
    page = open_view("shapes")
    expect(page.locator("#gallery").get_by_role("button")).to_have_count(22)
    page.route("**/shapes/family", lambda route: None)  # The new list never comes.
    page.get_by_label("Cells", exact=True).fill("3")
    path = downloaded(page, "SVG", tmp_path)
    assert path.read_text("utf-8").count(">s") == 5
    assert re.findall(r"\d+", path.name)[-1] == "3"


def test_the_explained_cell_stays_when_the_floor_is_turned(open_view):
    page = open_view("edges")
    last = page.locator("#stranded button").last
    last.click()
    expect(last).to_have_attribute("aria-pressed", "true")
    floor = page.locator("#floor").inner_html()
    press(page, "Turn again")
    wait_until(lambda: page.locator("#floor").inner_html() != floor)
    expect(last).to_have_attribute("aria-pressed", "true")
