"""The commands `solve`, `count`, `why`, `export` and `examples`."""

import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import click

import tilewright as tw
from tilewright._draw.colors import in_color
from tilewright._errors import suggestion
from tilewright._files.atomic import check_writable
from tilewright._files.reading import MAX_FILE_BYTES
from tilewright._files.writing import Options, is_picture, spaced
from tilewright._front import options, status
from tilewright._front.results import (
    also_printed,
    flushing,
    keep_records,
    print_lines,
    show_count,
    show_estimate,
    show_records,
)
from tilewright._front.terminal import progress_bar, say, say_note
from tilewright._puzzles import kinds

_READING_BYTES = 4  # for each byte of a file


class _Puzzles:
    """What a command's PUZZLE holds. If that is several, they share the time limit."""

    def __init__(self, source: str, settings: dict[str, Any]) -> None:
        from tilewright._engine.running.run import Run
        from tilewright._engine.running.settings import checked

        number, force, forbid = map(settings.pop, ("number", "force", "forbid"))
        if os.path.isfile(source) and (size := os.path.getsize(source)) <= MAX_FILE_BYTES:
            Run(checked(memory_limit=settings.get("memory_limit"))).make_room(_READING_BYTES * size)
        loaded = tw.load(source, problem=number)
        self.all: list[Any] = loaded if isinstance(loaded, list) else [loaded]
        self._settings, self._began, self.label = settings, time.monotonic(), ""
        if isinstance(loaded, tw.Problem):
            names = dict(enumerate(loaded.options)) if force or forbid else {}
            loaded.force(*[names.get(position, position) for position in force])
            loaded.forbid(*[names.get(position, position) for position in forbid])
        elif not isinstance(self.all[0], tw.Puzzle) and (kind := kinds.kind_of(loaded)):
            what = type(loaded).__name__.lower()
            raise tw.InputError(f"{source}: this is a {what}, for `tilewright {kind.commands}`")
        elif force or forbid:
            raise tw.InputError("--force and --forbid are for DLX files; put clues in the puzzle")
        if settings.pop("apart", False):
            if not hasattr(loaded, "apart"):
                raise tw.InputError("--apart is for tilings and packings")
            self.all = [loaded.apart()]

    def each(self) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Show each puzzle's notes, and yield it with its settings. `label` then tells which."""
        for number, puzzle in enumerate(self.all, 1):
            self.label = f"puzzle {number}: " if self.all[1:2] else ""
            for note in getattr(puzzle, "notes", ()):
                say_note(self.label + note)
            if number > 1 and self._seconds_left() == 0:
                raise tw.Stopped(f"stopped at the time limit, before puzzle {number:,}")
            time_left = {"time_limit": self._seconds_left()} if number > 1 else {}
            yield puzzle, self._settings | time_left

    def only(self, need: str) -> Any:
        if self.all[1:2]:
            raise tw.InputError(
                f"{need} takes one puzzle; --problem chooses among {len(self.all):,}"
            )
        return next(self.each())[0]

    def hint(self, puzzle: Any) -> None:
        from tilewright._engine.questions.asking import hints

        limits = {key: self._settings[key] for key in ("threads", "memory_limit")}
        reason, cures = hints(puzzle, time_limit=self._seconds_left(), **limits)
        for hint in filter(None, [reason, *cures]):
            say_note(self.label + hint)

    def _seconds_left(self) -> float | None:
        limit = self._settings["time_limit"]
        return None if limit is None else max(0.0, limit - (time.monotonic() - self._began))


def _sample(problem: Any, size: int, **settings: Any) -> Generator[Any, None, None]:
    yield from tw.sample(problem, size, **settings)


def _cheapest(problem: Any, size: int, **settings: Any) -> Generator[Any, None, None]:
    try:
        yield from tw.cheapest(problem, size, **settings)
    except tw.Stopped as stop:
        yield from stop.best
        caveat = "; these are the cheapest so far, not proved cheapest" * bool(stop.best)
        if stop.bound:
            caveat += f"; no solution costs less than {stop.bound}"
        raise tw.Stopped(f"{stop}{caveat}", stop.count, stop.seconds) from None


