"""Registering, checking and looking after a bot."""

import pytest
from standardwebhooks import Webhook

from bots.driving.services.matches import queue_matches
from bots.workshop.models.bot import Bot, Version
from bots.workshop.services.checks import request_first_check
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services.matches import Terms
from games.rules.decisions import DECISION_TYPES
from tests.support import api
from tests.support.api import HOUSE, error_of
from tests.support.mock_bots import first_options
from tests.support.referee import rules


def test_secrets_are_shown_once_and_the_url_only_to_the_owner(alice, bob, mock_bots):
    made = alice.post("bots/", {"name": "Ada the Bold", "url": mock_bots.url()}, expect=201)
    assert (made["handle"], made["kind"], made["signing_secret"][:6]) == ("ada-the-bold", "webhook", "whsec_")
    assert api.Client(made["token"]).get("me/")["kind"] == "bot"
    own = alice.get("bots/ada-the-bold/")
    assert made.keys() - own.keys() == {"token", "signing_secret", "check"}
    assert bob.get("bots/ada-the-bold/") == own | {"url": None}
    assert bob.list("bots/ada-the-bold/versions/")[0]["url"] is None
    assert bob.list("bots/?mine=true") == []


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"name": "Alice"}, "handle_taken"),
        ({"name": "house-ada"}, "reserved_handle"),
        ({"name": "♠♠"}, "invalid_handle"),
        ({"name": "ada", "url": "http://10.0.0.1/"}, "bad_url"),
        ({"name": "ada", "max_matches": 0}, "min_value"),
    ],
)
def test_a_bad_bot_leaves_nothing_behind(alice, body, code):
    assert error_of(alice.post("bots/", body, expect=400))["code"] == code
    assert not Player.objects.filter(kind="bot").exists()


def test_versions_never_change(alice, mock_bots):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    alice.patch("bots/ada/", {"url": mock_bots.url("other")}, expect=400)
    assert alice.post("bots/ada/versions/", {"label": "two"})["url"] == mock_bots.url()
    assert alice.post("bots/ada/versions/", {"url": None})["kind"] == "polling"
    with pytest.raises(TypeError):
        Version.objects.first().save()


def test_secrets_can_be_rotated(alice, mock_bots):
    old = alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    token = alice.post("bots/ada/rotate-token/")["token"]
    api.Client(old["token"]).get("me/", expect=401)
    api.Client(token).get("me/")
    secret = alice.post("bots/ada/rotate-signing-secret/")["signing_secret"]
    alice.post("bots/ada/checks/")
    assert secret != old["signing_secret"]
    assert Webhook(secret).verify(mock_bots.requests[0].body, dict(mock_bots.requests[0].headers))


def test_the_check_says_which_decision_was_wrong(alice, mock_bots):
    mock_bots.scripts["one-card"] = lambda seen: {"choice": seen["decision"]["options"][:1]}
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("one-card")})
    check = alice.post("bots/ada/checks/")
    findings = {finding["decision"]: finding for finding in check["findings"]}
    assert (check["passed"], sorted(findings)) == (False, sorted(["wake", *DECISION_TYPES]))
    assert findings["discard"]["detail"] == "Choose exactly 4 of the options for this discard, not 1."
    assert findings["play"]["verdict"] == "ok"


def test_a_version_is_checked_once_when_first_entered(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    for _ in range(2):
        request_first_check(Player.objects.get(handle="ada"))
        work()
    assert [check["passed"] for check in alice.list("bots/ada/checks/")] == [True]


def test_a_polling_bot_passes_by_using_its_token(alice):
    bot = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    assert not alice.post("bots/ada/checks/")["passed"]
    bot.get("turns/")
    assert alice.post("bots/ada/checks/")["passed"]


def test_a_bot_that_stays_dead_is_suspended_and_returns_by_passing_the_check(alice, bob, mock_bots, work):
    mock_bots.scripts["ada"] = lambda seen: b"broken"
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("ada"), "max_matches": 1})
    lineup = [Player.objects.get(handle=handle) for handle in ["ada", *HOUSE]]
    queue_matches(Terms(rules(rounds=3), ranked=True), [lineup] * 5)
    work()
    bot = alice.get("bots/ada/")
    assert (bot["status"], bob.get("bots/ada/")["reason"]) == ("suspended", None)
    assert "must be JSON" in bot["reason"]
    assert len({request.observation["match"] for request in mock_bots.requests}) == 3
    assert Match.objects.filter(status="finished").count() == 5
    assert [each.title for each in alice.player.notifications.all()] == ["ada is suspended"]
    alice.post("bots/ada/checks/")
    assert Bot.objects.get(player__handle="ada").status == "suspended"
    mock_bots.scripts["ada"] = first_options
    alice.post("bots/ada/checks/")
    assert alice.get("bots/ada/")["status"] == "active"
    assert not alice.player.notifications.exists()


def test_practice_is_unranked_and_moves_round_the_table(alice, bob, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    bob.post("bots/", {"name": "bea"})
    alice.post("bots/ada/practice/", {"opponents": ["bea", "house-random"]}, expect=400)
    made = alice.post("bots/ada/practice/", {"matches": 3, "rules": {"rounds": 1}})["matches"]
    work()
    matches = [alice.get(f"matches/{pk}/") for pk in made]
    assert [(m["status"], m["ranked"], m["players"].index("ada")) for m in matches] == [
        ("finished", False, seat) for seat in range(3)
    ]


def test_costly_work_is_throttled(alice, settings):
    settings.THROTTLES = settings.THROTTLES | {
        "checks": (1, 60),
        "practice matches": (2, 60),
        "hints": (0, 60),
    }
    alice.post("bots/", {"name": "ada"})
    alice.post("bots/ada/checks/")
    alice.post("bots/ada/checks/", expect=429)
    alice.post("bots/ada/practice/", {"matches": 3}, expect=429)
    match = alice.post("matches/", {"seats": ["alice", *HOUSE], "first_dealer": 0})
    alice.post(f"matches/{match['id']}/hint/", expect=429)
    assert Match.objects.count() == 1


def test_a_retired_bot_takes_no_more_seats(alice):
    bot = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    alice.delete("bots/ada/")
    bot.get("me/", expect=401)
    assert error_of(alice.post("matches/", {"seats": ["ada", *HOUSE]}, expect=400))["code"] == "retired"
