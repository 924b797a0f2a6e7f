"""Playing the daily deal through the API."""

from datetime import timedelta
from random import Random

from django.test import Client as Browser
from django.utils import timezone

from bots.house import heuristic
from tests.support import api, workers


def by_the_book(observation):
    return heuristic.choose(observation, Random(0))


def play_out(player, match, work, choose=lambda observation: None):
    """Play to the end, by default with the first options. Returns every observation that was seen."""
    seen = [player.get(f"matches/{match}/observation/")]
    while seen[-1]["status"] == "playing":
        if seen[-1]["decision"]:
            seen.append(player.move(seen[-1], choose(seen[-1])))
        else:
            workers.run_queued()
            seen.append(player.get(f"matches/{match}/observation/"))
    work()
    return seen


def play_daily(player, work, choose=lambda observation: None):
    play_out(player, player.post("daily/")["match"], work, choose)
    return player.get("daily/")


def let_a_day_pass(monkeypatch):
    now = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=1))


def guest():
    return api.Client(api.Client().post("guests/")["token"])


def browser_of(player):
    browser = Browser()
    browser.force_login(player.player.user)
    return browser
