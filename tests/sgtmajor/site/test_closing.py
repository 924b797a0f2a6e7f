import json

import pytest
from django.apps import apps
from django.core import serializers

from games.accounts.models import Player
from games.rules.verify import verify
from games.web.refusals import ConflictError
from sgtmajor.site.services.banning import ban
from sgtmajor.site.services.closing import close_account
from tests.support.api import error_of
from tests.support.world import PASSWORD, URL_SECRET, World


def everything_stored():
    models = [model for model in apps.get_models() if model._meta.app_label != "auth"]
    return serializers.serialize("json", [row for model in models for row in model.objects.all()])


@pytest.mark.slow
def test_an_account_goes_and_everyone_elses_results_stay(work, mock_bots):
    world = World(work, mock_bots, public=True)
    owner, member = world.owner, world.member
    owner.delete("me/", {"password": "wrong"}, expect=400)
    assert error_of(owner.delete("me/", {"password": PASSWORD}, expect=409))["code"] == "only_director"
    owner.post(f"clubs/{world.club}/directors/", {"player": "member"})
    standings = member.list(world.night.path + "standings/")

    owner.delete("me/", {"password": PASSWORD})
    work()

    for gone in (owner, world.bot):
        gone.get("me/", expect=401)
    assert member.list(world.night.path + "standings/") == standings
    assert member.get(world.arena.path)["status"] == "finished"
    assert member.get(f"matches/{world.live}/")["status"] == "abandoned"
    record = member.get(f"matches/{world.finished}/record/")
    assert (record["players"][0], verify(record).is_over) == ("Deleted bot", True)
    stored = [row["fields"] for row in json.loads(everything_stored())]
    assert not {"owner", "hook", "poll"} & {str(value) for fields in stored for value in fields.values()}
    assert URL_SECRET not in str(stored)
    world.stranger.post("accounts/", {"handle": "owner", "password": PASSWORD})


def test_a_banned_director_is_nobody_to_leave_a_club_to(alice, bob):
    club = alice.post("clubs/", {"name": "Sample club", "is_public": True})["id"]
    alice.post(f"clubs/{club}/directors/", {"player": "bob"})
    alice.post(f"clubs/{club}/members/", {"name": "Sample member"})
    ban(Player.objects.get(handle="bob"))
    with pytest.raises(ConflictError, match="only director"):
        close_account(Player.objects.get(handle="alice"))
