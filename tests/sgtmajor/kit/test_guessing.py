"""`kit.guess` against the referee, which knows where the cards really were."""

from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from games.rules.cards import DECK, RANK, SEATS, leftwards
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.packs import SHORT_PACK
from games.rules.tricks import playable
from sgtmajor import kit
from sgtmajor.kit.trails import OUT, possible_trails
from tests.support.referee import (
    advance_to,
    deal_with,
    game_after,
    move,
    random_choice,
    rules,
    seeded,
    varied_rules,
)

KITTY_ROUND = [rules(kitty="ranked", exchange=kind, rounds=3) for kind in ("free", "highest")]


def cards_to_play(rule_sets, share):
    for number, rule_set in enumerate(rule_sets):
        rng, seed = seeded(number)
        game = Game.from_seed(rule_set, seed)
        while decision := game.decision:
            if decision.type == "play" and rng.random() < share:
                yield game, observe(game, decision.seat), rng
            game.apply(decision.seat, random_choice(decision, rng))


def places(game, seat, times=150):
    """For each card, the seats that guesses gave it to, with OUT for nobody. Also the guesses."""
    advance_to(game, "play")
    while game.decision.seat != seat:
        move(game)
    observation, rng = observe(game, seat), Random(0)
    trick = observation["trick"]
    played = dict(zip(trick["cards"], leftwards(trick["leader"]), strict=False))
    guesses = [
        {card: holder for holder in SEATS for card in state.hands[holder]} | played
        for state in (kit.guess(observation, rng) for _ in range(times))
    ]
    return {card: {each.get(card, OUT) for each in guesses} for card in DECK}, guesses


def test_a_guess_is_the_same_position_with_hands_that_could_have_played_so():
    for game, observation, rng in cards_to_play(varied_rules(30) + KITTY_ROUND, share=0.15):
        before, truth = deepcopy(observation), game.round
        state = kit.guess(observation, rng)
        assert (state.to_move, state.options()) == (game.decision.seat, game.decision.options)
        assert (state.hands[state.to_move], state.tricks_won) == (observation["hand"], truth.tricks_won)
        assert [len(hand) for hand in state.hands] == [len(hand) for hand in truth.hands]
        tricks = [*truth.tricks, observation["trick"]]
        cards = [card for pile in state.hands + [trick["cards"] for trick in tricks] for card in pile]
        assert len(set(cards)) == 3 * game.rules.hand_size
        assert set(cards) <= set(game.rules.cards)
        for trick in tricks:
            for at, (seat, card) in enumerate(zip(leftwards(trick["leader"]), trick["cards"], strict=False)):
                hand = [card, *state.hands[seat]]
                assert card in playable(hand, trick["cards"][:at], truth.trump, game.rules.duties)
        state.play_out(rng)
        assert sum(state.tricks_won) == game.rules.hand_size
        assert observation == before


def test_no_clue_rules_out_where_a_card_really_is():
    followed = 0
    for number, rule_set in enumerate(varied_rules(60, rounds=4) + 10 * KITTY_ROUND):
        rng, seed = seeded(number)
        game = Game.from_seed(rule_set, seed)
        while decision := game.decision:
            if decision.type == "play" and not game.round.tricks and not game.round.trick:
                truth = {card: seat for seat in SEATS for card in game.round.hands[seat]}
                for seat in SEATS:
                    accounts = list(possible_trails(observe(game, seat)))
                    followed += len(accounts[0])
                    assert any(is_true_to(trails, truth, seat) for trails in accounts), (number, seat)
            game.apply(decision.seat, random_choice(decision, rng))
    assert followed > 2000


def is_true_to(trails, truth, seat):
    hidden = [card for card in trails if truth.get(card) != seat]
    return all(truth.get(card, OUT) in {trail.place for trail in trails[card]} for card in hidden)


def test_passed_cards_stay_with_the_receiver_unless_it_can_discard_them():
    # Seat 1 deals round 2, and so takes the kitty. Seat 0 owes each of the others a card.
    game = game_after(rules(), [10, 4, 2], deal_with("2C 3C", "4C", "5C"))
    for choice in ("2C", "3C", "4C", "5C"):
        move(game, choice)
    found, _ = places(game, 0)
    assert (found["2C"], found["3C"]) == ({1, OUT}, {2})


