"""What the author of a slow webhook sees, and can ask for."""

import time

from bots.driving.services import driver
from bots.workshop.models.log import Call
from games.play.models.seat import Fault
from games.rules.verify import verify
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.mock_bots import first_options


def play(alice, work):
    match = alice.post("matches/", {"rules": {"rounds": 1}, "seats": ["hook", *HOUSE]})["id"]
    work()
    return alice.get(f"matches/{match}/record/")


def asked(mock_bots):
    return [each.observation["decision"] for each in mock_bots.requests if each.observation["decision"]]


def test_a_webhook_can_ask_not_to_be_called_for_a_single_legal_choice(alice, mock_bots, work):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    play(alice, work)
    assert any(len(decision["options"]) == 1 for decision in asked(mock_bots))
    mock_bots.requests.clear()
    assert alice.patch("bots/hook/", {"skip_forced": True})["skip_forced"] is True
    record = play(alice, work)
    assert verify(record).is_over
    assert min(len(decision["options"]) for decision in asked(mock_bots)) > 1
    assert not Fault.objects.exists()
    assert not any(move.get("stand_in") for move in record["rounds"][0]["moves"])


def test_the_log_follows_play(alice, mock_bots, work, monkeypatch):
    def slowly(observation):
        time.sleep(0.01)
        return first_options(observation)

    def save(*arguments, **options):
        logged.append(Call.objects.count())
        return save_game(*arguments, **options)

    logged, save_game = [], driver.save_game
    monkeypatch.setattr(driver, "LOG_AFTER_MS", 20)
    monkeypatch.setattr(driver, "save_game", save)
    mock_bots.scripts["slow"] = slowly
    alice.post("bots/", {"name": "hook", "url": mock_bots.url("slow")})
    play(alice, work)
    assert len(set(logged)) > 4
    assert Call.objects.count() == len(mock_bots.requests)


def test_a_check_that_times_out_names_the_setting(alice, mock_bots):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url("hangs")})
    check = alice.post("bots/hook/checks/", {"seconds_per_move": 0.1})
    assert "seconds_per_move" in check["findings"][-1]["detail"]


def test_the_forecast_allows_the_whole_clock_until_a_check_has_timed_the_bot(alice, mock_bots):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    path = arena(alice, "hook", start=False, seconds_per_move=30)
    untimed = alice.get(f"{path}forecast/")
    assert untimed["seconds"] == untimed["most_seconds"]
    alice.post("bots/hook/checks/")
    assert alice.get(f"{path}forecast/")["seconds"] < untimed["seconds"] / 5
