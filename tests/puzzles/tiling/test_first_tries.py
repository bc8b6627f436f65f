"""What a designer tries first: usual spellings, pasted output, their own colors and names."""

import pytest
from pypdf import PdfReader

import tilewright as tw
from tilewright._draw import fonts
from tilewright._draw.marks import Line, Polygon, Text
from tilewright._draw.picture import pages_of
from tilewright._draw.sheet import Panel, sheet_pages
from tilewright._grids.grid import SQUARE


@pytest.mark.parametrize(
    ("board", "pieces", "count"),
    [
        ("3x5", ["U-pentomino", "X-pentomino", "u pentomino"], 1),
        ("3x20", "pentominos", 8),
        ("3x20x1", "solid pentominoes", 8),
        ("3x3x3", "Soma cube", 11_520),
        (tw.Shape("3x20"), "pentominoes", 8),
        (tw.Shape("##/#."), "L3", 1),
        (tw.Shape("1x2", "hex"), "dihexes", 1),
    ],
)
def test_usual_spellings(board, pieces, count):
    puzzle = tw.TilingPuzzle(board, pieces)
    assert (tw.count(puzzle), puzzle.notes) == (count, [])


@pytest.mark.parametrize("name", ["soma", "burr", "pyramid"])
def test_a_printed_solid_can_be_pasted_as_a_card(cli, name, tmp_path):
    tiling = tw.solve(tw.load(name), seed=1)
    (path := tmp_path / "p.toml").write_text(
        f'card = """\n{tiling}\n"""\n' + cli("examples", name)[1]
    )
    assert [set(each.pieces) for each in tw.solutions(tw.load(path))] == [set(tiling.pieces)]


def test_a_printed_solid_can_be_pasted_as_pieces():
    assert tw.count(tw.TilingPuzzle("3x3x3", str(tw.solve(tw.load("soma"))))) == 11_520


def test_pieces_of_a_solution_can_be_placed():
    tiling = tw.solve(tw.load("soma"))
    (found,) = tw.solutions(tw.TilingPuzzle("3x3x3", "soma", placed=tiling.pieces[1:]))
    assert set(found.pieces) == set(tiling.pieces)


@pytest.mark.parametrize("width", [1, 2])
def test_pieces_numbered_past_nine(width):
    row = " ".join(f"{number:{width}}" for number in range(1, 13))
    tiling = tw.solve(tw.TilingPuzzle("4x6", f"{row}\n{row}"))
    assert {(p.name, len(p.cells)) for p in tiling.pieces} == {(f"{k}", 2) for k in range(1, 13)}


def test_messages_name_the_cure(cli, tmp_path):
    with pytest.raises(tw.InputError, match="`#` is for one `shape`"):
        tw.TilingPuzzle("3x5", ["###/#.#", ".#./###/.#.", "###/#.#"])
    (path := tmp_path / "p.toml").write_text('board = "3x3"\n[[piece]]\nname = "X"\ngaps = 4\n')
    assert "move it above the first [[piece]]" in cli("count", path)[2]
    assert "`export` writes the puzzle" in cli("solve", "soma", "-o", "soma.stl")[2]


@pytest.mark.parametrize("board", ["2x2", "2x2x1"])
def test_outlines_show_between_black_pieces(board):
    puzzle = tw.TilingPuzzle(board, [{"name": "domino", "count": 2, "color": "black"}])
    (page,) = pages_of([tw.solve(puzzle)], None)
    inks = {m.color for m in page.marks if isinstance(m, Line)}
    inks |= {m.outline for m in page.marks if isinstance(m, Polygon) and m.fill == "#000000"}
    assert any(min(bytes.fromhex(ink[1:])) > 128 for ink in inks)


def test_a_long_title_stays_on_small_paper():
    title = "Putting it together (level 12.1.1.3.1.1.2.1.1.4.1.2)"
    (page,) = sheet_pages([Panel(SQUARE, [[(0, 0)]], "", "")], title, "5x8")
    (text,) = (mark for mark in page.marks if isinstance(mark, Text) and mark.text)
    assert 200 < text.size * fonts.text_width(title, text.fonts, True) < page.width


def test_instructions_print_a_name_or_say_that_they_cannot(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_system_fonts", list)

    def instructions(name):
        pieces = (f'[[piece]]\nname = "{name}{k}"\nshape = "##"\n' for k in "12")
        (tmp_path / "p.toml").write_text('board = "2x2"\n' + "".join(pieces), "utf-8")
        return cli("solve", tmp_path / "p.toml", "--apart", "-o", tmp_path / "p.pdf")

    assert instructions("א")[0] == 0  # The monospaced font lacks it.
    assert "א" in PdfReader(tmp_path / "p.pdf").pages[0].extract_text()
    status, _, message = instructions("柱")
    assert status == 2 and "no installed font has '柱'" in message and "--font" not in message
