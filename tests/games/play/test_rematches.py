"""Playing again, and what is counted of friendly matches."""

import pytest

from bots.house.registry import HOUSE_BOTS
from games.play.models.match import Match
from games.play.services.progress import load_game, load_seats, save_game
from games.rules.observation import observe
from tests.support import api
from tests.support.api import HOUSE, error_of
from tests.support.workers import let_time_pass

TERMS = {"rules": {"preset": "penalty", "rounds": 1}, "seconds_per_move": 60, "visibility": "private"}


def play_out(document):
    match = Match.objects.get(pk=document["id"])
    game = load_game(match)
    while game.decision:
        seat = game.decision.seat
        game.apply(seat, HOUSE_BOTS["house-heuristic"].choose(observe(game, seat), None))
    save_game(match, game, load_seats(match))
    return match


@pytest.fixture
def first(alice, bob):
    match = alice.post("matches/", {"seats": ["alice", "bob", "house-random"], "first_dealer": 2, **TERMS})
    bob.post(f"matches/{match['id']}/join/")
    assert error_of(bob.post(f"matches/{match['id']}/rematch/", expect=409))["code"] == "not_finished"
    return play_out(match)


def test_friends_meet_at_one_table_with_the_next_dealer_and_a_running_score(alice, bob, first):
    route = f"matches/{first.pk}/rematch/"
    assert alice.get(route)["offer"] is None
    offered = bob.post(route)
    assert bob.post(route)["id"] == offered["id"]
    assert alice.get(route)["offer"] == {
        "match": offered["id"],
        "status": "waiting",
        "accepted": [False, True, True],
        "declined": False,
    }
    accepted, original = alice.post(route), alice.get(f"matches/{first.pk}/")
    assert (accepted["id"], accepted["status"]) == (offered["id"], "playing")
    for term in ("players", "rules", "seconds_per_move", "visibility"):
        assert accepted[term] == original[term]

    second = play_out(accepted)
    assert bob.get(f"matches/{second.pk}/rematch/") == {
        "matches": 2,
        "wins": [(seat in first.winners) + (seat in second.winners) for seat in range(3)],
        "totals": [a + b for a, b in zip(first.totals, second.totals, strict=True)],
        "offer": None,
    }
    third = alice.post(route)  # From the old end screen, left open.
    assert bob.post(f"matches/{second.pk}/rematch/")["id"] == third["id"]
    assert [second.first_dealer, Match.objects.get(pk=third["id"]).first_dealer] == [0, 1]


def test_players_may_change_their_minds(alice, bob, first):
    route = f"matches/{first.pk}/rematch/"
    withdrawn = alice.post(route)["id"]
    alice.post(f"matches/{withdrawn}/leave/")
    assert bob.get(route)["offer"] is None
    offered = alice.post(route)["id"]
    bob.post(f"matches/{offered}/leave/")
    assert bob.get(route)["offer"]["declined"]
    after_all = bob.post(route)
    assert (after_all["id"], after_all["status"]) == (offered, "playing")


def test_a_deleted_players_seat_is_open_and_a_newcomer_starts_a_new_score(alice, bob, first):
    bob.delete("me/")
    offered, cara = alice.post(f"matches/{first.pk}/rematch/"), api.account("cara")
    cara.post(f"matches/{offered['id']}/join/", {"invitation": offered["seats"][1]["invitation"]})
    assert cara.get(f"matches/{offered['id']}/rematch/")["matches"] == 0


def test_only_the_players_of_a_friendly_match_have_a_rematch(alice, bob):
    match = play_out(alice.post("matches/", {"seats": ["alice", *HOUSE], "rules": {"rounds": 1}}))
    route = f"matches/{match.pk}/rematch/"
    bob.post(route, expect=403)
    assert alice.post(route)["status"] == "playing"
    assert bob.get(route)["offer"] is None
    Match.objects.update(ranked=True)
    assert error_of(alice.post(route, expect=409))["code"] == "not_friendly"


def test_a_players_page_counts_the_friendly_matches_that_its_visitor_may_see(
    alice, bob, first, stranger, client
):
    Match.objects.update(totals=[1, 4, 0], winners=[2])
    route = f"players/{alice.player.pk}/friendly-matches/"
    figures = bob.get(route)
    assert (figures["matches"], figures["wins"], figures["rounds"]) == (1, 0, 1)
    against = {
        row["player"]["handle"]: (row["won"], row["drawn"], row["lost"]) for row in figures["opponents"]
    }
    assert against == {"bob": (1, 0, 0), "house-random": (0, 0, 1)}
    assert stranger.get(route)["matches"] == 0
    client.force_login(alice.player.user)
    page = client.get(f"/players/{alice.player.pk}/").text
    assert ("Friendly matches" in page, "Easy bot</a>" in page, "house-random" in page) == (True, True, False)
    Match.objects.update(ranked=True)
    assert alice.get(route)["matches"] == 0


def test_a_deserted_match_drops_off_the_home_page_and_is_kept(alice, client):
    match = alice.post("matches/", {"seats": ["alice", *HOUSE], "first_dealer": 0})["id"]
    assert [each["id"] for each in alice.list("matches/?active=true")] == [match]
    let_time_pass(601)
    assert match not in client.get("/").text
    alice.move(alice.get(f"matches/{match}/observation/"))
    assert alice.list("matches/?active=false") == []
