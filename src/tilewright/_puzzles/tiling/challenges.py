"""Challenges: starting positions with exactly one solution and no needless piece.

A *start* is a part of a solution. Any other solution is a *rival*, and the start rules it out by
holding a piece that the rival lacks. So the starts of a solution are the minimal sets of its
pieces that rule out every rival.
"""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from tilewright._engine.running.chance import SeededRandom
from tilewright._engine.running.run import Run
from tilewright._engine.search.plan import Plan
from tilewright._engine.search.searcher import SLICE_WORK, give_clues
from tilewright._engine.search.stream import UNLIMITED
from tilewright._kernels import compiled
from tilewright._kernels.search.state import ALWAYS_SPARSE
from tilewright._puzzles.tiling.answer import Tiling
from tilewright._puzzles.tiling.model import TilingModel
from tilewright._puzzles.tiling.pieces import PlacedPiece
from tilewright._puzzles.tiling.positions import Position, Positions

GRADES = {"easy": 1, "medium": 10, "hard": 100, "expert": 1000}  # from this difficulty on
_MOST_MISSES = 30  # random tries in a row that bring nothing new
MAX_DIFFICULTY = 1_000_000

_Outlines = frozenset[frozenset[int]]  # the cells of each piece, whatever its name


@dataclass(frozen=True)
class Challenge:
    placed: tuple[PlacedPiece, ...]  # with those that the puzzle places itself
    difficulty: int
    solution: Tiling

    @property
    def grade(self) -> str:
        return [*GRADES][bisect([*GRADES.values()], self.difficulty) - 1]


class Deck:
    """The challenges of one puzzle. Those that were made outlast a stop."""

    def __init__(self, model: TilingModel, run: Run, size: int) -> None:
        self._model, self._run, self._size = model, run, size
        self._made: dict[Position, Challenge] = {}
        self.images = 0  # how many of them are images of others
        self.is_solvable = True  # until `fill` finds that it is not
        self._chance = SeededRandom(run.settings.seed or 0, "challenges")
        self._positions = Positions(model, run, self._check)
        self._moves = [cell for _, cell in model.placements.board.symmetries()]
        self._seen_starts, self._seen_solutions = set[_Outlines](), set[_Outlines]()

    def challenges(self) -> list[Challenge]:
        """List those made so far, the easiest first."""
        return sorted(self._made.values(), key=lambda c: (c.difficulty, -len(c.placed)))

    def fill(self) -> None:
        """Make as many as were asked for, or else all that there are."""
        self.is_solvable = self._positions.solve() is not None
        # Where nothing has to be covered, each position is a solution as it stands.
        if not self.is_solvable or not self._positions.tables.lower.any():
            return
        self._draw(needs_new_solution=True)
        self._draw(needs_new_solution=False)
        spare: dict[Position, Position] = {}  # images, each with its solution
        for solution in self._positions.solutions() if self._lacking else ():
            for start in self._starts(solution):
                self._add_if_new(start, solution)
                if not self._lacking:
                    return
                if start != solution and start not in self._made and len(spare) < self._lacking:
                    spare[start] = solution
        for start in [*spare][: self._lacking]:
            self._add(start, spare[start])
            self.images += 1

    @property
    def _lacking(self) -> int:
        return self._size - len(self._made)

    def _check(self) -> None:
        self._run.check(len(self._made), lambda: len(self._made) / self._size)

    def _draw(self, needs_new_solution: bool) -> None:
        """Take starts of random solutions, for as long as new ones keep coming."""
        misses = 0
        while self._lacking and misses < _MOST_MISSES:
            misses += 1
            (solution,) = self._positions.solutions(seed=self._chance.below(1 << 32), limit=1)
            # A solution with room for one more piece has a rival that nothing rules out.
            while (fuller := self._rival(solution, solution)) is not None:
                solution = fuller
            if needs_new_solution and self._outlines(solution)[0] in self._seen_solutions:
                continue
            if self._add_if_new(self._shrunk(solution), solution):
                misses = 0

    def _rival(self, start: Position, solution: Position) -> Position | None:
        found = [*self._positions.solutions(start, limit=2)]
        return next((other for other in found if other != solution), None)

    def _shrunk(self, start: Position) -> Position:
        """Take pieces away, in a random order, from a position that has no rival."""
        pieces = sorted(start)
        for place in self._chance.permutation(len(pieces)).tolist():
            rest = start - {pieces[place]}
            # A rival of the rest must lack this piece, or it would have been one before.
            if self._positions.solve(rest, without=[pieces[place]]) is None:
                start = rest
        return start

    def _starts(self, solution: Position) -> Iterator[Position]:
        """Yield all the starts of a solution, some perhaps twice.

        A branch takes one of the pieces that some rival lacks, and bars those tried before it.
        """
        lacks: list[Position] = []
        branches = [(Position(), Position())]
        while branches:
            self._check()
            start, barred = branches.pop()
            if not (choices := [lack - barred for lack in lacks if lack.isdisjoint(start)]):
                if (rival := self._rival(start, solution)) is None:
                    yield self._shrunk(start)
                    continue
                lacks.append(solution - rival)
                choices = [lacks[-1] - barred]
            pieces = min(map(sorted, choices), key=len)
            branches += [(start | {p}, barred.union(pieces[:k])) for k, p in enumerate(pieces)]

    def _add_if_new(self, start: Position, solution: Position) -> bool:
        """Keep a start, unless it leaves nothing to place or is an image of an earlier one."""
        if start == solution or (images := self._outlines(start))[0] in self._seen_starts:
            return False
        self._add(start, solution)
        self._seen_starts.update(images)
        self._seen_solutions.update(self._outlines(solution))
        return True

    def _outlines(self, position: Position) -> list[_Outlines]:
        """Give a position as it is, and then under each other symmetry of the board."""
        placements = self._model.placements
        rows = [row[row >= 0] for row in placements.cells[[*placements.placed, *position]]]
        return [frozenset(frozenset(move[row].tolist()) for row in rows) for move in self._moves]

    def _add(self, start: Position, solution: Position) -> None:
        placed, answer = self._positions.tiling(start).pieces, self._positions.tiling(solution)
        self._made[start] = Challenge(placed, self._difficulty(start), answer)

    def _difficulty(self, start: Position) -> int:
        """Count the nodes of the search's whole tree. The faster kernels keep no such count."""
        plan = Plan(self._positions.tables.with_clues([*start], []), True, None, ALWAYS_SPARSE)
        give_clues(search := plan.allocate(), plan.root)
        nodes, is_finished = 1, False
        while not is_finished and nodes < MAX_DIFFICULTY:
            self._check()
            *_, is_finished = compiled.run_slice(search, SLICE_WORK, UNLIMITED)
            nodes = 1 + int(search.status[0]["branches"])
        return min(nodes, MAX_DIFFICULTY)
