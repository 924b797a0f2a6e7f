"""Nothing gives the day's cards away until it ends."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.test import Client as Browser

from bots.review.services import reviews
from games.play.models.match import Match
from tests.support import api
from tests.support.crawling import crawl, every_address
from tests.support.daily import browser_of, let_a_day_pass, play_daily, play_out
from tests.support.night import refusal
from tournaments.daily.models import Day

pytestmark = pytest.mark.slow

CARD = re.compile(r'"([2-9TJQKA][SHDC])"|"(\w+ of (?:spades|hearts|diamonds|clubs))"')
WITH_EXAMPLE_CARDS = ("/lesson/", "/rules/", "/register-bot/")


def sweep(callers, player, today):
    values = {
        "matches": today["match"],
        "players": player.player.pk,
        "daily": today["date"],
        "bots": "house-heuristic",
    }
    addresses = [*every_address(values), "/matches/?show=mine", "/api/v1/matches/records/?mine=true"]
    addresses += [
        f"/api/v1/matches/{today['match']}/review/worth/?round=1&move={move}&choice=2C" for move in range(6)
    ]
    return {where: html.unescape(text) for where, (_, text) in crawl(callers, addresses).items()}


def holding(replies, is_secret):
    return {
        where for where, text in replies.items() if where[1] not in WITH_EXAMPLE_CARDS and is_secret(text)
    }


@pytest.mark.sqlite_only
def test_no_route_shows_the_seed_or_an_unseen_card(alice, bob, stranger, work, settings, monkeypatch):
    root = api.account("root", admin=True)
    others = {name: (each, browser_of(each)) for name, each in (("bob", bob), ("root", root))}
    others["stranger"] = stranger, Browser()
    herself = {"alice": (alice, browser_of(alice))}
    alice.put("daily/listing/", {"listed": True})
    club = alice.post("clubs/", {"name": "Trumps"})["id"]
    alice.post(f"clubs/{club}/members/", {"player": "bob"})
    bob.post(f"clubs/{club}/members/accept/", expect=204)
    today = alice.post("daily/")
    match, seed = today["match"], Day.objects.get().seed
    work()

    seen = set(CARD.findall(json.dumps(alice.get(f"matches/{match}/observation/"))))
    replies = sweep(herself, alice, today)
    assert holding(replies, lambda text: seed in text or set(CARD.findall(text)) - seen) == set()

    play_out(alice, match, work)
    settings.MAKE_REVIEWS = True
    monkeypatch.setattr(reviews, "SETTLING", timedelta())
    work()
    replies = sweep(others, alice, today)
    assert holding(replies, lambda text: seed in text or CARD.search(text)) == set()
    assert {where for where in holding(replies, lambda text: match in text) if match not in where[1]} == set()
    assert match not in others["root"][1].get("/admin/games/match/").text
    assert Match.objects.count() == 1  # The best house bot has played, and left no match to read.
    assert alice.get("daily/")["best_bot"]

    replies = sweep(herself, alice, today)
    assert holding(replies, lambda text: seed in text) == set()
    with_cards = {f"/api/v1/matches/{match}/{part}/" for part in ("observation", "review")}
    with_cards |= {f"{root}/daily/{day}" for root in ("", "/api/v1") for day in ("", f"{today['date']}/")}
    assert {address for _, address in holding(replies, CARD.search)} == with_cards
    for review in (alice.get(f"matches/{match}/review/"), alice.post(f"matches/{match}/review/")):
        assert {each["seat"] for each in review["seats"] + review["decisions"]} == {0}
    assert alice.get("daily/")["costliest"] == review["seats"][0]["costliest"][0]

    let_a_day_pass(monkeypatch)
    replies = sweep({"stranger": others["stranger"]}, alice, today)
    assert ("stranger", f"/api/v1/matches/{match}/record/") in holding(replies, lambda text: seed in text)
    assert len(stranger.get(f"matches/{match}/review/")["seats"]) == 3


def test_the_cards_can_be_sent_or_replayed_only_once_the_day_has_ended(
    alice, bob, stranger, work, monkeypatch
):
    today = play_daily(alice, work)
    match, replays = f"matches/{today['match']}/", f"daily/{today['date']}/replays/"
    assert refusal(alice.post(f"{match}challenge/", expect=409)) == "deal_in_play"
    assert refusal(alice.post(f"{match}rematch/", expect=409)) == "not_friendly"
    assert refusal(bob.post(replays, expect=409)) == "deal_in_play"
    for action in ("challenge", "rematch", "review", "hint", "join", "leave", "house-bots"):
        bob.post(f"{match}{action}/", expect=404)

    let_a_day_pass(monkeypatch)
    assert alice.post(f"{match}challenge/")["score"] == today["score"]
    again = bob.post(replays, expect=201)["id"]
    assert play_out(bob, again, work)[-1]["totals"][0] == today["score"]
    assert stranger.get(f"daily/{today['date']}/")["players"] == 1
    stranger.get(f"{match}record/", 404)
    alice.put("daily/listing/", {"listed": True})
    assert stranger.list(f"daily/{today['date']}/standings/")[0]["match"] == today["match"]
    assert "Step through alice’s play" in Browser().get(f"/daily/{today['date']}/").text
    assert Browser().get(f"/{match}replay/").status_code == 200
