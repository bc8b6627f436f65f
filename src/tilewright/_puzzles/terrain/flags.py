"""The flags of the commands for maps."""

import itertools
import os
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

_AXES = ("both", "horizontal", "vertical")
_CELL = r"(-?\d{1,9}),(-?\d{1,9})"

wangset = click.option(
    "--wangset", metavar="NAME", help="The terrain set.  [default: the most painted, or the first]"
)
layer = click.option(
    "--layer", metavar="NAME", help="The map's layer.  [default: the lowest that has terrain]"
)


class WrappingCommand(click.Command):
    """Its `--wrap` may have a value or not, and click alone would take a file's name for one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for place, (flag, word) in enumerate(itertools.pairwise(args)):
            is_file = re.search(r"[./\\]", word) or os.path.isfile(word)
            if flag == "--wrap" and is_file and word.lower() not in _AXES:
                args = [*args[:place], "--wrap=both", *args[place + 1 :]]
        return super().parse_args(ctx, args)


def wrap(help_text: str) -> Callable[[_Command], _Command]:
    return click.option(
        "--wrap",
        type=click.Choice(_AXES, case_sensitive=False),
        is_flag=False,
        flag_value="both",
        callback=lambda _context, _flag, axis: axis == "both" or axis or False,
        help=f"{help_text}  [alone: both]",
    )


def read_pins(texts: tuple[str, ...]) -> dict[tuple[int, int], int]:
    pins: dict[tuple[int, int], int] = {}
    for text in texts:
        if not (match := re.fullmatch(_CELL + r"=(\d{1,12})", text.replace(" ", ""))):
            raise click.UsageError(f"A pin is ROW,COL=GID, such as 0,5=30, not {text!r}.")
        row, col, gid = map(int, match.groups())
        if pins.setdefault((row, col), gid) != gid:
            raise click.UsageError(f"Cell {row},{col} is pinned twice.")
    return pins


def read_rectangle(text: str) -> tuple[tuple[int, int], tuple[int, int]]:
    if not (match := re.fullmatch(f"{_CELL}(?::{_CELL})?", text.replace(" ", ""))):
        raise click.UsageError(f"A rectangle is ROW,COL:ROW,COL, such as 0,5:9,14, not {text!r}.")
    top, left, bottom, right = match.groups()
    return (int(top), int(left)), (int(bottom or top), int(right or left))


def spell_rectangles(cells: list[tuple[int, int]]) -> list[str]:
    """Write sorted cells as --clear takes them, with one rectangle for each run along a row."""
    runs = itertools.groupby(enumerate(cells), lambda each: (each[1][0], each[1][1] - each[0]))
    names = ([f"{row},{col}" for _, (row, col) in run] for _, run in runs)
    return [":".join(run[:1] + run[1:][-1:]) for run in names]


def read_shares(texts: tuple[str, ...]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for text in texts:
        name, _, number = text.rpartition("=")
        match = re.fullmatch(r"\s*(\d{1,9}(?:[.,]\d*)?|[.,]\d+)\s*(%?)\s*", number)
        if not name or not match:
            raise click.UsageError(
                f"A share is NAME=PART, such as Brick=0.4 or Brick=40%, not {text!r}."
            )
        if name in shares:
            raise click.UsageError(f"The share of {name!r} is given twice.")
        shares[name] = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
        if 1 < shares[name] <= 100 and not match[2]:
            raise click.UsageError(f"A share must be from 0 to 1. Did you mean {text + '%'!r}?")
    return shares
