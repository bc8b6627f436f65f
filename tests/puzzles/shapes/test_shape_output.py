"""The commands `label` and `shapes`, and pictures."""

import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader
from rich.console import Console

import tilewright as tw
from tilewright._draw.backend import svg_or_none
from tilewright._draw.marks import PALETTE, Page, Text
from tilewright._draw.terminal import show_gallery
from tilewright._puzzles.shapes.shape import panel_of


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_label_prints_a_line_for_each_shape(cli):
    Path("t.txt").write_bytes("###\r\n.#.\r\n".encode("utf-16"))
    Path("labels.txt").write_text("h1x2-c\n\ns3x2-b8\n")
    status, out, err = cli("label", "t.txt", "labels.txt", "--", "-X-X")
    assert (status, out.split()) == (0, ["s2x3-e8", "h1x2-c", "s2x3-e8", "s1x3-a"])
    assert "the T tetromino (hinged tetromino 4) has the label s2x3-e8" in err
    assert "s1x3-a is disconnected" in err
    assert json.loads(cli("label", "#./.#", "--kind", "fixed", "--json")[1]) == {
        "label": "s2x2-9",
        "grid": "square",
        "cells": [[0, 0], [1, 1]],
        "name": None,
        "number": None,
        "connected_by": "corners",
        "holes": 0,
        "symmetries": 4,
    }


def test_shapes_lists_and_counts(cli):
    assert len(set(cli("shapes", "polykings", 4)[1].splitlines())) == 22
    assert cli("shapes", "polyominoes", 7, "--count", "--no-holes") == (0, "107\n", "")
    assert cli("shapes", "polyominoes", 30, "--count", "--time-limit", 0.1)[:2] == (3, "")
    assert cli("shapes", "polyominoes", 30, "--time-limit", 0.1)[0] == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("label ##/#?", "'##/#?': line 2, column 2"),
        ("label missing.txt", "no such file"),
        ("label s2x3-e", "not a label"),
        ("label ...", "empty"),
        ("shapes hinged 0", "from 1 to 40"),
        ("shapes blobs 3", "the family must be"),
        ("shapes hinged 3 -o out.gif", "saved as"),
        ("shapes hinged 12 -o out.svg", "limit for a sheet"),
    ],
)
def test_bad_input(cli, line, message):
    status, out, err = cli(*line.split())
    assert (status, out, list(Path().iterdir())) == (2, "", [])
    assert message in err


def test_the_sheet_of_the_22(cli):
    assert cli("shapes", "hinged", 4, "-o", "sheet.svg") == (0, "", "")
    shown = texts(Path("sheet.svg").read_text())
    assert set(cli("shapes", "hinged", 4)[1].split()) < set(shown)
    assert [text.split()[0] for text in shown[1::2]] == [str(n) for n in range(1, 23)]


def test_a_png_shows_the_cells(tmp_path):
    tw.save(tw.Shape("#.#/###"), tmp_path / "u.png")
    with Image.open(tmp_path / "u.png") as image:
        pixels = {color: count for count, color in image.convert("RGB").getcolors(10**6)}
    cell = (36 * 150 / 72) ** 2
    assert pixels[tuple(bytes.fromhex(PALETTE[0][1:]))] / cell == pytest.approx(4.75, abs=0.25)


def test_a_pdf_gets_more_pages_and_the_same_bytes_each_time(tmp_path):
    for name in ("a.pdf", "b.pdf"):
        tw.save(tw.shapes("polycubes", 6), tmp_path / name)
    data = (tmp_path / "a.pdf").read_bytes()
    assert data == (tmp_path / "b.pdf").read_bytes()
    assert data.count(b"/Type /Page ") > 1


def test_a_notebook_gets_svg_and_text_stays_text():
    assert texts(tw.Shape("###/.#./.#.")._repr_svg_()) == ["T pentomino", "s3x3-e90"]
    risky = "<script>$x^2$ & </text>"
    assert texts(svg_or_none(lambda: Page(100, 100, [Text(50, 50, risky, 8)]))) == [risky]


def test_the_terminal_gallery():
    screen = io.StringIO()
    found = [tw.Shape(".##/.#", "triangle"), tw.Shape("#//##", "cube"), tw.Shape("#.#", "hex")]
    show_gallery([panel_of(shape, "fixed") for shape in found], Console(file=screen, width=30))
    assert [line.split() for line in screen.getvalue().splitlines() if line] == [
        ["▲▼"],
        ["▼", "██", "│", "████"],
        ["t2x2-68", "c2x1x2-b"],
        ["Soma", "V"],
        ["●", "●"],
        ["h1x2-c"],
    ]


def test_sheets_are_on_the_chosen_paper(cli, tmp_path):
    cli("shapes", "polyominoes", 3, "-o", "a.pdf", "--paper", "letter")
    cli("label", "##", "-o", "b.pdf", "--paper", "letter")
    tw.save(tw.Shape("##"), tmp_path / "c.pdf", paper="letter")
    for name in "abc":
        assert PdfReader(tmp_path / f"{name}.pdf").pages[0].mediabox[2:] == [612, 792]
