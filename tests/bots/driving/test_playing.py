"""Bots at stored tables, driven by the real tasks."""

import json
from unittest import mock

import pytest
from django.db import connection

from bots.workshop.models.log import Call
from bots.workshop.services import log
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Fault
from games.play.services.progress import save_game
from games.rules.verify import verify
from tests.support import api
from tests.support.api import HOUSE, error_of
from tests.support.mock_bots import first_options
from tests.support.workers import let_time_pass


def play(host, seats, rounds=1, **options):
    return host.post("matches/", {"rules": {"rounds": rounds}, "seats": seats, "first_dealer": 0, **options})[
        "id"
    ]


@pytest.mark.slow
def test_a_webhook_bot_a_polling_bot_and_a_person_share_a_table(alice, mock_bots, work):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    poller = api.Client(alice.post("bots/", {"name": "poll"})["token"])
    match = play(alice, ["hook", "poll", "alice"], rounds=2)
    work()
    while turns := [(client, turn) for client in (poller, alice) for turn in client.list("turns/")]:
        [(client, turn)] = turns
        client.move(turn)
        work()
    assert verify(alice.get(f"matches/{match}/record/")).is_over
    assert not Fault.objects.exists()
    wake, *calls = [request.observation for request in mock_bots.requests]
    assert wake["decision"] is None
    assert all(call["decision"] and call["time_left_ms"] == 5000 + call["bank_ms"] for call in calls)
    assert [call["last_time_ms"] is None for call in calls[:2]] == [True, False]
    assert calls[0].keys() == alice.get(f"matches/{match}/observation/").keys()
    assert alice.get("bots/poll/timings/")["calls"] >= 32


def test_every_task_may_run_twice(alice, mock_bots, work):
    alice.post("bots/", {"name": "hook", "url": mock_bots.url()})
    match = play(alice, ["hook", *HOUSE], rounds=2)
    work(times=2)
    versions = [request.observation["version"] for request in mock_bots.requests[1:]]
    assert len(versions) == len(set(versions))
    assert verify(alice.get(f"matches/{match}/record/")).is_over


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [("hangs", "timeout"), ("down", "unreachable"), ("garbles", "garbled"), ("cheats", "illegal")],
)
def test_after_three_faults_running_the_stand_in_finishes_the_match(alice, mock_bots, work, behaviour, cause):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url(behaviour)})
    match = play(alice, ["ada", *HOUSE], seconds_per_move=0.2 if behaviour == "hangs" else 20)
    work()
    record = alice.get(f"matches/{match}/record/")
    assert all(move.get("stand_in", False) == (move["seat"] == 0) for move in record["rounds"][0]["moves"])
    assert [fault["cause"] for fault in alice.list("bots/ada/faults/")] == [cause] * 3
    assert {call["verdict"] for call in alice.list("bots/ada/calls/?failed=true")} == {cause}


def test_one_fault_is_told_to_the_bot_which_then_plays_on(alice, mock_bots, work):
    mock_bots.scripts["slips"] = lambda seen: (
        {"choice": ["NT"]} if seen["version"] == 2 else first_options(seen)
    )
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("slips")})
    play(alice, ["ada", *HOUSE])
    work()
    told = mock_bots.requests[3].observation["last_fault"]
    assert (told["version"], told["cause"]) == (2, "illegal")
    assert [move["type"] for move in Round.objects.get().moves if move.get("stand_in")] == ["trump"]


def test_a_polling_bot_that_never_comes_cannot_stall_a_match(alice, work):
    bot = api.Client(alice.post("bots/", {"name": "ada"})["token"])
    play(alice, ["ada", *HOUSE])
    bot.move(bot.list("turns/")[0], ["AS"], expect=400)
    for _ in range(3):
        let_time_pass(16)
        work()
    assert Match.objects.get().status == "finished"
    causes = ["timeout", "timeout", "illegal"]
    assert [fault["cause"] for fault in alice.list("bots/ada/faults/")] == causes
    assert [call["verdict"] for call in alice.list("bots/ada/calls/?failed=true")] == causes


