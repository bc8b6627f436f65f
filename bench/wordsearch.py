"""Making word searches. Every grid is scanned."""

import itertools
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import tilewright as tw
from bench import table
from bench.word_lists import (
    ELEMENTS,
    NAMES,
    broken_promises,
    made_up_words,
    rude_words,
    stray_words,
)
from tilewright._puzzles.cover.examples import NUMBER_WORDS

_SEEDS = 20
_BOOK = 100
_SCANNED, _COMMANDS = 1000, 10


def _make(words: list[str], size: int | None, seed: int) -> tuple[tw.WordGrid, float]:
    start = time.perf_counter()
    puzzle = tw.solve(tw.WordSearch(words, size), seed=seed, time_limit=60)
    seconds = time.perf_counter() - start
    if puzzle is None or len(puzzle.words) != len(words):
        raise SystemExit(f"seed {seed} gave no whole puzzle")
    if faults := broken_promises(puzzle.grid, [(w.word.upper(), w.cells) for w in puzzle.words]):
        raise SystemExit(f"seed {seed}: {faults}")
    return puzzle, seconds


def _filter(folder: Path) -> None:
    """Take turns with and without the filter, so that both meet the same machine."""
    rude, seconds, spoiled = rude_words(), [0.0, 0.0], [0, 0]
    for seed in range(_SCANNED):
        number = 8 + seed % 18
        words = random.Random(seed).sample(ELEMENTS, number)
        words = made_up_words(number, seed, 3, 8) if seed % 2 else words
        for is_off in (False, True):
            start = time.process_time()
            puzzle = tw.solve(tw.WordSearch(words, allow_rude=is_off), seed=seed)
            seconds[is_off] += time.process_time() - start
            assert puzzle is not None
            spoiled[is_off] += bool(stray_words(puzzle.grid, (w.cells for w in puzzle.words), rude))
    if spoiled[False]:
        raise SystemExit(f"{spoiled[False]} puzzles spell something rude")
    table.heading("The filter of rude words", ["", "on", "off", "ratio"])
    table.row(f"of {_SCANNED:,} puzzles, those with a listed word", *map(str, spoiled), "")
    table.row("making them, s", *(f"{s:.1f}" for s in seconds), f"{seconds[0] / seconds[1]:.2f}")

    (path := folder / "words.txt").write_text("\n".join(ELEMENTS[:20]))
    runs: tuple[list[float], ...] = ([], [])
    for seed, is_off in itertools.product(range(_COMMANDS), (False, True)):
        flags = [str(path), f"--seed={seed}", *["--allow-rude", "--as-typed"] * is_off]
        start = time.perf_counter()
        command = [sys.executable, "-m", "tilewright", "wordsearch", *flags]
        subprocess.run(command, check=True, capture_output=True)
        runs[is_off].append(time.perf_counter() - start)
    on, off = map(statistics.median, runs)
    table.row("the whole command, 20 words, s", f"{on:.2f}", f"{off:.2f}", f"{on / off:.2f}")


def run(folder: Path) -> None:
    tw.count(tw.WordSearch(["warm"], 4))
    table.heading(f"Word searches, over {_SEEDS} seeds", ["words", "grid", "median, s", "worst, s"])
    ordinary = ELEMENTS[:20]
    for name, words, size in [
        ("20 elements", ordinary, None),
        ("27 mathematicians", NAMES, 13),
        ("ONE to TWELVE", NUMBER_WORDS, 6),
        ("118 elements", ELEMENTS, None),
        ("300 made-up words of 3 to 11 letters", made_up_words(300, 1), 50),
    ]:
        puzzles, seconds = zip(*[_make(words, size, seed) for seed in range(_SEEDS)], strict=True)
        side = len(puzzles[0].grid)
        table.row(
            name, f"{side}x{side}", f"{statistics.median(seconds):.3f}", f"{max(seconds):.3f}"
        )

    table.heading(f"A book of {_BOOK}, with keys", ["making, s", "writing the PDF, s"])
    puzzles, seconds = zip(*[_make(ordinary, None, seed) for seed in range(_BOOK)], strict=True)
    start = time.perf_counter()
    tw.save(puzzles, folder / "book.pdf")
    table.row(f"{sum(seconds):.1f}", f"{time.perf_counter() - start:.1f}")
    _filter(folder)
