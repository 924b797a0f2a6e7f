"""Making, changing and entering tournaments."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.api import Client, error_of
from tests.support.arenas import arena, id_of, matches_of
from tournaments.clubs.models.club import Club, Member
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries
from tournaments.events.tasks import advance


@pytest.mark.parametrize("kind", ["arena", "online", "paper"])
def test_a_name_and_a_kind_are_enough(alice, bob, kind):
    made = alice.post("tournaments/", {"name": "Cup", "kind": kind}, expect=201)
    assert (made["status"], made["rules"]["rounds"], made["directing"]) == ("open", 9, True)
    assert [each["directing"] for each in bob.list(f"tournaments/?kind={kind}&status=open")] == [False]
    assert (len(alice.list("tournaments/?mine=true")), bob.list("tournaments/?mine=true")) == (1, [])


@pytest.mark.parametrize(("preset", "rounds"), [("classic", 9), ("nine-five-two", 9), ("polish", 18)])
def test_an_arena_turns_a_presets_condition_off(alice, preset, rounds):
    rules = alice.get(arena(alice, start=False, rules={"preset": preset}))["rules"]
    assert [rules[name] for name in ("rounds", "play_to", "winning_tricks", "max_rounds")] == [
        rounds,
        *[None] * 3,
    ]


@pytest.mark.parametrize(
    ("terms", "attr"),
    [
        ({"rules": {"rounds": 4}}, "rules.rounds"),
        ({"rules": {"play_to": 10}}, "rules.play_to"),
        ({"rules": {"preset": "classic", "winning_tricks": 11}}, "rules.winning_tricks"),
        ({"rules": {"preset": "whist"}}, "rules.preset"),
        ({"sittings": 0}, "sittings"),
        ({"sittings": 10**15}, "sittings"),
        ({"seconds_per_move": 3600}, "seconds_per_move"),
        ({"starts_at": "2001-01-01T00:00:00Z"}, "starts_at"),
        ({"starts_at": "9999-12-31T23:59:59Z"}, "starts_at"),
        ({"season": 10**15}, "season"),
        ({"club": "x"}, "club"),
        ({"tie_breaks": ["wins", "wins"]}, "tie_breaks"),
        ({"name": ""}, "name"),
        ({"siting": 3}, "siting"),
    ],
)
def test_bad_terms_are_refused_by_name(alice, terms, attr):
    refusal = alice.post("tournaments/", {"name": "Cup", "kind": "arena", **terms}, expect=400)
    assert error_of(refusal)["attr"] == attr
    assert not Tournament.objects.exists()


def test_terms_of_play_are_fixed_once_an_arena_starts(alice):
    path = arena(alice, "house-random")
    assert "sittings" in error_of(alice.patch(path, {"sittings": 9}, expect=409))["detail"]
    assert alice.patch(path, {"name": "Final", "sittings": 2})["name"] == "Final"
    alice.post("bots/", {"name": "ada"})
    alice.post(f"{path}entries/", {"player": "ada"}, expect=409)
    alice.post(f"{path}start/", expect=409)


def test_only_a_director_runs_it_and_only_an_owner_enters_a_bot(alice, bob, stranger):
    path = arena(alice, start=False)
    ada = bob.post("bots/", {"name": "ada"})
    for action in ("start", "pause", "resume", "cancel"):
        bob.post(f"{path}{action}/", expect=403)
        stranger.post(f"{path}{action}/", expect=401)
    bob.patch(path, {"name": "Mine"}, expect=403)
    Client(ada["token"]).post("tournaments/", {"name": "Cup", "kind": "arena"}, expect=403)
    alice.post(f"{path}entries/", {"player": "ada"}, expect=403)
    bob.post(f"{path}entries/", {"player": "house-random"}, expect=403)
    assert error_of(bob.post(f"{path}entries/", {"player": "bob"}, expect=400))["code"] == "bots_only"
    entry = bob.post(f"{path}entries/", {"player": "ada"}, expect=201)
    assert bob.post(f"{path}entries/", {"player": "ada"}, expect=200) == entry
    bob.delete(f"{path}entries/{entry['id']}/")
    assert error_of(alice.post(f"{path}start/", expect=409))["code"] == "empty_field"


def test_a_members_only_event_and_its_matches_are_for_the_club(alice, bob, stranger):
    club = Club.objects.create(name="Sample club", is_public=True)
    club.directors.add(alice.player)
    bob.post("tournaments/", {"name": "Cup", "kind": "arena", "club": club.pk}, expect=403)
    path = arena(alice, "house-random", club=club.pk, visibility="members")
    for outsider in (bob, stranger):
        assert outsider.list("tournaments/") == matches_of(outsider, path) == []
        for route in ("", "standings/", "standings/?format=csv", "progress/", "entries/"):
            outsider.get(path + route, expect=404)
    Member.objects.create(club=club, player=bob.player, number=1)
    assert len(matches_of(bob, path)) == 2
    assert len(bob.list(f"{path}standings/")) == 3


def test_sizes_are_limited(alice, settings, monkeypatch):
    bots = [alice.post("bots/", {"name": name})["handle"] for name in "abcdefg"]
    path = arena(alice, *bots, start=False, sittings=10_000)
    assert "6,666" in error_of(alice.post(f"{path}start/", expect=409))["detail"]
    monkeypatch.setattr(entries, "MOST_ARENA_BOTS", 7)
    assert (
        error_of(alice.post(f"{path}entries/", {"player": "house-random"}, expect=409))["code"]
        == "field_full"
    )
    settings.QUOTAS = settings.QUOTAS | {"unfinished tournaments": 1}
    alice.post("tournaments/", {"name": "More", "kind": "paper"}, expect=409)


def test_the_sweep_starts_it_at_its_time_or_says_why_not(alice, work):
    later = (timezone.now() + timedelta(hours=1)).isoformat()
    entered = arena(alice, "house-random", start=False, starts_at=later, sittings=1)
    empty = arena(alice, start=False, starts_at=later)
    advance(id_of(entered))
    assert alice.get(entered)["status"] == "open"
    Tournament.objects.update(starts_at=timezone.now())
    work()
    assert alice.get(entered)["status"] == "finished"
    assert alice.get(empty)["status"] == "cancelled"
    assert "Nobody has entered" in alice.get(empty)["end_reason"]
