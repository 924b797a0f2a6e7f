"""Long polls. The writes here bypass the signal, as those of another process do."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from games.play import waiting
from games.play.models.match import Match
from games.play.signals import match_advanced
from tests.support import api
from tests.support.api import error_of
from tests.support.servers import until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(alice, bob):
    match_advanced.disconnect(waiting._wake_at_once)
    match = alice.post("matches/", {"seats": ["alice", "bob", "house-random"], "first_dealer": 0})
    yield f"matches/{match['id']}/"
    match_advanced.connect(waiting._wake_at_once)
    until(lambda: all(thread.name != "watcher" for thread in threading.enumerate()))


def poll(client, path):
    """Start a request that would outlast the test's patience, and wait until it is asleep."""

    def get():
        try:
            return api.Client(client.token).get(path)
        finally:
            connection.close()

    reply = ThreadPoolExecutor(1).submit(get)
    until(lambda: waiting._watcher._waiters)
    return lambda: reply.result(timeout=20)


def test_a_poll_wakes_when_the_match_starts(alice, bob, path):
    reply = poll(alice, path + "observation/?after=0&wait=30")
    bob.post(path + "join/")
    assert reply()["decision"]["type"] == "discard"


def test_a_poll_wakes_when_the_match_is_called_off(alice, bob, path):
    reply = poll(bob, path + "observation/?after=0&wait=30")
    alice.post(path + "leave/")
    assert reply()["status"] == "abandoned"


def test_turns_wakes_when_a_turn_comes(alice, bob, path):
    reply = poll(alice, "turns/?wait=30")
    bob.post(path + "join/")
    assert [turn["match"] for turn in reply()["results"]] == [str(Match.objects.get().pk)]


def test_a_wait_that_runs_out_is_200_with_nothing_new(alice, path):
    assert alice.get(path + "observation/?after=0&wait=0.1")["version"] == 0
    assert alice.get("turns/?wait=0.1") == {"results": [], "next": None}


def test_a_bad_wait_is_named(alice, path):
    assert error_of(alice.get("turns/?wait=soon", expect=400))["attr"] == "wait"


def test_one_account_and_its_bots_cannot_hold_every_thread(alice, bob, path, monkeypatch):
    monkeypatch.setattr(waiting, "MOST_PER_CALLER", 1)
    reply = poll(alice, "turns/?wait=30")
    api.Client(alice.post("bots/", {"name": "ada"})["token"]).get("turns/?wait=30", expect=429)
    bob.get("turns/?wait=0.1")
    bob.post(path + "join/")
    reply()


@pytest.mark.parametrize("route", ["observation", "spectate"])
def test_a_poll_that_says_who_is_away_wakes_when_that_changes(alice, bob, path, route):
    bob.post(path + "join/")
    for step, away in (("leave/", "000"), ("join/", "010")):
        address = f"{path}{route}/?after=1&wait=30&away={away}"
        reply = poll(alice, address)
        bob.post(path + step)
        assert reply()["version"] == alice.get(address)["version"] == 1


def test_spectators_cannot_take_the_players_room(alice, stranger, path, monkeypatch):
    monkeypatch.setattr(waiting, "MOST_WAITERS", 1)
    reply = poll(stranger, path + "spectate/?after=0&wait=30")
    stranger.get(path + "spectate/?after=0&wait=30", expect=429)
    assert alice.get(path + "observation/?after=0&wait=0.1")["version"] == 0
    alice.post(path + "leave/")
    reply()
