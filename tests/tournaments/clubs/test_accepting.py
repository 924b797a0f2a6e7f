"""A membership that a director makes for an account does nothing to it until the account takes part."""

import pytest

from games.accounts.models import Player
from games.notifications.models import Topic
from tests.support.arenas import arena
from tests.support.reading import page_text
from tests.support.uploading import python_bot, upload
from tournaments.clubs.models.club import Club
from tournaments.clubs.services.notifying import notify_club


@pytest.fixture
def club(alice, bob):
    path = f"clubs/{alice.post('clubs/', {'name': 'Class'})['id']}/"
    alice.post(f"{path}members/", {"player": "bob", "number": 7})
    return path


def has_accepted(director, club):
    [row] = [each for each in director.list(f"{club}members/") if each["player"] == "bob"]
    return row["accepted"]


def new_night(director):
    night = director.post("tournaments/", {"name": "Night", "kind": "paper", "club": Club.objects.get().pk})
    return f"tournaments/{night['id']}/"


@pytest.mark.usefixtures("python_runner")
def test_a_club_has_no_effect_on_an_account_until_it_accepts(alice, bob, club):
    upload(bob, "bots/", python_bot(), name="bea")
    arena(alice, start=False, club=Club.objects.get().pk, visibility="members")
    bob.post("daily/")

    def effects():
        notify_club(Club.objects.get(), Topic.NIGHT, "Cards tomorrow", path="/")
        return [
            not bob.get("bots/bea/")["on_ladder"],
            bool(alice.get("daily/")["club"]),
            bob.player.notifications.filter(topic=Topic.NIGHT).exists(),
        ]

    alice.post(f"{club}members/accept/", expect=204)
    assert effects() == [False] * 3
    bob.post(f"{club}members/accept/", expect=204)
    assert effects() == [True] * 3


def test_they_are_told_once_and_asked_again_if_they_are_brought_back(alice, bob, club):
    [told] = bob.player.notifications.all()
    assert told.title == "alice has added you to Class"
    assert all("Accept Leave" in page_text(bob, path) for path in ("/", told.path))
    bob.post(f"{club}members/accept/", expect=204)
    assert "Accept" not in page_text(bob, told.path)
    bob.delete(f"{club}members/7/")
    alice.post(f"{club}former-members/{alice.list(f'{club}former-members/')[0]['id']}/return/")
    assert (has_accepted(alice, club), bob.player.notifications.count()) == (False, 1)


@pytest.mark.parametrize("way", ["join", "claim", "enter", "check in", "reply", "bot", "schedule"])
def test_taking_part_is_accepting(alice, bob, club, way):
    night, club_id = new_night(alice), Club.objects.get().pk
    bob.post("bots/", {"name": "bea"})
    if way == "join":
        bob.post("joins/", {"link": alice.post(f"{club}joining-links/")["url"]}, expect=200)
    elif way == "claim":
        number = alice.post(f"{club}members/", {"name": "Robert"})["number"]
        bob.post("claims/", {"link": alice.post(f"{club}members/{number}/link/")["link"]})
    elif way == "enter":
        bob.post(f"{night}entries/")
    elif way == "check in":
        alice.post(f"{night}entries/", {"player": "bob"})
        bob.post(f"{night}entries/check-in/")
    elif way == "reply":
        bob.post(f"{night}replies/", {"coming": True})
    elif way == "bot":
        bob.post(f"{arena(alice, start=False, club=club_id)}entries/", {"player": "bea"})
    else:
        schedule = alice.post("schedules/", {"name": "Weekly", "cron": "0 3 * * 1", "club": club_id})
        bob.post(f"schedules/{schedule['id']}/entries/", {"player": "bea"})
    assert has_accepted(alice, club)


def test_a_director_cannot_accept_for_them_or_rename_them(alice, bob, club):
    night = new_night(alice)
    alice.post(f"{night}replies/", {"coming": True, "number": 7})
    alice.post(f"{night}entries/", {"player": "bob"})
    alice.post(f"{night}entries/check-in/")
    row = alice.post(f"{club}members/", {"name": "Rude word"})["number"]
    alice.post(f"{club}joining-links/duplicates/", {"account": 7, "row": row})
    assert (has_accepted(alice, club), Player.objects.get(handle="bob").name) == (False, "bob")
