"""The default method against a direct model for CP-SAT, and against each single method."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import tilewright as tw
from bench import solvers, table
from bench.instances import Instance
from bench.methods import shuffled
from bench.solvers import Outcome, Timing, timed

_FEW = 1000  # solutions, up to which they are counted
_SHOWN = {None: "", 0: "none", 1: "solved"}
_ANSWERS: dict[str, Callable[..., int]] = {
    "solve": lambda problem, **settings: tw.solve(problem, **settings) is not None,
    "is_unique": tw.is_unique,
    "count": tw.count,
    "cheapest": lambda problem, **settings: tw.cheapest(problem, **settings)[0].cost,
}


def _ours(verb: str, problem: tw.Problem, limit: float, method: str = "auto") -> Outcome:
    try:
        return timed(partial(_ANSWERS[verb], problem, method=method, threads=1, time_limit=limit))
    except tw.Stopped:
        return "too slow"


def _direct(problem: tw.Problem, wanted: int, limit: float) -> Outcome:
    """Find so many solutions, or for 0 the least cost. Importing OR-Tools is not timed."""
    from ortools.sat.python import cp_model

    start, model = time.perf_counter(), cp_model.CpModel()
    users: defaultdict[Any, list[Any]] = defaultdict(list)
    taken, colors = [model.new_bool_var("") for _ in problem.options], dict[Any, Any]()
    for variable, option in zip(taken, problem.options.values(), strict=True):
        for item in option.items:
            if item not in option.colors:
                users[item].append(variable)
                continue
            if (key := (item, option.colors[item])) not in colors:
                users[item].append(colors.setdefault(key, model.new_bool_var("")))
            model.add_implication(variable, colors[key])
    for item in problem.secondary:
        model.add_at_most_one(users[item])
    for item, (least, most) in problem.primary.items():
        if least == most == 1:
            model.add_exactly_one(users[item])
        else:
            model.add_linear_constraint(sum(users[item]), least, most)
    if not wanted:
        costs = [option.cost for option in problem.options.values()]
        model.minimize(cp_model.LinearExpr.weighted_sum(taken, costs))
    solver, found = cp_model.CpSolver(), 0
    solver.parameters.num_workers = 1
    while found < max(1, wanted):
        solver.parameters.max_time_in_seconds = max(0, limit - (time.perf_counter() - start))
        if (status := solver.solve(model)) == cp_model.INFEASIBLE:
            break
        if status != cp_model.OPTIMAL:
            return "too slow"
        found += 1
        model.add_bool_or([~variable for variable in taken if solver.value(variable)])
    return Timing(found if wanted else round(solver.objective_value), time.perf_counter() - start)


def _seconds(outcome: Outcome) -> str:
    return outcome if isinstance(outcome, str) else f"{outcome.seconds:.2f}"


def stubborn(problems: Iterable[tuple[str, tw.Problem]], limit: float) -> None:
    """Each run has a new process, and so pays for starting the outside solvers."""
    title = "Stubborn problems, shuffled, on one thread: seconds, and in brackets CP-SAT's"
    table.heading(title, ["problem", "answer", "solve or cheapest", "is_unique", "count"])
    for name, given in problems:
        problem, cells = shuffled(given), list[str]()
        has_costs = any(option.cost for option in problem.options.values())
        questions = {"cheapest": 0} if has_costs else {"solve": 1, "is_unique": 2, "count": _FEW}
        peer: Outcome = Timing(1, 0.0)
        answer: int | None = None
        for verb, wanted in questions.items():
            # If it has found no solution, each further question is the same work for CP-SAT.
            if isinstance(peer, Timing) and peer.count:
                peer = _direct(problem, wanted, limit)
            if wanted == _FEW and answer and (isinstance(peer, str) or peer.count == _FEW):
                break
            ours = solvers.in_child(partial(_ours, verb, problem, limit), limit + 30)
            if isinstance(ours, Timing) and isinstance(peer, Timing):
                table.checked(name, [ours.count, peer.count == 1 if wanted == 2 else peer.count])
            if not cells:
                answer = ours.count if isinstance(ours, Timing) else None
            cells.append(f"{_seconds(ours)} ({_seconds(peer)})")
        table.row(name, f"costs {answer}" if has_costs else _SHOWN[answer], *cells)


def _tiny(verb: str, method: str) -> Outcome:
    rng = random.Random(1)
    problems = [
        tw.Problem.from_options(rng.sample(range(10), rng.randint(1, 4)) for _ in range(20))
        for _ in range(1000)
    ]
    return timed(lambda: sum(_ANSWERS[verb](p, method=method, threads=1) for p in problems))


def _in_turns(
    name: str, run: Callable[[str], Outcome], methods: Iterable[str], repeats: int
) -> tuple[str, dict[str, list[float]]]:
    """Give the count and the times. Neighboring runs see the same speed of the machine."""
    seconds, counts = {method: list[float]() for method in methods}, []
    rng = random.Random(1)
    for _ in range(repeats):
        # A run is slower after one that has given memory back, so the order varies.
        for method in rng.sample(list(seconds), len(seconds)):
            if isinstance(outcome := run(method), Timing):
                seconds[method].append(outcome.seconds)
                counts.append(outcome.count)
            else:
                del seconds[method]
    return table.checked(name, counts) if counts else "", seconds


def overhead(instances: list[Instance], repeats: int, limit: float) -> None:
    title = "Easy problems, shuffled, on one thread: auto's time over the best single method's"
    table.heading(title, ["instance", "solutions", "count", "solve", "is_unique"])
    work: dict[str, Callable[[str, str], Outcome]] = {"1,000 tiny problems": _tiny}
    for instance in instances:
        work[instance.path.stem] = partial(_on_file, instance.path, limit)
    for name, run in work.items():
        cells = []
        for verb in "count", "solve", "is_unique":
            methods = ("auto", "search", "memo") if verb == "count" else ("auto", "search")
            count, seconds = _in_turns(name, partial(run, verb), methods, repeats)
            cells += [count] * (verb == "count")
            if not (auto := seconds.pop("auto", None)) or not seconds:
                cells.append("only auto" if auto else "too slow")
                continue
            best = min(seconds, key=lambda method: median(seconds[method]))
            ratio = median(ours / its for ours, its in zip(auto, seconds[best], strict=True))
            cells.append(f"{ratio:.2f} ({best}, {median(seconds[best]):.3f} s)")
        table.row(name, *cells)


def _on_file(path: Path, limit: float, verb: str, method: str) -> Outcome:
    return _ours(verb, shuffled(tw.load(path)), limit, method)
