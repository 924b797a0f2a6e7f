"""Under duplicate deals, no route shows a card of a deal until every match on it has ended."""

import re

import pytest
from django.test import Client as Browser

from bots.driving.services import admission, driver
from bots.review.services import analysis, reviews
from bots.workshop.models.log import Call
from games.play.models.match import Match
from tests.support.api import Client, error_of
from tests.support.arenas import arena, id_of
from tests.support.uploading import python_bot, upload
from tests.tournaments.contests.test_hidden import crawl, every_address
from tournaments.arenas.services import seating
from tournaments.events.tasks import advance

# The check has no round 3, so it passes.
TELLS_ITS_HAND = python_bot("if observation['round'] == 3: raise PermissionError(observation['hand'])")
A_CARD = re.compile(r"""(?:["']|&quot;|&#x27;)[2-9TJQKA][SHDC](?:\\?["']|&quot;|&#x27;)""")


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_no_route_shows_a_deal_that_is_still_being_played(alice, bob, work, python_runner, settings):
    bot = upload(bob, "bots/", TELLS_ITS_HAND, name="tells")
    path = arena(alice, start=False, deals="duplicate", sittings=3, directors_read_submissions=True)
    bob.post(f"{path}entries/", {"player": "tells"})
    alice.post(f"{path}start/")
    admission.admit()
    first, *others = Match.objects.all()
    while not Match.objects.get(pk=first.pk).has_ended:
        driver.drive(first.pk)
    advance(id_of(path))
    settings.MAKE_REVIEWS = True
    analysis.add(analysis.REVIEW, [first.pk])
    reviews.make(str(first.pk))
    settings.MAKE_REVIEWS = False

    values = {"tournaments": id_of(path), "bots": "tells", "players": bot["player_id"]}
    addresses = {
        each for match in (first, others[0]) for each in every_address(values | {"matches": match.pk})
    }
    addresses = sorted(each for each in addresses if re.search("matches|bots/|players/|tournaments/", each))
    callers = {"bot": (Client(bot["token"]), None), "stranger": (Client(), Browser())}
    for name, caller in (("owner", bob), ("director", alice)):
        callers[name] = (caller, Browser())
        callers[name][1].force_login(caller.player.user)

    def telling():
        replies = crawl(callers, addresses)
        assert [key for key, (status, _) in replies.items() if status >= 500] == []
        return {
            address
            for (_, address), (_, text) in replies.items()
            if first.seed in text or A_CARD.search(text)
        }

    assert telling() == set()
    assert bob.get(f"matches/{first.pk}/")["totals"] == Match.objects.get(pk=first.pk).totals
    assert (
        "Other tables have yet" in Browser().get(f"/matches/{first.pk}/replay/", follow=True).content.decode()
    )
    for refused in (f"{path}submissions/", f"matches/{others[0].pk}/spectate/"):
        assert error_of(alice.get(refused, expect=409))["code"] == "deal_in_play"
    guess = callers["bot"][0].post(f"matches/{first.pk}/moves/", {"version": 1, "choice": ["AS"]}, expect=409)
    assert error_of(guess)["code"] == "deal_in_play"
    bob.post(f"bots/tells/calls/{Call.objects.first().pk}/resend/", expect=404)

    work()
    of_match = [
        f"matches/{first.pk}/{part}" for part in ("", "record/", "spectate/", "observation/", "review/")
    ]
    of_bot = [f"bots/tells/{part}/" for part in ("calls", "faults")]
    assert telling() >= {f"/api/v1/{each}" for each in (*of_match, *of_bot, "matches/records/")}


def test_each_deal_opens_with_its_own_last_match_and_none_is_made_later(alice, stranger, monkeypatch):
    monkeypatch.setattr(seating, "MATCHES_AHEAD", 2)
    path = arena(alice, "house-random", deals="duplicate", sittings=6)
    shown = []
    for _ in range(6):
        admission.admit()
        match = Match.objects.filter(ended_at=None).earliest("created_at")
        while not Match.objects.get(pk=match.pk).has_ended:
            driver.drive(match.pk)
        advance(id_of(path))
        shown.append(sum(each["seed"] is not None for each in stranger.list("matches/")))
    assert shown == [0, 0, 3, 3, 3, 6]