def test_returned_cards_are_with_the_giver_and_discards_with_nobody():
    game = game_after(rules(), [9, 4, 3], deal_with("2C", "4C"))
    move(game, "2C")
    move(game, "4C")
    found, _ = places(game, 1)
    assert found["4C"] == {0}
    assert all(found[card] == {OUT} for card in game.round.discards[1])


def test_a_gift_reaches_the_third_seat_only_as_far_as_their_trade_had_room():
    game = game_after(rules(), [10, 6, 0], deal_with("2C 3C", "4C", "5C 6C 7C"))
    while game.decision.type in ("give", "return"):
        decision = game.decision
        move(game, {(0, 2): "2C 3C", (1, 2): "4C", (2, 0): "5C 6C", (2, 1): "7C"}[decision.seat, decision.to])
    _, guesses = places(game, 0)
    assert {sum(each.get(card) == 2 for card in ("2C", "3C")) for each in guesses} == {1, 2}


def test_a_forced_return_shows_that_no_higher_card_was_held_or_drawn():
    deal = deal_with("2C 3C 4C 5C 6C 7C", "9C", "AC QC JC TC 8C", kitty="KC")
    game = game_after(rules("classic"), [9, 4, 3], deal)
    move(game, "2C")
    found, _ = places(game, 0)
    assert observe(game, 0)["shown"] == ["KC"]
    assert found["KC"] == {1}  # It was drawn after the discard.
    assert [found[card] for card in ("AC", "QC", "JC", "TC", "2C")] == [{2}] * 4 + [{1, OUT}]


def test_a_low_gift_is_not_forced_on_to_the_third_seat():
    game = game_after(rules("classic"), [9, 6, 1], deal_with("AC KC QC", "2C", "9C 8C", kitty="JC TC"))
    move(game, "2C")
    assert game.round.exchanges[0].returned == ["9C"]
    found, _ = places(game, 1)
    assert found["2C"] == {2}
    assert all(2 not in found[card] for card in DECK if card[1] == "C" and RANK[card] > 9)


def test_a_kitty_shown_to_all_is_with_its_taker_or_discarded():
    game = Game.from_seed(rules("polish"), "00", first_dealer=0)
    found, _ = places(game, 0)
    assert {place for card in game.round.deal.kitty for place in found[card]} == {1, OUT}


def test_discards_into_a_kitty_that_goes_round_are_shared_as_the_rules_say():
    game = game_after(rules("penalty"), [8, 4, 4])
    first, second, third = game.scorecard.kitty_takers()
    _, guesses = places(game, first)
    for each in guesses:
        assert Counter(each[card] for card in game.round.discards[first]) == {second: 2, third: 2}
    found, _ = places(game, second)
    assert all(found[card] == {third} for card in game.round.discards[second])


def test_every_fitting_deal_is_about_as_likely_and_a_seed_repeats():
    game = Game.from_seed(rules(), "00", first_dealer=0)
    advance_to(game, "play")
    observation, rng = observe(game, 1), Random(0)
    held = Counter(card for _ in range(1000) for card in kit.guess(observation, rng).hands[0])
    assert len(held) == 36
    assert all(abs(count - 1000 * 16 / 36) < 60 for count in held.values())
    assert kit.guess(observation, Random(1)).hands == kit.guess(observation, Random(1)).hands


def test_a_guess_needs_a_card_to_play():
    game = Game.from_seed(rules(), "00", first_dealer=0)
    with pytest.raises(ValueError, match="is a discard decision"):
        kit.guess(observe(game, 0), Random(0))
    with pytest.raises(ValueError, match="has no decision"):
        kit.guess(observe(game, 1), Random(0))


def test_a_pulled_card_is_with_the_puller_who_keeps_two_of_the_suit_handed_back():
    # Seat 1 was one over, and pulls the ace of hearts from seat 2, who then names trumps and leads.
    deal = deal_with("AS KS QS JS TS 9S 8S 7S KH QH", "AC KC 8C", "AH", pack=SHORT_PACK)
    game = game_after(rules("three-two-five"), [2, 6, 2], deal)
    move(game, "D")
    move(game, "8C")
    found, guesses = places(game, 2)
    assert (found["AH"], found["KH"], found["2C"]) == ({1}, {0, 1}, {OUT})
    assert min(sum(card[1] == "C" and seat == 1 for card, seat in each.items()) for each in guesses) == 2
