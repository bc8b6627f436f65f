"""What is printed around the grids, and books."""

import csv
import itertools
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

import tilewright as tw
from bench.word_lists import ELEMENTS
from tilewright._draw.fonts import text_width
from tilewright._draw.marks import Text
from tilewright._draw.papers import PAPERS
from tilewright._puzzles.wordsearch.picture import Printer
from tilewright._puzzles.wordsearch.sheet import LABELS, Sheet


@pytest.fixture
def run(cli):
    Path("pets.txt").write_text("Pets:\ncat - It purrs\nred dog - It barks\nhen")
    Path("tall_trees.txt").write_text("oak\nelm")
    return lambda *flags: cli("wordsearch", "pets.txt", *flags, "--seed", 1)


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.mark.parametrize("suffix", ["pdf", "txt", "csv"])
@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("both", "red dog|It barks|hen"),
        ("words", "red dog|hen"),
        ("clues", "It barks|(6)|hen"),
        ("none", ""),
    ],
)
def test_clues_beside_the_words_or_in_their_place(run, suffix, form, shown):
    name = f"p.{suffix}"
    assert run("--list", form, "--show", "puzzle", "-o", name)[0] == 0
    text = texts(name)[0] if suffix == "pdf" else Path(name).read_text("utf-8")
    assert "|".join(part for part in ("red dog", "It barks", "(6)", "hen") if part in text) == shown


def test_every_label_can_be_reworded(run):
    flags = [f"--label={name}=«{number}»" for number, name in enumerate(LABELS)]
    flags += ["--name-line", "--copies", 2, "--message", "OK", "--show", "both", "--list", "none"]
    out = run(*flags, "--title", "", "--instructions", "BUSCA")[1]
    assert run(*flags, "--title", "", "--instructions", "BUSCA", "-o", "b.pdf")[0] == 0
    for text in (out, " ".join(texts("b.pdf"))):
        assert "BUSCA" in text and "«1»" in text
        assert set(re.findall("[a-z]+", text)) == {"cat", "red", "dog", "hen"}


def test_a_book_from_several_lists(run):
    flags = ["tall_trees.txt", "--copies", 3, "--keys-per-page", 4, "--page-numbers"]
    assert run(*flags, "--paper", "6x9", "-o", "b.pdf")[0] == 0
    pages = texts("b.pdf")
    assert [page[:4] for page in pages] == ["Pets"] * 3 + ["Tall"] * 3 + ["Answ"] * 2
    assert [page.count("No. ") for page in pages] == [1] * 6 + [4, 2]
    assert [page[-1] for page in pages] == list("12345678")
    assert list(PdfReader("b.pdf").pages[0].mediabox) == [0, 0, 432, 648]


def test_titles_and_seeds_in_a_book(run):
    def made(*flags):
        lines = run("tall_trees.txt", "--json", *flags)[1].splitlines()
        return [(each["title"], each["seed"]) for each in map(json.loads, lines)]

    assert made("--title", "A", "--title", "B") == [("A", 1), ("B", 2)]
    assert made("--title", "May") == [("May: Pets", 1), ("May: Tall trees", 2)]
    status, _, err = run("tall_trees.txt", "--size", 3)
    assert (status, "pets.txt: impossible" in err) == (1, True)


def box(mark):
    width = mark.size * text_width(mark.text, mark.fonts, mark.bold)
    left = mark.x - {"left": 0, "center": width / 2, "right": width}[mark.align]
    return left, mark.y - 0.7 * mark.size, left + width, mark.y


@pytest.mark.parametrize(
    ("paper", "settings"),
    [
        ("a4", {}),
        ("5x8", {"list": "clues", "keys_per_page": 6}),
        ("6x9", {"type_size": 20, "keys_per_page": 2}),
        ("a5", {"list": "words", "keys_per_page": 9}),
    ],
)
def test_texts_keep_within_the_margins_and_clear_of_each_other(paper, settings):
    clues = {
        word: f"Element {k}, " + "and so on " * (k % 9) for k, word in enumerate(ELEMENTS[:24])
    }
    lists = [clues | {"tin": "x" * 150}, {"חתול": "חיה שאומרת מיאו", "כלב": "נובח"}]
    puzzles = [tw.solve(tw.WordSearch(each, title="A title " * 6), seed=1) for each in lists]
    sheet = Sheet(
        name_line=True, instructions="Find them. " * 9, page_numbers=True, gutter=25.4, **settings
    )
    pages, (width, height) = (
        Printer(puzzles, None, sheet).book(puzzles, "both", paper),
        PAPERS[paper],
    )
    for number, page in enumerate(pages, 1):
        boxes = [box(mark) for mark in page.marks if isinstance(mark, Text)]
        least, most = (36 + 72, width - 36) if number % 2 else (36, width - 36 - 72)
        assert all(least < a and c < most and b > 30 and d < height - 18 for a, b, c, d in boxes)
        for one, other in itertools.combinations(boxes, 2):
            assert any(min(one[k + 2], other[k + 2]) <= max(one[k], other[k]) for k in (0, 1))
    printed = " ".join(mark.text for page in pages for mark in page.marks if isinstance(mark, Text))
    assert sheet.list == "words" or all(f"Element {k}," in printed for k in range(24))


def test_the_type_size_is_kept():
    puzzle = tw.solve(tw.WordSearch(ELEMENTS[:40]), seed=1)
    pages = Printer([puzzle], None, Sheet(type_size=20)).book([puzzle], "puzzle", "a4")
    marks = [mark for page in pages for mark in page.marks if isinstance(mark, Text)]
    assert [mark.size for mark in marks if mark.text in ELEMENTS] == [20] * 40


def test_an_emoji_that_no_font_has_is_left_out_with_a_note(run, monkeypatch):
    monkeypatch.setattr("tilewright._draw.fonts._system_fonts", list)
    status, _, err = run("--title", "Pets 🎃 👩‍🏫🇬🇧 1️⃣ club", "-o", "p.pdf")
    assert (status, "no installed font can print" in err) == (0, True)
    assert texts("p.pdf")[0].startswith("Pets") and "club" in texts("p.pdf")[0]


def test_a_key_in_csv_has_the_clues(run):
    run("--show", "key", "-o", "p.csv")
    rows = list(csv.reader(Path("p.csv").read_text("utf-8-sig").splitlines()))
    assert [(row[0], row[-1]) for row in rows[-3:]] == [
        ("cat", "It purrs"),
        ("red dog", "It barks"),
        ("hen", ""),
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--label", "keys=x"], "did you mean 'key'"),
        (["--label", "key"], "NAME=TEXT"),
        (["--type-size", "nan"], "from 6 to 36"),
        (["--keys-per-page", 0], "from 1 to 12"),
        (["--gutter", 99], "from 0 to 40"),
        (["--paper", "5x8", "--type-size", 36, "--instructions", "Look " * 99], "no room"),
        (["pets.txt", "--copies", 501], "1,000 puzzles"),
    ],
)
def test_bad_settings(run, flags, message):
    status, _, err = run(*flags, "-o", "p.pdf")
    assert (status, message in err, Path("p.pdf").exists()) == (2, True, False)
