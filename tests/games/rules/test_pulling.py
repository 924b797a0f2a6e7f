import hmac
from collections import Counter
from dataclasses import replace

import pytest

from games.rules import dealing
from games.rules.cards import in_order
from games.rules.errors import IllegalChoiceError, ScoreError
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.packs import SHORT_PACK
from games.rules.scorecard import Scorecard
from tests.support.referee import deal_with, game_after, move, rules, seeded

INDIAN = rules("three-two-five")
PULLER, DEBTOR = "AS KS 9S QH 8H JD TD 8D KC 9C", "AH KH JH TH 9H 7H AD KD QD 9D"


def pulling(rule_set=INDIAN, tricks=(3, 4, 3), pulls=0):
    """Round 2, in which seat 0 pulls from seat 1. With `pulls` at 0, the debtor's first card comes."""
    game = game_after(rule_set, tricks, replace(deal_with(PULLER, DEBTOR, pack=SHORT_PACK), pulls=pulls))
    move(game, "C")
    return game


def test_thirty_cards_are_dealt_and_the_five_names_trumps_on_five_of_them_and_leads():
    game = Game.from_seed(INDIAN, seeded(0)[1], first_dealer=0)
    hands = game.round.deal.hands
    eight_up = [rank + suit for rank in "89TJQKA" for suit in "SHDC"]
    assert sorted(card for hand in hands for card in hand) == sorted([*eight_up, "7S", "7H"])
    assert [observe(game, seat)["hand"] for seat in range(3)] == [in_order(hand[:5]) for hand in hands]
    assert (game.round.targets, game.decision.seat, game.decision.type) == ([2, 5, 3], 1, "trump")
    move(game, "H")
    seen = observe(game, 1)
    assert (seen["decision"]["type"], seen["hand"], seen["kitty_taker"]) == ("play", in_order(hands[1]), None)
    assert seen["hand_size"] == 10


@pytest.mark.parametrize(("keep", "allowed"), [(2, "AS KS 9S QH 8H JD TD 8D"), (1, PULLER), (0, PULLER)])
def test_any_other_card_may_go_back_if_enough_of_its_suit_stay(keep, allowed):
    decision = pulling(rules("three-two-five", pull_keep=keep)).decision
    assert decision.seat == 0
    assert decision.document() == {"type": "return", "options": allowed.split(), "min": 1, "max": 1, "to": 1}


@pytest.mark.parametrize("card", ["AH", "9C"])
def test_a_card_that_may_not_go_back_is_refused(card):
    with pytest.raises(IllegalChoiceError, match=f"{card} may not go back"):
        move(pulling(), card)


def test_a_card_handed_back_may_come_again_and_the_third_player_sees_only_the_count():
    game = pulling(tricks=(4, 3, 3))
    move(game, "9S")
    move(game, "8D")
    pulls = {"from": 1, "to": 0, "count": 2}
    for seat in (0, 1):
        assert observe(game, seat)["exchanges"] == [pulls | {"given": ["AH", "9S"], "returned": ["9S", "8D"]}]
    for seat in (2, None):
        assert observe(game, seat)["exchanges"] == [pulls | {"given": None, "returned": None}]


@pytest.mark.parametrize(
    ("tricks", "pulls"),
    [
        # In round 2, seats 0, 1 and 2 have the targets 3, 2 and 5. Each pull is (from, by, count).
        ([3, 2, 5], [(1, 2, 2), (1, 0, 1)]),
        ([3, 7, 0], [(2, 0, 1), (2, 1, 2)]),
        ([5, 3, 2], [(1, 0, 2), (2, 0, 1)]),
        ([1, 3, 6], [(1, 2, 2), (0, 2, 1)]),
    ],
)
def test_the_highest_target_pulls_first_and_the_lowest_is_pulled_from_first(tricks, pulls):
    scorecard = Scorecard(INDIAN, 0)
    scorecard.report(tricks)
    assert scorecard.debts() == pulls


def test_the_seed_picks_the_card_as_documented_and_evenly():
    pulled = Counter()
    for number in range(600):
        seed = seeded(number)[1]
        drawn = int.from_bytes(hmac.digest(bytes.fromhex(seed), b"pull:2", "sha512"))
        [card] = pulling(pulls=dealing.deal(seed, 2, SHORT_PACK).pulls).round.exchanges[0].given
        assert card == DEBTOR.split()[drawn % 10]
        pulled[card] += 1
    assert len(pulled) == 10
    assert 35 < min(pulled.values()) < max(pulled.values()) < 85


def test_a_round_on_paper_has_ten_tricks():
    with pytest.raises(ScoreError, match="they must total 10"):
        Scorecard(INDIAN, 0).report([8, 5, 3])
