"""Time is moved by ageing the stored rows, never by sleeping."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.play.models.heartbeat import Heartbeat
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Fault
from games.play.services import clocks
from tests.support.api import HOUSE
from tests.support.workers import let_time_pass


@pytest.fixture
def seen(alice):
    body = {"seats": ["alice", *HOUSE], "first_dealer": 0, "seconds_per_move": 100, "bank_seconds": 200}
    path = f"matches/{alice.post('matches/', body)['id']}/observation/"
    return lambda: alice.get(path)


def test_time_beyond_the_move_comes_from_the_bank(alice, seen):
    assert seen()["time_left_ms"] == pytest.approx(300_000, abs=30_000)
    assert alice.move(seen())["bank_ms"] == 200_000
    let_time_pass(150)
    after = alice.move(seen())
    assert after["last_time_ms"] >= 150_000
    assert after["bank_ms"] == 300_000 - after["last_time_ms"]


def test_the_stand_in_plays_an_overdue_move_and_the_person_carries_on(alice, seen, work):
    late = seen()
    let_time_pass(250)
    work()
    assert seen()["version"] == 1
    let_time_pass(60)
    work()
    [made] = Round.objects.get().moves
    assert made["stand_in"]
    alice.move(late, made["choice"], expect=409)
    now = seen()
    assert (now["decision"]["type"], now["bank_ms"], now["last_fault"]["cause"]) == ("trump", 0, "timeout")
    alice.move(now)


def test_a_person_who_keeps_friends_waiting_three_times_is_away_until_they_return(alice, bob, work):
    body = {"seats": ["alice", "bob", "house-random"], "first_dealer": 0, "seconds_per_move": 100}
    path = f"matches/{alice.post('matches/', body)['id']}/"
    bob.post(f"{path}join/")
    aways = []
    while Fault.objects.count() < 3:
        if (turn := bob.get(f"{path}observation/"))["decision"]:
            bob.move(turn)
            work()
        let_time_pass(101)
        work()
        aways.append(bob.get(path)["seats"][0]["away"])
    assert aways == [False, False, True]
    bob.move(bob.get(f"{path}observation/"))
    work()
    assert bob.get(f"{path}observation/")["decision"]
    assert not alice.post(f"{path}join/")["seats"][0]["away"]


def test_a_person_alone_with_house_bots_keeps_the_seat(seen, work):
    for _ in range(5):
        let_time_pass(301)
        work()
    assert Fault.objects.count() == 5
    assert seen()["decision"]["type"] == "play"


def test_no_clock_means_no_deadline(alice, work):
    match = alice.post("matches/", {"seats": ["alice", *HOUSE], "first_dealer": 0})
    let_time_pass(10**6)
    work()
    waiting = alice.get(f"matches/{match['id']}/observation/")
    assert (waiting["version"], waiting["deadline"], waiting["bank_ms"]) == (1, None, None)


def test_nobody_is_charged_while_the_web_is_down(alice, seen, work):
    clocks.beat_web()
    let_time_pass(1000)
    Heartbeat.objects.update(at=F("at") - timedelta(seconds=1000))
    work()
    assert not Fault.objects.exists()
    clocks.beat_web()
    work()
    assert Match.objects.get().deadline > timezone.now() + timedelta(seconds=200)
    assert alice.move(seen())["bank_ms"] == 200_000


def test_rejoining_does_not_reset_the_clock(alice, seen):
    before = seen()
    alice.post(f"matches/{before['match']}/join/")
    assert seen()["deadline"] == before["deadline"]
