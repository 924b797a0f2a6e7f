from random import Random

import pytest

from bots.house.registry import choose_at_random
from games.play.pages.replay_steps import steps_of
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.presets import PRESETS
from games.rules.record import record_of
from games.rules.ruleset import resolve
from tests.support.api import HOUSE

SEED = "ab" * 32


def test_an_invitation_alone_opens_a_private_lobby_and_shows_no_other(alice, client):
    match = alice.post("matches/", {"seats": ["alice", None, None], "visibility": "private"})
    mine, other = (seat["invitation"] for seat in match["seats"][1:])
    address = f"/matches/{match['id']}/"
    assert [client.get(address, {"invitation": given}).status_code for given in ("", "wrong")] == [404, 404]
    page = client.get(address, {"invitation": mine}).text
    assert "Take my seat" in page
    assert other not in page


def test_an_unfinished_match_has_no_replay(alice, client):
    address = f"/matches/{alice.post('matches/', {'seats': ['alice', *HOUSE]})['id']}/"
    assert client.get(f"{address}replay/").url == address


@pytest.mark.parametrize("preset", PRESETS)
def test_a_replay_accounts_for_every_card_and_ends_on_the_recorded_result(preset):
    game, rng = Game.from_seed(resolve({"preset": preset, "rounds": 3}), SEED), Random(1)
    while game.decision:
        game.apply(game.decision.seat, choose_at_random(observe(game, game.decision.seat), rng))
    record = record_of(game, ["a", "b", "c"], SEED)
    for number, played in enumerate(record["rounds"], start=1):
        dealt, *_, last = steps = steps_of(record, number)
        assert [sorted(hand) for hand in dealt["hands"]] == [sorted(hand) for hand in played["hands"]]
        plays = [step["move"]["choice"][0] for step in steps[1:] if step["move"]["type"] == "play"]
        assert sorted(plays + last["kitty"]) == sorted(game.rules.cards)
        assert (last["hands"], last["view"]["tricks_won"]) == ([[], [], []], played["tricks_won"])
    assert last["view"]["totals"] == record["totals"]


@pytest.mark.parametrize("visibility", ["public", "private"])
def test_a_spent_invitation_says_what_became_of_it(alice, bob, client, visibility):
    match = alice.post("matches/", {"seats": ["alice", None, None], "visibility": visibility})
    address = f"/matches/{match['id']}/"
    used, unused = (seat["invitation"] for seat in match["seats"][1:])
    bob.post(f"matches/{match['id']}/join/", {"invitation": used})
    page = client.get(address, {"invitation": used}).text
    assert "has been used" in page
    assert ("Watch the match" in page) == (visibility == "public")
    alice.post(f"matches/{match['id']}/leave/")
    assert "Its host called it off." in client.get(address, {"invitation": unused}).text
    assert "called" not in client.get(address, {"invitation": "wrong"}).text
