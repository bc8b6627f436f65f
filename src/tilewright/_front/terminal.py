"""What goes to standard error: notes, and on a terminal the progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import TYPE_CHECKING

from tilewright._errors import printable

if TYPE_CHECKING:
    import rich.progress

    from tilewright._engine.running.settings import Progress

_QUIET_SECONDS = 0.4  # A run this short gets no bar.
_UNITS = ((31_557_600, "years"), (86_400, "days"), (3600, "hours"), (60, "minutes"), (1, "s"))


def say(message: str) -> None:
    with suppress(OSError):
        print(f"tilewright: {printable(message)}", file=sys.stderr, flush=True)


def say_note(note: str) -> None:
    """A note may go on with the lines of a picture."""
    first, *others = note.split("\n")
    say(f"note: {first}")
    with suppress(OSError):
        sys.stderr.writelines(f"{printable(line)}\n" for line in others)


def rounded(number: float) -> str:
    """Keep two digits."""
    text = f"{Decimal(number):.1e}"
    return f"{Decimal(text):,.0f}" if number < 10**9 else text.replace("+", "")


def duration(seconds: float) -> str:
    size, unit = next(pair for pair in _UNITS if seconds >= 2 * pair[0] or pair[0] == 1)
    return f"{seconds:.2g} {unit}" if seconds < 2 else f"{rounded(seconds / size)} {unit}"


class ProgressBar:
    """A progress callback that draws a bar, which can be cleared to make way for results."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._display: rich.progress.Progress | None = None
        self._seconds = 0.0
        self._quiet_until = _QUIET_SECONDS

    def __call__(self, progress: "Progress") -> None:
        self._seconds = progress.seconds
        if progress.seconds < self._quiet_until:
            return
        display = self._display = self._display or _new_display()
        minutes, seconds = divmod(int(progress.seconds), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        # Rounding down keeps 100% for the end.
        percent = int(1000 * progress.fraction) / 10
        left = f", about {duration(progress.seconds_left)} left" if progress.seconds_left else ""
        found = f"{progress.count:,}" if progress.count < 10**18 else rounded(progress.count)
        text = f"{percent:5.1f}%  {clock}{left}  {self._noun}: {found}"
        display.update(display.task_ids[0], completed=progress.fraction, description=text)
        display.start()
        display.refresh()

    def clear(self) -> None:
        self._quiet_until = self._seconds + _QUIET_SECONDS
        if self._display is not None:
            self._display.stop()
            self._display = None


def _new_display() -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    display = Progress(
        BarColumn(20),
        "{task.description}",
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task("", total=1)
    return display


@contextmanager
def progress_bar(noun: str = "solutions") -> Iterator[ProgressBar | None]:
    """Provide a bar if someone is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    bar = ProgressBar(noun)
    try:
        yield bar
    finally:
        bar.clear()
