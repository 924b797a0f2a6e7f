import re

import pytest
from django.test import Client as Browser

from games.notifications.models import Topic
from games.notifications.services import Action, notify
from tests.support.workers import send_notifications
from tournaments.clubs.models.club import Club
from tournaments.clubs.services.notifying import notify_club


@pytest.fixture
def club(alice, work, settings):
    settings.SENDS_EMAIL = True
    return f"clubs/{alice.post('clubs/', {'name': 'Thursdays'})['id']}/"


@pytest.fixture
def ada(alice, club, mailoutbox):
    """The route of a member with no account, who has confirmed her address."""
    number = alice.post(f"{club}members/", {"name": "Ada", "email": "ada@example.org"})["number"]
    alice.post(f"{club}addresses/")
    send_notifications()
    confirm(mailoutbox.pop())
    return f"{club}members/{number}/"


def confirm(message):
    Browser().post(re.search(r"http\S+/confirm/", message.body)[0])


def remind(**more):
    def answers(player):
        return [Action("Yes", f"/yes/{player.name}/")]

    notify_club(Club.objects.get(), Topic.NIGHT, "Cards tomorrow", path="/", actions=answers, **more)
    send_notifications()


def test_a_clubs_webhook_gets_what_all_members_do_and_nothing_private(alice, club, receiver):
    hook = alice.post(f"{club}webhooks/", {"address": receiver.url})
    remind(key="once")
    remind(key="once")
    remind(only=[alice.player])
    alice.patch(f"{club}webhooks/{hook['id']}/", {"topics": {"night": False}})
    remind()
    [request] = receiver.received
    assert request.json["content"] == "Cards tomorrow\nhttp://testserver/"
    assert b"/yes/" not in request.body
    assert alice.list("notifications/destinations/") == []


def test_a_roster_address_is_asked_once_and_only_when_the_director_asks(alice, bob, club, mailoutbox):
    ada = {"name": "Ada", "email": "ada@example.org"}
    number = alice.post(f"{club}members/", ada)["number"]
    alice.post(f"{club}members/", {"player": "bob", "email": "bob@example.org"})
    remind()
    assert mailoutbox == []
    assert [alice.post(f"{club}addresses/")["asked"] for _ in range(2)] == [1, 0]
    remind()
    assert [each["status"] for each in alice.get(f"{club}addresses/")["addresses"]] == ["unconfirmed"]
    alice.delete(f"{club}members/{number}/")
    alice.post(f"{club}members/", {"name": "Another", "email": "ADA@example.org"})
    assert alice.post(f"{club}addresses/")["asked"] == 0
    remind()
    assert [(each.to, "Thursdays" in each.body) for each in mailoutbox] == [(["ada@example.org"], True)]


def test_a_couple_confirm_once_and_each_get_their_own_answers(alice, club, mailoutbox):
    for name in ("Ada", "Ben"):
        alice.post(f"{club}members/", {"name": name, "email": "home@example.org"})
    alice.post(f"{club}addresses/")
    send_notifications()
    confirm(mailoutbox.pop())
    remind()
    found = [re.search(r"(?s)For (\w+),.*/yes/(\w+)/", each.body).groups() for each in mailoutbox]
    assert sorted(found) == [("Ada", "Ada"), ("Ben", "Ben")]


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_an_address_that_leaves_the_roster_gets_no_more(alice, ada, mailoutbox, method):
    remind()
    alice.call(method, ada, {"email": "new@example.org"})
    remind()
    assert [each.to for each in mailoutbox] == [["ada@example.org"]]


def test_after_a_claim_the_address_still_gets_only_the_clubs_news(alice, bob, ada, mailoutbox):
    bob.post("claims/", {"link": alice.post(f"{ada}link/")["url"]})
    notify(bob.player, Topic.RESULTS, "From elsewhere", path="/")
    remind()
    assert [each.subject for each in mailoutbox] == ["Cards tomorrow"]


def test_a_name_that_comes_off_leaves_the_clubs_notifications(alice, bob, club, ada):
    alice.post(f"{club}members/", {"player": "bob"})
    bob.post(f"{club}members/accept/", expect=204)
    remind(mentions=[Club.objects.get().members.get(player__name="Ada").player])
    assert [each["topic"] for each in bob.list("notifications/")] == ["night"]
    alice.delete(f"{ada}?hide_name=true")
    assert bob.list("notifications/") == []
