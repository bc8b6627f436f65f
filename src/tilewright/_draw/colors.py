"""Reading colors, and writing colored text for a terminal."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from tilewright._errors import InputError, quote, suggestion

Painter = Callable[[str, str], str]  # It takes a text, and a style in the words of Rich.


def read_color(color: object) -> str:
    """Turn a name of CSS, or any of its other forms, into `#rrggbb`."""
    # A shell takes what follows a # for a comment, and Tiled leaves it out too.
    if isinstance(color, str) and re.fullmatch("#?[0-9a-fA-F]{6}", color):
        return f"#{color[-6:].lower()}"
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(str(color))[:3]).hex()
    except ValueError:
        hint = suggestion(color, ImageColor.colormap)
        raise InputError(
            f'{quote(color)} is not a color such as "gold" or "#ffd700"{hint}'
        ) from None


@lru_cache(1 << 12)
def in_color(text: str, style: str) -> str:
    with _console().capture() as capture:
        _console().print(text, style=style, end="", markup=False, highlight=False, emoji=False)
    return str(capture.get())


@cache
def _console() -> Any:
    from rich.console import Console

    return Console(soft_wrap=True)
