import pytest

from tests.support.weekly_club import Clock, WeeklyClub


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def club(clock, alice):
    return WeeklyClub(alice)
