"""Playing against someone else's uploaded bot, which costs its owner nothing."""

import pytest

from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Call
from games.play.models.match import Match
from games.play.models.seat import Fault
from games.play.queries.friendly import friendly_figures
from tests.support.api import HOUSE, error_of
from tests.support.uploading import python_bot, upload

pytestmark = pytest.mark.usefixtures("python_runner")
ONE_ROUND = {"rules": {"rounds": 1}}
AGAINST_ADA = {"opponents": ["ada", "house-random"], **ONE_ROUND}


def test_practice_leaves_nothing_in_the_owners_log_or_matches(alice, bob, work, settings):
    settings.QUOTAS = settings.QUOTAS | {"unfinished matches": 1}
    upload(alice, "bots/", python_bot('print("mine")'), name="ada")
    upload(bob, "bots/", name="bea")
    [match] = bob.post("bots/bea/practice/", AGAINST_ADA | {"visibility": "private"})["matches"]
    alice.post("matches/", {"seats": ["alice", None, None]})
    alice.get(f"matches/{match}/", expect=404)
    work()
    played = bob.get(f"matches/{match}/")
    assert (played["status"], played["ranked"]) == ("finished", False)
    assert {call.bot.player.handle for call in Call.objects.all()} == {"bea"}
    seat = Match.objects.get(pk=match).seats.get(player__handle="ada")
    Fault.objects.create(seat=seat, match_version=1, round_number=1, cause="crashed")
    assert alice.list("bots/ada/faults/") == []


def test_a_borrower_cannot_add_to_the_bots_friendly_record(alice, bob, work):
    upload(alice, "bots/", name="ada")
    upload(bob, "bots/", name="bea")
    bob.post("bots/bea/practice/", AGAINST_ADA | {"visibility": "public"})
    work()
    counted = {
        bot: friendly_figures(None, Bot.objects.get(player__handle=bot).player) for bot in ("ada", "bea")
    }
    assert (counted["ada"].matches, counted["bea"].matches) == (0, 1)


def test_a_match_ends_when_its_borrower_leaves_or_calls_it_off(alice, bob):
    upload(alice, "bots/", name="ada")
    upload(bob, "bots/", name="bea")
    for first in ("bob", "bea"):
        match = bob.post("matches/", {"seats": [first, "ada", HOUSE[0]]})
        assert match["status"] == "playing"
        bob.post(f"matches/{match['id']}/leave/")
        assert bob.get(f"matches/{match['id']}/")["status"] == "abandoned"


def test_a_person_sits_down_at_once_and_takes_none_of_the_bots_room(alice, bob, work):
    upload(alice, "bots/", name="ada", max_matches=1)
    tables = [bob.post("matches/", {"seats": ["bob", "ada", HOUSE[0]], **ONE_ROUND}) for _ in range(2)]
    assert [each["status"] for each in tables] == ["playing"] * 2
    refused = alice.post(f"matches/{tables[0]['id']}/leave/", {"player": "ada"}, expect=409)
    assert error_of(refused)["code"] == "borrowed"
    [own] = alice.post("bots/ada/practice/", ONE_ROUND)["matches"]
    work()
    assert alice.get(f"matches/{own}/")["status"] == "finished"


@pytest.mark.parametrize("why", ["switched off", "failed", "remote", "suspended"])
def test_any_other_bot_waits_for_its_owner(alice, bob, mock_bots, why):
    if why == "remote":
        alice.post("bots/", {"name": "ada", "url": mock_bots.url(), "on_ladder": True})
    else:
        upload(alice, "bots/", python_bot("1 / 0" if why == "failed" else "pass"), name="ada")
    if why == "switched off":
        alice.patch("bots/ada/", {"on_ladder": False})
    Bot.objects.update(suspension="It forfeited." if why == "suspended" else "")
    bob.post("bots/", {"name": "bea"})
    assert error_of(bob.post("bots/bea/practice/", AGAINST_ADA, expect=400))["code"] == "not_your_player"
    assert bob.post("matches/", {"seats": ["bob", "ada", HOUSE[0]]})["status"] == "waiting"
