"""Moves through the API: legal, illegal, repeated, stale and simultaneous."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from games.play.models.match import Match
from games.play.models.round import Round
from games.rules.presets import PRESETS
from games.rules.verify import verify
from tests.support import api
from tests.support.api import HOUSE, error_of


@pytest.fixture
def discarding(alice, bob):
    """Alice's observation as she must discard. Bob leads afterwards."""
    match = alice.post("matches/", {"seats": ["alice", "bob", "house-random"], "first_dealer": 0})
    bob.post(f"matches/{match['id']}/join/")
    return alice.get(f"matches/{match['id']}/observation/")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.slow
def test_a_person_plays_a_whole_match(alice, work, preset):
    match = alice.post("matches/", {"rules": {"preset": preset, "rounds": 2}, "seats": ["alice", *HOUSE]})
    work()
    while turns := alice.list("turns/"):
        assert alice.move(turns[0])["version"] == turns[0]["version"] + 1
        work()
    record, last = (
        alice.get(f"matches/{match['id']}/record/"),
        alice.get(f"matches/{match['id']}/observation/"),
    )
    assert verify(record).totals == last["totals"]
    assert (last["status"], len(last["history"])) == ("finished", 2)


def test_the_same_choice_again_changes_nothing(alice, discarding):
    choice = discarding["hand"][:4]
    after = alice.move(discarding, choice)
    assert alice.move(discarding, [card.lower() for card in reversed(choice)]) == after
    later = alice.move(after)
    assert alice.move(discarding, choice) == later
    assert len(Round.objects.get().moves) == 2


def test_anything_else_for_a_past_version_conflicts_before_legality(alice, bob, discarding):
    alice.move(discarding)
    for choice in (discarding["hand"][4:8], ["nonsense"], 7):
        assert error_of(alice.move(discarding, choice, expect=409))["code"] == "stale_version"
    bob.move(discarding, expect=409)


@pytest.mark.parametrize("version", [-1, 0, 2, 2**40])
def test_any_other_version_conflicts(alice, discarding, version):
    assert error_of(alice.move(discarding | {"version": version}, expect=409))["code"] == "stale_version"


def test_out_of_turn_conflicts_before_legality(bob, discarding):
    assert error_of(bob.move(discarding, ["nonsense"], expect=409))["code"] == "not_your_turn"
    assert bob.list("turns/") == []


def test_an_illegal_choice_says_why(alice, discarding):
    error = error_of(alice.move(discarding, discarding["hand"][:3], expect=400))
    assert (error["code"], error["attr"]) == ("illegal_choice", "choice")
    assert "exactly 4" in error["detail"]
    assert Match.objects.get().version == 1


def test_curl_needs_no_content_type(alice, discarding):
    body = f'{{"version": 1, "choice": {discarding["hand"][:4]}}}'.replace("'", '"')
    path = f"/api/v1/matches/{discarding['match']}/moves/"
    assert alice.http.post(path, body, content_type="application/x-www-form-urlencoded").status_code == 200


def test_a_move_takes_few_queries(alice, discarding, django_assert_max_num_queries):
    with django_assert_max_num_queries(6):
        alice.move(discarding)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("alike", [True, False])
def test_simultaneous_moves_change_the_match_once(alice, discarding, alike):
    start = Barrier(6)

    def send(number):
        choice = discarding["hand"][0 if alike else number :][:4]
        start.wait()
        try:
            path = f"matches/{discarding['match']}/moves/"
            return api.Client(alice.token).send("POST", path, {"version": 1, "choice": choice})[0], choice
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        outcomes = sorted(pool.map(send, range(6)))
    assert [status for status, _ in outcomes] == ([200] * 6 if alike else [200] + [409] * 5)
    assert [move["choice"] for move in Round.objects.get().moves] == [outcomes[0][1]]
    assert Match.objects.get().version == 2


def test_a_paper_match_takes_no_moves(alice):
    match = alice.post("paper-matches/", {"seats": [{"player": "alice"}, {"name": "Ben"}, {"name": "Cy"}]})[
        "id"
    ]
    alice.post(f"paper-matches/{match}/rounds/", {"revision": 0, "tricks_won": [8, 5, 3]})
    assert error_of(alice.move({"match": match, "version": 0}, ["AS"], expect=409))["code"] == "paper_match"
