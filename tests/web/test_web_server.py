"""The page's server: who may ask, how much, and how jobs end."""

import json
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from contextlib import ExitStack
from urllib.parse import urljoin

import pytest
from support.web import Client, searches, upload, wait_until

import tilewright as tw
from tilewright._front import limits
from tilewright._puzzles.tiling import view_solving
from tilewright._web import app

pytest_plugins = ["support.web"]

COMMAND = [sys.executable, "-m", "tilewright"]


@pytest.fixture
def endless(page_client):
    """A count that no method will finish."""
    return page_client.result("shapes/puzzle", family="polyominoes", size=6, kind="free")[
        "puzzle"
    ] | {"count": "any", "board": [[row, col] for row in range(30) for col in range(30)]}


def test_the_page_and_all_that_it_names_are_served_from_the_package(page_client):
    files = app.page_files()
    for address, written in files.items():
        for named in re.findall(r'(?:href=|src=| from )"([^"#]+)"', written):
            assert urljoin(address, named) in files
        with page_client.send(address) as response:
            text = response.read().decode()
        assert text == written
        assert "default-src 'self'" in response.getheader("content-security-policy")
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML", text)


@pytest.mark.parametrize("path", ["/../app.py", "/js/%2e%2e/%2e%2e/app.py", "/js", "/api/nothing"])
def test_nothing_else_is_served(page_client, path):
    assert page_client.status(path) == 404


def test_it_listens_on_loopback_only(page_server):
    (listener,) = (each for server in page_server.servers for each in server.sockets)
    assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"origin": "http://127.0.0.1:PORT"}, 200),
        ({"host": "localhost:PORT", "origin": "http://localhost:PORT"}, 200),
        ({"host": "other.example:PORT", "origin": "http://other.example:PORT"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"content_type": "text/plain"}, 415),
    ],
)
def test_only_its_own_page_may_ask(page_client, headers, status):
    headers = {k: value.replace("PORT", str(page_client.port)) for k, value in headers.items()}
    assert page_client.status("/api/tiling/choices", "{}", **headers) == status
    assert page_client.status("/", **headers) == (403 if status == 403 else 200)


@pytest.mark.parametrize("body", ["", "[]", "{", "[" * 100_000, b"\xff"], ids=range(5))
def test_a_request_must_be_an_object(page_client, body):
    assert page_client.status("/api/tiling/choices", body) == 400


def test_a_request_has_a_greatest_size(page_client):
    body = "{}".ljust(limits.REQUEST_BYTES)
    assert page_client.status("/api/tiling/choices", body) == 200
    assert page_client.status("/api/tiling/choices", body + " ") == 413


def test_a_long_job_blocks_nothing_and_ends_with_its_connection(page_client, page_server, endless):
    with page_client.begin("tiling/count", puzzle=endless):
        assert page_client.status("/") == 200
        soma = page_client.example("soma")
        assert page_client.result("tiling/count", puzzle=soma, upTo="symmetry")["count"] == "240"
        assert searches(page_server) == 1
    wait_until(lambda: not searches(page_server))


def test_the_number_of_searches_is_limited(page_client, endless, monkeypatch):
    monkeypatch.setattr(limits, "JOBS_AT_ONCE", 2)
    soma = page_client.example("soma")
    with ExitStack() as stack, monkeypatch.context() as impatient:
        for _ in range(2):
            stack.enter_context(page_client.begin("tiling/count", puzzle=endless))
        impatient.setattr(limits, "SLOT_SECONDS", 0.2)
        failure = page_client.failure("tiling/count", puzzle=soma)
        assert failure["message"] == "2 searches are running already; cancel one, or wait"
        assert page_client.file("tiling/save", puzzle=soma)
    monkeypatch.setattr(limits, "SLOT_SECONDS", 200)
    assert page_client.result("tiling/count", puzzle=soma)["count"] == "11,520"


def test_a_time_limit_gives_no_count(page_client, endless, monkeypatch):
    monkeypatch.setattr(view_solving, "COUNT_SECONDS", 0.05)
    failure = page_client.failure("tiling/count", puzzle=endless)
    assert failure["kind"] == "stopped"
    assert "time limit of 0.05 s" in failure["message"]


def test_a_real_count_above_two_to_the_53(page_client):
    text = b'board = "12x12"\npieces = "dominoes"\ncount = "any"'
    puzzle = page_client.result("tiling/open", **upload(text))["puzzle"]
    assert page_client.result("tiling/count", puzzle=puzzle)["count"] == "53,060,477,521,960,000"


def test_a_count_of_any_length_is_exact(page_client, monkeypatch):
    soma = page_client.example("soma")
    monkeypatch.setattr(tw, "count", lambda *_, **__: 10**6000 + 1)
    count = page_client.result("tiling/count", puzzle=soma)["count"]
    assert count == "1" + ",000" * 1999 + ",001"


def test_the_command_serves_until_ctrl_c_even_during_a_count(endless):
    with subprocess.Popen(
        [*COMMAND, "serve", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = process.stdout.readline().strip()
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as page:
                assert b"<title>tilewright" in page.read()
            with Client(address).begin("tiling/count", puzzle=endless) as response:
                process.send_signal(signal.SIGINT)
                assert all("status" in json.loads(line) for line in response.read().splitlines())
            assert process.communicate(timeout=200) == ("", "tilewright: interrupted\n")
            assert process.returncode == 130
        finally:
            process.kill()


def test_a_port_in_use(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        status, out, err = cli("serve", "--port", port)
    assert (status, out) == (2, "")
    assert f"cannot listen on port {port}: address already in use" in err


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    status, _, err = cli("serve")
    assert status == 2
    assert 'pip install ".[web]"' in err


def test_help_imports_no_server():
    script = (
        "import sys; from tilewright._cli.app import run; run(['--help']); run(['serve', '-h']);"
        "print({'starlette', 'uvicorn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")
