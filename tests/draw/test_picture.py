"""`Picture`, as text, in a terminal and as an image."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from rich.console import Console

import tilewright as tw

CELLS = {
    "square": [(0, 0), (0, 1), (1, 0)],
    "hex": [(0, 0), (0, 1), (1, 0)],
    "triangle": [(0, 0, 0), (0, 0, 1), (1, 0, 0)],
    "cube": [(0, 0, 0), (0, 1, 0), (0, 0, 1)],
}
COLORS = {"gold": (255, 215, 0), "#0000FF": (0, 0, 255), "#f00": (255, 0, 0)}


def texts(svg):
    nodes = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return ["".join(node.itertext()) for node in nodes]


def in_terminal(picture):
    console = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor", width=200)
    console.print(picture)
    return console.file.getvalue()


def lettered(grid):
    picture = tw.Picture(grid)
    for cell, text, color in zip(CELLS[grid], "ABC", COLORS, strict=True):
        picture.cell(cell, text, color)
    return picture


@pytest.mark.parametrize("grid", CELLS)
def test_every_grid_in_every_form(grid, tmp_path):
    picture = lettered(grid)
    plain = picture._repr_svg_()
    picture.outline(CELLS[grid][:2])
    assert picture._repr_svg_().count("<path") > plain.count("<path")
    for suffix in ("svg", "png", "pdf", "txt"):
        tw.save(picture, tmp_path / f"p.{suffix}")
    for shown in (
        texts(picture._repr_svg_()),
        texts((tmp_path / "p.svg").read_text()),
        list(PdfReader(tmp_path / "p.pdf").pages[0].extract_text()),
        str(picture).split(),
    ):
        assert [shown.count(letter) for letter in "ABC"] == [1, 1, 1]
    assert (tmp_path / "p.txt").read_text() == f"{picture}\n"
    with Image.open(tmp_path / "p.png") as image:
        areas = {color: area for area, color in image.convert("RGB").getcolors(1 << 24)}
    assert all(areas.get(color, 0) > 100 for color in COLORS.values())


def test_rows_go_down_and_columns_across(tmp_path):
    tw.save(lettered("square"), tmp_path / "p.png")
    with Image.open(tmp_path / "p.png") as image:
        pixels = np.asarray(image.convert("RGB"))
    a, b, c = (np.argwhere((pixels == color).all(2)).mean(0) for color in COLORS.values())
    assert b[1] - a[1] > 10 * abs(b[0] - a[0]) and c[0] - a[0] > 10 * abs(c[1] - a[1])


@pytest.mark.parametrize("grid", CELLS)
def test_text_has_the_layout_of_a_shape(grid):
    picture, shape = tw.Picture(grid), tw.Shape(CELLS[grid], grid)
    for cell in shape.cells:
        picture.cell(cell, color="red")
    assert str(picture).count("#") == 3
    if grid != "cube":
        rows = [line.count("#") for line in str(shape).splitlines()]
        assert [line.count("#") for line in str(picture).splitlines()] == rows


def test_text():
    picture = tw.Picture()
    picture.cell((-1, -1), 0)
    picture.cell((-1, 0), "猫")
    picture.cell((0, -1), color="red")
    picture.cell((0, 1))
    assert str(picture).splitlines() == [" 0 猫", " #     ."]
    assert str(lettered("cube")) == "A B | C"


def test_an_outline_in_text():
    picture = lettered("square")
    picture.outline([(0, 0), (0, 1)])
    assert str(picture).splitlines() == ["+-----+", "| A B |", "+-----+", "  C"]


def test_a_cell_keeps_what_is_not_changed():
    picture = tw.Picture()
    picture.cell((0, 0), "A", "red")
    picture.cell((0, 0), color="gold")
    assert str(picture) == "A"
    picture.cell((0, 0), "B")
    picture.outline([(0, 0)])
    svg = picture._repr_svg_()
    assert texts(svg) == ["B"] and "#ffd700" in svg and "#ff0000" not in svg
    assert "48;2;255;215;0" in in_terminal(picture)


@pytest.mark.parametrize("grid", CELLS)
def test_an_empty_picture(grid, tmp_path):
    assert str(tw.Picture(grid)) == ""
    assert tw.Picture(grid)._repr_svg_() is None
    with pytest.raises(tw.InputError, match="to draw"):
        tw.save(tw.Picture(grid), tmp_path / "p.svg")


@pytest.mark.parametrize(
    "text", ["<script>x</script>", "a&amp;b", "]]>-->", "$x^2$", r"$\bad{$", "[red]x[/]", ":smile:"]
)
@pytest.mark.parametrize("color", [None, "gold"])
def test_a_text_stays_text(text, color):
    picture = tw.Picture()
    picture.cell((0, 0), text, color)
    assert texts(picture._repr_svg_()) == [text]
    assert str(picture) == text and text in in_terminal(picture)


@pytest.mark.parametrize("control", ["\x1b[2J", "\x9b2J", "\n", "\r", "\0", "\u202e", "\ud800"])
def test_a_text_controls_no_terminal(control):
    picture = tw.Picture()
    picture.cell((0, 0), f"a{control}b", "gold")
    shown = re.sub(r"\x1b\[[0-9;]*m", "", in_terminal(picture)).removesuffix("\n")
    for text in (str(picture), shown.rstrip(), *texts(picture._repr_svg_())):
        assert text.isprintable() and (text[0], text[-1]) == ("a", "b")


@pytest.mark.parametrize(
    "color", ["glod", "", "#12", "#gggggg", 7, (1, 2, 3), 'red" onload="x', "rgb(300,0,0)"]
)
def test_a_bad_color_is_refused_and_draws_nothing(color):
    picture = tw.Picture()
    with pytest.raises(tw.InputError, match="not a color"):
        picture.cell((0, 0), "A", color)
    assert str(picture) == ""


@pytest.mark.parametrize(
    "cell", [(0,), (0, 0, 0), (0.5, 0), ("0", "0"), "00", 3, None, (10**30, 0)]
)
def test_a_bad_cell_is_refused(cell):
    picture = tw.Picture()
    with pytest.raises(tw.InputError):
        picture.cell(cell)
    with pytest.raises(tw.InputError):
        picture.outline([(0, 0), cell])
    assert str(picture) == ""


def test_other_mistakes(tmp_path):
    with pytest.raises(tw.InputError, match="hex"):
        tw.Picture("hexx")
    with pytest.raises(tw.InputError, match="60 characters"):
        tw.Picture().cell((0, 0), "x" * 61)
    with pytest.raises(tw.InputError):
        tw.Picture("cube").cell((0, 0))
    with pytest.raises(tw.InputError, match="must return a Picture"):
        tw.save(type("Answer", (), {"picture": lambda _: None})(), tmp_path / "p.svg")
    assert not list(tmp_path.iterdir())


def test_columns_are_equally_wide_between_uneven_outlines():
    picture = tw.Picture()
    picture.outline([(0, 0)])
    picture.outline([(0, 1), (0, 2)])
    assert str(picture).splitlines() == ["+---+---+---+", "| . | .   . |", "+---+---+---+"]
