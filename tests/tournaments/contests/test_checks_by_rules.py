"""A check judges a bot on the rules that it will play."""

import random
from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client as Browser

from bots.kinds.asked import decisions_asked
from bots.workshop.models.bot import Bot, Pin
from bots.workshop.models.log import Check
from games.rules.game import Game
from games.rules.presets import PRESETS
from games.rules.ruleset import resolve
from tests.support.api import HOUSE, error_of
from tests.support.arenas import arena, rows
from tests.support.contests import entry_of, in_hours, let_hours_pass
from tests.support.mock_bots import first_options
from tests.support.referee import varied_rules
from tests.support.uploading import python_bot, upload

BIDDING = {"rounds": 3, "targets": "bid"}
CONTEST = {"start": False, "deals": "duplicate", "sittings": 3}
with_uploads = pytest.mark.usefixtures("python_runner")


def cannot(*types, failure="raise ValueError('sample slip')"):
    return python_bot(f"if observation['decision']['type'] in {types}: {failure}")


def asked_in_play(rules, matches):
    asked, rng = set(), random.Random(0)
    for number in range(matches):
        game = Game.from_seed(rules, f"{number:064x}")
        while (decision := game.decision) and game.round.number <= 9:
            asked.add(decision.type)
            game.apply(decision.seat, rng.sample(decision.options, decision.max))
    return asked


def test_the_referee_asks_what_the_check_requires():
    for rules in varied_rules(30):
        assert asked_in_play(rules, 1) <= decisions_asked(rules)
    for rules in (resolve({"preset": name}) for name in PRESETS):
        assert asked_in_play(rules, 3) == decisions_asked(rules)


@with_uploads
@pytest.mark.parametrize(
    "failure", ["raise ValueError", pytest.param("sum(range(10**12))", marks=pytest.mark.slow)]
)
def test_a_bot_that_cannot_bid_plays_a_standard_contest(alice, bob, work, failure):
    check = upload(bob, "bots/", cannot("bid", "meez", failure=failure), name="ada")["check"]
    assert (check["passed"], "cannot answer bid or meez" in check["warnings"][0]) == (True, True)
    path = arena(alice, **CONTEST)
    assert bob.post(f"{path}entries/", {"player": "ada"})["warnings"] == []
    alice.post(f"{path}start/")
    work()
    assert [rows(alice, path)["ada"][name] for name in ("matches", "penalties")] == [3, 0]


@with_uploads
def test_an_event_that_asks_for_bids_says_so_and_plays_the_version_that_can(alice, bob, work):
    upload(bob, "bots/", cannot("bid"), name="ada")
    path = arena(alice, **CONTEST, name="Bidding cup", rules=BIDDING)
    told = "Version 1 of ada fails the check for Bidding cup: it cannot answer bid"
    assert told in bob.post(f"{path}entries/", {"player": "ada"})["warnings"][0]
    browser = Browser()
    browser.force_login(bob.player.user)
    for page in (f"/{path}", "/bots/ada/workshop/?tab=matches"):
        assert told in browser.get(page).content.decode()
    assert entry_of(bob, path, "ada")["version"] is None
    assert "check for its rules" in error_of(alice.post(f"{path}start/", expect=409))["detail"]

    upload(bob, "bots/ada/versions/")
    third = upload(bob, "bots/ada/versions/", cannot("bid") + "# Again")
    assert "Bidding cup" in third["check"]["warnings"][1]
    assert (bob.get("bots/ada/")["version"], entry_of(bob, path, "ada")["version"]) == (3, 2)
    for rules, number in (({"rounds": 3}, 3), (BIDDING, 2)):
        unfrozen = arena(bob, "ada", start=False, rules=rules)
        match = bob.post("matches/", {"seats": ["ada", *HOUSE], "rules": rules})["id"]
        assert entry_of(bob, unfrozen, "ada")["version"] == number
        assert Pin.objects.get(seat__match=match).version.number == number


@with_uploads
def test_a_bot_that_cannot_exchange_passes_once_it_enters_an_event_with_no_exchange(alice, bob):
    assert upload(bob, "bots/", cannot("give", "return"), name="ada")["check"]["passed"] is False
    path = arena(alice, **CONTEST, rules={"preset": "penalty"})
    assert bob.post(f"{path}entries/", {"player": "ada"})["warnings"] == []
    assert entry_of(bob, path, "ada")["version"] == 1
    assert upload(bob, "bots/ada/versions/", cannot("give"))["check"]["passed"] is True
    assert upload(bob, "bots/ada/versions/", cannot("play"))["check"]["passed"] is False
    assert entry_of(bob, path, "ada")["version"] == 2


@with_uploads
def test_changing_the_rules_after_the_deadline_freezes_afresh(alice, bob, work):
    upload(bob, "bots/", name="ada")
    upload(bob, "bots/ada/versions/", cannot("bid"))
    path = arena(alice, start=False, entries_close_at=in_hours(1))
    bob.post(f"{path}entries/", {"player": "ada"})
    let_hours_pass(2)
    work()
    assert entry_of(bob, path, "ada")["version"] == 2
    alice.patch(path, {"rules": BIDDING})
    work()
    assert [entry_of(bob, path, "ada")[name] for name in ("version", "frozen")] == [1, True]


def test_a_webhook_that_hangs_on_a_bid_is_let_back_from_suspension(alice, mock_bots):
    mock_bots.scripts["no-bids"] = lambda seen: (
        mock_bots.closing.wait() if seen["decision"]["type"] == "bid" else first_options(seen)
    )
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("no-bids")})
    Bot.objects.filter(player__handle="ada").update(suspension="It forfeited.")
    check = alice.post("bots/ada/checks/", {"seconds_per_move": 1})
    assert [each["decision"] for each in check["findings"] if each["verdict"] != "ok"] == ["bid"]
    assert (check["passed"], alice.get("bots/ada/")["status"]) == (True, "active")


@with_uploads
@pytest.mark.slow
def test_checks_stored_by_release_0_2_are_judged_the_same_way(alice, work):
    upload(alice, "bots/", name="ada")
    upload(alice, "bots/ada/versions/", cannot("bid", "meez"))
    upload(alice, "bots/ada/versions/", cannot("play"))
    upload(alice, "bots/", cannot("bid", failure="sum(range(10**12))"), name="bea")
    for check in Check.objects.all():
        if check.version.bot.player.handle == "bea":  # That release stopped at a timeout.
            check.findings = [each for each in check.findings if each["decision"] not in ("play", "meez")]
        check.passed, check.answered = all(each["verdict"] == "ok" for each in check.findings), ""
        check.save()
    ada = Bot.objects.get(player__handle="ada")
    Bot.objects.filter(pk=ada.pk).update(current=ada.versions.get(number=1))

    import_module("bots.migrations.0007_judge_stored_checks").judge_checks(apps, None)
    work()

    assert alice.get("bots/ada/")["version"] == 2
    standard, bidding = (arena(alice, "ada", "bea", **CONTEST, rules=each) for each in ({}, BIDDING))
    assert [entry_of(alice, standard, name)["version"] for name in ("ada", "bea")] == [2, 1]
    assert [entry_of(alice, bidding, name)["version"] for name in ("ada", "bea")] == [1, None]
