from itertools import permutations, product

import pytest

from games.rules.duties import Duties
from games.rules.errors import IllegalChoiceError
from games.rules.game import Game
from games.rules.tricks import cards_ruled_out, playable
from tests.support.referee import advance_to, deal_with, move, play_out, rules, seeded

TURKISH = rules("turkish").duties


@pytest.mark.parametrize(
    ("duties", "trick", "hand", "allowed"),
    [
        (TURKISH, "8S", "QS 9S 5S AH", "QS 9S"),
        (TURKISH, "8S TS", "QS 5S", "QS"),
        (TURKISH, "8S 6D", "QS 5S AD", "QS 5S"),
        (TURKISH, "8S 6D", "5H 4D 3D", "4D 3D"),
        (TURKISH, "8S 6D", "5H 9D 3D", "9D"),
        (TURKISH, "8S AS", "5H 9D 3D", "9D 3D"),
        (TURKISH, "8S", "5H 2C", "5H 2C"),
        (Duties("in-trumps", False, False), "8S", "QS 5S", "QS 5S"),
        (Duties("in-trumps", False, False), "8D", "QD 5D", "QD"),
        (Duties("in-trumps", False, False), "8S 6D", "5H 9D 3D", "5H 9D"),
        (Duties("never", True, False), "8S", "5H 3D", "3D"),
        (Duties("never", True, False), "8S 6D", "5H 9D 3D", "9D 3D"),
        (Duties("always", True, False), "8S 6D", "5H 4D 3D", "5H 4D 3D"),
    ],
)
def test_what_may_be_played_when_diamonds_are_trumps(duties, trick, hand, allowed):
    assert playable(hand.split(), trick.split(), "D", duties) == allowed.split()


def test_a_play_rules_out_exactly_the_cards_that_would_have_forbidden_it():
    cards = ["QS", "8S", "5S", "QD", "8D", "5D", "QH", "5H"]
    beats, trumping = ("never", "in-trumps", "always"), ((False, False), (True, False), (True, True))
    for beat, (trumps, under), trump in product(beats, trumping, ("D", "NT")):
        duties = Duties(beat, trumps, under)
        for *trick, card in (*permutations(cards, 2), *permutations(cards, 3)):
            lacking = cards_ruled_out([{"leader": 0, "cards": [*trick, card]}], trump, duties)[len(trick)]
            others = set(cards) - {*trick, card}
            forbidding = {
                other for other in others if card not in playable([card, other], trick, trump, duties)
            }
            assert lacking & others == forbidding


def test_a_refusal_names_the_duty():
    hearts = " ".join(rank + "H" for rank in "AKQJT98765432")
    game = Game(rules("turkish"), lambda _: deal_with("8S", "QS 5S 2C", f"{hearts} 4D 3D 3C"), 0)
    move(game, "D")
    advance_to(game, "play")
    move(game, "8S")
    for card, words in (("5S", "must beat the winning card"), ("2C", "must follow suit in spades")):
        with pytest.raises(IllegalChoiceError, match=words):
            move(game, card)
    move(game, "QS")
    with pytest.raises(IllegalChoiceError, match="must play a trump when you cannot follow suit"):
        move(game, "3C")


def test_a_turkish_match_has_nine_rounds_led_by_the_dealer_and_forgives_every_third():
    rng, seed = seeded(1)
    game = play_out(Game.from_seed(rules("turkish"), seed), rng)
    assert [state.number for state in game.rounds if state.exchanges] == [2, 3, 5, 6, 8, 9]
    assert all(state.tricks[0]["leader"] == state.dealer for state in game.rounds)
    assert all(state.targets[state.dealer] == 8 for state in game.rounds)
    assert game.rules.winning_tricks is None
