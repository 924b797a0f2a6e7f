"""Sending a friend the same cards."""

from django.test import Client as Browser

from sgtmajor.site.services.banning import ban
from tests.support.daily import browser_of, guest, play_out
from tests.support.night import refusal

TERMS = {"rules": {"preset": "penalty", "rounds": 1}, "first_dealer": 2, "visibility": "private"}


def test_a_friend_has_one_try_at_the_same_cards_and_both_see_both_results(alice, bob, stranger, work):
    match = alice.post("matches/", {"seats": ["house-random", "alice", "house-heuristic"], **TERMS})["id"]
    assert refusal(alice.post(f"matches/{match}/challenge/", expect=409)) == "not_finished"
    sent = play_out(alice, match, work)[-1]
    challenge = alice.post(f"matches/{match}/challenge/")
    route, page = f"challenges/{challenge['key']}/", challenge["url"]
    assert alice.post(f"matches/{match}/challenge/") == challenge
    assert refusal(alice.post(route, expect=409)) == "own_challenge"
    assert "Play these cards" in Browser().get(page).text

    answer = bob.post(route)["match"]
    answered = play_out(bob, answer, work)[-1]
    assert answered | {"match": match} == sent
    assert bob.post(route)["match"] == answer
    quitter = guest()
    quitter.post(f"matches/{quitter.post(route)['match']}/leave/")

    def results(viewer):
        return [(each["status"], each["score"], each["lead"]) for each in viewer.get(route)["answers"]]

    level = ("finished", sent["totals"][1], 0)
    assert (results(alice), results(bob), results(stranger)) == (
        [("abandoned", None, None), level],
        [level],
        [],
    )
    assert "Level" in browser_of(bob).get(page).text
    assert "See both results" in browser_of(bob).get(f"/matches/{answer}/").text
    ban(alice.player)
    bob.get(route, 404)


def test_only_its_player_sends_a_match_and_only_one_against_house_bots(alice, bob):
    alone = alice.post("matches/", {"seats": ["alice", "house-random", "house-random"]})["id"]
    assert refusal(bob.post(f"matches/{alone}/challenge/", expect=403)) == "not_seated"
    shared = alice.post("matches/", {"seats": ["alice", "bob", "house-random"]})["id"]
    assert refusal(alice.post(f"matches/{shared}/challenge/", expect=409)) == "not_against_house_bots"
