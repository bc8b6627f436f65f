"""Flags that several commands share."""

import os
import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import click

from tilewright._draw.papers import PAPERS
from tilewright._front.terminal import say

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _quiet_dask(_context: object, _flag: object, address: str | None) -> str | None:
    """Dask logs a traceback for each lost connection, of which the command says enough."""
    if address is not None:
        import logging

        logging.disable(logging.CRITICAL)
    return address


def _tell(context: click.Context, _flag: object, is_verbose: bool) -> None:
    if is_verbose:
        from tilewright._engine.running.run import listener

        context.call_on_close(partial(listener.reset, listener.set(say)))


def _together(*flags: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

running = _together(
    click.option("--threads", type=int, metavar="N", help="[default: the usable cores]"),
    click.option(
        "--time-limit", type=float, metavar="SECONDS", help="Stop then, with exit status 3."
    ),
)

method = _together(
    click.option(
        "--method",
        type=click.Choice(["auto", "search", "memo", "cpsat"], case_sensitive=False),
        default="auto",
        show_default=True,
        help="`search` visits every solution and remembers nothing; `memo` merges equal "
        "subproblems; `cpsat` hands over to OR-Tools.",
    ),
    click.option(
        "--verbose",
        is_flag=True,
        callback=_tell,
        expose_value=False,
        help="Tell what is tried, and what settles the problem.",
    ),
)

memory_limit = click.option(
    "--memory-limit", metavar="SIZE", help="Such as 2G.  [default: a safe share of the machine's]"
)

searching = _together(
    method,
    click.option("--seed", type=int, metavar="S", help="Shuffle the search, reproducibly."),
    running,
    memory_limit,
)

long_run = _together(
    click.option("--checkpoint", metavar="FILE", help="Save the work there, and go on from it."),
    click.option(
        "--cluster",
        metavar="ADDRESS",
        help="A Dask scheduler to count on, or `local`.",
        callback=_quiet_dask,
    ),
)

problem = click.option(
    "--problem", "number", type=int, metavar="N", help="Which of a file's several, from 1."
)

paper = click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    metavar="SIZE",
    default="a4",
    show_default=True,
    help=f"Of a PDF: {', '.join(PAPERS)}.",
)

up_to = click.option(
    "--up-to",
    type=click.Choice(["rotation", "symmetry"], case_sensitive=False),
    help="Merge solutions that the board's or problem's symmetries make alike.",
)

apart = click.option(
    "--apart", is_flag=True, help="Keep only the assemblies that come apart by sliding."
)

clues = _together(
    click.option(
        "--force",
        type=int,
        multiple=True,
        metavar="N",
        help="Require option N, counted from 0. May be repeated.",
    ),
    click.option("--forbid", type=int, multiple=True, metavar="N", help="Rule out option N."),
)


def matching_files(_context: object, _argument: object, given: tuple[str, ...]) -> tuple[str, ...]:
    """Expand `*.png`, which the shells of Windows leave as it is. A picture has no such suffix."""
    import glob

    def files(text: str) -> list[str]:
        is_pattern = re.search(r"[*?].*\.[^\W\dxX]\w*$", text) and not os.path.exists(text)
        return sorted(glob.glob(text.replace("[", "[[]"))) if is_pattern else []

    return tuple(name for text in given for name in files(text) or [text])


def sources(metavar: str) -> Callable[[_Command], _Command]:
    """One or more arguments, each a file or what a file might hold."""
    settings: dict[str, Any] = {"nargs": -1, "required": True, "callback": matching_files}
    return click.argument("sources", metavar=metavar, **settings)


def _unless_dash(_context: object, _flag: object, path: str | None) -> str | None:
    return None if path == "-" else path


def output(help_text: str) -> Callable[[_Command], _Command]:
    return click.option("-o", "--output", metavar="FILE", help=help_text, callback=_unless_dash)