@pytest.mark.django_db(transaction=True)
def test_a_discard_is_stored_before_the_kitty_is_shown(alice, mock_bots, work):
    stored = []

    def spy(observation):
        if observation["drawn"] and not stored:
            stored.extend(move["type"] for move in Round.objects.get().moves)
            connection.close()
        return first_options(observation)

    mock_bots.scripts["spy"] = spy
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("spy")})
    play(alice, ["ada", *HOUSE], rules={"preset": "classic", "rounds": 1})
    work()
    assert stored[:2] == ["trump", "discard"]


@pytest.mark.parametrize(
    "reply",
    [
        b'{"choice": ["\\u0000"], "note": "a\\u0000b\\ud800"}',
        b'{"choice": ["\\udfff"]}',
        b'{"choice": [' + b"9" * 5000 + b"]}",
        b'{"choice": [1e999], "note": 5}',
        b'{"choice": ' + b"[" * 900 + b"]" * 900 + b"}",
        b"[" * 16_000,
        b"\x00\xff\xfe",
    ],
    ids=lambda reply: repr(reply[:16]),
)
def test_whatever_a_bot_sends_can_be_stored_and_shown(alice, mock_bots, work, reply):
    mock_bots.scripts["odd"] = lambda observation: reply
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("odd")})
    play(alice, ["ada", *HOUSE])
    work()
    failed = alice.list("bots/ada/calls/?failed=true")
    assert [call["verdict"] in ("garbled", "illegal") for call in failed] == [True] * 3


def test_a_match_keeps_the_version_it_was_made_with(alice, bob, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("one/sound")})
    match = play(bob, ["ada", *HOUSE])
    alice.post("bots/ada/versions/", {"url": mock_bots.url("two/sound"), "label": "bolder"})
    mock_bots.requests.clear()  # The new URL has had its check.
    bob.post(f"matches/{match}/join/", {"player": "ada"}, expect=403)
    alice.post(f"matches/{match}/join/", {"player": "ada"})
    work()
    assert {request.path for request in mock_bots.requests} == {"/one/sound"}
    play(alice, ["ada", *HOUSE])
    work()
    assert mock_bots.requests[-1].path == "/two/sound"


def test_the_log_is_pruned_and_a_position_can_be_sent_again(alice, mock_bots, work, monkeypatch):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    play(alice, ["ada", *HOUSE])
    work()
    monkeypatch.setattr(log, "CALLS_KEPT", 5)
    newest = alice.list("bots/ada/calls/")[:5]
    log.prune()
    assert alice.list("bots/ada/calls/") == newest
    call = newest[0]
    assert (call["status"], call["note"], call["request"]) == (
        200,
        "first option",
        mock_bots.requests[-1].observation,
    )
    again = alice.post(f"bots/ada/calls/{call['id']}/resend/")
    assert (again["verdict"], json.loads(again["reply"])) == ("ok", json.loads(call["reply"]))
    assert mock_bots.requests[-1].observation["hand"] == call["request"]["hand"]


def test_a_live_position_is_not_sent_again(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url()})
    play(alice, ["ada", "alice", "house-random"])
    work()
    assert (
        error_of(alice.post(f"bots/ada/calls/{Call.objects.first().pk}/resend/", expect=409))["code"]
        == "not_finished"
    )


def test_a_hint_is_a_legal_move_and_only_against_house_bots(alice, bob):
    match = play(alice, ["alice", *HOUSE])
    hint = alice.post(f"matches/{match}/hint/")
    alice.post(f"matches/{match}/moves/", {"version": hint["version"], "choice": hint["choice"]})
    shared = play(alice, ["alice", "bob", "house-random"])
    bob.post(f"matches/{shared}/join/")
    assert error_of(alice.post(f"matches/{shared}/hint/", expect=403))["code"] == "no_hints"


def test_play_is_still_saved_when_only_thinking_house_bots_are_left(alice, mock_bots, work):
    alice.post("bots/", {"name": "ada", "url": mock_bots.url("crashes")})
    play(alice, ["ada", "house-search", "house-random"])
    with mock.patch("bots.driving.services.driver.save_game", wraps=save_game) as saving:
        work()
    assert saving.call_count >= 16
