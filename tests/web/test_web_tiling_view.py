"""The tiling view, in a real browser."""

import re

import pytest
from playwright.sync_api import expect
from support import SAMPLES
from support.pacing import AMPLE
from support.web import (
    cell,
    downloaded,
    expect_count,
    expect_solution,
    open_text,
    paint,
    press,
    searches,
    start_from,
    wait_until,
)

import tilewright as tw
from tilewright._puzzles.tiling import view_solving

pytest_plugins = ["support.web"]

SAMPLE = SAMPLES / "v1-tiling.toml"
ENDLESS = 'board = "30x30"\npieces = "hexominoes"\ncount = "any"'
# Each piece is used once, so parity forbids it; but the optional cell hides that from the notes.
HOPELESS = f'board = "{"/".join(["#" * 14] * 15)}/./?"\npieces = "hexominoes"'


@pytest.fixture
def hopeless(monkeypatch):
    """Keep to the plain search, since a coloring argument settles that puzzle at once."""
    monkeypatch.setattr("tilewright._engine.strategy._OPENING_WORK", 10**15)
    monkeypatch.setattr(view_solving, "SOLVE_SECONDS", AMPLE)
    return HOPELESS


@pytest.fixture
def page(open_view):
    return open_view("tiling")


def test_from_the_first_screen_to_a_picture(page, tmp_path):
    expect_solution(page, 1)
    press(page, "Next solution")
    press(page, "Next solution")
    press(page, "Previous solution")
    expect_solution(page, 2)
    _, second = tw.solutions(tw.load("pentominoes-6x10"), limit=2)
    tw.save(second, tmp_path / "ours.svg")
    assert downloaded(page, "SVG", tmp_path).read_bytes() == (tmp_path / "ours.svg").read_bytes()
    assert downloaded(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")

    expect_count(page, 9356)
    page.get_by_label("Which solutions are the same").select_option("symmetry")
    expect(page.locator("#count-result .number")).to_have_count(0)
    expect_solution(page, 1)
    page.get_by_label("Solution number").fill("5000")
    page.keyboard.press("Enter")
    expect_solution(page, 2339)
    expect(page.locator("#solution-total")).to_have_text("of 2,339")
    expect(page.get_by_label("Next solution")).to_be_disabled()


@pytest.mark.parametrize(
    ("choice", "grid", "board", "piece"),
    [
        ("Squares", "square", [(r, c) for r in (-1, 0) for c in (0, 1, 2)], [(1, 1), (1, 2)]),
        ("Hexagons", "hex", [(0, 0), (1, 0), (0, 1), (-1, 1)], [(0, 1), (1, 1)]),
        ("Triangles", "triangle", [(0, 0, 0), (0, 0, 1), (1, 0, 0), (1, 0, 1)], [(0, 1, 0)]),
        ("Cubes", "cube", [(1, c, z) for z in (0, 1, 2) for c in (0, 1)], [(1, 1, 0), (1, 1, 1)]),
    ],
)
def test_painting_a_puzzle(page, tmp_path, choice, grid, board, piece):
    start_from(page, choice)
    paint(page, "board", board)
    press(page, "Draw a piece")
    paint(page, "piece", piece)
    expect(page.locator("#solution")).to_contain_text("The areas differ")
    page.get_by_label("Copies of A").fill("any")
    press(page, "Solve")
    expect_solution(page, 1)
    count = tw.count(tw.TilingPuzzle(board, [piece], grid=grid, count="any"))
    expect_count(page, count)
    assert tw.count(tw.load(downloaded(page, "Save", tmp_path))) == count > 0


def test_a_drag_a_size_a_set_and_undo(page):
    start_from(page, "Squares")
    cell(page, "board", (0, 0)).drag_to(cell(page, "board", (0, 5)))
    expect(page.locator("#board-area")).to_have_text("6 cells")
    cell(page, "board", (0, 4)).drag_to(cell(page, "board", (0, 5)))
    expect(page.locator("#board-area")).to_have_text("4 cells")
    page.get_by_label("Size of a new board").fill("4x5")
    press(page, "Set size")
    expect(page.locator("#board-area")).to_have_text("20 cells")
    page.get_by_text("Add a set", exact=True).click()
    press(page, "Tetrominoes")
    press(page, "Solve")
    expect(page.locator("#solution")).to_contain_text("No solution existsCheckerboard parity")

    press(page, "Edit pieces")
    page.get_by_label("Copies of T").fill("0")
    page.get_by_label("May stay empty").check()
    cell(page, "board", (0, 0)).drag_to(cell(page, "board", (3, 0)))
    shapes = [shape for shape in tw.shapes("polyominoes", 4) if shape.name != "T tetromino"]
    expect_count(page, tw.count(tw.TilingPuzzle("/".join(["?####"] * 4), shapes)))
    for _ in range(3):
        page.keyboard.press("Control+z")
    expect(page.get_by_role("group", name="tetrominoes")).to_be_visible()


def test_by_keyboard_alone(page):
    def tab_to(target, key="Tab"):
        for _ in range(40):
            page.keyboard.press(key)
            if target.evaluate("node => node === document.activeElement"):
                return
        pytest.fail("the keyboard does not reach it")

    def choose(menu, name):
        tab_to(page.get_by_text(menu, exact=True))
        page.keyboard.press("Enter")
        tab_to(page.get_by_role("button", name=name, exact=True))
        page.keyboard.press("Enter")

    choose("Start from", "Hexagons")
    tab_to(page.get_by_role("application", name="The board"))
    for key in ["Space", "ArrowRight", "Space", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    choose("Add a set", "Trihexes")
    tab_to(page.get_by_label("Copies of each"))
    page.keyboard.type("0-1")
    tab_to(page.locator("#solve"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Solution 1, with 1 piece")).to_be_visible()


def test_a_file_is_opened_edited_and_saved(page, tmp_path):
    text = SAMPLE.read_text("utf-8")
    open_text(page, text)
    expect(page.locator("#file-note")).to_contain_text("comments will not be in a saved copy")
    expect_count(page, tw.count(tw.load(SAMPLE)))
    press(page, "Edit piece L")
    page.get_by_label("Name", exact=True).fill("<script>alert(1)</script>")
    expect(page.locator("#placed")).to_contain_text("<script>alert(1)</script> is placed")
    saved = downloaded(page, "Save", tmp_path)
    (tmp_path / "ours.toml").write_text(text.replace('"L"', '"<script>alert(1)</script>"'))
    assert saved.name == "mine.toml"
    assert set(tw.solutions(tw.load(saved))) == set(tw.solutions(tw.load(tmp_path / "ours.toml")))


def test_errors_stand_beside_their_cause(page):
    open_text(page, 'board = "##/#!"\npieces = "dominoes"', "<script>.toml")
    expect(page.locator("#file-error")).to_contain_text(
        "<script>.toml: the board: line 2, column 2"
    )
    expect_solution(page, 1)

    size = page.get_by_label("Size of a new board")
    size.fill("six")
    press(page, "Set size")
    expect(size).to_have_accessible_description("A size is like 6x10, not 'six'.")
    copies = page.get_by_label("Copies of each")
    copies.fill("lots")
    expect(copies).to_have_accessible_description(re.compile("A count is a number.*'lots'"))
    press(page, "Save")
    expect(page.locator("#file-error")).to_contain_text("Not saved")
    copies.fill("")
    expect(copies).to_have_attribute("aria-invalid", "false")

    open_text(page, 'board = "###.#"\npieces = "dominoes"\ncount = 2')
    expect(cell(page, "board", (0, 4))).to_have_class("on stranded")


def test_cancel_stops_a_count_and_gives_no_total(page, page_server):
    open_text(page, ENDLESS)
    expect(page.locator("#board-area")).to_have_text("900 cells")
    press(page, "Count")
    expect(page.locator("#count-activity")).to_contain_text("so far")
    press(page.locator("#count-activity"), "Cancel")
    expect(page.locator("#count-result")).to_contain_text(
        re.compile("Canceled.*total is not known")
    )
    expect(page.locator("#count-result .number")).to_have_count(0)
    wait_until(lambda: not searches(page_server))


def test_a_stopped_search_is_not_called_impossible(page, page_server, hopeless, monkeypatch):
    open_text(page, hopeless)
    expect(page.locator("#solve-activity")).to_contain_text("Searching")
    press(page, "Cancel")
    expect(page.locator("#solution")).to_have_text("StoppedThere may still be a solution.")
    wait_until(lambda: not searches(page_server))
    monkeypatch.setattr(view_solving, "SOLVE_SECONDS", 0.1)
    press(page, "Solve")
    expect(page.locator("#solution")).to_contain_text(re.compile("time limit.*may still be"))


@pytest.mark.parametrize("end", ["close", "edit"])
def test_a_search_ends_when_nobody_waits_for_it(page, page_server, hopeless, end):
    open_text(page, hopeless)
    expect(page.locator("#solve-activity")).to_contain_text("Searching")
    wait_until(lambda: searches(page_server) == 1)
    page.close() if end == "close" else paint(page, "board", [(0, 0)])
    wait_until(lambda: not searches(page_server))


def test_a_count_above_two_to_the_53(page, monkeypatch):
    monkeypatch.setattr(tw, "count", lambda *_, **__: 2**100 + 1)
    expect_count(page, 2**100 + 1)
    page.reload()
    expect(page.locator("#count-result .number")).to_have_text(f"{2**100 + 1:,}")
    expect(page.locator("#solution-total")).to_have_text(f"of {2**100 + 1:,}")


def test_a_reload_loses_nothing(page):
    start_from(page, "The Soma cube")
    expect(page.get_by_role("img", name="with 7 pieces")).to_be_visible()
    press(page, "Next solution")
    expect_solution(page, 2)
    page.reload()
    expect_solution(page, 2)
    press(page, "Next solution")
    expect_solution(page, 3)

    paint(page, "board", [(0, 0, 3)])
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("#board-area")).to_have_text("28 cells")
    start_from(other, "Triangles")
    page.reload()
    expect(page.locator("#board-area")).to_have_text("28 cells")


def test_a_server_that_is_gone(page):
    page.route("**/api/**", lambda route: route.abort())
    press(page, "Count")
    expect(page.locator("#count-error")).to_contain_text("The server does not answer")


def test_a_download_waits_for_the_number_that_was_typed(page, tmp_path):
    page.get_by_label("Solution number").fill("3000")
    path = downloaded(page, "SVG", tmp_path)
    *_, wanted = tw.solutions(tw.load("pentominoes-6x10"), limit=3000)
    tw.save(wanted, tmp_path / "ours.svg")
    assert path.name == "pentominoes-6x10-3000.svg"
    assert path.read_bytes() == (tmp_path / "ours.svg").read_bytes()
    page.get_by_label("Solution number").fill("6000")
    press(page, "Next solution")
    expect_solution(page, 6001)


def test_layers_have_the_same_numbers_in_the_painter_the_solution_and_the_download(page, tmp_path):
    open_text(page, 'board = [[0, 0, 2], [0, 1, 2], [0, 1, 3]]\npieces = "monocubes"\ncount = 3')
    expect(page.locator("#solution figcaption")).to_have_text(["Layer 2", "Layer 3"])
    expect(page.locator("#board-painter figcaption")).to_have_text([f"Layer {k}" for k in "234"])
    assert re.findall(r"layer (\d)", downloaded(page, "SVG", tmp_path).read_text()) == ["2", "3"]


def test_the_reason_for_no_solution_stays(page):
    open_text(page, 'board = "4x5"\npieces = "tetrominoes"')
    expect(page.locator("#solution")).to_contain_text("No solution exists")
    expect_count(page, 0)
    choose = page.get_by_label("Which solutions are the same").select_option
    for step in (lambda: choose("symmetry"), lambda: press(page, "Undo"), page.reload):
        step()
        expect(page.locator("#solution")).to_contain_text("No solution existsCheckerboard parity")
        expect(page.locator("#count-result")).to_contain_text("0Checkerboard parity")


def test_the_brush_paints_what_it_shows_after_back(page):
    page.get_by_label("May stay empty").check()
    page.goto(page.url.replace("#tiling", "icon.svg"))
    page.go_back()
    expect_solution(page, 1)
    paint(page, "board", [(-1, 0)])
    shown = page.locator("#brush :checked").input_value()
    expect(cell(page, "board", (-1, 0))).to_have_class(shown)
