import math

import pytest

from tilewright._engine import counting_lead, listing_lead
from tilewright._engine.cheapest import lead as cheapest_lead
from tilewright._engine.cheapest import narrow
from tilewright._engine.reasoning import rounds
from tilewright._engine.running.run import listener
from tilewright._engine.search import glance

LEADS = listing_lead.ListingLead, counting_lead.CountingLead, cheapest_lead.CheapestLead


@pytest.fixture(autouse=True)
def no_glance(monkeypatch):
    """It would settle these small problems before they reached the code that is tested here."""
    monkeypatch.setattr(glance, "_MOST_OPTIONS", -1)


@pytest.fixture
def events():
    token = listener.set((told := []).append)
    yield told
    listener.reset(token)


@pytest.fixture
def only(monkeypatch):
    """Hold the plain search back for some turns, so that these techniques go first."""

    def hold_back(kind, turn):
        def later(self, work):
            self.held = getattr(self, "held", 0) + 1
            return turn(self, work) if work == math.inf or self.held > 25 else iter(())

        monkeypatch.setattr(kind, "turn", later)
        monkeypatch.setattr(kind, "guesses", lambda _: [math.inf])
        monkeypatch.setattr(kind, "wants_last_turn", lambda *_: False)

    for kind in LEADS:
        hold_back(kind, kind.turn)
    monkeypatch.setattr(narrow, "_MOST_STEPS", 0)
    every = {technique.__name__: technique for technique in rounds.TECHNIQUES}

    def choose(*names):
        if "BeamSearch" not in names:
            monkeypatch.setattr(listing_lead.ListingLead, "own_techniques", lambda _: [])
        monkeypatch.setattr(rounds, "TECHNIQUES", [every[n] for n in names if n != "BeamSearch"])

    return choose
