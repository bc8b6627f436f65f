"""Colored text for a terminal."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

Painter = Callable[[str, str], str]  # It takes a text, and a style in the words of Rich.


@lru_cache(1 << 12)
def in_color(text: str, style: str) -> str:
    with _console().capture() as capture:
        _console().print(text, style=style, end="", markup=False, highlight=False, emoji=False)
    return str(capture.get())


@cache
def _console() -> Any:
    from rich.console import Console

    return Console(soft_wrap=True)
