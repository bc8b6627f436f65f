"""How much worse a pass through the stages may turn out than its current stage suggests."""

_MOST_GROWTH = 3


class Growth:
    """Early stages that have been growing are likely to go on so, until about half way."""

    def __init__(self, stages: int) -> None:
        self.feared = 1.0  # times the likely work
        self._stages = stages
        self._totals: list[int] = []  # the work before each stage

    def note(self, stage: int, work_before: int, work_so_far: int) -> None:
        self._totals += [work_before] * (stage + 1 - len(self._totals))
        earlier = self._totals[3 * (stage + 1) // 4] or work_so_far or 1
        growth = min(max(1, work_so_far / earlier), _MOST_GROWTH)
        self.feared = growth ** max(0, 2 - 4 * stage / max(1, self._stages))
