import pytest
from django.db import transaction
from django.test import Client as Browser

from games.accounts.models import Player
from games.notifications import services
from games.notifications.models import Destination, Notification, Topic
from games.notifications.services import Action, notify, withdraw
from sgtmajor.site.services.banning import ban
from sgtmajor.site.services.closing import close_account
from tests.support.receivers import Phone
from tests.support.workers import send_notifications


def titles(client, query=""):
    return [each["title"] for each in client.list(f"notifications/{query}")]


def test_each_person_has_their_own_list_and_reads_only_that(alice, bob):
    notify([alice.player, bob.player], Topic.RESULTS, "First", path="/")
    notify(alice.player, Topic.RESULTS, "Second", path="/")
    assert (titles(alice), titles(bob)) == (["Second", "First"], ["First"])
    alice.post(
        "notifications/read/", {"ids": [each.list("notifications/")[0]["id"] for each in (alice, bob)]}
    )
    assert (titles(alice, "?unread=true"), titles(bob, "?unread=true")) == (["First"], ["First"])
    alice.post("notifications/read/")
    assert titles(alice, "?unread=true") == []


def test_a_change_that_is_undone_tells_nobody(alice):
    with transaction.atomic():
        notify(alice.player, Topic.RESULTS, "Undone", path="/")
        transaction.set_rollback(True)
    assert titles(alice) == []


def test_a_bots_notification_goes_to_its_author(alice):
    alice.post("bots/", {"name": "robot"})
    notify(Player.objects.filter(handle__in=["robot", "house-random"]), Topic.LADDER, "Third", path="/")
    assert [each.player for each in Notification.objects.all()] == [alice.player]


def test_a_key_is_told_once_and_a_subject_is_replaced(alice, bob):
    notify(alice.player, Topic.NIGHT, "Early", path="/", key="night 1", subject="night")
    notify([alice.player, bob.player], Topic.NIGHT, "Late", path="/", key="night 1", subject="night")
    assert (titles(alice), titles(bob)) == (["Early"], ["Late"])
    notify(alice.player, Topic.NIGHT, "Moved", path="/", subject="night")
    assert (titles(alice), titles(bob)) == (["Moved"], ["Late"])
    withdraw(Topic.NIGHT, "night")
    assert (titles(alice), titles(bob)) == ([], [])


@pytest.mark.parametrize("remove", [ban, close_account])
def test_someone_removed_is_neither_named_nor_told(alice, bob, receiver, remove):
    phone = Phone(receiver).subscribe(bob)
    notify(alice.player, Topic.INVITATION, "bob invites you", path="/", mentions=[bob.player])
    notify(bob.player, Topic.RESULTS, "Before", path="/")
    remove(bob.player)
    notify(bob.player, Topic.RESULTS, "After", path="/")
    send_notifications()
    assert (titles(alice), phone.messages) == ([], [])
    assert Destination.objects.count() == Notification.objects.count() == (remove is ban)


def test_old_notifications_are_pruned(alice):
    notify(alice.player, Topic.RESULTS, "Old", path="/")
    send_notifications(61 * 86400)
    notify(alice.player, Topic.RESULTS, "New", path="/")
    services.prune()
    assert titles(alice) == ["New"]


def test_the_page_shows_words_as_text_with_their_answers_and_a_count(alice):
    notify(alice.player, Topic.NIGHT, "<i>Ada</i>", path="/", actions=lambda player: [Action("Yes", "/yes/")])
    browser = Browser()
    browser.force_login(alice.player.user)
    page = browser.get("/notifications/").text
    assert "&lt;i&gt;Ada" in page
    assert 'href="/yes/">Yes' in page
    assert "Notifications: 1 new" in page
