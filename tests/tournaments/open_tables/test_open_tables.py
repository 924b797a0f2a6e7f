"""Finding people to play with."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client as Browser
from django.utils import timezone

from games.play.models.match import Match
from tests.support import api
from tests.support.daily import browser_of, guest
from tests.support.night import refusal
from tournaments.open_tables.models import OpenSeat


@pytest.fixture
def club(alice, bob):
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    alice.post(f"clubs/{club}/members/", {"player": "bob"})
    bob.post(f"clubs/{club}/members/accept/")
    return club


def table_of(host, **terms):
    return f"matches/{host.post('matches/', {'seats': ['alice', None, None], **terms})['id']}/"


def offered(viewer):
    return [f"matches/{match['id']}/" for match in viewer.list("open-tables/")]


def invitations_of(player):
    return [each.title for each in player.player.notifications.filter(topic="invitation")]


def test_only_a_table_that_can_be_joined_is_offered(alice, bob, stranger):
    table = table_of(alice)
    assert (offered(stranger), table in Browser().get("/matches/").text) == ([], False)
    assert table in browser_of(alice).get("/matches/").text
    assert refusal(bob.post(f"{table}join/", expect=403)) == "not_invited"
    assert refusal(bob.put(f"{table}seats/1/opening/", expect=403)) == "not_host"
    alice.put(f"{table}seats/1/opening/")
    assert offered(stranger) == [table]
    assert all(table in Browser().get(page).text for page in ("/", "/matches/"))
    lobby = Browser().get(f"/{table}").text
    assert "Take my seat" in lobby
    assert not any(seat["invitation"] in lobby for seat in alice.get(table)["seats"][1:])
    assert bob.post(f"{table}join/")["players"] == ["alice", "bob", None]
    assert refusal(guest().post(f"{table}join/", expect=403)) == "not_invited"
    assert refusal(alice.put(f"{table}seats/1/opening/", expect=409)) == "seat_taken"
    bob.post(f"{table}leave/")
    assert offered(bob) == [table]
    alice.put(f"{table}seats/1/opening/", {"open": False})
    assert offered(bob) == []


def test_a_seat_opened_to_a_club_is_for_its_members(alice, bob, stranger, club):
    table, outsider = table_of(alice, visibility="private"), api.account("outsider")
    theirs = outsider.post("clubs/", {"name": "Rivals"})["id"]
    assert refusal(alice.put(f"{table}seats/2/opening/", {"club": theirs}, 400)) == "not_member"
    alice.put(f"{table}seats/2/opening/", {"club": club})
    assert (offered(bob), offered(outsider), offered(stranger)) == ([table], [], [])
    outsider.post(f"{table}join/", expect=404)
    assert outsider.post("open-tables/")["players"] == ["outsider", None, None]
    assert bob.post(f"{table}join/")["players"] == ["alice", None, "bob"]


def test_an_invited_clubmate_is_told_until_it_is_answered_or_taken_back(alice, bob, club):
    table, outsider = table_of(alice, visibility="private"), api.account("outsider")
    alice.post(f"clubs/{club}/members/", {"name": "Has no link"})
    assert [each["handle"] for each in alice.list("clubmates/")] == ["bob"]
    invite, him = f"{table}seats/1/invitation/", {"player": bob.player.pk}
    assert refusal(alice.post(invite, {"player": outsider.player.pk}, 400)) == "not_clubmate"
    for end in (
        lambda: alice.put(f"{table}seats/1/opening/", {"open": False}),
        lambda: bob.post(f"{table}leave/"),
        lambda: bob.post(f"{table}join/"),
    ):
        alice.post(invite, him)
        assert invitations_of(bob) == ["alice invites you to play"]
        end()
        assert invitations_of(bob) == []
    assert refusal(alice.post(f"{table}seats/2/invitation/", him, 409)) == "seated_twice"


def test_someone_named_in_a_new_match_is_told_until_it_is_called_off(alice, bob):
    match = alice.post("matches/", {"seats": ["alice", "bob", "house-random"]})["id"]
    assert (invitations_of(alice), invitations_of(bob)) == ([], ["alice invites you to play"])
    alice.post(f"matches/{match}/leave/")
    assert invitations_of(bob) == []


def test_three_who_ask_for_people_fill_one_table(alice, bob):
    made = alice.post("open-tables/")
    assert alice.post("open-tables/")["id"] == bob.post("open-tables/")["id"] == made["id"]
    full = guest().post("open-tables/")
    assert (full["id"], full["status"]) == (made["id"], "playing")
    assert guest().post("open-tables/")["id"] != made["id"]


def test_two_who_press_together_meet(transactional_db):
    players, together = [api.account(handle) for handle in ("ann", "ben")], Barrier(2)

    def press(player):
        together.wait()
        try:
            return player.post("open-tables/")["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(press, players))) == 1


def test_house_bots_are_offered_after_half_a_minute(alice, bob):
    table = f"matches/{alice.post('open-tables/')['id']}/"
    bob.post("open-tables/")
    assert "Play with bots now" not in browser_of(bob).get(f"/{table}").text
    Match.objects.update(created_at=timezone.now() - timedelta(seconds=30))
    assert "Play with bots now" in browser_of(bob).get(f"/{table}").text
    assert refusal(guest().post(f"{table}house-bots/", expect=403)) == "not_host"
    assert refusal(bob.post(f"{table}house-bots/", {"bot": "alice"}, 400)) == "not_house_bot"
    started = bob.post(f"{table}house-bots/")
    assert (started["status"], started["players"]) == ("playing", ["alice", "bob", "house-heuristic"])


def test_nobody_is_seated_at_a_table_that_was_made_long_ago_and_forgotten(alice, bob, work):
    forgotten = alice.post("open-tables/")["id"]
    OpenSeat.objects.update(lapses_at=timezone.now())
    work()
    assert alice.get(f"matches/{forgotten}/")["end_reason"] == "Not enough people came."
    assert bob.post("open-tables/")["players"] == ["bob", None, None]
