import logging

import pytest

from games.play.models.match import Match
from games.play.services import leases
from games.play.services.progress import StaleMatchError, load_game, load_seats, save_game
from tests.support.api import HOUSE
from tests.support.referee import move
from tests.support.workers import discard_messages, let_time_pass


@pytest.fixture
def match_id(alice, work):
    """A match that owes a house bot's move."""
    return alice.post("matches/", {"seats": ["alice", *HOUSE], "first_dealer": 1})["id"]


def test_one_worker_holds_a_match_at_a_time(match_id):
    assert leases.claim(match_id)
    assert leases.claim(match_id) is None


def test_a_worker_that_outlived_its_lease_can_save_nothing(match_id):
    frozen = leases.claim(match_id)
    game = load_game(frozen)
    move(game)
    let_time_pass(16)
    assert leases.claim(match_id)
    with pytest.raises(StaleMatchError):
        save_game(frozen, game, load_seats(frozen))
    with pytest.raises(StaleMatchError):
        leases.renew(frozen)
    assert Match.objects.get().version == 1


def test_the_sweep_makes_up_for_a_lost_message(alice, match_id, work):
    discard_messages()
    work()
    assert alice.list("turns/") == []
    let_time_pass(6)
    work()
    assert len(alice.list("turns/")) == 1


def test_a_match_that_keeps_stopping_its_worker_is_set_aside_and_reported(match_id, client, caplog):
    for _ in range(leases.MOST_ATTEMPTS):
        assert leases.claim(match_id)
        let_time_pass(16)
    with caplog.at_level(logging.ERROR):
        assert leases.claim(match_id) is None
    assert match_id in caplog.text
    assert Match.objects.get().status == "abandoned"
    assert client.get("/healthz").json()["matches_set_aside"] == 1


def test_shutting_down_counts_against_no_match(match_id):
    for _ in range(2 * leases.MOST_ATTEMPTS):
        leases.release(leases.claim(match_id))
    assert Match.objects.get().status == "playing"


def test_leaving_and_joining_cannot_get_a_match_set_aside(alice, bob):
    match = alice.post("matches/", {"seats": ["alice", "house-random", "bob"], "first_dealer": 1})["id"]
    for _ in range(leases.MOST_ATTEMPTS):
        for step in ("join", "leave"):
            bob.post(f"matches/{match}/{step}/")
            held = leases.claim(match)
            assert held
        bob.post(f"matches/{match}/leave/")
        leases.renew(held)
