"""For watching work that goes on in another thread or process."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def wait_for(condition, process=None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        assert process is None or process.poll() is None, "the process ended first"
        time.sleep(0.01)


@contextmanager
def running(command, **settings):
    """Start a process, and kill it if it outlasts the block."""
    with subprocess.Popen(command, **settings) as process:
        try:
            yield process
        finally:
            process.kill()


def total_in(path):
    with suppress(FileNotFoundError):
        return sum(int(total, 16) for total in json.loads(Path(path).read_text())["totals"])
    return 0


@contextmanager
def closed_port():
    """Keep a port on which nothing listens."""
    with socket.socket() as kept:
        kept.bind(("127.0.0.1", 0))
        yield kept.getsockname()[1]
