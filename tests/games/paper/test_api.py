import json
from argparse import Namespace

import pytest
from django.utils.crypto import salted_hmac

from sgtmajor.commands import verify
from tests.support.api import account, error_of

SEATS = [{"player": "alice"}, {"name": "Gran"}, {"name": "Uncle Bo"}]


def start(client, **body):
    return f"paper-matches/{client.post('paper-matches/', {'seats': SEATS, **body}, 201)['id']}/"


def test_a_round_is_answered_with_scores_and_what_comes_next(alice):
    card = alice.post(start(alice) + "rounds/", {"revision": 0, "tricks_won": [10, 2, 4]})
    assert card["totals"] == [2, -3, 1]
    assert (card["next"]["dealer"], card["next"]["targets"]) == (1, [3, 8, 5])
    assert card["next"]["debts"] == [
        {"giver": 2, "receiver": 1, "cards": 1},
        {"giver": 0, "receiver": 1, "cards": 2},
    ]


@pytest.mark.parametrize(
    ("rules", "played", "scores"),
    [
        ({"preset": "penalty"}, {}, [6, 3, 3]),
        ({"preset": "penalty", "meez": True}, {"meez": [False, True, False]}, [6, 6, 3]),
        ({"preset": "nine-five-two"}, {}, [1, -3, 2]),
        ({"preset": "polish"}, {"trump": "misere"}, [-2, 1, 1]),
        ({"targets": "bid", "scoring": "made-bid"}, {"bids": [9, 4, 4]}, [9, -2, 4]),
    ],
)
def test_every_rule_set(stranger, rules, played, scores):
    card = stranger.post("scorecards/", {"rules": rules, "rounds": [{"tricks_won": [10, 2, 4], **played}]})
    assert card["rounds"][0]["scores"] == scores


def test_twelve_tricks_end_a_classic_match(alice):
    path = start(alice, rules={"preset": "classic"})
    card = alice.post(path + "rounds/", {"revision": 0, "tricks_won": [12, 2, 2]})
    assert (card["status"], card["winners"], card["next"]) == ("finished", [0], None)
    refused = alice.post(path + "rounds/", {"revision": 1, "tricks_won": [8, 5, 3]}, 400)
    assert "ended with round 1" in error_of(refused)["detail"]
    assert alice.get(f"matches/{card['id']}/record/")["players"] == ["alice", "Gran", "Uncle Bo"]


@pytest.mark.parametrize(
    ("body", "attr", "cause"),
    [
        (
            {"rounds": [{"tricks_won": [8, 5, 3]}, {"tricks_won": [8, 5, 4]}]},
            "tricks_won",
            "Round 2: The tricks total 17",
        ),
        ({"rounds": [{"tricks_won": [17, -1, 0]}]}, "tricks_won", "from 0 to 16"),
        ({"rules": {"preset": "polish"}, "rounds": [{"tricks_won": [8, 5, 3]}]}, "trump", "contract"),
        ({"rules": {"targets": "bid"}, "rounds": [{"tricks_won": [8, 5, 3]}]}, "bids", "three bids"),
        ({"totals": [3, 1, -3]}, "totals", "add up to +1"),
        ({"totals": [0, 0]}, "totals", "Give 3 totals"),
        ({"totals": [500, -500, 0]}, "totals", "not possible"),
        ({"rules": {"preset": "penalty"}, "totals": [-1, 4, 4]}, "totals", "not possible"),
        ({"totals": [0, 0, 0], "rounds_played": 10}, "rounds_played", "at most 9"),
        ({"totals": [0, 0, 0], "rounds": [{"tricks_won": [8, 5, 3]}]}, "totals", "not both"),
        ({"ended_early": True}, "rounds", "at least one round"),
    ],
)
def test_what_cannot_have_happened_is_refused(stranger, body, attr, cause):
    error = error_of(stranger.post("scorecards/", body, 400))
    assert (error["attr"], cause in error["detail"]) == (attr, True), error


def test_scores_can_be_replaced_but_not_unseen(alice):
    path = start(alice, first_dealer=2)
    alice.post(path + "rounds/", {"revision": 0, "tricks_won": [5, 3, 8]})
    assert error_of(alice.put(path, {"revision": 0, "totals": [1, 0, -1]}, 409))["code"] == "stale_revision"
    alice.put(path, {"revision": 1, "rounds": [{"tricks_won": [6, 2, 8]}], "ended_early": True})
    assert (alice.get(path)["totals"], alice.get(path)["ended_early"]) == ([1, -1, 0], True)
    alice.put(path, {"revision": 2, "totals": [-4, 4, 0]})
    card = alice.get(path)
    assert (card["rounds"], card["rounds_played"], card["winners"]) == ([], 9, [1])


def test_only_its_players_keep_the_score(alice, bob, stranger):
    private, public = start(alice), start(alice, visibility="public")
    bob.get(private, 404)
    assert stranger.get(public)["revision"] == 0
    bob.put(public, {"revision": 0, "totals": [0, 0, 0]}, 403)
    bob.delete(public, expect=403)
    alice.delete(public, expect=204)
    alice.put(public, {"revision": 0, "totals": [0, 0, 0]}, 409)


@pytest.mark.parametrize(
    ("third", "code"),
    [
        ({"player": "bob"}, "must_be_private"),
        ({"player": "alice"}, "seated_twice"),
        ({"player": "house-random"}, "not_a_person"),
        ({}, "invalid"),
    ],
)
def test_seats_that_are_refused(alice, bob, third, code):
    body = {"seats": [*SEATS[:2], third], "visibility": "public"}
    assert error_of(alice.post("paper-matches/", body, 400))["code"] == code


def test_the_record_of_a_match_with_only_totals_verifies(alice, tmp_path, capsys):
    match = alice.put(start(alice), {"revision": 0, "totals": [5, -1, -4]})["id"]
    saved = tmp_path / "match.json"
    saved.write_text(json.dumps(alice.get(f"matches/{match}/record/")))
    assert verify.run(Namespace(records=[str(saved)])) == 0
    assert "only that totals [5, -1, -4] are possible" in capsys.readouterr().out


def test_a_link_that_was_never_revoked_is_the_one_that_earlier_releases_gave_out(alice):
    card = alice.get(start(alice))
    assert card["key"] == salted_hmac("friendly pad", card["id"], algorithm="sha256").hexdigest()[:32]


def test_a_link_is_revoked_and_its_holders_are_removed(alice, bob, stranger):
    path, cy = start(alice, visibility="public"), account("cy")
    first = alice.get(path)["key"]
    for each in (bob, cy):
        each.post(path + "join/", {"key": first})
    assert [each["handle"] for each in alice.get(path)["shared_with"]] == ["bob", "cy"]
    assert stranger.get(path)["shared_with"] == []
    bob.delete(path + "link/", expect=403)
    bob.delete(f"{path}shared-with/{cy.player.pk}/", expect=403)

    alice.delete(f"{path}shared-with/{bob.player.pk}/", expect=204)
    bob.post(path + "join/", {"key": first}, 404)
    bob.put(path, {"revision": 0}, 403)
    second = cy.put(path, {"revision": 0})["key"]

    alice.delete(path + "link/", expect=204)
    cy.put(path, {"revision": 1}, 403)
    for key in (first, second):
        cy.post(path + "join/", {"key": key}, 404)
    cy.post(path + "join/", {"key": alice.get(path)["key"]}, 200)
