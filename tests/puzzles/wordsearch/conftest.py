import time

import pytest

from tilewright._puzzles.wordsearch.work_meter import WorkMeter


@pytest.fixture
def clock(monkeypatch):
    """A clock that only the steps of making a word search move, each by a millisecond."""
    now, spend = [0.0], WorkMeter.spend

    def tick(meter, work=0):
        now[0] += 0.001
        spend(meter, work)

    monkeypatch.setattr(WorkMeter, "spend", tick)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    return lambda: now[0]
