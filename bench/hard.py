"""First solutions where a plain search stalls, and cheapest covers."""

import itertools
import math
import random
import shlex
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tilewright as tw
from bench import solvers, table, word_lists
from bench.solvers import Outcome, Timing, timed
from tilewright._puzzles.cover import examples

_SEEDS = 5
_SIZES = (10_000, 100_000, 1_000_000)
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXY"


def _latin_square(rng: random.Random, size: int) -> list[list[int]]:
    span, square = range(size), list[list[int]]()
    for _ in span:
        used = {(col, digit) for row in square for col, digit in enumerate(row)}
        pairs = {p: [("c", p[0]), p[1]] for p in itertools.product(span, span) if p not in used}
        row = tw.solve(tw.Problem.from_options(pairs), seed=rng.randrange(10**9))
        assert row is not None
        square.append([digit for _, digit in sorted(row.options)])
    return square


def latin_completion(rng: random.Random, size: int, per_line: int = 0) -> tw.Problem:
    """Punch holes in a random square, as many as are hardest to fill (Achlioptas and others).

    With so many holes in each row and column, it is harder still (Kautz and others).
    """
    span, square = range(size), _latin_square(rng, size)
    cells = list(itertools.product(span, span))
    holes = set(rng.sample(cells, round(1.6 * size**1.55)))
    if per_line:
        pattern = _latin_square(rng, size)
        holes = {(r, c) for r, c in cells if pattern[r][c] < per_line}
    return tw.Problem.from_options(
        [f"p{r}.{c}", f"r{r}.{d}", f"c{c}.{d}"]
        for r, c, d in itertools.product(span, repeat=3)
        if (r, c) in holes or square[r][c] == d
    )


