"""Playing a tiling puzzle and making it, in a real browser."""

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from support.documents import ONE_OF_EACH, PAIR, xml
from support.web import downloaded, expect_count, open_text, paint, press

import tilewright as tw

pytest_plugins = ["support.web"]


@pytest.fixture
def page(open_view):
    return open_view("tiling")


def test_laying_pieces_and_asking_for_hints(page, tmp_path):
    open_text(page, 'board = "2x3"\npieces = [{name = "D", shape = "##", count = 3}]')
    expect(page.locator("#board-area")).to_have_text("6 cells")
    said = page.locator("#hint-text")
    page.get_by_label("Lay a piece").check()
    paint(page, "board", [(0, 0), (1, 1)])
    press(page, "Lay it")
    expect(said).to_have_text("No piece can lie on those cells.")
    paint(page, "board", [(1, 1), (0, 1)])
    press(page, "Lay it")
    expect(page.locator("#placed li")).to_have_count(1)
    paint(page, "board", [(1, 1), (1, 2)])
    press(page, "Lay it")
    expect(page.locator("#placed li")).to_have_count(2)
    press(page, "Hint")
    expect(said).to_have_text("This can no longer be finished.")
    press(page, "Undo")
    for placed in (2, 3):
        press(page, "Hint")
        expect(page.locator("#placed li")).to_have_count(placed)
        expect(said).to_have_text("Piece D must go here.")
    press(page, "Hint")
    expect(said).to_have_text("The puzzle is solved.")
    expect_count(page, 1)
    laid = {piece.cells for piece in tw.solve(tw.load(downloaded(page, "Save", tmp_path))).pieces}
    assert laid == {((0, 0), (0, 1)), ((1, 0), (1, 1)), ((0, 2), (1, 2))}


def test_challenge_cards(page, tmp_path):
    page.get_by_label("Challenges").fill("2")
    page.get_by_label("Sheets to print on").select_option("letter")
    pages = PdfReader(downloaded(page, "Download cards", tmp_path)).pages
    text = "".join(each.extract_text() for each in pages)
    assert ["Challenge 2" in text, "Challenge 3" in text] == [True, False]
    assert round(pages[0].mediabox.width) == 612
    paint(page, "board", [(0, 0)])
    press(page, "Download cards")
    expect(page.locator("#make-error")).to_have_text("There is no solution, and so no challenge.")


def test_files_to_print_to_cut_and_for_burrtools(page, tmp_path):
    choose = page.get_by_label("What to download").select_option
    page.get_by_label("Cell, mm").fill("12.5")
    page.get_by_label("Clearance, mm").fill("0.4")
    for suffix in ("stl", "3mf", "dxf", "svg"):
        choose(suffix)
        tw.save(tw.load("pentominoes-6x10"), ours := tmp_path / f"p.{suffix}", cell=12.5, gap=0.4)
        assert downloaded(page, "Download file", tmp_path).read_bytes() == ours.read_bytes()
    choose("pdf")
    assert "board" in PdfReader(downloaded(page, "Download file", tmp_path)).pages[0].extract_text()
    choose("xmpuzzle")
    assert tw.count(tw.load(downloaded(page, "Download file", tmp_path)), up_to="symmetry") == 2339


def test_only_those_that_come_apart(page, tmp_path, ample_hints):
    ring = '{name = "O", shape = "###/#.#/###"}'
    open_text(page, f'board = "3x3"\npieces = [{ring}, "monominoes"]')
    expect_count(page, 1)
    page.get_by_label("Only those that come apart").check()
    expect(page.locator("#solution")).to_contain_text("cannot be slid apart")
    expect_count(page, 0)

    open_text(page, f'board = "3x3x1"\npieces = [{ring}, "monocubes"]')
    picture = page.get_by_role("img", name="Solution 1,")
    expect(picture).to_be_visible()
    page.get_by_label("Only those that come apart").check()
    expect(page.locator("#solution")).to_contain_text("Level 1.")
    views = [picture.inner_html()]
    press(page, "Play")
    expect(page.locator(".moves")).to_have_text("PlayMove 1 of 1")
    views.append(picture.inner_html())
    page.get_by_label("Moves made").press("Home")
    assert picture.inner_html() == views[0]
    picture.press("ArrowLeft")
    assert len({*views, picture.inner_html()}) == 3
    page.get_by_label("Sheets to print on").select_option("letter")
    (sheet,) = PdfReader(downloaded(page, "PDF", tmp_path)).pages
    assert "Putting it together (level 1)" in sheet.extract_text()
    assert round(sheet.mediabox.width) == 612


def test_gaps_wrap_and_a_color(page, tmp_path):
    open_text(page, 'board = "1x5"\npiece = [{name = "D", shape = "##", count = 2, cost = 3}]')
    expect(page.locator("#board-area")).to_have_text("5 cells")
    page.get_by_label("Gaps").fill("1")
    expect_count(page, 3)
    page.locator("#wrap").select_option("horizontal")
    expect_count(page, 5)
    press(page, "Edit piece D")
    page.get_by_label("Color", exact=True).fill("#123456")
    press(page, "Solve")
    expect(page.locator('#solution [fill="#123456"]').first).to_be_attached()
    saved = downloaded(page, "Save", tmp_path)
    assert "cost = 3" in saved.read_text()
    assert tw.count(tw.load(saved)) == 5
    page.get_by_label("Cost").fill("2.5")
    page.get_by_label("Group").fill("2")
    assert {"cost = 2.5", "group = 2"} <= {
        *downloaded(page, "Save", tmp_path).read_text().split("\n")
    }


def test_spheres_and_prisms(page, tmp_path):
    open_text(page, 'board = "tetrahedron 2"\npieces = "dominoes"\ncount = 2')
    expect_count(page, 3)
    expect(page.locator("#board-size")).to_have_value("tetrahedron 2")
    expect(page.locator("#solution figure")).to_have_count(2)
    paint(page, "board", [(0, 0, 0), (0, 1, 0)])
    page.get_by_label("Copies of each").fill("3")
    expect_count(page, 6)
    assert tw.count(tw.load(downloaded(page, "Save", tmp_path))) == 6

    open_text(page, 'board = "1x1x2"\npieces = "diamonds"\ncount = 2')
    expect_count(page, 1)
    paint(page, "board", [(0, 0, 2, 0), (0, 0, 2, 1)])
    expect(page.locator("#board-area")).to_have_text("6 cells")
    page.get_by_label("Only those that come apart").check()
    press(page, "Solve")
    expect(page.locator("#solution")).to_contain_text("slide on the cube and square grids")


@pytest.mark.parametrize(
    ("text", "rule", "count"),
    [
        (xml(["#1", "##", "#2##1"], ONE_OF_EACH, PAIR), "The coloring of cells", 1),
        (
            xml(["#", "+++"], '<shape id="0" min="0" max="3"/>', attributes='maxHoles="1"'),
            "The limit on holes",
            4,
        ),
    ],
    ids=["colors", "holes"],
)
def test_rules_that_only_burrtools_has(page, tmp_path, text, rule, count):
    (tmp_path / "given.xmpuzzle").write_text(text)
    page.locator("#open-file").set_input_files(tmp_path / "given.xmpuzzle")
    expect(page.locator("#file-note")).to_contain_text(f"{rule} holds here")
    expect_count(page, count)
    assert tw.count(tw.load(downloaded(page, "Save", tmp_path))) > count
    expect(page.locator("#file-note")).to_contain_text(f"{rule} is not in the TOML file")
    page.get_by_label("What to download").select_option("xmpuzzle")
    assert tw.count(tw.load(downloaded(page, "Download file", tmp_path))) == count
