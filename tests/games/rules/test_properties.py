"""What holds under every valid set of options. A case's number fixes its rules, deals and moves."""

import copy
import json

import pytest

from games.rules.cards import CONTRACTS, DECK, in_order
from games.rules.dealing import Deal
from games.rules.errors import ChoiceError
from games.rules.game import Game
from games.rules.observation import observe
from games.rules.record import record_of
from games.rules.verify import verify
from tests.support.referee import play_out, random_choice, seeded, varied_rules

EVERY_OPTION = [*DECK, *CONTRACTS, *map(str, range(18)), "meez", "pass"]
RULES = varied_rules(60)
cases = pytest.mark.parametrize("case", range(len(RULES)))


def start(case):
    rng, seed = seeded(case)
    return Game.from_seed(RULES[case], seed), rng, seed


@cases
def test_cards_are_conserved_and_every_round_has_all_its_tricks(case):
    game, rng, _ = start(case)
    while game.decision:
        game.apply(game.decision.seat, random_choice(game.decision, rng))
        state = game.round
        piles = [*state.hands, state.kitty, state.trick, *(trick["cards"] for trick in state.tricks)]
        piles += [exchange.given for exchange in state.exchanges if not exchange.delivered]
        assert sorted(card for pile in piles for card in pile) == sorted(game.rules.cards)
    for state in game.rounds:
        assert len(state.tricks) == sum(state.tricks_won) == game.rules.hand_size
        assert (state.hands, len(state.kitty)) == ([[], [], []], game.rules.kitty_size)
    assert game.version == 1 + sum(len(state.moves) for state in game.rounds)


@cases
def test_offered_choices_are_accepted_and_all_others_refused(case):
    game, rng, seed = start(case)
    while decision := game.decision:
        legal = random_choice(decision, rng)
        if decision.type != "play" or rng.random() < 0.1:
            before = copy.deepcopy(observe(game, decision.seat))
            wrong = [[*legal[1:], other] for other in EVERY_OPTION if other not in decision.options]
            wrong += [decision.options[:1] * 2, (decision.options * 2)[: decision.max + 1]]
            wrong += [legal[: decision.min - 1]] if decision.min else []
            for choice in wrong:
                with pytest.raises(ChoiceError):
                    game.apply(decision.seat, choice)
            assert observe(game, decision.seat) == before
            for option in decision.options if decision.max else []:
                choice = legal if option in legal else [*legal[1:], option]
                assert option in Game.resume(game.position(seed)).apply(decision.seat, choice).choice
        game.apply(decision.seat, legal)


@cases
def test_a_record_replays_to_the_same_result(case):
    game, rng, seed = start(case)
    record = json.loads(json.dumps(record_of(play_out(game, rng), "abc", seed)))
    assert verify(record).results == game.scorecard.results


@cases
def test_a_resumed_game_looks_the_same_from_every_seat(case):
    game, rng, seed = start(case)
    while game.decision:
        game.apply(game.decision.seat, random_choice(game.decision, rng))
        if game.is_over or not game.round.trick:
            resumed = Game.resume(game.position(seed))
            assert all(observe(resumed, seat) == observe(game, seat) for seat in range(3))


def seen_by(game, seat):
    """The cards that a seat has seen, worked out from the rules rather than from the observation."""
    state = game.round
    seen = {card for made in state.moves if made.type == "play" for card in made.choice}
    dealt = None if state.trump else 6 if game.rules.contracts else 5 if game.rules.kitty == "none" else None
    if game.rules.contracts and state.drawn[state.kitty_taker]:
        seen |= set(state.deal.kitty)
    if seat is None:
        return seen
    seen |= {*state.deal.hands[seat][:dealt], *state.drawn[seat]}
    for exchange in state.exchanges:
        if seat == exchange.giver:
            seen |= {*exchange.given, *exchange.returned}
            if exchange.receiver == state.kitty_taker and game.rules.exchange == "highest":
                higher = lambda card, than: card[1] == than[1] and DECK.index(card) < DECK.index(than)  # noqa: E731
                seen |= {c for c in state.drawn[exchange.receiver] for r in exchange.returned if higher(c, r)}
        elif seat == exchange.receiver and exchange.delivered:
            seen |= set(exchange.given)
    return seen


def with_cards_swapped(game, swaps):
    """A copy of the game in which the cards have changed places, wherever they are."""

    def swap(cards):
        return [swaps.get(card, card) for card in cards]

    other = copy.copy(game)
    state = other.round = copy.deepcopy(game.round)
    state.deal = Deal([swap(hand) for hand in state.deal.hands], swap(state.deal.kitty))
    for name in ("hands", "discards", "drawn", "shown"):
        setattr(state, name, [in_order(swap(cards)) for cards in getattr(state, name)])
    state.kitty, state.cached_views = swap(state.kitty), {}
    for exchange in state.exchanges:
        exchange.given, exchange.returned = swap(exchange.given), swap(exchange.returned)
    for made in state.moves:
        made.choice = swap(made.choice)
    other.decision = copy.copy(game.decision)
    other.decision.options = swap(game.decision.options)
    return other


@cases
def test_no_observation_depends_on_hidden_cards(case):
    game, rng, _ = start(case)
    while game.decision:
        if (
            game.decision.type != "play"
            or len(game.round.tricks) + len(game.round.trick) == 0
            or rng.random() < 0.05
        ):
            for seat in (0, 1, 2, None):
                hidden = sorted(set(game.rules.cards) - seen_by(game, seat))
                reshuffled = with_cards_swapped(
                    game, dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
                )
                assert observe(reshuffled, seat) == observe(game, seat)
        game.apply(game.decision.seat, random_choice(game.decision, rng))
