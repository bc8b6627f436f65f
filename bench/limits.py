"""Whole commands that meet a limit: how soon they end, and in how much memory."""

import gzip
import os
import random
import string
import subprocess
import sys
import time
from pathlib import Path

from bench import table

_ANY_PENTOMINOES = 'board = "300x300"\npieces = "pentominoes"\ncount = "any"\n'
_DOMINOES = 'board = "8x8"\npieces = "dominoes"\ncount = "any"\n'


def measured(arguments: list[str], folder: Path) -> tuple[int, float, float]:
    """Run a program. Return its exit status, its seconds and its peak megabytes."""
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(arguments, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    scale = 1e6 if sys.platform == "darwin" else 1e3
    return process.returncode, time.perf_counter() - began, usage.ru_maxrss / scale


def _write_inputs(folder: Path) -> None:
    rng = random.Random(0)
    words = ("".join(rng.choices(string.ascii_uppercase, k=7)) for _ in range(60))
    (folder / "words.txt").write_text("\n".join(words))
    (folder / "300x300.toml").write_text(_ANY_PENTOMINOES)
    (folder / "dominoes.toml").write_text(_DOMINOES)
    (folder / "dotted.toml").write_text(".".join("a" * 30_000) + " = 1\n")
    (folder / "nested.xmpuzzle").write_bytes(gzip.compress(b"<puzzle>" + b"<a>" * 20_000_000))


def run(folder: Path) -> None:
    _write_inputs(folder)
    commands = {
        "count queens": 0,
        "count 300x300.toml --memory-limit 300M": 3,
        "wordsearch words.txt --size 19 --time-limit 1 --seed 1": 3,
        "count dotted.toml": 2,
        "count nested.xmpuzzle": 2,
        "solve pentominoes-6x10 --limit 5000 --json": 0,
        "solve pentominoes-6x10 --limit 5000": 0,
        "solve dominoes.toml --limit 5000 --json": 0,
        "solve dominoes.toml --limit 5000": 0,
        "solve dominoes.toml --all -o sheet.pdf": 2,
    }
    table.heading("Commands at a limit", ["command", "status", "seconds", "peak MB"])
    for command, expected in commands.items():
        arguments = [sys.executable, "-m", "tilewright", *command.split()]
        status, seconds, peak = min((measured(arguments, folder) for _ in range(2)), key=sum)
        table.checked(command, [status, expected])
        table.row(f"`{command}`", status, f"{seconds:.2f}", f"{peak:.0f}")
