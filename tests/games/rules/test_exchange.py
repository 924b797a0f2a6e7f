from games.rules.observation import observe
from games.rules.scorecard import Scorecard
from tests.support.referee import advance_to, deal_with, game_after, move, rules

SPADES = "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S"
HEARTS = "AH KH QH JH TH 9H 8H 7H 6H 5H 4H 3H 2H"


def asked(game):
    decision = game.decision
    return decision.seat, decision.type, decision.to, decision.min, decision.max


def exchange_seen(game, seat, number=0):
    seen = observe(game, seat)["exchanges"][number]
    return seen["count"], seen["given"], seen["returned"]


def test_one_over_gives_a_card_to_each_and_gets_one_back_from_each():
    game = game_after(rules(), [10, 4, 2])
    for expected in [(0, "give", 1), (0, "give", 2), (1, "return", 0), (2, "return", 0)]:
        assert asked(game) == (*expected, 1, 1)
        move(game)
    assert [len(hand) for hand in game.round.hands] == [16, 20, 16]


def test_one_under_holds_nineteen_and_returns_to_each():
    game = game_after(rules(), [5, 6, 5])
    for expected in [(1, "give", 0, 1, 1), (2, "give", 0, 2, 2)]:
        assert asked(game) == expected
        move(game)
    assert len(observe(game, 0)["hand"]) == 19
    for expected in [(0, "return", 1, 1, 1), (0, "return", 2, 2, 2)]:
        assert asked(game) == expected
        move(game)


def test_no_gift_is_seen_until_all_are_chosen_and_one_may_go_back():
    game = game_after(rules(), [5, 6, 5], deal_with("", "2C"))
    assert exchange_seen(game, 0) == (1, [], [])
    move(game, "2C")
    assert exchange_seen(game, 0) == (1, None, [])
    assert "2C" not in observe(game, 0)["hand"]
    move(game)
    move(game, "2C")
    assert exchange_seen(game, 0) == exchange_seen(game, 1) == (1, ["2C"], ["2C"])
    assert exchange_seen(game, 2) == exchange_seen(game, None) == (1, None, None)


def test_no_exchange():
    assert game_after(rules(exchange="none"), [10, 4, 2]).decision.type == "discard"


def test_unequal_totals_move_the_smaller_leftwards_from_the_dealer():
    card = Scorecard(rules(targets="bid"), 0)
    card.report([8, 5, 3], bids=[5, 7, 7])
    assert card.debts() == [(0, 1, 2), (0, 2, 1)]


def test_a_highest_card_comes_straight_back():
    game = game_after(rules("classic"), [9, 4, 3], deal_with("AS KS", "QS"))
    move(game, "KS")
    assert exchange_seen(game, 0) == (1, ["KS"], ["KS"])
    assert game.decision.type == "trump"


def test_two_hearts_bring_back_the_two_highest_hearts():
    game = game_after(rules("classic"), [10, 3, 3], deal_with(HEARTS.replace("KH", ""), "KH"))
    move(game, "2H 3H")
    assert exchange_seen(game, 1) == (2, ["3H", "2H"], ["KH", "3H"])


def test_kitty_cards_above_the_return_are_shown_to_the_giver_alone():
    deal = deal_with("3C KC QC JC 9C 8C 7C", "6C", kitty="TC AC 2C AH")
    game = game_after(rules("classic"), [9, 4, 3], deal)
    move(game, "3C")
    assert exchange_seen(game, 0) == (1, ["3C"], ["6C"])
    advance_to(game, "discard")
    assert observe(game, 0)["shown"] == []
    move(game)
    assert [observe(game, seat)["shown"] for seat in (0, 1, 2, None)] == [["AC", "TC"], [], [], []]


def test_with_two_over_the_higher_new_target_trades_first_and_completely():
    game = game_after(rules("classic", targets=[3, 5, 8]), [4, 3, 9], deal_with("2S", "AS", "3S"))
    assert asked(game)[:3] == (0, "give", 1)  # Seat 0 now sits on the dealer's right, with 8.
    move(game, "2S")
    assert "AS" in observe(game, 0)["hand"]
    assert asked(game)[:3] == (2, "give", 1)


def test_with_two_under_both_gifts_come_before_any_return():
    game = game_after(rules("classic"), [10, 4, 2], deal_with("2S 2H", "AS", "AH"))
    move(game, "2S")
    assert exchange_seen(game, 0) == (1, ["2S"], [])
    move(game, "2H")
    assert {"AS", "AH"} <= set(observe(game, 0)["hand"])


def polish_round_two(last_contract="S"):
    """Seat 0 owes seat 1 two cards, and seat 2 picks the contract."""
    return game_after(rules("polish"), [5, 6, 5], deal_with("2H 3H 2S", "AH KH AS"), trump=last_contract)


def test_polish_forces_side_suits_and_leaves_trumps_free():
    game = polish_round_two()
    move(game, "S")
    assert asked(game) == (0, "give", 1, 0, 2)
    move(game, "2H 2S")
    assert asked(game) == (1, "return", 0, 1, 1)
    assert "AH" not in game.decision.options
    move(game, "KH")
    assert exchange_seen(game, 0) == (2, ["2S", "2H"], ["AH", "KH"])


def test_polish_asks_for_a_return_even_of_no_cards():
    game = polish_round_two()
    move(game, "S")
    move(game, "2H")
    assert asked(game) == (1, "return", 0, 0, 0)
    assert exchange_seen(game, 2) == (1, None, None)


def test_polish_lets_the_giver_pass():
    game = polish_round_two()
    move(game, "S")
    move(game, "")
    assert game.decision.type == "discard"


def test_polish_debts_lapse_without_trumps_and_after_misere():
    for last_contract, contract in [("S", "NT"), ("S", "misere"), ("misere", "S")]:
        game = polish_round_two(last_contract)
        move(game, contract)
        assert (game.decision.type, game.round.exchanges) == ("discard", [])
