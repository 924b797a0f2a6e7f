import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from games.rules.cards import DECK, parse_card, parse_contract
from games.rules.errors import ChoiceError, IllegalChoiceError, MalformedChoiceError, OutOfTurnError
from games.rules.game import Game
from tests.support.fuzzing import any_json
from tests.support.referee import advance_to, deal_with, move, rules


def second_to_play():
    game = Game(rules(), lambda _: deal_with("", "AH", "2H 3H 2C"), 0)
    advance_to(game, "play")
    move(game, "AH")
    return game


@pytest.mark.parametrize(
    ("text", "card"), [("AS", "AS"), ("as", "AS"), ("10d", "TD"), ("A♠", "AS"), (" 10♥️ ", "TH"), ("q♧", "QC")]
)
def test_cards_as_people_write_them(text, card):
    assert parse_card(text) == card


@pytest.mark.parametrize(
    ("text", "contract"), [("♦", "D"), ("Hearts", "H"), ("nt", "NT"), ("Misère", "misere")]
)
def test_contracts_as_people_write_them(text, contract):
    assert parse_contract(text) == contract


@given(st.text(max_size=4) | st.text("10AK♠sS\ufe0f ", max_size=4))
@example("\ud800")
@example("A\x00")
@pytest.mark.slow
def test_any_text_is_a_card_or_a_printable_refusal(text):
    try:
        outcome = parse_card(text) in DECK
    except MalformedChoiceError as error:
        outcome = str(error).isprintable()
    assert outcome


@pytest.mark.parametrize(
    ("choice", "error", "message"),
    [
        (["2C"], IllegalChoiceError, "must follow suit in hearts"),
        (["AS"], IllegalChoiceError, "do not hold AS"),
        (["2H", "3H"], IllegalChoiceError, "exactly 1"),
        ([], IllegalChoiceError, "exactly 1"),
        (["1X"], MalformedChoiceError, "not a card"),
        ("2H", MalformedChoiceError, "list of strings"),
        ([2], MalformedChoiceError, "list of strings"),
    ],
)
def test_a_refusal_says_why(choice, error, message):
    with pytest.raises(error, match=message):
        second_to_play().apply(2, choice)


def test_one_card_cannot_be_discarded_twice():
    with pytest.raises(IllegalChoiceError, match="AS is chosen twice"):
        move(Game(rules(), lambda _: deal_with(), 0), "AS as KS QS")


def test_only_the_seat_on_turn_may_move():
    with pytest.raises(OutOfTurnError):
        second_to_play().apply(0, ["AS"])


@given(any_json)
def test_any_json_is_a_choice_error(choice):
    game = second_to_play()
    with pytest.raises(ChoiceError):
        game.apply(2, choice)
    assert game.round.trick == ["AH"]
