"""Undo and redo, and the work of several tabs, in a real browser."""

import json

from playwright.sync_api import expect
from support.web import expect_count, paint, press, start_from

pytest_plugins = ["support.web"]


def new_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def ignore_pauses(page):
    """Silence long timers: a pause in typing begins a new step, and a busy machine can make one."""
    page.evaluate("""() => {
        const usual = setTimeout;
        window.setTimeout = (call, delay) => (delay >= 1000 ? 0 : usual(call, delay));
    }""")


def take_other_work(page, title):
    page.locator("summary:visible", has_text="Other work").click()
    page.get_by_role("button", name=title).click()


def test_every_edit_is_undone_and_redone(open_view):
    page = open_view("tiling")
    ignore_pauses(page)
    copies, area = page.get_by_label("Copies of each"), page.locator("#board-area")
    copies.press_sequentially("0-1")
    copies.blur()
    copies.press("End")
    copies.press("2")
    copies.fill("any")
    page.get_by_label("Size of a new board").fill("2x5")
    page.keyboard.press("Enter")
    expect(area).to_have_text("10 cells")
    press(page, "Clear")
    press(page, "Clear")  # This changes nothing, so it is no step.
    steps = [("", 60), ("0-1", 60), ("0-12", 60), ("any", 60), ("any", 10), ("any", 0)]
    copies.focus()
    for key, expected in [("Control+z", steps[-2::-1]), ("Control+Shift+Z", steps[1:])]:
        for count, cells in expected:
            page.keyboard.press(key)
            expect(copies).to_have_value(count)
            expect(area).to_have_text(f"{cells} cells")
    press(page, "Undo")
    paint(page, "board", [(0, 0)])
    expect(page.get_by_role("button", name="Redo")).to_be_disabled()


def test_each_word_is_a_step_and_the_paper_is_none(open_view):
    page = open_view("words", locale="en-GB")
    ignore_pauses(page)
    words, paper = page.get_by_label("Words", exact=True), page.get_by_label("Paper")
    words.fill("ox")
    words.press_sequentially("\nelk")
    paper.select_option("letter")
    press(page, "Undo")
    expect(words).to_have_value("ox")
    expect(paper).to_have_value("letter")
    press(page, "Redo")
    expect(words).to_have_value("ox\nelk")


def test_work_outlives_its_tab_whatever_other_tabs_do(open_view):
    first = open_view("tiling")
    address = first.url
    paint(first, "board", [(0, 0)])
    second = new_tab(first, address)
    start_from(second, "The Soma cube")
    expect(second.locator("#board-area")).to_have_text("27 cells")
    with first.expect_popup() as opening:  # Like a duplicated tab, it gets the same sessionStorage.
        first.evaluate("open(location.href)")
    paint(opening.value, "board", [(0, 1)])
    first.wait_for_function("() => localStorage.length === 3")
    for tab in (first, second, opening.value):
        tab.close()

    page = new_tab(first, address)
    start_from(page, "Hexagons")
    for title, cells in [("soma, 27", 27), ("6x10, 59", 59), ("6x10, 58", 58), ("0 hex", 0)]:
        take_other_work(page, title)
        expect(page.locator("#board-area")).to_have_text(f"{cells} cells")


def test_work_stored_by_the_first_release_opens(open_view):
    page = open_view("words")
    rules = {"count": "", "rotate": None, "flip": None}
    piece = {"name": "A", "cells": [[0, 0], [0, 1]], **rules, "count": "any"}
    puzzle = {"grid": "square", "board": [[r, c] for r in (0, 1) for c in range(4)], **rules}
    puzzle |= {"optional": [], "sets": [], "drawn": [piece], "placed": []}
    state = {"puzzle": puzzle, "name": "old", "edition": 5, "upTo": None, "isAsked": False}
    state |= {"shown": None, "total": None, "counted": None}
    page.evaluate("text => localStorage.setItem('tilewright 1 tiling', text)", json.dumps(state))
    page.get_by_role("link", name="Tiling").click()
    expect_count(page, 5)
    press(page, "Edit piece A")
    press(page, "Clear")
    take_other_work(page, "old, 8 square cells")
    expect_count(page, 5)
