"""Classes under a group that is small enough to write out, as permutations of the options."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tilewright._engine.terms import Formula, Term
from tilewright._kernels.layout import Ints
from tilewright._model.tables import NO_OPTIONS, Tables, make_tables

_MOST_TERMS = 300

_Check = Callable[[], object]


def _closure(start: Ints, moves: Sequence[Callable[[Ints], Ints]], check: _Check) -> list[Ints]:
    found, seen = [start], {start.tobytes()}
    for member in found:
        check()
        for image in (move(member) for move in moves):
            if (key := image.tobytes()) not in seen:
                seen.add(key)
                found.append(image)
    return found


def _members(generators: list[Ints], check: _Check) -> list[Ints]:
    """Sorted, so that nothing depends on the choice of generators. The identity is first."""
    identity = np.arange(len(generators[0]), dtype=np.int32)
    members = _closure(identity, [generator.take for generator in generators], check)
    return sorted(members, key=lambda member: member.astype(">i4").tobytes())


def burnside_formula(tables: Tables, generators: list[Ints], check: _Check) -> Formula | None:
    """The classes are the mean number of solutions that a symmetry keeps. Conjugates keep as many.

    Give None if the terms would be too many, or cannot be stated.
    """
    members, seen, terms = _members(generators, check), set[bytes](), [Term(tables)]
    conjugations = [partial(_conjugate, g, np.argsort(g)) for g in generators]
    for member in members[1:]:
        if member.tobytes() not in seen:
            conjugates = _closure(member, conjugations, check)
            seen.update(each.tobytes() for each in conjugates)
            if len(terms) == _MOST_TERMS or (kept := _kept_by(tables, member)) is None:
                return None
            terms.append(Term(kept, cases=[(NO_OPTIONS, len(conjugates))]))
    return Formula(terms, len(members), "symmetry")


def _conjugate(by: Ints, inverse: Ints, member: Ints) -> Ints:
    return np.asarray(by[member[inverse]])


def _kept_by(tables: Tables, symmetry: Ints) -> Tables | None:
    """State the problem whose options are the symmetry's cycles.

    Give None if one covers an item several times and may, which no option can.
    """
    least = np.arange(tables.options)
    while (least > (further := np.minimum(least, least[symmetry]))).any():
        least = further
    leaders, cycle = np.unique(least, return_inverse=True)
    keys = cycle[tables.owners()] * tables.items + tables.entry_item
    keys, first, entry, covers = np.unique(keys, True, True, True)
    (owner, item), color = np.divmod(keys, tables.items), tables.entry_color[first]
    clashes = (covers > tables.bounds()[1][item]) & (color == 0)
    clashes[entry[tables.entry_color != color[entry]]] = True
    is_unusable = np.zeros(len(leaders), bool)
    is_unusable[owner[clashes]] = is_unusable[cycle[tables.unusable]] = True
    if ((covers > 1) & (color == 0) & ~is_unusable[owner]).any():
        return None
    lengths = np.bincount(owner, minlength=len(leaders))
    clues = np.unique(cycle[tables.forced]), np.flatnonzero(is_unusable)
    lower, upper = (np.minimum(bound, len(leaders) + 1) for bound in (tables.lower, tables.upper))
    return make_tables(tables.items, lower, upper, lengths, item, color, *clues)


def least_term(tables: Tables, generators: list[Ints], check: _Check) -> Term:
    """Keep each solution that comes before all its images."""
    members = [np.append(member, [-1]) for member in _members(generators, check)]  # for padding
    return Term(tables, partial(_only_least, members), partial(_least_images, members))


def _comes_before(rows: Ints, others: Ints) -> Ints:
    first = np.arange(len(rows)), (rows != others).argmax(axis=1)
    return np.asarray(rows[first] < others[first])


def _only_least(members: list[Ints], rows: Ints) -> Ints:
    for member in members[1:]:
        rows = rows[~_comes_before(np.sort(member[rows]), rows)]
    return rows


def _least_images(members: list[Ints], rows: Ints) -> Ints:
    least = rows
    for images in (np.sort(member[rows]) for member in members[1:]):
        least = np.where(_comes_before(images, least)[:, None], images, least)
    return least
