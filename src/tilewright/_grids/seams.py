"""Naming a pattern that some cell needs and no tile has."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

Position = tuple[int, int]

_MOST_CHECKS = 3_000_000


def missing_pattern(
    seams: Mapping[Position, Sequence[Hashable]],
    patterns: Sequence[Sequence[Any]],
    pinned: Mapping[Position, Sequence[Any]],
    known: Mapping[Hashable, Any],
) -> tuple[Position, dict[int, set[Any]]] | None:
    """Narrow the colors of seams from cell to cell, until some cell has no pattern left.

    Return that cell and the colors that its slots would need, or None if no such cell shows.
    """
    colors: dict[Hashable, set[Any]] = {seam: {color} for seam, color in known.items()}
    cells_at: defaultdict[Hashable, list[Position]] = defaultdict(list)
    for cell, its_seams in seams.items():
        for seam in its_seams:
            cells_at[seam].append(cell)

    def beside(cells: Iterable[Position]) -> list[Position]:
        return [near for cell in cells for seam in seams[cell] for near in cells_at[seam]]

    # Pins go first, so that the cell that is blamed lies next to the cause.
    queue = deque(dict.fromkeys([*pinned, *beside(pinned), *seams]))
    queued, checks = set(queue), 0
    while queue and checks < _MOST_CHECKS:
        queued.remove(cell := queue.popleft())
        needs = {k: colors[seam] for k, seam in enumerate(seams[cell]) if seam in colors}
        fitting = [pinned[cell]] if cell in pinned else patterns
        checks += len(fitting) + 20
        fitting = [p for p in fitting if all(p[k] in allowed for k, allowed in needs.items())]
        if not fitting:
            narrowed = {k: its for k, its in needs.items() if {p[k] for p in patterns} != its}
            return cell, narrowed or needs
        for k, seam in enumerate(seams[cell]):
            if (shown := {pattern[k] for pattern in fitting}) != colors.get(seam):
                colors[seam] = shown
                fresh = [near for near in cells_at[seam] if near != cell and near not in queued]
                queue += fresh
                queued.update(fresh)
    return None


def describe_missing(cell: Position, needs: Mapping[str, Iterable[str]], is_pinned: bool) -> str:
    sides = ", ".join(f"{slot} {' or '.join(sorted(colors)[:6])}" for slot, colors in needs.items())
    outcome = "which is not what is pinned there" if is_pinned else "and there is none"
    return f"cell {list(cell)} needs a tile with {sides}, {outcome}"