@click.command()
@click.argument("puzzle")
@click.option("--all", "every", is_flag=True, help="Print every solution.")
@click.option("--limit", type=int, metavar="N", help="Print the first N solutions.")
@click.option("--sample", type=int, metavar="N", help="Draw N solutions, uniformly at random.")
@click.option("--cheapest", type=int, metavar="N", help="Print the N cheapest solutions.")
@click.option("--unique", is_flag=True, help="Exit with 1 unless there is exactly one solution.")
@options.up_to
@options.apart
@options.problem
@options.clues
@options.searching
@options.as_json
@options.output("Write a .txt or .json file, or draw a puzzle as .svg, .png or .pdf.")
@options.paper
def solve(
    puzzle: str,
    every: bool,
    limit: int | None,
    sample: int | None,
    cheapest: int | None,
    unique: bool,
    as_json: bool,
    output: str | None,
    paper: str,
    **settings: Any,
) -> int:
    """Find a solution, or several.

    PUZZLE is a file, - for standard input, or an example's name.
    """
    from tilewright._engine.running.chance import choose_seed
    from tilewright._puzzles.files import records, wants_json

    sizes = [size for size in (limit, sample, cheapest) if size is not None]
    if every + unique + len(sizes) > 1:
        raise click.UsageError("Use only one of --all, --limit, --sample, --cheapest and --unique.")
    if min(sizes, default=1) < 1:
        raise click.UsageError("--limit, --sample and --cheapest need a number from 1.")
    if sample is not None and settings["seed"] is None:
        settings["seed"] = choose_seed()
        say(f"note: the seed is {settings['seed']}")
    find: Callable[..., Generator[Any, None, None]]
    if size := sample or cheapest:
        find = partial(_sample if sample else _cheapest, size=size)
    else:
        find = partial(tw.solutions, limit=None if every else limit or 1 + unique)
    puzzles, failures = _Puzzles(puzzle, settings), list[Any]()
    if output is not None:
        as_json = wants_json(output, not isinstance(puzzles.all[0], tw.Problem)) or as_json
        check_writable(output, [puzzle])

    def answers() -> Generator[Any, None, None]:
        for problem, own in puzzles.each():
            shown = 0
            with closing(find(problem, progress=flushing(bar), **own)) as found:
                for shown, answer in enumerate(found, 1):  # noqa: B007
                    yield answer
            if bar is not None:
                bar.clear()
            if not shown:
                say(f"{puzzles.label}no solution")
                puzzles.hint(problem)
            elif unique and (shown > 1 or not puzzles.label):
                verdict = (
                    "not unique: here are two solutions" if shown > 1 else "the solution is unique"
                )
                say(puzzles.label + verdict)
            if not shown or (unique and shown > 1):
                failures.append(problem)

    with progress_bar() as bar, closing(answers()) as found:
        if output is not None and is_picture(output):
            passed = also_printed(found, lambda one: records([one], True)) if as_json else found
            keep_records(passed, lambda drawn: tw.save(drawn, output, paper=paper))
        else:
            paint = in_color if output is None and sys.stdout.isatty() else None
            show_records(spaced(records(found, as_json, paint), as_json), output, bar)
    if unique and puzzles.label and not failures:
        say(f"all {len(puzzles.all):,} solutions are unique")
    return status.IMPOSSIBLE if failures else status.DONE


@click.command()
@click.argument("puzzle")
@click.option("--estimate", is_flag=True, help="Only guess the count and its running time.")
@options.up_to
@options.apart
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
    as_json: bool,
    **settings: Any,
) -> None:
    """Count the solutions.

    PUZZLE is a file, - for standard input, or an example's name.
    """
    is_long = checkpoint is not None or cluster is not None
    if estimate and is_long:
        raise click.UsageError("--estimate takes no --checkpoint or --cluster.")
    puzzles = _Puzzles(puzzle, settings)
    if checkpoint is not None and puzzles.all[1:2]:
        puzzles.only("--checkpoint")
    for problem, own in puzzles.each():
        if estimate:
            show_estimate(tw.estimate(problem, **own), as_json)
        elif not show_count(
            partial(tw.count, problem, checkpoint=checkpoint, cluster=cluster, **own), as_json
        ):
            puzzles.hint(problem)


