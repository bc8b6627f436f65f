"""The definition of a solution, written out plainly. It shares no code with the search."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import numpy.typing as npt

from tilewright._errors import InputError, plural, quote
from tilewright._model.problem import Problem
from tilewright._model.solution import Solution
from tilewright._model.tables import Tables


def violations(problem: Problem, solution: Solution | Iterable[Hashable]) -> list[str]:
    """List the rules that a solution, or a list of option names, breaks. Empty means valid."""
    if not isinstance(problem, Problem):
        hint = "; a puzzle's `problem()` gives one" if hasattr(problem, "problem") else ""
        raise InputError(f"expected a Problem, not {quote(problem)}{hint}")
    try:
        chosen = Counter(solution.options if isinstance(solution, Solution) else iter(solution))
    except TypeError:
        raise InputError(f"expected a Solution or option names, not {quote(solution)}") from None

    faults = []
    uses: defaultdict[Any, list[Any]] = defaultdict(list)  # item -> the color of each use
    for name, times in chosen.items():
        option = problem.options.get(name)
        if option is None:
            faults.append(f"there is no option {quote(name)}")
            continue
        if times > 1:
            faults.append(f"option {quote(name)} is chosen {times} times")
        if not any(item in problem.primary for item in option.items):
            faults.append(f"option {quote(name)} holds no primary item")
        for item in option.items:
            uses[item].append(option.colors.get(item))

    for item, (least, most) in problem.primary.items():
        if not least <= len(uses[item]) <= most:
            wanted = f"{least}" if least == most else f"{least} to {most}"
            covered = plural(len(uses[item]), "time")
            faults.append(f"item {quote(item)} is covered {covered}, not {wanted}")
    for item in problem.secondary:
        colors = uses[item]
        if len(colors) > 1 and (len(set(colors)) > 1 or colors[0] is None):
            faults.append(f"item {quote(item)} is shared without agreeing on a color")

    faults += [f"forced option {quote(n)} is missing" for n in problem.forced if n not in chosen]
    faults += [f"forbidden option {quote(n)} is chosen" for n in problem.forbidden if n in chosen]
    return faults


def is_solution(tables: Tables, options: npt.NDArray[np.integer]) -> bool:
    """Apply the same rules to distinct options of a problem in numbers."""
    entries, (lower, upper) = tables.entries_of(options), tables.bounds()
    item, color = tables.entry_item[entries].astype(np.int64), tables.entry_color[entries]
    in_color = np.unique(item[color > 0] * tables.colors + color[color > 0]) // tables.colors
    covers = np.bincount(np.append(item[color == 0], in_color), minlength=tables.items)
    keeps_clues = np.isin(tables.forced, options).all() > np.isin(tables.unusable, options).any()
    return bool(keeps_clues and ((lower <= covers) & (covers <= upper)).all())