def _sudoku(rng: random.Random, path: Path) -> tw.Problem:
    """Keep 45% of a full 25x25 grid, which is near the hardest."""
    digits = rng.sample(_DIGITS, 25)
    rows = [
        "".join(
            digits[(5 * r + r // 5 + c) % 25] if rng.random() < 0.45 else "." for c in range(25)
        )
        for r in range(25)
    ]
    return _from_lines(path, list(examples.sudoku(rows, _DIGITS)))


def _from_lines(path: Path, lines: list[str]) -> tw.Problem:
    path.write_text("\n".join([*lines, ""]))
    problem: tw.Problem = tw.load(path)
    return problem


def _solve(problem: tw.Problem, method: str, limit: float) -> Outcome:
    def solve() -> int:
        found = tw.solve(problem, method=method, threads=1, time_limit=limit)
        if found is None or tw.violations(problem, found):
            raise SystemExit(f"{method} is wrong on {problem}")
        return 1

    try:
        return timed(solve)
    except tw.Stopped:
        return "too slow"


def _summary(outcomes: list[Outcome], limit: float) -> str:
    times = [o.seconds if isinstance(o, Timing) else float("inf") for o in outcomes]
    median = statistics.median(times)
    shown = f"{median:.2f}" if median < float("inf") else f"over {limit:g}"
    return f"{shown} ({sum(isinstance(o, Timing) for o in outcomes)} of {len(times)})"


def first_solutions(folder: Path, commands: list[str], limit: float) -> None:
    path = folder / "hard.dlx"
    names = word_lists.NAMES
    families: dict[str, Callable[[int], tw.Problem]] = {
        "Latin square of order 35": lambda k: latin_completion(random.Random(k), 35),
        "200 to 204 queens": lambda k: _from_lines(path, list(examples.queens(200 + k))),
        "25x25 sudoku": lambda k: _sudoku(random.Random(k), path),
        "24 names in 12x12": lambda k: _from_lines(
            path, list(examples.word_placements(random.Random(k).sample(names, 24), 12, 12))
        ),
    }
    _solve(families["200 to 204 queens"](0), "auto", 60)
    peers = [Path(shlex.split(command)[0]).name for command in commands]
    title = "A first solution on one thread: median seconds, and how many were solved"
    table.heading(title, ["family", "auto", "search", "cpsat", *peers])
    for name, make in families.items():
        rows = []
        for problem in map(make, range(_SEEDS)):
            tw.save(problem, path, knuth=True)
            rows.append(
                [_solve(problem, method, limit) for method in ("auto", "search", "cpsat")]
                + [solvers.time_program(command, path, limit) for command in commands]
            )
        table.row(name, *(_summary(list(column), limit) for column in zip(*rows, strict=True)))


def _with_costs(problem: tw.Problem) -> tw.Problem:
    rng, priced = random.Random(1), tw.Problem(problem.primary, problem.secondary)
    for option in problem.options.values():
        priced.add(option.items, option.colors, cost=rng.randrange(1000))
    return priced


def cheapest(folder: Path, limit: float) -> None:
    rng = random.Random(1)
    problems = {
        "Assignment of 100": tw.Problem.from_options(
            [("r", r), ("c", c)] for r in range(100) for c in range(100)
        ),
        "40 queens": _from_lines(folder / "q.dlx", list(examples.queens(40))),
        "Pentominoes on 6x10": tw.load("pentominoes-6x10").problem(),
        "3,000 sets of 2 to 6 among 60 items": tw.Problem.from_options(
            rng.sample(range(60), rng.randint(2, 6)) for _ in range(3000)
        ),
    }
    for method in ("auto", "cpsat"):
        tw.cheapest(_with_costs(tw.load("queens")), method=method)
    table.heading("The 3 cheapest, with random costs", ["problem", "cost", "auto, s", "cpsat, s"])
    for name, problem in problems.items():
        priced, outcomes = _with_costs(problem), list[Outcome]()
        for method in ("auto", "cpsat"):
            find = partial(tw.cheapest, priced, 3, method=method, time_limit=limit)
            try:
                outcomes.append(timed(lambda: sum(s.cost for s in find())))  # noqa: B023
            except tw.Stopped:
                outcomes.append("too slow")
        costs = [o.count for o in outcomes if isinstance(o, Timing)]
        times = [o if isinstance(o, str) else f"{o.seconds:.2f}" for o in outcomes]
        table.row(name, table.checked(name, costs) if costs else "", *times)
    _cheapest_growth()


def cheapest_on_threads(repeats: int) -> None:
    rng, span = random.Random(1), range(32)
    triples = ([("a", a), ("b", b), ("c", c)] for a in span for b in span for c in span)
    cells = [[("r", r), ("c", c), ("+", r + c), ("-", r - c)] for r in span for c in span]
    diagonals = list(dict.fromkeys(item for cell in cells for item in cell[2:]))
    problems = {
        "32 queens": tw.Problem.from_options(cells, secondary=diagonals),
        "3,000 sets of 2 to 6 among 60 items": tw.Problem.from_options(
            rng.sample(range(60), rng.randint(2, 6)) for _ in range(3000)
        ),
        "Assignment of 32 in three dimensions": tw.Problem.from_options(triples),
    }
    tw.cheapest(_with_costs(tw.load("queens")), method="cpsat")  # Loading is not timed.
    columns = ["problem", "method", "cost", "seconds on one", "gain on two"]
    table.heading("The 3 cheapest on two threads, with random costs", columns)
    for (name, problem), method in itertools.product(problems.items(), ("auto", "search")):
        priced, seconds, answers = _with_costs(problem), {1: math.inf, 2: math.inf}, []
        for threads in [1, 2] * repeats:
            start = time.perf_counter()
            answers.append(tw.cheapest(priced, 3, method=method, threads=threads))
            seconds[threads] = min(seconds[threads], time.perf_counter() - start)
        if any(answer != answers[0] for answer in answers):
            raise SystemExit(f"{name}: the threads change the solutions")
        cost = sum(solution.cost for solution in answers[0])
        table.row(name, method, f"{cost:,}", f"{seconds[1]:.2f}", f"{seconds[1] / seconds[2]:.2f}x")


def _long_problem(form: str, size: int) -> tuple[tw.Problem, int]:
    """Give each item two options. Also return the least cost, by a plain calculation."""
    rng = random.Random(1)
    pairs = [(rng.randrange(10**18), rng.randrange(10**18)) for _ in range(size)]
    covers = {"one shared item": 1, "a quota of half": size // 2}.get(form, 0)
    problem = tw.Problem(dict.fromkeys(range(size), 1) | ({-1: covers} if covers else {}))
    least = before = 0
    for item, (first, second) in enumerate(pairs):
        is_link = form == "a chain" and item > 0
        problem.add([item], cost=first)
        problem.add([item] + [item - 1] * is_link + [-1] * bool(covers), cost=second)
        least, before = min(least + first, (before if is_link else least) + second), least
    if covers:
        least = sum(a for a, _ in pairs) + sum(sorted(b - a for a, b in pairs)[:covers])
    return problem, least


def _cheapest_growth() -> None:
    title = "The 3 cheapest of N items with two options each: CPU seconds"
    table.heading(title, ["joined by", *(f"N = {size:,}" for size in _SIZES)])
    for form in ("nothing", "a chain", "one shared item", "a quota of half"):
        times = []
        for size in _SIZES:
            problem, least = _long_problem(form, size)
            start = time.process_time()
            found = tw.cheapest(problem, 3)
            times.append(f"{time.process_time() - start:.2f}")
            table.checked(form, [found[0].cost, least])
        table.row(form, *times)
