"""Which queued matches start. These bots poll and never move, so a match that starts stays in play."""

from bots.services.matches import queue_matches
from games.accounts.models import Player
from games.models import Match
from games.services.matches import Terms, abandon
from tests.support.api import HOUSE
from tests.support.referee import rules


def queue(*lineups):
    players = [[Player.objects.get(handle=handle) for handle in lineup] for lineup in lineups]
    return queue_matches(Terms(rules(), ranked=True), players)


def playing(matches):
    started = set(Match.objects.filter(status="playing").values_list("pk", flat=True))
    return [number for number, match in enumerate(matches) if match.pk in started]


def test_a_bot_plays_no_more_matches_at_once_than_its_owner_allows(alice, work):
    alice.post("bots/", {"name": "ada", "max_matches": 2})
    matches = queue(*[["ada", *HOUSE]] * 5)
    work()
    assert playing(matches) == [0, 1]
    abandon(matches[0], "To make room.")
    work()
    assert playing(matches) == [1, 2]
    alice.patch("bots/ada/", {"max_matches": 3})
    work()
    assert playing(matches) == [1, 2, 3]
    assert alice.post("matches/", {"seats": ["ada", *HOUSE]})["status"] == "waiting"


def test_a_slow_bot_cannot_take_all_its_opponents_places(alice, bob, work):
    alice.post("bots/", {"name": "slow", "max_matches": 32})
    bob.post("bots/", {"name": "quick", "max_matches": 2})
    matches = queue(*[["slow", "quick", "house-random"]] * 4, ["quick", *HOUSE])
    work()
    assert playing(matches) == [0, 4]


def test_one_author_gets_half_of_the_arena_and_people_never_queue_for_it(alice, bob, work, settings):
    settings.ARENA_TABLES = 4
    alice.post("bots/", {"name": "ada", "max_matches": 32})
    bob.post("bots/", {"name": "bea", "max_matches": 32})
    matches = queue(*[["ada", *HOUSE]] * 4, *[["bea", *HOUSE]] * 4)
    work()
    assert playing(matches) == [0, 1, 4, 5]
    assert alice.post("matches/", {"seats": ["alice", "ada", "house-random"]})["status"] == "playing"
    assert Match.objects.first().lane == "live"
