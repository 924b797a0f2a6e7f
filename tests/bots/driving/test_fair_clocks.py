"""Bots pay for their own time alone, and are told the true cause of a fault."""

import threading
import time
from dataclasses import replace
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.utils import timezone

from bots.house import choosing as house
from bots.kinds.base import Host
from bots.workshop.models.bot import Bot
from bots.workshop.models.log import Call
from bots.workshop.services import waking
from games.play import waiting
from games.play.models.match import Match
from games.play.models.seat import Fault
from games.play.queries import observations
from games.play.services import clocks, delays, moves
from games.rules.verify import verify
from games.web.outbound import client
from tests.support import api
from tests.support.api import HOUSE
from tests.support.arenas import arena
from tests.support.servers import until
from tests.support.workers import let_time_pass
from tournaments.events.models.schedule import Schedule


@pytest.fixture
def wait(monkeypatch):
    """Call it to move the server's clock on."""
    now = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: now[0])

    def move_on(seconds):
        now[0] += timedelta(seconds=seconds)

    return move_on


@pytest.fixture
def ada(alice):
    return api.Client(alice.post("bots/", {"name": "ada"})["token"])


def play(host, seats=("ada", *HOUSE)):
    body = {"rules": {"rounds": 1}, "first_dealer": 0, "seconds_per_move": 2, "bank_seconds": 10}
    return host.post("matches/", {"seats": list(seats), **body})["id"]


def slow_down(monkeypatch, module, wait, seconds):
    load_game = module.load_game
    monkeypatch.setattr(module, "load_game", lambda match: wait(seconds) or load_game(match))


def test_a_slow_server_costs_a_bot_nothing_in_any_of_its_matches(alice, ada, wait, monkeypatch):
    for _ in range(3):
        play(alice)
    slow_down(monkeypatch, observations, wait, 3)
    slow_down(monkeypatch, moves, wait, 4)
    turns = ada.list("turns/")
    assert [turn["time_left_ms"] for turn in turns] == [12_000] * 3
    wait(1)
    replies = [ada.move(turn) for turn in turns]
    assert [(reply["last_time_ms"], reply["bank_ms"]) for reply in replies] == [(1000, 10_000)] * 3


def test_a_turn_that_comes_while_a_reply_waits_for_the_database_is_paid_back_too(
    alice, ada, wait, monkeypatch
):
    first, refund = play(alice), delays._refund
    slow_down(monkeypatch, observations, wait, 1)

    def held_up(*arguments):
        play(alice)
        wait(5)
        return refund(*arguments)

    monkeypatch.setattr(delays, "_refund", held_up)
    assert [turn["match"] for turn in ada.list("turns/")] == [first]
    assert [match.turn_started_at for match in Match.objects.all()] == [timezone.now()] * 2


def test_a_bot_pays_for_asking_late_and_for_asking_again(alice, ada, wait, monkeypatch):
    match = play(alice)
    slow_down(monkeypatch, observations, wait, 1)
    wait(3)
    ada.get(f"matches/{match}/observation/")
    ada.list("turns/")
    assert ada.move(ada.list("turns/")[0])["last_time_ms"] == 5000


@pytest.mark.parametrize(("after", "charged"), [(0, 0), (9, 5000)])
def test_a_long_poll_that_is_woken_late_costs_nothing_if_it_awaited_that_turn(
    alice, ada, wait, monkeypatch, after, charged
):
    match = play(alice)
    wait(5)
    monkeypatch.setattr(waiting, "arrived", lambda: time.monotonic() - 20)
    assert ada.move(ada.get(f"matches/{match}/observation/?after={after}"))["last_time_ms"] == charged