@click.command()
@click.argument("puzzle")
@options.problem
@options.clues
@options.searching
@options.as_json
@options.output("Write a .txt or .json file, or draw a tiling's board as .svg, .png or .pdf.")
def why(puzzle: str, as_json: bool, output: str | None, **settings: Any) -> int:
    """Explain why a puzzle has no solution.

    PUZZLE is a file, - for standard input, or an example's name.
    """
    from tilewright._puzzles.files import records, wants_json

    problem = _Puzzles(puzzle, settings).only("why")
    is_drawn = output is not None and is_picture(output)
    if output is not None:
        as_json = wants_json(output, not isinstance(problem, tw.Problem)) or as_json
        check_writable(output, [puzzle])
    with progress_bar() as bar:
        found = tw.explain(problem, progress=bar, **settings)
    if found is None:
        say("there is a solution, so there is nothing to explain")
        show_records(iter(['{"solvable": true}'] * as_json), None if is_drawn else output, None)
        return status.DONE
    show_records(records([found], as_json), None if is_drawn else output, None)
    if output is not None and is_drawn:
        tw.save(found, output)
    return status.IMPOSSIBLE


@click.command()
@click.argument("puzzle")
@click.option("--knuth", is_flag=True, help="Shorten names and colors for Knuth's own programs.")
@options.problem
@options.clues
@options.as_json
@options.output("Write to a file, not to standard output. Its suffix chooses the format.")
@click.option("--cell", type=float, metavar="MM", help="The width of a cell.  [default: 15]")
@click.option("--gap", type=float, metavar="MM", help="The play between parts.  [default: 0.2]")
@options.paper
def export(
    puzzle: str,
    knuth: bool,
    as_json: bool,
    output: str | None,
    cell: float | None,
    gap: float | None,
    paper: str,
    **settings: Any,
) -> None:
    """Write a puzzle as DLX text, or in another format.

    A tiling puzzle can be saved (.toml, .xmpuzzle) or drawn unsolved (.svg, .png, .pdf). Its pieces
    and tray can be printed (.stl, .3mf) or cut (.dxf, and .svg with --cell or --gap).
    """
    from tilewright._puzzles.files import is_dlx, problem_of, save_puzzle

    loaded = _Puzzles(puzzle, settings).only("export")
    wishes = Options(paper=paper, cell=cell, gap=gap)
    if output is not None:
        check_writable(output, [puzzle])
    if output is not None and not is_dlx(output):
        for note in save_puzzle(loaded, output, knuth, wishes):
            say_note(note)
        if as_json:
            print(json.dumps({"file": output}))
        return
    wishes.refuse_sizes(output or "standard output")
    problem = problem_of(loaded)
    writer = kinds.PLAIN.module("dlx_writer")
    result: dict[str, Any] = {"options": len(problem.options)}
    if output is not None:
        tw.save(problem, output, knuth=knuth)
        result["file"] = output
    elif as_json:
        result["dlx"] = "".join(f"{line}\n" for line in writer.dlx_lines(problem, knuth))
    else:
        print_lines(writer.dlx_lines(problem, knuth))
    if as_json:
        print(json.dumps(result))
    if note := writer.knuth_note(problem, knuth):
        say(f"note: {note}")


@click.command()
@click.argument("name", required=False)
@options.as_json
def examples(name: str | None, as_json: bool) -> None:
    """List the built-in examples, or print one as a file to start from."""

    def example(key: str) -> Any:
        return kinds.EXAMPLES[key].module("examples").EXAMPLES[key]

    if name is None:
        width = max(map(len, kinds.EXAMPLES))
        for key in kinds.EXAMPLES:
            fields = {"name": key, "summary": example(key).summary}
            print(json.dumps(fields) if as_json else f"{key:{width}}  {fields['summary']}")
        return
    if name not in kinds.EXAMPLES:
        hint = suggestion(name, kinds.EXAMPLES) or "; `tilewright examples` lists them"
        raise tw.InputError(f"there is no example {name!r}{hint}")
    text = "".join(f"{line}\n" for line in example(name).lines())
    fields = {"name": name, "summary": example(name).summary, "text": text}
    sys.stdout.write(json.dumps(fields) + "\n" if as_json else text)
