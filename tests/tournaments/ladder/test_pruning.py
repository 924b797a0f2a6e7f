"""What the ladder stores for a bot has a limit."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from bots.workshop.services.bots import house_player
from games.play.models.match import Match
from tests.support.api import HOUSE
from tournaments.ladder.models import Ladder, Rating, Trio
from tournaments.ladder.services import pruning, ratings


@pytest.fixture
def play(alice):
    """Call it to store an old trio of some of ada's and bea's versions, beside the anchor."""
    ids = {name: alice.post("bots/", {"name": name})["player_id"] for name in ("ada", "bea")}
    anchor = [house_player("house-heuristic").pk, 0]
    Ladder.objects.create(preset="standard")

    def store(rounds=27, hours_ago=1, **versions):
        lineup = [*([ids[name], number] for name, number in versions.items()), anchor, anchor][:3]
        return Trio.objects.create(
            preset="standard",
            lineup=lineup,
            duplicate=True,
            rounds=rounds,
            scores=[[Trio.objects.count(), 0, 1], [0, 0, 1], [-Trio.objects.count(), 0, 1]],
            ended_at=timezone.now() - timedelta(hours=hours_ago),
        )

    return store


def prune_and_refit():
    pruning.prune("standard")
    ratings.refit_if_stale("standard")
    rated = Rating.objects.filter(version__gt=0).order_by("player", "version")
    return list(rated.values_list("player__handle", "version", "matches", "value", "margin"))


def test_a_bot_keeps_the_scores_of_its_latest_versions_and_an_opponent_loses_none(play, monkeypatch):
    monkeypatch.setattr(pruning, "MOST_MATCHES", 6)
    play(ada=1, bea=1)
    for number in range(1, 31):
        play(ada=number)
        kept = prune_and_refit()
    assert [each[:3] for each in kept] == [*(("ada", n, 3) for n in range(21, 31)), ("bea", 1, 3)]
    assert Trio.objects.count() == 11
    Rating.objects.all().delete()
    call_command("rebuild")
    assert prune_and_refit() == kept


def test_a_version_keeps_only_its_latest_scores(play, monkeypatch):
    monkeypatch.setattr(pruning, "MOST_MATCHES", 6)
    made = [play(ada=1) for _ in range(5)]
    assert prune_and_refit()[0][2] == 6
    assert list(Trio.objects.all()) == made[-2:]


def test_only_a_bots_latest_versions_keep_their_matches(alice, play, monkeypatch):
    monkeypatch.setattr(pruning, "RECORDED_MATCHES", 3)
    for number in range(1, 6):
        play(ada=number).matches.add(alice.post("matches/", {"seats": ["alice", *HOUSE]})["id"])
    assert len(prune_and_refit()) == 5
    assert sorted(match.trios.get().lineup[0][1] for match in Match.objects.all()) == [4, 5]


def test_a_trio_that_was_set_aside_is_deleted_after_a_day(play):
    _, recent = (play(ada=1, rounds=0, hours_ago=hours) for hours in (25, 23))
    pruning.prune("standard")
    assert Trio.objects.get() == recent
