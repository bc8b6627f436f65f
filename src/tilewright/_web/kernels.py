"""Loading or compiling the kernels once, at the start, so that no job is stuck in the compiler."""

import threading
from collections.abc import Callable
from contextlib import suppress

import tilewright as tw

# In the order in which the first screen needs them.
_EXERCISES: dict[str, Callable[[], object]] = {
    "shapes": lambda: list(tw.shapes("polyominoes", 1)),
    "search": lambda: tw.count(tw.TilingPuzzle("2x2", "dominoes", count=2)),
    "words": lambda: tw.solve(tw.WordSearch("tile"), seed=0),
    "counts": lambda: tw.estimate(tw.Problem(), method="memo"),
}


class Kernels:
    def __init__(self) -> None:
        self._ready: set[str | None] = {None}

    def start(self) -> None:
        threading.Thread(target=self._exercise, name="tilewright-kernels", daemon=True).start()

    def are_ready(self, group: str | None) -> bool:
        return group in self._ready

    def _exercise(self) -> None:
        for group, exercise in _EXERCISES.items():
            # The first job to need this group meets the same error, and can show it.
            with suppress(Exception):
                exercise()
            self._ready.add(group)
