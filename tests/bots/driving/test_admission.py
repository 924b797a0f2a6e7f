"""Which queued matches start. These bots poll and never move, so a match that starts stays in play."""

from bots import tasks
from bots.driving.services import admission
from bots.driving.services.matches import queue_matches
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import Terms, abandon
from tests.support.api import HOUSE
from tests.support.referee import rules
from tests.support.workers import let_time_pass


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


def test_one_author_gets_a_quarter_of_the_arena_and_people_never_queue_for_it(alice, bob, work, settings):
    settings.ARENA_TABLES = 8
    alice.post("bots/", {"name": "ada", "max_matches": 32})
    bob.post("bots/", {"name": "bea", "max_matches": 32})
    matches = queue(*[["ada", *HOUSE]] * 4, *[["bea", *HOUSE]] * 4)
    work()
    assert playing(matches) == [0, 1, 4, 5]
    assert alice.post("matches/", {"seats": ["alice", "ada", "house-random"]})["status"] == "playing"


def test_friendly_matches_leave_half_of_the_tables_for_ranked_ones(alice, monkeypatch):
    monkeypatch.setattr(admission, "HOUSE_TABLES", 4)
    friendly = [alice.post("matches/", {"seats": ["house-random", *HOUSE]})["status"] for _ in range(3)]
    ranked = queue(*[["house-random", *HOUSE]] * 3)
    admission.admit()
    assert (friendly, playing(ranked)) == (["playing", "playing", "waiting"], [0, 1])


def test_a_table_that_its_person_forgot_holds_up_no_tournament(alice, work):
    alice.post("bots/", {"name": "ada", "max_matches": 1})
    forgotten = alice.post("matches/", {"seats": ["alice", "ada", "house-random"], "first_dealer": 0})
    matches = queue(["ada", *HOUSE])
    work()
    assert playing(matches) == []
    let_time_pass(150)
    work()
    assert playing(matches) == [0]
    let_time_pass(31 * 24 * 3600)
    tasks.prune()
    assert (alice.get(f"matches/{forgotten['id']}/")["status"], playing(matches)) == ("abandoned", [0])


def test_a_remote_bots_clock_is_short_and_off_the_queue_of_peoples_own_tables(alice):
    alice.post("bots/", {"name": "ada"})
    week = {"seconds_per_move": 600_000, "bank_seconds": 600_000}
    alice.post("matches/", {"seats": ["alice", "ada", "house-random"], **week})
    match = Match.objects.get()
    assert [seat.clock.allowance_ms for seat in match.seats.all()] == [1_200_000_000, 660_000, None]
    assert match.lane == "mixed"


def arena_of(client, *handles, sittings):
    terms = {"name": "Sample arena", "kind": "arena", "sittings": sittings}
    path = f"tournaments/{client.post('tournaments/', terms)['id']}/"
    for handle in handles:
        client.post(path + "entries/", {"player": handle})
    client.post(path + "start/")
    return Match.objects.filter(account=client.player, status="playing")


def test_another_accounts_arena_is_not_lost_behind_a_long_queue(alice, bob, monkeypatch, settings):
    settings.ARENA_TABLES = 8
    monkeypatch.setattr(admission, "LOOK_AHEAD", 3)
    alice.post("bots/", {"name": "ada", "max_matches": 32})
    bob.post("bots/", {"name": "bea"})
    hers, his = arena_of(alice, "ada", sittings=9), arena_of(bob, "bea", sittings=1)
    admission.admit()
    assert (hers.count(), his.count()) == (2, 1)


def test_a_full_lane_gives_a_newcomer_its_share_at_once_and_then_evens_out(alice, bob, monkeypatch):
    monkeypatch.setattr(admission, "HOUSE_TABLES", 4)
    hers = arena_of(alice, "house-random", sittings=12)
    admission.admit()
    his = arena_of(bob, "house-random", sittings=12)
    admission.admit()
    assert (hers.count(), his.count()) == (4, 2)
    for match in hers[:3]:
        abandon(match, "To make room.")
    admission.admit()
    assert (hers.count(), his.count()) == (2, 2)
