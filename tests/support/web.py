"""Fixtures for the page's tests: a server of their own on a free port, and a browser.

PYTEST_DONT_REWRITE, since tests import from this module before they name it as a plugin.
"""

import base64
import http.client
import json
import os
import shutil
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tilewright._web.server import PageServer

PATIENCE = 240  # seconds; enough for a slow machine. No test measures time.
expect.set_options(timeout=1000 * PATIENCE)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Client:
    def __init__(self, address):
        self.port = urlsplit(address).port

    def send(self, path, body=None, **headers):
        """Return the response unread. Closing it ends the connection."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        headers = {"content-type": "application/json", "connection": "close"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection.getresponse()

    def status(self, path, body=None, **headers):
        with self.send(path, body, **headers) as response:
            return response.status

    def begin(self, action, /, **request):
        """Start a search, and return its open response once it is under way."""
        response = self.send(f"/api/{action}", json.dumps(request))
        while json.loads(response.readline())["status"]["state"] != "searching":
            pass
        return response

    def outcome(self, action, /, **request):
        with self.send(f"/api/{action}", json.dumps(request)) as response:
            return json.loads(response.read().splitlines()[-1])

    def result(self, action, /, **request):
        outcome = self.outcome(action, **request)
        assert "result" in outcome, outcome
        return outcome["result"]

    def failure(self, action, /, **request):
        return self.outcome(action, **request)["failure"]

    def file(self, action, /, **request):
        return base64.b64decode(self.result(action, **request)["data"])

    def example(self, name):
        return self.result("tiling/example", name=name)["puzzle"]


def upload(data, name="p.toml"):
    data = data.encode() if isinstance(data, str) else data
    return {"name": name, "data": base64.b64encode(data).decode()}


def searches(server):
    return len(server.runner.running[True])


@pytest.fixture(scope="module")
def page_server():
    server = PageServer(0)
    thread = threading.Thread(target=server.serve_until_stopped, daemon=True)
    thread.start()
    wait_until(lambda: server.started)
    yield server
    server.runner.closing = server.should_exit = True
    thread.join()


@pytest.fixture
def page_client(page_server):
    yield Client(page_server.address)
    wait_until(lambda: not searches(page_server))


@pytest.fixture(scope="module")
def chromium():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (path := next(filter(None, found), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def open_view(chromium, page_server):
    """Open a view in a new browser profile. No script may fail, or ask another host."""
    contexts, faults = [], []

    def open_it(view, width=1280, **settings):
        context = chromium.new_context(viewport={"width": width, "height": 1400}, **settings)
        context.set_default_timeout(1000 * PATIENCE)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        page.on("request", lambda r: page_server.address[:-1] in r.url or faults.append(r.url))
        page.goto(f"{page_server.address}#{view}")
        if view == "tiling":
            expect(page.locator("#solution > svg")).to_be_visible()
        return page

    yield open_it
    for context in contexts:
        context.close()
    wait_until(lambda: not searches(page_server))
    assert not faults


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def cell(page, painter, coordinates):
    return page.locator(f'#{painter}-painter [data-cell="{",".join(map(str, coordinates))}"]')


def paint(page, painter, cells):
    for coordinates in cells:
        cell(page, painter, coordinates).click()


def downloaded(page, name, folder, within="main"):
    """Press a button, and return the file that it gives."""
    with page.expect_download() as waiting:
        press(page.locator(within), name)
    path = Path(folder, waiting.value.suggested_filename)
    waiting.value.save_as(path)
    return path


def start_from(page, choice):
    page.get_by_text("Start from").click()
    press(page, choice)


def open_text(page, text, name="mine.toml"):
    with page.expect_file_chooser() as choosing:
        press(page, "Open…")
    choosing.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    # Until the answer comes, every button still acts on the puzzle that was there before.
    expect(page.locator("#file-note, #file-error").filter(has_text=name)).to_be_visible()


def expect_solution(page, number):
    expect(page.get_by_role("img", name=f"Solution {number},")).to_be_visible()


def expect_count(page, count):
    press(page, "Count")
    expect(page.locator("#count-result .number")).to_have_text(f"{count:,}")
