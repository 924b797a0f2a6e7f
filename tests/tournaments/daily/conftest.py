from types import SimpleNamespace

import pytest

from tournaments.daily.services import days


@pytest.fixture(autouse=True)
def quick_days(settings, monkeypatch):
    """Deal known cards, and spare the processor the review and the search."""
    settings.MAKE_REVIEWS = settings.MEASURE_LUCK = False
    seeds = (f"5ee{number}" * 16 for number in range(10))
    monkeypatch.setattr(days, "dealing", SimpleNamespace(new_seed=lambda: next(seeds)))
    monkeypatch.setattr(days, "house_bots", lambda: ["house-random", "house-heuristic"])
