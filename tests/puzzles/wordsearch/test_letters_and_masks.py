"""Letters of several characters, accents, and the outlines of grids."""

import json
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

import tilewright as tw
from bench.word_lists import ELEMENTS, broken_promises
from tilewright._puzzles.wordsearch.masks import SHAPES

WELSH = "a b c ch d dd e f ff g ng h i j l ll m n o p ph r rh s t th u w y"


def make(words, size=None, **settings):
    puzzle = tw.solve(tw.WordSearch(words, size, **settings), seed=1, time_limit=120)
    placed = [([puzzle.grid[r][c] for r, c in e.cells], e.cells) for e in puzzle.words]
    assert broken_promises(puzzle.grid, placed) == []
    return puzzle, [" ".join(letters) for letters, _ in placed]


def picture(grid):
    return ["".join("#" if cell else "." for cell in row) for row in grid]


@pytest.mark.parametrize(
    "alphabet", [WELSH, WELSH.split(), WELSH.upper().replace(" ", ","), "ll ch dd ff"]
)
def test_welsh(alphabet):
    puzzle, cells = make("llaeth,bach,ffordd,mynydd", alphabet=alphabet)
    first = "LL A E TH" if len(alphabet) > 20 else "LL A E T H"
    assert cells == [first, "B A CH", "FF O R DD", "M Y N Y DD"]
    assert len({cell for row in puzzle.grid for cell in row}) > 10


@pytest.mark.parametrize(
    ("words", "settings", "cells"),
    [
        (
            "Ban·gor,pen gwyn,llong",
            {"alphabet": WELSH},
            ["B A N G O R", "P E N G W Y N", "LL O NG"],
        ),
        ("dzsungel", {"alphabet": "a e dz dzs zs", "case": "lower"}, ["dzs u n g e l"]),
        ("c’hoar", {"alphabet": "a e ch c'h"}, ["C'H O A R"]),
        ("abcde", {"alphabet": "abc def"}, ["A B C D E"]),
        (
            "año,camión,pingüino",
            {"strip_accents": True},
            ["A Ñ O", "C A M I O N", "P I N G U I N O"],
        ),
        ("AÑO,ANO", {"strip_accents": True, "case": "lower"}, ["a ñ o", "a n o"]),
        ("blå,äpple,idé", {"strip_accents": True}, ["B L Å", "Ä P P L E", "I D E"]),
        ("Bär,Öl", {"strip_accents": True}, ["B A R", "O L"]),
        ("kış,göz,kâr", {"strip_accents": True}, ["K I Ş", "G Ö Z", "K A R"]),
        ("їжак,ёж", {"strip_accents": True}, ["Ї Ж А К", "Е Ж"]),
        ("żółw", {"strip_accents": True, "alphabet": "abcdłż"}, ["Ż O Ł W"]),
        ("γάτα,ΐδιο,ἀρχή,ᾠδή", {}, ["Γ Α Τ Α", "Ϊ Δ Ι Ο", "Α Ρ Χ Η", "Ω Δ Η"]),
        ("γάτα", {"case": "lower"}, ["γ ά τ α"]),
    ],
)
def test_letters(words, settings, cells):
    assert make(words, **settings)[1] == cells


@pytest.mark.parametrize("name", SHAPES)
def test_a_named_shape_grows_to_hold_its_words(name):
    few, many = (picture(make(words, mask=name)[0].grid) for words in (["cat"], ELEMENTS[:30]))
    assert len(few[0]) < len(many[0]) and "." in "".join(few)
    turned = few[::-1] if name in ("fish", "moon") else [row[::-1] for row in few]
    assert turned == few


def test_a_named_shape_takes_a_size(cli):
    assert picture(make("cat", 5, mask="Diamond")[0].grid) == [
        "..#..",
        ".###.",
        "#####",
        ".###.",
        "..#..",
    ]
    flags = ["--words", "cat,dog", "--mask", "heart", "--size", "smallest", "--copies", 2, "--json"]
    one, other = (json.loads(line) for line in cli("wordsearch", *flags)[1].splitlines())
    assert picture(one["grid"]) == picture(other["grid"]) and one["proved_smallest"]


@pytest.mark.parametrize(
    ("name", "mode", "paper", "ink", "is_filled"),
    [
        ("m.png", "RGBA", (0, 0, 0, 0), "white", True),
        ("m.png", "L", "white", "black", True),
        ("m.png", "L", "black", "white", True),
        ("m.PNG", "L", "white", "black", False),
        ("m.jpg", "RGB", "white", "gold", True),
    ],
)
def test_a_mask_from_an_image(cli, name, mode, paper, ink, is_filled):
    image = Image.new(mode, (300, 200), paper)
    corners = [(50, 50), (129, 50), (129, 90), (249, 90), (249, 169), (50, 169)]
    ImageDraw.Draw(image).polygon(corners, ink if is_filled else None, ink, 2)
    image.save(name)
    wanted = ["##...", "#####", "#####"]
    out = cli("wordsearch", "--words", "cat", "--mask", name, "--size", 5, "--json")[1]
    assert picture(json.loads(out)["grid"]) == wanted
    assert picture(make("cat", 5, mask=Path(name))[0].grid) == wanted


def test_masks_that_are_none(cli):
    Image.new("L", (9, 9)).save("blank.png")
    for mask, message in [
        ("blank.png", "no shape against"),
        ("gone.png", "cannot read the image"),
        ("haert", "did you mean 'heart'"),
        ("dragon", "the shapes are circle"),
    ]:
        status, _, err = cli("wordsearch", "--words", "cat", "--mask", mask)
        assert (status, message in err) == (2, True), err
