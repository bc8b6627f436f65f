"""Random problems, and brute force that knows nothing of the solver."""

import contextlib
import functools
import random
from collections import Counter
from dataclasses import dataclass, field

import tilewright as tw


@dataclass
class Case:
    bounds: dict
    secondary: list
    options: list  # each a dict of item -> color or None
    forced: list = field(default_factory=list)
    forbidden: list = field(default_factory=list)

    def problem(self, costs=None):
        problem = tw.Problem(self.bounds, self.secondary)
        for k, option in enumerate(self.options):
            colors = {i: c for i, c in option.items() if c is not None}
            problem.add(option.keys(), colors, cost=costs[k] if costs else 0)
        problem.force(*self.forced)
        problem.forbid(*self.forbidden)
        return problem


class TooHardError(Exception):
    pass


def brute_force(case, most_steps=10**9):
    """Decide the options one by one, in order; return every solution as a sorted tuple."""
    found, steps = [], iter(range(most_steps))

    def clashes(one, other, covers):
        return any(
            covers[item] == case.bounds[item][1]
            if item in case.bounds
            else one[item] is None or one[item] != other[item]
            for item in one.keys() & other.keys()
        )

    def decide(chosen, covers, undecided):
        supply = covers + Counter(item for k in undecided for item in case.options[k])
        if any(supply[item] < least for item, (least, _) in case.bounds.items()):
            return
        for place, k in enumerate(undecided):
            if next(steps, None) is None:
                raise TooHardError
            option = case.options[k]
            more = covers + Counter(option.keys())
            rest = [j for j in undecided[place + 1 :] if not clashes(option, case.options[j], more)]
            decide((*chosen, k), more, rest)
            supply.subtract(option.keys())
            if any(supply[item] < case.bounds[item][0] for item in option.keys() & case.bounds):
                return
        found.append(chosen)

    usable = [k for k, option in enumerate(case.options) if option.keys() & case.bounds]
    decide((), Counter(), [k for k in usable if k not in case.forbidden])
    return sorted(solution for solution in found if set(case.forced) <= set(solution))


def random_case(seed, options, primaries, multiplicities):
    """Draw options from sliding windows of items, which keeps brute force within reach."""
    rng = random.Random(seed)
    choices = [(1, 1)] * 4 + [(2, 2), (1, 2), (0, 1), (0, 2), (2, 3)] * multiplicities
    bounds = {f"p{k}": rng.choice(choices) for k in range(primaries)}
    names, secondary = list(bounds), [f"s{k}" for k in range(rng.randrange(6))]
    window = rng.randint(4, 9)

    smallest = 1 + min(3, options // 40)  # Or there would be too many solutions to list.

    def dressed(items):
        extras = rng.sample(secondary, rng.randint(0, min(2, len(secondary))))
        return dict.fromkeys(items) | {s: rng.choice([None, "a", "a", "b", 0]) for s in extras}

    # Planted pieces make solutions likely.
    rows, start = [], 0
    while start < primaries and len(rows) < options:
        piece = names[start : start + rng.randint(1, 3)]
        rows.append(dict.fromkeys(piece) | dict.fromkeys(secondary[: rng.randrange(2)], "a"))
        rows += [{item: None} for item in piece if bounds[item][0] > 1]
        start += len(piece)
    while len(rows) < options:
        start = rng.randrange(primaries)
        near = names[max(0, start - window // 2) : start + window]
        size = 0 if rng.random() < 0.02 else rng.randint(min(smallest, len(near)), len(near))
        rows.append(dressed(rng.sample(near, size)))
    rows = sorted(
        rows[:options], key=lambda row: min((names.index(i) for i in row if i in bounds), default=0)
    )
    rng.shuffle(names)
    case = Case({name: bounds[name] for name in names}, secondary, rows)
    if rows and rng.random() < 0.3:
        case.forbidden = rng.sample(range(len(rows)), 1)
        case.forced = [k for k in rng.sample(range(len(rows)), 1) if set(rows[k]) & set(bounds)]
    return case


# (options, primary items), on both sides of the boundaries of words and vectors.
SIZES = [
    (0, 1), (3, 2), (10, 4), (16, 7), (24, 8), (30, 9), (63, 9), (64, 12), (65, 10), (66, 17),
    (127, 7), (128, 8), (129, 9), (200, 7), (100, 63), (110, 64), (120, 65), (190, 130), (530, 5),
]  # fmt: skip


@functools.cache
def solved_cases(rounds, most_steps=1500):
    """List (seed, case, solutions) for the random cases that brute force can finish."""
    solved = []
    for seed in range(rounds * len(SIZES)):
        case = random_case(seed, *SIZES[seed % len(SIZES)], multiplicities=seed // len(SIZES) % 2)
        with contextlib.suppress(TooHardError):
            solved.append((seed, case, brute_force(case, most_steps)))
    return solved


def all_pairs(size):
    """Pair up the items. An odd number has no solution, which a search takes ages to prove."""
    return tw.Problem.from_options([(a, b) for a in range(size) for b in range(a)])


def random_clauses(variables, seed=1):
    """Too many clauses of three. With 700 variables, no method shows that in time."""
    rng, names = random.Random(seed), [f"x{k}" for k in range(variables)]
    problem = tw.Problem(range(int(4.7 * variables)), names)
    for clause in problem.primary:
        for name in rng.sample(names, 3):
            problem.add([clause], {name: rng.random() < 0.5})
    return problem


@functools.cache
def endless():
    return random_clauses(700)


def queens(size):
    diagonals = [(kind, k) for kind in "+-" for k in range(-size, 2 * size)]
    cells = [(r, c) for r in range(size) for c in range(size)]
    options = {(r, c): [("r", r), ("c", c), ("+", r + c), ("-", r - c)] for r, c in cells}
    return tw.Problem.from_options(options, secondary=diagonals)


def dominoes(rows, cols, shuffler=None):
    cells = [(r, c) for r in range(rows) for c in range(cols)]
    pairs = [((r, c), near) for r, c in cells for near in [(r, c + 1), (r + 1, c)] if near in cells]
    if shuffler:
        shuffler.shuffle(cells)
        shuffler.shuffle(pairs)
    problem = tw.Problem(cells)
    for pair in pairs:
        problem.add(pair, name=pair)
    return problem


QUEENS_15 = 2279184
