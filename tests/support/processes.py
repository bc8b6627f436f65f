"""For watching work that goes on in another thread or process."""

import json
import socket
import time
from contextlib import suppress
from pathlib import Path


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def total_in(path):
    with suppress(FileNotFoundError):
        return sum(int(total, 16) for total in json.loads(Path(path).read_text())["totals"])
    return 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
