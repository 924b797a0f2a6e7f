"""How long an arena should take, and has still to go."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.play.models.match import Match
from tests.support.arenas import arena
from tournaments.events.models.tournament import Tournament


def test_more_sittings_take_longer_and_resolve_a_finer_gap(alice):
    path = arena(alice, "house-search", start=False, deals="duplicate", sittings=3)
    assert alice.get(f"{path}forecast/")["gap"] is None
    forecasts = []
    for sittings in (300, 1200):
        alice.patch(path, {"sittings": sittings})
        forecasts.append(alice.get(f"{path}forecast/"))
    short, long = forecasts
    assert long["seconds"] == pytest.approx(4 * short["seconds"], rel=0.05)
    assert long["gap"] == pytest.approx(short["gap"] / 2, rel=0.1)


def test_the_time_left_goes_by_the_last_minute_and_not_by_a_long_pause(alice, bob, client):
    path, now = arena(alice, "house-random", sittings=30), timezone.now()
    assert alice.get(path)["seconds_left"] is None
    ended = Match.objects.filter(pk__in=list(Match.objects.values_list("pk", flat=True)[:10]))
    ended.update(status="finished", ended_at=now + timedelta(hours=1), queued=False, due_at=None)
    Tournament.objects.update(started_at=now - timedelta(days=1), matches_ended=10)
    assert alice.get(path)["seconds_left"] == 120
    assert "about 2 minutes to go" in client.get(f"/{path}").text
    Tournament.objects.update(results_hidden=True)
    assert (bob.get(path)["seconds_left"], bob.get(path)["matches_ended"]) == (None, 0)
