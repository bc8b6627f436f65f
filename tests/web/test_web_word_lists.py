"""The word search view's lists, sheets and books, in a real browser."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect
from pypdf import PdfReader
from support import SAMPLES
from support.pacing import AMPLE
from support.web import downloaded, press

pytest_plugins = ["support.web"]


def upload(page, button, name, data):
    with page.expect_file_chooser() as choosing:
        press(page, button)
    choosing.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def expect_hidden(page, words):
    expect(page.locator("#words-hidden li")).to_have_text(words.split())


def test_pasted_and_uploaded_lists(open_view, tmp_path):
    page = open_view("words")
    page.get_by_label("Words", exact=True).fill("Pets:\n1. cat\n2. red dog")
    expect_hidden(page, "CAT REDDOG")
    expect(page.locator("#words-notes")).to_contain_text("The numbers before the entries")
    assert downloaded(page, "Download PDF", tmp_path).name == "Pets.pdf"
    page.get_by_label("Read as typed").check()
    expect_hidden(page, "PETS 1CAT 2REDDOG")
    page.get_by_label("Read as typed").uncheck()

    upload(page, "Open a list…", "w.txt", "żółw\nkoń".encode("cp1250"))
    expect(page.locator("#words-file-note")).to_contain_text("w.txt is not Unicode")
    page.get_by_label("The file’s encoding").select_option("Central European")
    expect_hidden(page, "ŻÓŁW KOŃ")
    upload(page, "Open a list…", "w.pdf", b"%PDF-1.4")
    expect(page.locator("#words-file-error")).to_contain_text("w.pdf: this is a PDF")

    upload(page, "Open a list…", "s.xlsx", (SAMPLES / "word-lists/sheet.xlsx").read_bytes())
    expect_hidden(page, "MAPLE BIRCH WILLOW REDOAK CEDAR")
    page.get_by_text("Sheet", exact=True).click()
    page.get_by_label("Under the grid").select_option("clues")
    page.get_by_label("Name and date line").check()
    page.get_by_label("Say for “Name”").fill("Nombre")
    page.get_by_label("Title").fill("Week 3 🎃")
    puzzle = page.get_by_role("article", name="Puzzle")
    expect(puzzle).to_contain_text("NombreDateWeek 3 🎃")
    expect(puzzle.get_by_role("listitem").first).to_have_text("1.Its sap makes syrup (5)")
    path = downloaded(page, "Download PDF", tmp_path)
    text = PdfReader(path).pages[0].extract_text()
    assert (path.name, "Nombre" in text, "syrup" in text, "maple" in text) == (
        "Week-3.pdf",
        True,
        True,
        False,
    )


def test_sizes_shapes_and_letters(open_view, monkeypatch):
    monkeypatch.setattr("tilewright._puzzles.wordsearch.view._SHORT_SECONDS", AMPLE)
    page = open_view("words")
    page.get_by_label("Words", exact=True).fill("llaeth\nbach")
    page.get_by_text("Letters", exact=True).click()
    page.get_by_label("Alphabet").fill("ch ll th")
    size, chosen = page.get_by_label("Size", exact=True), page.locator("#words-chosen")
    size.fill("Smallest")
    expect(chosen).to_have_text("The grid is 4x4, the smallest there is.")
    size.fill("3")
    page.get_by_role("button", name="works: use it").click()
    expect(chosen).to_have_text(f"The grid is {size.input_value()}.")

    size.fill("5")
    cells = page.get_by_role("article", name="Puzzle").locator("text")
    page.get_by_label("Outline").select_option("diamond")
    expect(cells).to_have_count(13)
    image = Image.new("L", (700, 700), "white")
    ImageDraw.Draw(image).rectangle((100, 100, 599, 299), "black")
    image.save(file := io.BytesIO(), "png")
    upload(page, "Image…", "bar.png", file.getvalue())
    expect(chosen).to_have_text("The grid is 2x5.")


def test_a_book_and_a_paper_that_undo_leaves_alone(open_view, tmp_path):
    page = open_view("words")
    page.get_by_label("Different copies").fill("2")
    press(page, "Add to the book")
    expect(page.locator("#book-parts")).to_have_text("Woodland Animals, 2 puzzles: remove")
    page.get_by_label("Words", exact=True).fill("Pets:\ncat\ndog")
    page.get_by_label("Different copies").fill("1")
    press(page, "Add to the book")
    press(page, "Shuffle")
    page.get_by_label("Paper").select_option("6x9")
    press(page, "Undo")
    expect(page.get_by_label("Paper")).to_have_value("6x9")
    pages = PdfReader(downloaded(page, "Download the book", tmp_path)).pages
    assert [each.extract_text()[:4] for each in pages] == ["Wood", "Wood", "Pets", "Answ"]
    assert pages[0].mediabox.width == 432


def test_a_hebrew_list_starts_on_the_right_as_on_paper(open_view):
    page = open_view("words")
    page.get_by_label("Words", exact=True).fill("חתול\nכלב\nציפור\nסוס\nפרה\nארנב")
    expect(page.locator("#words-hidden li")).to_have_count(6)
    items = page.get_by_role("article", name="Puzzle").get_by_role("listitem")
    assert items.first.bounding_box()["x"] > items.last.bounding_box()["x"]
