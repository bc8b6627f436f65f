"""The commands `solve`, `count`, `export` and `examples`."""

import json
import sys
from contextlib import closing
from typing import Any

import click

import tilewright as tw
from tilewright._cli import options, status
from tilewright._cli.results import flushing, keep_records, show_count, show_records
from tilewright._cli.terminal import progress_bar, say
from tilewright._errors import suggestion
from tilewright._formats.examples import EXAMPLES
from tilewright._formats.writing import check_writable, is_json_not_picture


def _load(puzzle: str, number: int | None, force: tuple[int, ...], forbid: tuple[int, ...]) -> Any:
    problem = tw.load(puzzle, problem=number)
    if isinstance(problem, tw.Tileset):
        raise tw.InputError(f"{puzzle}: this is a tileset; `tilewright fill` lays a map from it")
    if isinstance(problem, tw.Problem):
        problem.force(*force)
        problem.forbid(*forbid)
    elif force or forbid:
        raise tw.InputError(
            "--force and --forbid are for DLX files; pin or place pieces in the puzzle"
        )
    for note in problem.notes:
        say(f"note: {note}")
    return problem


def _hint_at_flips(problem: Any) -> None:
    if isinstance(problem, tw.TilingPuzzle) and problem._would_work_with_flips():
        say("note: it would work if the pieces could be flipped (flip = true)")


@click.command()
@click.argument("puzzle")
@click.option("--all", "every", is_flag=True, help="Print every solution.")
@click.option("--limit", type=int, metavar="N", help="Print the first N solutions.")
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

    if every + (limit is not None) + unique > 1:
        raise click.UsageError("Use only one of --all, --limit and --unique.")
    if limit is None and not every:
        limit = 2 if unique else 1
    problem = _load(puzzle, number, force, forbid)
    is_plain = isinstance(problem, tw.Problem)
    files: Any = tiling_files if isinstance(problem, tw.TilingPuzzle) else edge_files
    if output is not None:
        as_json = (solution_text.wants_json if is_plain else is_json_not_picture)(output) or as_json
        check_writable(output)

    with (
        progress_bar() as bar,
        closing(tw.solutions(problem, limit=limit, progress=flushing(bar), **settings)) as found,
    ):
        if is_plain:
            shown = show_records(solution_text.solution_lines(found, as_json), output, bar)
        elif output is not None and not as_json:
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
@options.up_to
@options.problem
@options.clues
@options.searching
@options.as_json
def count(
    puzzle: str,
    number: int | None,
    force: tuple[int, ...],
    forbid: tuple[int, ...],
    as_json: bool,
    **settings: Any,
) -> None:
    """Count the solutions.

    PUZZLE is a file (DLX, TOML or BurrTools), - for standard input, or an example's name.
    """
    problem = _load(puzzle, number, force, forbid)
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
    from tilewright._formats.dlx_writer import dlx_lines, exceeds_knuth_limits

    problem = _load(puzzle, number, force, forbid)
    problem = problem if isinstance(problem, tw.Problem) else problem._problem
    result: dict[str, Any] = {"options": len(problem.options)}
    if output is not None:
        tw.save(problem, output, knuth=knuth)
        result["file"] = output
    elif as_json:
        result["dlx"] = "".join(f"{line}\n" for line in dlx_lines(problem, knuth))
    else:
        sys.stdout.writelines(f"{line}\n" for line in dlx_lines(problem, knuth))
    if as_json:
        print(json.dumps(result))
    if not knuth and exceeds_knuth_limits(problem):
        say("note: Knuth's programs cannot read names or colors this long; --knuth shortens them")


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
