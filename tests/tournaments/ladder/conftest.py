import pytest

from bots.house.registry import HOUSE_BOTS
from bots.kinds import thinking
from tournaments.ladder.services import running


@pytest.fixture
def ladder(db, settings, monkeypatch, work):
    """Call it to play until the ladder is settled. To be quick, margins are wide and house bots sit out."""
    settings.PLAY_LADDER = True
    monkeypatch.setattr(thinking, "spare_sandboxes", thinking.bulk_sandboxes)  # Other tests would starve it.
    monkeypatch.setattr(running, "HOUSE_BOTS", {name: _SitsOut(name) for name in HOUSE_BOTS})
    monkeypatch.setattr(running, "_QUICK_VISIT_SECONDS", 3600)
    for name, value in {
        "PLACE_MATCHES": 6,
        "PLACE_MARGIN": 99,
        "TOP_MARGIN": 99,
        "FURTHER_MATCHES": 3,
    }.items():
        monkeypatch.setattr(running.pairing, name, value)

    def play():
        running.mark_due()
        work()

    return play


class _SitsOut:
    def __init__(self, handle):
        self.handle = handle

    def unavailable(self):
        return self.handle != "house-heuristic"
