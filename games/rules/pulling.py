"""Pulling cards: whoever was over takes unseen cards from whoever was under, and hands others back."""

from collections import Counter

from games.rules.cards import Card
from games.rules.decisions import Decision, Phase
from games.rules.state import RoundState


def pull_cards(state: RoundState, keep: int) -> Phase:
    """Settle each exchange one card at a time.

    An exchange's receiver is the puller. Its `given` and `returned` list the cards in the order they moved.
    """
    number = state.deal.pulls
    for exchange in state.exchanges:
        debtor, puller = exchange.giver, exchange.receiver
        exchange.delivered = True
        for _ in range(exchange.count):
            number, position = divmod(number, len(state.hands[debtor]))
            pulled = state.hands[debtor].pop(position)
            state.put_in_hand(puller, [pulled])
            exchange.given = [*exchange.given, pulled]
            options = returnable(state.hands[puller], pulled, keep)
            returned = yield Decision(puller, "return", options, to=debtor)
            state.take_from_hand(puller, returned)
            state.put_in_hand(debtor, returned)
            exchange.returned = exchange.returned + returned


def returnable(hand: list[Card], pulled: Card, keep: int) -> list[Card]:
    """Return the cards that may go back: any but the one pulled, if `keep` of its suit would stay."""
    lengths = Counter(card[1] for card in hand)
    return [card for card in hand if card != pulled and lengths[card[1]] > keep]
