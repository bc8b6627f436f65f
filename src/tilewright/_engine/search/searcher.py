"""One thread's search: run in slices, asked how far it is, and split."""

import numpy as np

from tilewright._engine.batch import Batch
from tilewright._engine.search.plan import RING_BITS, Plan, Subproblem
from tilewright._kernels import compiled
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.state import Probe, Search

WORK_PER_SECOND = 2_400_000_000  # roughly
SLICE_WORK = WORK_PER_SECOND // 200

# A subproblem must pay for finding its way down from the root, many times over.
_SPLIT_WORK = 2 * SLICE_WORK
_WORK_PER_REPLAYED_ENTRY = 300
_NEGLIGIBLE_SHARE = 1e-12


def give_clues(arrays: Search | Probe, subproblem: Subproblem) -> None:
    """Make a kernel's next slice start on a subproblem."""
    status = arrays.status[0]
    arrays.chosen[: len(subproblem.chosen)] = subproblem.chosen
    arrays.excluded[: len(subproblem.excluded)] = subproblem.excluded
    status["given_chosen"] = len(subproblem.chosen)
    status["given_excluded"] = len(subproblem.excluded)
    status["first_branch"] = subproblem.first_branch
    status["stop_branch"] = subproblem.stop_branch
    status["starting"] = True


class Searcher:
    def __init__(self, plan: Plan, ring_bits: int = RING_BITS) -> None:
        self._arrays = plan.allocate(ring_bits)
        self._status = self._arrays.status[0]
        self._subproblem = plan.root
        self.setup_work = _WORK_PER_REPLAYED_ENTRY * len(plan.tables.entry_item)
        self.split_work = _SPLIT_WORK + self.setup_work
        self.finished = True

    def start(self, subproblem: Subproblem) -> None:
        give_clues(self._arrays, subproblem)
        self._subproblem = subproblem
        self.finished = False

    def run(self, wanted: int, work: int = SLICE_WORK) -> Batch:
        """Search for one slice, which a listing ends early at `wanted` solutions."""
        found, size, self.finished = compiled.run_slice(self._arrays, work, wanted)
        return Batch(found, self._arrays.output.numbers[:size].tobytes())

    @property
    def work(self) -> int:
        return int(self._status["work"])

    def share_left(self) -> float:
        """Estimate the share of the whole tree still to search, taking siblings as equals."""
        if self._status["starting"]:
            return self._subproblem.share
        left, share = 0.0, self._subproblem.node_share
        for depth in range(self._status["depth"] + 1):
            level = self._arrays.levels[depth]
            share /= int(level["degree"])
            left += share * len(self._untried(depth))
            if share < _NEGLIGIBLE_SHARE:
                break
        return left

    def split(self, most_levels: int, min_work: int | None = None) -> list[Subproblem]:
        """Give up the untried branches of the top levels that have been open for a while.

        In the order of the search they follow all that this searcher keeps, and one another.
        This needs a listing, since a count may branch on another item when it meets the node again.
        """
        arrays, parts = self._arrays, list[Subproblem]()
        # A searcher must keep a branch that it has begun, or splitting could go on forever.
        if self._status["starting"] or arrays.levels[0]["tried"] <= self._subproblem.first_branch:
            return parts
        levels = arrays.levels[: self._status["depth"] + 1]
        age = self.work - levels["work_before"]
        old = (age >= (self.split_work if min_work is None else min_work)) & (levels["tried"] > 0)
        node_shares = self._subproblem.node_share * np.cumprod(np.append([1], 1 / levels["degree"]))
        for depth in np.flatnonzero(old & (levels["tried"] < levels["stop"]))[:most_levels]:
            level, untried = levels[depth], self._untried(depth)
            chosen = arrays.chosen[: level["chosen"]].copy()
            excluded = arrays.excluded[: level["excluded"]].copy()
            # In halves, or a level of many small branches would pass whole from hand to hand.
            middle = (len(untried) + 1) // 2
            parts[:0] = [
                Subproblem(
                    chosen,
                    excluded,
                    half.start,
                    half.stop,
                    float(node_shares[depth]),
                    float(node_shares[depth + 1]) * len(half),
                )
                for half in (untried[:middle], untried[middle:])
                if half
            ]
            level["stop"] = level["tried"]
            self._status["partial_depth"] = max(self._status["partial_depth"], depth)
        return parts

    def remainder(self) -> tuple[Ints, Ints, list[tuple[int, int, float]]]:
        """Describe what is left of a whole subproblem by the path to the current node.

        Return the options chosen and excluded on it. Then for each level that has untried
        branches, how many of each lie above it, and the branches' share of the subproblem. Those
        branches exclude the next chosen option. If the last level has none yet, the number of
        chosen options is just its own.
        """
        arrays = self._arrays
        levels = arrays.levels[: self._status["depth"] + 1]
        untried = levels["stop"] - levels["tried"]
        shares = np.cumprod(1 / levels["degree"]) * untried
        excluded = levels["excluded"] + np.maximum(levels["tried"] - 1, 0)
        columns = (column[untried > 0].tolist() for column in (levels["chosen"], excluded, shares))
        chosen = arrays.chosen[: levels[-1]["chosen"] + min(1, levels[-1]["tried"])]
        forks = list(zip(*columns, strict=True))
        return chosen.copy(), arrays.excluded[: excluded[-1]].copy(), forks

    def _untried(self, depth: int) -> range:
        level = self._arrays.levels[depth]
        first = self._subproblem.first_branch if depth == 0 else 0
        return range(max(first, level["tried"]), level["stop"])
