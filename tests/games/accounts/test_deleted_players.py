from importlib import import_module

from django.apps import apps

from games.accounts.models import Ban, Player
from games.accounts.services import accounts


def deleted():
    return set(Player.objects.filter(is_deleted=True))


def test_deleting_flags_a_player_and_a_name_does_not(alice, bob):
    bob.patch("me/", {"name": "Deleted player"})
    accounts.anonymise(alice.player)
    assert deleted() == {alice.player}


def test_the_migration_flags_those_deleted_under_earlier_releases(alice, bob):
    bob.patch("me/", {"name": "Deleted player"})
    Player.objects.create(name="A member with no account")
    Player.objects.create(name="Deleted bot", handle="alive", kind="bot", owner=alice.player)
    person = Player.objects.create(name="Deleted player")
    bot = Player.objects.create(name="Deleted bot", kind="bot", owner=alice.player)
    masked = Player.objects.create(name="Banned bot", kind="bot", owner=bob.player)
    Ban.objects.create(player=masked, name="Deleted bot")
    import_module("games.accounts.migrations.0007_deleted_players").flag_deleted_players(apps, None)
    assert deleted() == {person, bot, masked}
