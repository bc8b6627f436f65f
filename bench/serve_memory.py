"""The memory that `serve` holds while idle, after counts that were canceled."""

import base64
import http.client
import json
import re
import subprocess
import sys
import time

import psutil

from bench import table

_ROUNDS, _SIZE, _GROWTH, _MOST_SECONDS, _IDLE_SECONDS = 4, 30, 300e6, 30, 2


def _post(port: int, action: str, request: object) -> http.client.HTTPResponse:
    """Closing the response ends the connection, and so cancels the job."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"content-type": "application/json", "connection": "close"}
    connection.request("POST", f"/api/{action}", json.dumps(request), headers)
    return connection.getresponse()


def _count(port: int, size: int, server: psutil.Process, until: float) -> int:
    """Count domino tilings, and hang up once the server holds so much. Return the most it held."""
    text = f'board = "{size}x{size}"\npieces = "dominoes"\ncount = "any"'
    upload = {"name": "dominoes.toml", "data": base64.b64encode(text.encode()).decode()}
    with _post(port, "tiling/open", upload) as response:
        puzzle = json.loads(response.read().splitlines()[-1])["result"]["puzzle"]
    peak, end = 0, time.monotonic() + _MOST_SECONDS
    with _post(port, "tiling/count", {"puzzle": puzzle}) as response:
        for line in response:
            if b'"failure"' in line:
                raise SystemExit(f"serve: {line.decode()}")
            peak = max(peak, server.memory_info().rss)
            if peak > until or time.monotonic() > end:
                break
    return peak


def run() -> None:
    command = [sys.executable, "-m", "tilewright", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = int(re.findall(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[0])
            server = psutil.Process(process.pid)
            _count(port, 2, server, float("inf"))
            before = server.memory_info().rss
            peak = after = before
            for _ in range(_ROUNDS):
                peak = max(peak, _count(port, _SIZE, server, after + _GROWTH))
                time.sleep(_IDLE_SECONDS)
                after = server.memory_info().rss
        finally:
            process.kill()
    table.heading("The memory of serve", ["what", "before", "peak", "idle afterwards"])
    sizes = (f"{size / 1e6:,.0f} MB" for size in (before, peak, after))
    table.row(f"{_ROUNDS} canceled counts of dominoes on {_SIZE}x{_SIZE}", *sizes)
