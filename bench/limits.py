"""Whole commands that meet a limit: how soon they end, and in how much memory."""

import gzip
import random
import string
import sys
from pathlib import Path

from bench import table
from bench.whole_process import measured

_ANY_PENTOMINOES = 'board = "300x300"\npieces = "pentominoes"\ncount = "any"\n'
_DOMINOES = 'board = "8x8"\npieces = "dominoes"\ncount = "any"\n'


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
