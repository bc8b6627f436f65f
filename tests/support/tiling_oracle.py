"""Random small tiling puzzles, and their classes by brute force. It knows no product code."""

import itertools
import random
from collections import Counter

# For each grid: the turns that generate its rotations, a mirror, and the coordinates that slide.
GEOMETRY = {
    "square": ([lambda y, x: (x, -y)], lambda y, x: (y, -x), 2),
    "hex": ([lambda q, r: (-r, q + r)], lambda q, r: (-q, q + r), 2),
    "triangle": (
        [lambda q, r, h: (-r - 1, q + r + h, 1 - h)],
        lambda q, r, h: (-q - r - h, r, h),
        2,
    ),
    "cube": (
        [lambda x, y, z: (y, -x, z), lambda x, y, z: (y, z, x)],
        lambda x, y, z: (-x, y, z),
        3,
    ),
}
BOARDS = {
    "square": [list(itertools.product(range(a), range(b))) for a, b in [(2, 2), (2, 4), (3, 3)]],
    "hex": [
        [(q, r) for q in (-1, 0, 1) for r in (-1, 0, 1) if abs(q + r) < 2],
        [(q, r) for q in range(3) for r in range(3 - q)],
        list(itertools.product(range(3), range(3))),
    ],
    "triangle": [
        [(q, r, h) for q in range(3) for r in range(3 - q) for h in (0, 1) if q + r + h < 3],
        list(itertools.product(range(2), repeat=3)),
        [(0, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0), (1, 0, 1), (1, 1, 0)],
    ],
    "cube": [list(itertools.product(*map(range, box))) for box in [(2, 2, 2), (1, 2, 4)]],
}


def slid(cells, grid):
    sliding = GEOMETRY[grid][2]
    low = [min(cell[k] for cell in cells) if k < sliding else 0 for k in range(len(cells[0]))]
    return tuple(tuple(map(int.__sub__, cell, low)) for cell in cells)


def images(cells, grid, mirrors):
    """Every image of a list of cells, in the same order, slid to the origin."""
    turns, mirror, _ = GEOMETRY[grid]
    found = [slid(cells, grid)]
    for image in found:
        moved = (slid([move(*c) for c in image], grid) for move in turns + [mirror] * mirrors)
        found += [new for new in dict.fromkeys(moved) if new not in found]
    return found


def placements(piece, board, grid):
    found, sliding = set(), GEOMETRY[grid][2]
    for image, target in itertools.product(images(piece["shape"], grid, piece["flip"]), board):
        step = [t - c if k < sliding else 0 for k, (t, c) in enumerate(zip(target, image[0]))]  # noqa: B905
        cells = frozenset(tuple(map(int.__add__, cell, step)) for cell in image)
        if cells <= set(board):
            found.add(cells)
    return found


def tilings(puzzle):
    """List each tiling as a set of (name, cells)."""
    grid, optional, pieces = puzzle["grid"], set(puzzle["optional"]), puzzle["pieces"]
    laid = [(p["name"], cells) for p in pieces for cells in placements(p, puzzle["board"], grid)]

    def fill(free, chosen):
        if not free:
            uses = Counter(name for name, _ in chosen)
            if all(p["count"][0] <= uses[p["name"]] <= p["count"][1] for p in pieces):
                yield frozenset(chosen)
            return
        cell = min(free)
        if cell in optional:
            yield from fill(free - {cell}, chosen)
        for name, cells in laid:
            if cell in cells and cells <= free:
                yield from fill(free - cells, [*chosen, (name, cells)])

    return list(fill(frozenset(puzzle["board"]), []))


def classes(puzzle, found, mirrors):
    """Group tilings by their outlines, which tell the pieces apart since none has a twin."""
    grid, optional = puzzle["grid"], set(puzzle["optional"])
    board = puzzle["board"]
    home = dict(zip(slid(board, grid), board, strict=True))
    moves = [
        dict(zip(board, map(home.get, image), strict=True))
        for image in images(board, grid, mirrors)
        if set(image) == set(home)
    ]
    moves = [move for move in moves if {move[cell] for cell in optional} == optional]
    return {
        tiling: frozenset(
            frozenset(frozenset(map(move.get, cells)) for _, cells in tiling) for move in moves
        )
        for tiling in found
    }


def random_puzzle(grid, seed):
    """Pieces are any few cells of the board, so many are hinged or disconnected."""
    rng = random.Random(f"{grid} {seed}")
    board = rng.choice(BOARDS[grid])
    flip, pieces, seen = rng.random() < 0.5, [], set()
    for _ in range(rng.randint(2, 4)):
        shape = rng.sample(board, rng.choice([1, 2, 2, 3, 3, 4]))
        twins = [shape, [GEOMETRY[grid][1](*cell) for cell in shape]]
        for cells in twins[: rng.randint(1, 2)]:
            if not (forms := set(map(frozenset, images(cells, grid, flip)))) & seen:
                seen |= forms
                count = rng.choice([(1, 1), (0, 1), (0, 2), (1, 2), (2, 2), (0, 9), (0, 9)])
                name = f"p{len(pieces)}"
                pieces.append({"name": name, "shape": cells, "count": count, "flip": flip})
    optional = rng.choice([[], [], [], board, rng.sample(board, 2)])
    return {"grid": grid, "board": board, "pieces": pieces, "optional": optional}
