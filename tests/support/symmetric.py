"""Problems with planted symmetry, and their groups as bliss finds them."""

import contextlib
import functools
import itertools
import random

import igraph

import tilewright as tw
from support.oracle import Case, TooHardError, brute_force

_COLORS = "abc"


def latin(n):
    cells = itertools.product(range(n), repeat=3)
    return tw.Problem.from_options(
        {(r, c, s): [(0, r, c), (1, r, s), (2, c, s)] for r, c, s in cells}
    )


def triples(n):
    blocks = itertools.combinations(range(n), 3)
    return tw.Problem.from_options(itertools.combinations(block, 2) for block in blocks)


def round_robin(n):
    games = itertools.product(itertools.combinations(range(n), 2), range(n - 1))
    return tw.Problem.from_options([(a, b), (a, "in", k), (b, "in", k)] for (a, b), k in games)


def _permutation(rng, things):
    """Short cycles keep the orbits small."""
    things, length, image = rng.sample(things, len(things)), rng.choice([2, 2, 3, 4]), {}
    while things:
        size = rng.choice([1, length, length, length])
        cycle, things = things[:size], things[size:]
        image |= dict(zip(cycle, cycle[1:] + cycle[:1], strict=True))
    return image


def _orbit(start, moves):
    orbit, seen = [start], {start}
    for member in orbit:
        for move in moves:
            if (image := move(member)) not in seen:
                seen.add(image)
                orbit.append(image)
    return orbit


def planted(seed):
    """Close a few options under random permutations. Then add twins and clues. Give costs too."""
    rng = random.Random(seed)
    primary = [f"p{k}" for k in range(rng.randint(2, 8))]
    secondary = [f"s{k}" for k in range(rng.choice([0, 0, 2, 3, 4]))]
    maps = [
        (
            _permutation(rng, primary) | _permutation(rng, secondary),
            {item: _permutation(rng, _COLORS) for item in secondary},
        )
        for _ in range(rng.randint(1, 2))
    ]
    moves = [
        lambda row, to=to, hues=hues: tuple(sorted((to[i], c and hues[i][c]) for i, c in row))
        for to, hues in maps
    ]
    choices, bounds = [(1, 1)] * 4 + [(2, 2), (1, 2), (0, 1), (0, 3)] * (seed % 2), {}
    for item in primary:
        orbit = _orbit(item, [to.get for to, _ in maps])
        bounds = dict.fromkeys(orbit, rng.choice(choices)) | bounds
    rows, costs, most = [], [], rng.randint(8, 26)
    for _ in range(12):
        items = rng.sample(primary, min(len(primary), rng.choice([1, 1, 2, 2, 3])))
        extras = rng.sample(secondary, rng.randint(0, min(2, len(secondary))))
        row = [(item, "") for item in items] + [(s, rng.choice(["", *_COLORS])) for s in extras]
        if len(rows) + len(orbit := _orbit(tuple(sorted(row)), moves)) <= most:
            rows += orbit
            costs += [rng.choice([0, 0, 1])] * len(orbit)
    pairs = rng.sample(list(zip(rows, costs, strict=True)), len(rows))
    options = [{item: color or None for item, color in row} for row, _ in pairs]
    if rng.random() < 0.2:
        bounds["twin"] = bounds["p0"]
        options = [row | {"twin": None} if "p0" in row else row for row in options]
    case = Case(bounds, secondary, options)
    if len(options) > 1 and rng.random() < 0.25:
        clues = rng.sample(range(len(options)), 2)
        case.forced, case.forbidden = clues[: rng.randrange(2)], clues[1 : 1 + rng.randrange(2)]
    return case, [cost for _, cost in pairs] if seed % 3 == 0 else [0] * len(pairs)


@functools.cache
def solved_planted(count):
    solved = []
    for seed in range(count):
        case, costs = planted(seed)
        with contextlib.suppress(TooHardError):
            solved.append((seed, case, costs, brute_force(case, 1500)))
    return solved


def bliss_group(case, costs):
    """Return the number of the ways to permute the options, and some that generate them."""
    kinds, edges = {}, set()
    for k in range(len(case.options)):
        kinds[k] = "option", costs[k], k in case.forced, k in case.forbidden
    kinds |= {item: ("item", case.bounds.get(item)) for item in [*case.bounds, *case.secondary]}
    for k, option in enumerate(case.options):
        for item, color in option.items():
            edges.add((k, item if color is None else (item, color)))
            if color is not None:
                kinds[item, color] = "color"
                edges.add((item, (item, color)))
    place = {vertex: k for k, vertex in enumerate(kinds)}
    graph = igraph.Graph(len(place), [(place[a], place[b]) for a, b in edges])
    numbers = {kind: k for k, kind in enumerate(kinds.values())}
    colors, size = [numbers[kind] for kind in kinds.values()], len(case.options)
    idle = graph.count_automorphisms(color=[*range(size), *(size + c for c in colors[size:])])
    generators = [images[:size] for images in graph.automorphism_group(color=colors)]
    return graph.count_automorphisms(color=colors) // idle, generators


def classes(solutions, generators):
    """Map each solution to the first of its class."""
    first = {}
    for start in solutions:
        waiting = [start]
        while waiting:
            if (solution := waiting.pop()) not in first:
                first[solution] = start
                waiting += [tuple(sorted(g[k] for k in solution)) for g in generators]
    return first
