"""A failed request clears the old verdict and offers a retry, in every view."""

import pytest
from playwright.sync_api import expect
from support.web import paint, press

pytest_plugins = ["support.web"]

FAULTS = {
    "offline": lambda route: route.abort(),
    "refused": lambda route: route.fulfill(status=500, body="no"),
    "busy": lambda route: route.fulfill(body='{"failure": {"kind": "busy", "message": "wait"}}\n'),
}


def retry(page):
    page.unroute("**/api/**")
    press(page, "Try again")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)


@pytest.fixture
def repaired(open_view):
    page = open_view("edges")
    expect(page.locator("#verdict")).to_contain_text("Uncolor")
    press(page, "Apply the repair")
    expect(page.locator("#verdict")).to_have_class("good")
    return page


@pytest.mark.parametrize("fault", FAULTS)
def test_a_stale_verdict_is_cleared_until_a_retry_gives_the_new_one(repaired, fault):
    page = repaired
    page.route("**/api/**", FAULTS[fault])
    press(page, "Undo")
    expect(page.locator("#verdict")).to_have_text("")
    expect(page.locator("#edges-view .good")).to_have_count(0)
    retry(page)
    expect(page.locator("#verdict")).to_contain_text("Uncolor")
    expect(page.locator("#tile-error")).to_have_text("")


def test_a_verdict_that_still_holds_comes_back(repaired):
    page = repaired
    page.route("**/api/**", FAULTS["offline"])
    press(page.locator("#tile-downloads"), "TXT")
    with page.expect_download():
        expect(page.locator("#verdict")).to_have_text("")
        retry(page)
    expect(page.locator("#verdict")).to_have_class("good")


def test_the_other_views_offer_a_retry(open_view):
    page = open_view("tiling")
    page.route("**/api/**", FAULTS["offline"])
    press(page, "Count")
    expect(page.locator("#count-error")).to_contain_text("The server does not answer")
    retry(page)
    expect(page.locator("#count-result .number")).to_have_text("9,356")

    for link, shown in [("Word search", ".sheet"), ("Shapes", "#shape-facts code")]:
        page.route("**/api/**", FAULTS["offline"])
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        expect(page.locator(shown)).to_have_count(0)
        page.wait_for_load_state("networkidle")
        retry(page)
        expect(page.locator(shown).first).to_be_visible()


def test_new_work_that_is_answered_withdraws_the_offer(open_view):
    page = open_view("edges")
    page.route("**/api/**", FAULTS["offline"])
    press(page, "Clear")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    page.unroute("**/api/**")
    paint(page, "tile", [(3, 3)])
    expect(page.locator("#verdict")).to_have_class("good")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)
