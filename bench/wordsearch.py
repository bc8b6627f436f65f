"""Making word searches. Every grid is scanned."""

import statistics
import time
from pathlib import Path

import tilewright as tw
from bench import table
from bench.word_lists import ELEMENTS, NAMES, broken_promises, made_up_words
from tilewright._puzzles.cover.examples import NUMBER_WORDS

_SEEDS = 20
_BOOK = 100


def _make(words: list[str], size: int | None, seed: int) -> tuple[tw.WordGrid, float]:
    start = time.perf_counter()
    puzzle = tw.solve(tw.WordSearch(words, size), seed=seed, time_limit=60)
    seconds = time.perf_counter() - start
    if puzzle is None or len(puzzle.words) != len(words):
        raise SystemExit(f"seed {seed} gave no whole puzzle")
    if faults := broken_promises(puzzle.grid, [(w.word.upper(), w.cells) for w in puzzle.words]):
        raise SystemExit(f"seed {seed}: {faults}")
    return puzzle, seconds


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
