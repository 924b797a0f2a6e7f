"""Cards passed between players, to pay for last round's overtricks."""

from collections import Counter
from itertools import groupby

from games.rules.cards import Card, in_order, leftwards
from games.rules.decisions import Decision, Phase
from games.rules.pulling import pull_cards
from games.rules.scorecard import Scorecard
from games.rules.state import Exchange, RoundState


def exchange_cards(state: RoundState, scorecard: Scorecard) -> Phase:
    state.exchanges = [Exchange(*debt) for debt in scorecard.debts(state.trump)]
    if scorecard.rules.exchange == "free":
        yield from _free(state)
    elif scorecard.rules.exchange == "pull":
        yield from pull_cards(state, scorecard.rules.pull_keep)
    else:
        yield from _highest(state, optional=scorecard.rules.exchange == "highest-optional")


def _free(state: RoundState) -> Phase:
    for exchange in state.exchanges:
        yield from _give(state, exchange, at_least=exchange.count)
    for exchange in state.exchanges:
        _deliver(state, exchange)
    for exchange in sorted(state.exchanges, key=lambda each: leftwards(state.dealer).index(each.receiver)):
        yield from _choose_return(state, exchange, exchange.count)


def _highest(state: RoundState, *, optional: bool) -> Phase:
    # Each giver trades completely before the next, and chooses both gifts before seeing a return.
    for _, trades in groupby(state.exchanges, key=lambda each: each.giver):
        exchanges = list(trades)
        for exchange in exchanges:
            yield from _give(state, exchange, at_least=0 if optional else exchange.count)
        for exchange in exchanges:
            _deliver(state, exchange)
            forced = [card for card in exchange.given if not (optional and card[1] == state.trump)]
            _hand_back(state, exchange, _highest_of_suits(state.hands[exchange.receiver], forced))
            if optional and exchange.given:
                # Ask even when no cards are due. Skipping the turn would show the third player that no trump
                # was given.
                yield from _choose_return(state, exchange, exchange.count - len(forced))


def _give(state: RoundState, exchange: Exchange, *, at_least: int) -> Phase:
    hand = state.hands[exchange.giver][:]
    exchange.given = yield Decision(exchange.giver, "give", hand, at_least, exchange.count, exchange.receiver)
    exchange.count = len(exchange.given)
    state.take_from_hand(exchange.giver, exchange.given)


def _deliver(state: RoundState, exchange: Exchange) -> None:
    exchange.delivered = True
    state.put_in_hand(exchange.receiver, exchange.given)


def _choose_return(state: RoundState, exchange: Exchange, count: int) -> Phase:
    hand = state.hands[exchange.receiver][:]
    _hand_back(
        state, exchange, (yield Decision(exchange.receiver, "return", hand, count, count, exchange.giver))
    )


def _hand_back(state: RoundState, exchange: Exchange, cards: list[Card]) -> None:
    state.take_from_hand(exchange.receiver, cards)
    state.put_in_hand(exchange.giver, cards)
    exchange.returned = in_order(exchange.returned + cards)


def _highest_of_suits(hand: list[Card], given: list[Card]) -> list[Card]:
    owed = Counter(card[1] for card in given)
    return [card for suit, count in owed.items() for card in [c for c in hand if c[1] == suit][:count]]
