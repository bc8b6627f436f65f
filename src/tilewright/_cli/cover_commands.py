"""The commands `solve`, `count`, `export` and `examples`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

import click

import tilewright as tw
from tilewright._cli import options, status
from tilewright._cli.results import (
    also_printed,
    flushing,
    keep_records,
    show_count,
    show_estimate,
    show_records,
)
from tilewright._cli.terminal import announce_compiling, progress_bar, say, say_note
from tilewright._errors import suggestion
from tilewright._formats.examples import EXAMPLES
from tilewright._formats.reading import MAX_FILE_BYTES
from tilewright._formats.writing import is_json_not_picture, is_picture
from tilewright._running.atomic import check_writable
from tilewright._running.dice import choose_seed

_READING_BYTES = 4  # for each byte of a file


def _load(
    puzzle: str,
    number: int | None,
    force: tuple[int, ...],
    forbid: tuple[int, ...],
    memory_limit: str | None = None,
) -> Any:
    from tilewright._running.control import Control

    if os.path.isfile(puzzle) and (size := os.path.getsize(puzzle)) <= MAX_FILE_BYTES:
        Control(1, None, None, memory_limit=memory_limit).make_room(_READING_BYTES * size)
    problem = tw.load(puzzle, problem=number)
    if isinstance(problem, tw.Tileset):
        raise tw.InputError(f"{puzzle}: this is a tileset; `tilewright fill` lays a map from it")
    if isinstance(problem, tw.Problem):
        names = dict(enumerate(problem.options)) if force or forbid else {}
        problem.force(*[names.get(position, position) for position in force])
        problem.forbid(*[names.get(position, position) for position in forbid])
    elif force or forbid:
        raise tw.InputError(
            "--force and --forbid are for DLX files; pin or place pieces in the puzzle"
        )
    for note in problem.notes:
        say_note(note)
    return problem


def _hint_at_flips(problem: Any) -> None:
    if isinstance(problem, tw.TilingPuzzle) and problem._would_work_with_flips():
        say("note: it would work if the pieces could be flipped (flip = true)")


def _cheapest(problem: Any, size: int, settings: dict[str, Any]) -> Iterator[Any]:
    try:
        yield from tw.cheapest(problem, size, **settings)
    except tw.Stopped as stop:
        yield from stop.best
        caveat = "; these are the cheapest so far, not proved cheapest" * bool(stop.best)
        raise tw.Stopped(f"{stop}{caveat}", stop.count, stop.seconds) from None


@click.command()
@click.argument("puzzle")
@click.option("--all", "every", is_flag=True, help="Print every solution.")
@click.option("--limit", type=int, metavar="N", help="Print the first N solutions.")
@click.option("--sample", type=int, metavar="N", help="Draw N solutions, uniformly at random.")
@click.option("--cheapest", type=int, metavar="N", help="Print the N cheapest solutions.")
@click.option("--unique", is_flag=True, help="Exit with 1 unless there is exactly one solution.")
@options.up_to
@options.problem
@options.clues
@options.searching
@options.as_json
@options.output("Write a .txt or .json file, or draw a puzzle as .svg, .png or .pdf.")
def solve(
    puzzle: str,
    number: int | None,
    every: bool,
    limit: int | None,
    sample: int | None,
    cheapest: int | None,
    unique: bool,
    force: tuple[int, ...],
    forbid: tuple[int, ...],
    as_json: bool,
    output: str | None,
    **settings: Any,
) -> int:
    """Find a solution, or several.

    PUZZLE is a file (DLX, TOML or BurrTools), - for standard input, or an example's name.
    """
    from tilewright._formats import edge_files, solution_text, tiling_files

    sizes = [size for size in (limit, sample, cheapest) if size is not None]
    if every + unique + len(sizes) > 1:
        raise click.UsageError("Use only one of --all, --limit, --sample, --cheapest and --unique.")
    if min(sizes, default=1) < 1:
        raise click.UsageError("--limit, --sample and --cheapest need a number from 1.")
    if sample is not None and settings["seed"] is None:
        settings["seed"] = choose_seed()
        say(f"note: the seed is {settings['seed']}")
    if limit is None and not every:
        limit = 2 if unique else 1
    problem = _load(puzzle, number, force, forbid, settings["memory_limit"])
    is_plain = isinstance(problem, tw.Problem)
    files: Any = tiling_files if isinstance(problem, tw.TilingPuzzle) else edge_files
    if output is not None:
        as_json = (solution_text.wants_json if is_plain else is_json_not_picture)(output) or as_json
        check_writable(output, [puzzle])

    with progress_bar() as bar, ExitStack() as stack:
        settings["progress"] = flushing(bar)
        if sample is not None:
            found: Iterator[Any] = iter(tw.sample(problem, sample, **settings))
        elif cheapest is not None:
            found = _cheapest(problem, cheapest, settings)
        else:
            found = stack.enter_context(closing(tw.solutions(problem, limit=limit, **settings)))
        if is_plain:
            shown = show_records(solution_text.solution_lines(found, as_json), output, bar)
        elif output is not None and is_picture(output):
            if as_json:
                found = also_printed(found, lambda tiling: files.tiling_lines([tiling], True))
            shown = keep_records(found, lambda tilings: files.save_tilings(tilings, output))
        else:
            colored = output is None and sys.stdout.isatty()
            shown = show_records(files.tiling_lines(found, as_json, colored), output, bar)
    if not shown:
        say("no solution")
        _hint_at_flips(problem)
        return status.IMPOSSIBLE
    if unique:
        say("the solution is unique" if shown == 1 else "not unique: here are two solutions")
    return status.IMPOSSIBLE if unique and shown > 1 else status.DONE


@click.command()
@click.argument("puzzle")
@click.option("--estimate", is_flag=True, help="Only guess the count and its running time.")
@options.up_to
@options.problem
@options.clues
@options.searching
@options.long_run
@options.as_json
def count(
    puzzle: str,
    estimate: bool,
    checkpoint: str | None,
    cluster: str | None,
    number: int | None,
    force: tuple[int, ...],
    forbid: tuple[int, ...],
    as_json: bool,
    **settings: Any,
) -> None:
    """Count the solutions.

    PUZZLE is a file (DLX, TOML or BurrTools), - for standard input, or an example's name.
    """
    problem = _load(puzzle, number, force, forbid, settings["memory_limit"])
    if estimate:
        if checkpoint is not None or cluster is not None:
            raise click.UsageError("--estimate takes no --checkpoint or --cluster.")
        announce_compiling()
        show_estimate(tw.estimate(problem, **settings), as_json)
        return
    settings |= {"checkpoint": checkpoint, "cluster": cluster}
    if not show_count(lambda progress: tw.count(problem, progress=progress, **settings), as_json):
        _hint_at_flips(problem)


@click.command()
@click.argument("puzzle")
@click.option("--knuth", is_flag=True, help="Shorten names and colors for Knuth's own programs.")
@options.problem
@options.clues
@options.as_json
@options.output("Write to a .dlx file, not to standard output.")
def export(
    puzzle: str,
    number: int | None,
    knuth: bool,
    force: tuple[int, ...],
    forbid: tuple[int, ...],
    as_json: bool,
    output: str | None,
) -> None:
    """Write a puzzle as DLX text."""
    from tilewright._formats.dlx_writer import dlx_lines, knuth_note

    problem = _load(puzzle, number, force, forbid)
    problem = problem if isinstance(problem, tw.Problem) else problem._problem
    result: dict[str, Any] = {"options": len(problem.options)}
    if output is not None:
        check_writable(output, [puzzle])
        tw.save(problem, output, knuth=knuth)
        result["file"] = output
    elif as_json:
        result["dlx"] = "".join(f"{line}\n" for line in dlx_lines(problem, knuth))
    else:
        sys.stdout.writelines(f"{line}\n" for line in dlx_lines(problem, knuth))
    if as_json:
        print(json.dumps(result))
    if note := knuth_note(problem, knuth):
        say(f"note: {note}")


@click.command()
@click.argument("name", required=False)
@options.as_json
def examples(name: str | None, as_json: bool) -> None:
    """List the built-in examples, or print one as a file to start from."""
    if name is None:
        width = max(map(len, EXAMPLES))
        for key, example in EXAMPLES.items():
            fields = {"name": key, "summary": example.summary}
            print(json.dumps(fields) if as_json else f"{key:{width}}  {example.summary}")
        return
    if name not in EXAMPLES:
        hint = suggestion(name, EXAMPLES) or "; `tilewright examples` lists them"
        raise tw.InputError(f"there is no example {name!r}{hint}")
    text = "".join(f"{line}\n" for line in EXAMPLES[name].lines())
    fields = {"name": name, "summary": EXAMPLES[name].summary, "text": text}
    sys.stdout.write(json.dumps(fields) + "\n" if as_json else text)


COMMANDS = [solve, count, export, examples]
