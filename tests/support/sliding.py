"""Sliding pieces cell by cell: a checker of moves, and a search that tries every set."""

import itertools


def shifted(cells, by):
    return frozenset(tuple(a + b for a, b in zip(cell, by, strict=True)) for cell in cells)


def replay(assembly):
    """Make every move among all the pieces. Return the sets of them that were not separated."""
    pieces = [frozenset(piece.cells) for piece in assembly.pieces]
    parts = {frozenset(range(len(pieces)))}
    for move in assembly.moves:
        (distance,) = filter(None, map(abs, move.by))
        step, sliding = [value // distance for value in move.by], set(move.pieces)
        assert frozenset(move.among) in parts and set() < sliding < set(move.among)
        others = set().union(*(cells for k, cells in enumerate(pieces) if k not in sliding))
        for _, k in itertools.product(range(distance), sliding):
            pieces[k] = shifted(pieces[k], step)
            assert others.isdisjoint(pieces[k])
        if move.separates:
            left = frozenset(move.among) - sliding
            ours, theirs = (
                [sum(map(int.__mul__, cell, step)) for k in side for cell in pieces[k]]
                for side in (sliding, left)
            )
            assert min(ours) > max(theirs)
            parts = parts - {frozenset(move.among)} | {left, frozenset(sliding)}
    return [sorted(assembly.pieces[k].name for k in part) for part in parts if len(part) > 1]


def first_level(pieces, reach):
    """The fewest moves to a separation, or None if the pieces do not come apart altogether."""
    if len(pieces) < 2:
        return 0
    axes = len(next(iter(pieces[0])))
    steps = [[sign * (k == axis) for k in range(axes)] for axis in range(axes) for sign in (1, -1)]
    front = [tuple(pieces)]
    seen = set(front)
    for level in itertools.count(1):
        following = []
        for state, size in itertools.product(front, range(1, len(pieces))):
            for some, step in itertools.product(itertools.combinations(state[1:], size), steps):
                rest = [cells for cells in state if cells not in some]
                blocked, now = frozenset().union(*rest), some
                for _ in range(reach):
                    now = [shifted(cells, step) for cells in now]
                    if not all(map(blocked.isdisjoint, now)):
                        break
                    moved = dict(zip(some, now, strict=True))
                    if (new := tuple(moved.get(cells, cells) for cells in state)) not in seen:
                        seen.add(new)
                        following.append(new)
                else:
                    levels = first_level(rest, reach), first_level(some, reach)
                    return None if None in levels else level
        if not (front := following):
            return None
