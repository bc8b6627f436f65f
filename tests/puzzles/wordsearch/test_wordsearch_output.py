"""The command `wordsearch`, and what it writes."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import tilewright as tw
from bench.word_lists import ELEMENTS, NAMES, broken_promises, made_up_words
from tilewright._draw.marks import Polygon, Text
from tilewright._puzzles.wordsearch.picture import Printer


@pytest.fixture
def run(cli):
    return lambda words, *flags: cli("wordsearch", "--words", words, "--seed", 1, *flags)


def test_json_from_files(cli):
    Path("words.csv").write_bytes("New York;cat\r\ndog;\r\n".encode("utf-16"))
    Path("avoid.txt").write_text("yak\n")
    status, out, err = cli("wordsearch", "words.csv", "--avoid", "avoid.txt", "--json")
    result = json.loads(out)
    assert (status, err) == (0, f"tilewright: note: the seed is {result['seed']}\n")
    assert [entry["word"] for entry in result["words"]] == ["New York", "cat", "dog"]
    placed = [(e["word"].replace(" ", "").upper(), map(tuple, e["cells"])) for e in result["words"]]
    assert broken_promises(result["grid"], placed, ["YAK"]) == []


@pytest.mark.parametrize(
    ("first", "is_noted"), [("word", True), ("#mine", True), ("1. owl", True), ("sword", False)]
)
def test_an_entry_that_may_be_no_word_is_kept_and_noted(cli, first, is_noted):
    Path("words.txt").write_text(f"{first}\ncat\ndog\n")
    _, out, err = cli("wordsearch", "words.txt", "--seed", 1, "--json")
    assert json.loads(out)["words"][0]["word"] == first
    assert (f"{first!r} is read as a word" in err) == is_noted


def test_text_with_its_key(run):
    status, out, _ = run(
        "cat", "--size", "1x4", "--level", "easy", "--alphabet", "x", "--show", "both"
    )
    assert status == 0
    assert out in (
        "C A T X\n\ncat\n\n\nAnswer key\n\nC A T ·\n\ncat: row 1, column 1, right\n",
        "X C A T\n\ncat\n\n\nAnswer key\n\n· C A T\n\ncat: row 1, column 2, right\n",
    )


@pytest.mark.parametrize(
    ("words", "flags", "status", "verdict"),
    [
        ("CAT,DOG,HEN,FLY", ["--size", "3x3"], 1, "impossible"),
        (",".join(NAMES), ["--size", "11x11", "--time-limit", 1], 3, "stopped"),
    ],
)
def test_a_failure_names_a_size_that_works(run, clock, words, flags, status, verdict):
    result = run(words, *flags, "-o", "out.pdf")
    assert (*result[:2], Path("out.pdf").exists()) == (status, "", False)
    size = re.search(rf"{verdict}.*--size (\d+x\d+) works", result[2])[1]
    assert run(words, "--size", size)[0] == 0


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--size", 11], 3, "time limit of 1 s, with no puzzle yet; --size"),
        (["--size", 2], 1, "impossible"),
        (["--copies", 1000], 3, "time limit of 1 s, after making"),
        (["--size", "smallest"], 0, "not proved smallest"),
        (["--size", "smallest", "--copies", 1000], 3, "time limit of 1 s, after making"),
    ],
)
def test_the_time_limit_is_for_the_whole_command(run, clock, flags, status, message):
    result = run(",".join(NAMES), "--time-limit", 1, *flags)
    assert (result[0], message in result[2]) == (status, True)
    assert clock() < 1.01


def test_the_smallest_size_leaves_time_for_the_other_copies(run, clock):
    flags = ["--size", "smallest", "--copies", 2, "--time-limit", 1, "--json"]
    status, out, err = run(",".join(NAMES), *flags)
    assert (status, len(out.splitlines()), "not proved" in err) == (0, 2, True)


def test_no_time_to_find_a_size_is_not_taken_for_no_size(run, clock):
    status, _, err = run(",".join(NAMES), "--size", 11, "--time-limit", 0)
    assert (status, "no size was found to work in the time" in err) == (3, True)
    assert clock() < 0.01


def test_an_empty_file_is_named(cli):
    Path("words.txt").touch()
    assert "words.txt: there are no words" in cli("wordsearch", "words.txt")[2]


def test_csv_keeps_formulas_inert(run):
    assert run("=SUM(A1),żółw", "--title", "@x", "--show", "both", "-o", "p.csv")[0] == 0
    with open("p.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [row[0] for row in (rows[0], *rows[-2:])] == ["'@x", "'=SUM(A1)", "żółw"]
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)


def test_svg_keeps_text_as_text(run):
    title = "<script>$x$ & co"
    assert run("a<b,cat", "--title", title, "-o", "p.svg")[0] == 0
    texts = [node.text for node in ElementTree.parse("p.svg").iterfind(".//{*}text")]
    assert (texts[0], len(texts)) == (title, 1 + 64 + 2 + 1)


def test_a_book_has_different_puzzles_and_the_keys_at_the_back(run):
    assert run("кошка,żółw,γάτα", "--copies", 3, "--paper", "letter", "-o", "b.pdf")[0] == 0
    pages = PdfReader("b.pdf").pages
    texts = [page.extract_text() for page in pages]
    assert ["Answer key" in text for text in texts] == [False] * 3 + [True] * 3
    assert all("кошка" in text and "żółw" in text for text in texts)
    assert (len(set(texts)), pages[0].mediabox.width) == (6, 612)


def test_further_copies_at_the_smallest_size_have_a_time_limit(run, monkeypatch):
    monkeypatch.setattr("tilewright._puzzles.wordsearch.book.SMALLEST_SECONDS", 0)
    status, _, err = run("cat,dog", "--size", "smallest", "--copies", 2)
    assert (status, "after making 1" in err) == (3, True)


def test_too_few_different_puzzles(run):
    status, _, err = run("cat", "--size", "1x3", "--copies", 3)
    assert status == 2
    assert "only 2 different puzzles" in err


@pytest.mark.parametrize(
    "words", [["cat"], ELEMENTS, made_up_words(400, 1), ["x" * 30, "a long phrase " * 9]]
)
def test_everything_fits_on_its_pages(words):
    puzzle = tw.solve(tw.WordSearch(words, title="A title " * 20, message="hello " * 9), seed=1)
    pages = Printer([puzzle]).book([puzzle], "both", "a4")
    texts = [mark for page in pages for mark in page.marks if isinstance(mark, Text)]
    assert {word.strip() for word in words} <= {mark.text for mark in texts}
    assert all(30 < mark.x < 565 and 30 < mark.y < 825 for mark in texts)
    assert sum(isinstance(mark, Polygon) for mark in pages[-1].marks) == len(words)


def test_a_long_entry_leaves_the_others_in_columns():
    long = "the quick brown fox jumps over the lazy dog by a mile"
    puzzle = tw.solve(tw.WordSearch([long, *ELEMENTS[:12]]), seed=1)
    page = Printer([puzzle]).picture(puzzle, "puzzle")
    marks = {mark.text: mark for mark in page.marks if isinstance(mark, Text)}
    assert len({marks[word].x for word in ELEMENTS[:12]}) == 4
    assert marks[long].y > max(marks[word].y for word in ELEMENTS[:12])
    *columns, last = str(puzzle).split("\n\n")[1].splitlines()
    assert (len(columns), last) == (2, long)


@pytest.mark.parametrize("suffix", ["pdf", "png", "svg"])
def test_a_missing_glyph_is_an_error_that_names_it(run, suffix, monkeypatch):
    monkeypatch.setattr("tilewright._draw.fonts._system_fonts", list)
    assert run("γάτα,кот,שלום,سلام", "-o", f"fine.{suffix}")[0] == 0
    status, _, err = run("भारत", "-o", f"p.{suffix}")
    assert (status, Path(f"p.{suffix}").exists()) == (2, False)
    assert "DEVANAGARI" in err and "--font" in err


def test_a_font_of_ones_own(run):
    assert run("cat", "--font", "DejaVu Serif", "-o", "p.pdf")[0] == 0
    assert b"DejaVuSerif" in Path("p.pdf").read_bytes()
    assert "neither a font file" in run("cat", "--font", "p.pdf", "-o", "q.pdf")[2]


def test_an_invisible_title_is_printed(run):
    assert run("cat", "--title", "\u200d", "-o", "p.svg") == (0, "", "")