def test_a_turn_is_not_timed_out_while_its_move_may_be_in_the_servers_hands(alice, ada, wait, work):
    play(alice)

    def carry_on(seconds):
        for _ in range(seconds // 2):
            wait(2)
            clocks.beat_web()
        work()

    with delays.pending():
        carry_on(14)
        assert not Fault.objects.exists()
    carry_on(2)
    assert Fault.objects.count() == 1
    with delays.pending(), delays.asleep():
        carry_on(4)
        assert Fault.objects.count() == 2
    with delays.pending():
        carry_on(62)
        assert Fault.objects.count() == 3


@pytest.mark.parametrize(
    ("move", "cause", "words"),
    [
        ({"version": 1, "choice": ["ZZ"]}, "illegal", "ZZ"),
        ({"version": 1, "choice": 7}, "garbled", "list"),
        ({"version": 1, "card": "AS"}, "garbled", '"choice"'),
        ({"version": 9, "choice": ["AS"]}, "garbled", "version 1, not 9"),
        (None, "timeout", "No move came within 12.00 seconds"),
    ],
)
def test_a_polling_bots_fault_and_its_failed_call_give_the_true_cause(alice, ada, work, move, cause, words):
    match = play(alice)
    [turn] = ada.list("turns/")
    if move:
        assert ada.send("POST", f"matches/{match}/moves/", move)[0] in (400, 409)
    let_time_pass(13)
    work()
    ada.move(turn, expect=409)
    [fault], [call] = alice.list("bots/ada/faults/"), alice.list("bots/ada/calls/?failed=true")
    assert (fault["cause"], call["verdict"], call["decision"]) == (cause, cause, turn["decision"]["type"])
    assert words in fault["detail"] == call["detail"]


def test_a_polled_move_is_logged_once_with_its_decision(alice, ada):
    play(alice)
    [turn] = ada.list("turns/")
    ada.move(turn)
    ada.move(turn)
    assert [call["decision"] for call in alice.list("bots/ada/calls/")] == [turn["decision"]["type"]]


@pytest.mark.parametrize(
    ("broken", "third", "choose"),
    [
        ("house-random", "house-heuristic", lambda *_: 1 / 0),
        ("house-random", "hook", lambda *_: ["ZZ"]),
        ("house-heuristic", "hook", lambda *_: 1 / 0),
    ],
)
def test_a_broken_house_bot_is_stood_in_for(alice, mock_bots, work, monkeypatch, broken, third, choose):
    monkeypatch.setitem(house.HOUSE_PLAYERS, broken, replace(house.HOUSE_PLAYERS[broken], choose=choose))
    monkeypatch.setattr("bots.driving.services.driver._Driver.think", Host.think)
    monkeypatch.setattr("bots.driving.turns.table.logger", logged := Mock())
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    match = play(alice, [broken, "house-spare-1", third])
    work()
    record = alice.get(f"matches/{match}/record/")
    assert verify(record).is_over
    assert {move.get("stand_in") for move in record["rounds"][0]["moves"] if move["seat"] == 0} == {True}
    assert {fault.cause for fault in Fault.objects.all()} == {"crashed"}
    _, error, trace = logged.error.call_args.args
    assert (str(error), "Traceback" in trace) == (f"{broken} could not choose a move.", True)


def test_a_match_waits_for_a_host_that_is_starting(alice, mock_bots, work, monkeypatch):
    monkeypatch.setattr(client, "_STARTING_PAUSE", 0.01)
    mock_bots.starting = [502, 503, 504]
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    play(alice)
    work()
    assert [bool(each.observation["decision"]) for each in mock_bots.requests[:5]] == [False] * 4 + [True]
    assert (Match.objects.get().status, alice.list("bots/ada/calls/?failed=true")) == ("finished", [])


@pytest.mark.slow
def test_only_a_host_that_has_just_lost_a_match_is_not_waited_for(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("crashes")})
    assert waking.seconds_to_wait(Bot.objects.get(player__handle="ada").current) == 120
    arena(alice, "ada", sittings=1)
    work()
    assert waking.seconds_to_wait(Bot.objects.get(player__handle="ada").current) == 3
    Call.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert waking.seconds_to_wait(Bot.objects.get(player__handle="ada").current) == 120


@pytest.mark.parametrize("scheduled", [False, True])
def test_a_field_is_woken_once_ahead_of_the_start(alice, mock_bots, work, scheduled):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    if scheduled:
        path = f"schedules/{alice.post('schedules/', {'name': 'Daily', 'cron': '0 0 * * *'})['id']}/"
        alice.post(f"{path}entries/", {"player": "ada"})
    else:
        path = arena(alice, "ada", start=False)

    def start_in(seconds):
        start = timezone.now() + timedelta(seconds=seconds)
        Schedule.objects.update(next_slot=start) if scheduled else alice.patch(path, {"starts_at": start})
        work()
        return Bot.objects.get(player__handle="ada").woken_at

    assert start_in(600) is None
    mock_bots.requests.clear()
    woken_at = start_in(100)
    assert until(lambda: mock_bots.requests)[0].observation["decision"] is None
    assert start_in(90) == woken_at


def test_checks_and_practice_use_the_arenas_clock(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    assert alice.post("bots/ada/checks/")["seconds_per_move"] == 2
    assert mock_bots.requests[-1].observation["time_left_ms"] == 2000
    [match] = alice.post("bots/ada/practice/", {"rules": {"rounds": 1}})["matches"]
    assert [alice.get(f"matches/{match}/")[name] for name in ("seconds_per_move", "bank_seconds")] == [2, 10]


@pytest.mark.slow
def test_a_bot_suspended_as_too_slow_stays_so_until_it_is_faster(alice, mock_bots, work):
    mock_bots.scripts["slow"] = lambda seen: threading.Event().wait(0.1) or {"choice": ["AS"]}
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("slow")})
    arena(alice, "ada", sittings=3, seconds_per_move=0.05, bank_seconds=0)
    work()
    check = alice.post("bots/ada/checks/")
    assert (check["seconds_per_move"], check["findings"][-1]["verdict"]) == (0.05, "timeout")
    assert alice.get("bots/ada/")["status"] == "suspended"
    alice.post("bots/ada/versions/", {"url": mock_bots.url()})
    assert alice.post("bots/ada/checks/", {"seconds_per_move": 20})["passed"]
    assert alice.get("bots/ada/")["status"] == "active"


def test_a_slow_polling_bot_fails_its_check(alice, ada):
    play(alice)
    let_time_pass(3)
    ada.move(ada.list("turns/")[0])
    [finding] = alice.post("bots/ada/checks/")["findings"]
    assert (finding["verdict"], "the clock gives 2" in finding["detail"]) == ("timeout", True)
    assert alice.post("bots/ada/checks/", {"seconds_per_move": 30})["passed"]
