import dataclasses

import pytest

from games.rules.cards import in_order
from games.rules.game import Game
from games.rules.observation import observe
from tests.support.referee import advance_to, deal_with, game_after, move, play_out, rules, seeded


def steps_to_the_lead(game):
    """Each decision up to the first card: who, what, and how many cards they see."""
    steps = []
    while not steps or steps[-1][1] != "play":
        seat = game.decision.seat
        steps.append((seat, game.decision.type, len(observe(game, seat)["hand"])))
        move(game)
    return steps


@pytest.mark.parametrize(
    ("preset", "steps"),
    [
        ("standard", [(0, "discard", 20), (0, "trump", 16)]),
        ("penalty", [(0, "trump", 16), (0, "discard", 16)]),
        ("classic", [(0, "trump", 16), (0, "discard", 16)]),
        ("nine-five-two", [(0, "trump", 16), (0, "discard", 20)]),
        ("polish", [(1, "trump", 6), (1, "discard", 20)]),
    ],
)
def test_the_order_of_round_one(preset, steps):
    assert steps_to_the_lead(Game(rules(preset), lambda _: deal_with(), 0)) == [*steps, (1, "play", 16)]


def test_bids_then_meez_go_round_from_the_dealers_left():
    game = Game(rules("penalty", targets="bid", meez=True), lambda _: deal_with(), 0)
    advance_to(game, "bid")
    seats = [move(game, choice).seat for choice in ("4", "2", "9", "pass", "meez", "pass")]
    seen = observe(game, 0)
    assert seats == [1, 2, 0, 1, 2, 0]
    assert (seen["bids"], seen["meez"], seen["targets"]) == ([9, 4, 2], [False, False, True], [9, 4, 0])


@pytest.mark.parametrize(
    ("options", "tricks", "taker"),
    [({}, [6, 6, 4], 0), ({}, [7, 7, 2], 2), ({}, [8, 5, 3], 1), ({"scoring": "penalty"}, [6, 5, 5], 2)],
)
def test_the_trailing_player_takes_the_kitty_and_the_lead_stays(options, tricks, taker):
    game = game_after(rules(kitty="trailing", exchange="none", **options), tricks)
    assert steps_to_the_lead(game) == [(taker, "discard", 20), (taker, "trump", 16), (2, "play", 16)]


def test_the_ranked_kitty_goes_round():
    deal = deal_with("2S 3S 4S 5S", "2H 3H", kitty="2C 3C 4C 5C")
    game = game_after(rules("penalty"), [9, 4, 3], dataclasses.replace(deal, kitty_shuffle=[3, 0, 1, 2]))
    assert move(game, "S").seat == 1
    assert move(game, "2C 3C 4C 5C").seat == 2  # Sorted 5 4 3 2, then shuffled to 2 5 4 3.
    assert move(game, "2H 3H").seat == 1
    assert move(game, "2S 3S 4S 5S").seat == 0
    drawn = [observe(game, seat)["drawn"] for seat in range(3)]
    assert drawn == [["3H", "2H", "4C", "3C"], ["5C", "2C"], ["5C", "4C", "3C", "2C"]]


def test_polish_shows_six_cards_and_then_the_kitty_to_all():
    game = Game.from_seed(rules("polish"), seeded(1)[1], 0)
    assert observe(game, 1)["hand"] == in_order(game.round.deal.hands[1][:6])
    assert observe(game, 0)["shown"] == []
    move(game, "NT")
    assert all(observe(game, seat)["shown"] == in_order(game.round.deal.kitty) for seat in (0, 1, 2, None))
    assert observe(game, 0)["contracts_left"][1] == ["S", "H", "D", "C", "misere"]


def test_polish_has_each_player_pick_each_contract_once():
    rng, seed = seeded(2)
    game = play_out(Game.from_seed(rules("polish"), seed), rng)
    assert len({(result.dealer, result.trump) for result in game.scorecard.results}) == len(game.rounds) == 18
