"""The play of the cards. `playable` and `winning_position` alone say what may be played, and what wins."""

from collections.abc import Sequence

from games.rules.cards import HAND_SIZE, RANK, Card, leftwards
from games.rules.decisions import Decision, Phase
from games.rules.state import RoundState


def playable(hand: list[Card], trick: Sequence[Card]) -> list[Card]:
    if not trick:
        return hand[:]
    suit_led = trick[0][1]
    return [card for card in hand if card[1] == suit_led] or hand[:]


def winning_position(cards: Sequence[Card], trump: str | None) -> int:
    """Which card, counted from the lead, is winning the trick."""
    best = cards[0]
    for card in cards:
        if RANK[card] > RANK[best] if card[1] == best[1] else card[1] == trump:
            best = card
    return cards.index(best)


def play_tricks(state: RoundState) -> Phase:
    for _ in range(HAND_SIZE):
        trick = state.trick
        for seat in leftwards(state.leader):
            hand = state.hands[seat]
            [card] = yield Decision(seat, "play", playable(hand, trick))
            hand.remove(card)
            trick.append(card)
        winner = (state.leader + winning_position(trick, state.trump)) % 3
        state.tricks.append({"leader": state.leader, "cards": trick, "winner": winner})
        state.tricks_won[winner] += 1
        state.leader, state.trick = winner, []
