"""Which cards to part with: gifts, returns and discards."""

from bots.house.heuristic.hand import TEN, best_trump, by_suit, honour_tricks, likely_tricks
from games.rules.cards import MISERE, RANK, SUITS, Card
from games.rules.observation import Observation


def shed(observation: Observation) -> list[Card]:
    """Choose low cards from short suits, to make voids, or high cards if the hand is too strong."""
    hand, trump = observation["hand"][:], _expected_trump(observation)
    chosen = []
    for _ in range(observation["decision"]["max"]):
        card = _most_dangerous(hand) if _too_strong(observation, hand, trump) else _least_useful(hand, trump)
        hand.remove(card)
        chosen.append(card)
    return chosen


def hand_back(observation: Observation) -> list[Card]:
    """Choose the cards to return. After a pull, prefer the lowest card on offer that is not a trump."""
    if observation["rules"]["exchange"] != "pull":
        return shed(observation)
    hand, trump, options = observation["hand"], observation["trump"], observation["decision"]["options"]
    if _too_strong(observation, hand, trump):
        return [_most_dangerous(options)]
    return [min(options, key=lambda card: (card[1] == trump, RANK[card]))]


def give(observation: Observation) -> list[Card]:
    """Choose the cards to give. If the return is forced, give low cards to get their suits' highest back."""
    rules = observation["rules"]
    if rules["exchange"] == "free" or rules["scoring"] == "penalty":
        return shed(observation)
    trump, suits = _expected_trump(observation), by_suit(observation["hand"])
    gifts: list[Card] = []

    def gain(suit: str) -> float:
        if suit == trump and rules["exchange"] == "highest-optional":
            return -TEN
        missing = [rank for rank in range(14, 1, -1) if all(RANK[card] != rank for card in suits[suit])]
        bought = missing[sum(card[1] == suit for card in gifts) :] or [0]
        return bought[0] - RANK[suits[suit][-1]] / TEN + (suit == trump)

    for _ in range(observation["decision"]["max"]):
        gifts.append(suits[max((suit for suit in SUITS if suits[suit]), key=gain)].pop())
    return gifts


def _expected_trump(observation: Observation) -> str | None:
    names_trump = observation["dealer" if observation["rules"]["kitty"] == "ranked" else "kitty_taker"]
    if observation["trump"] is None and observation["seat"] == names_trump:
        return best_trump(observation["hand"])
    trump: str | None = observation["trump"]
    return trump


def _too_strong(observation: Observation, hand: list[Card], trump: str | None) -> bool:
    rules = observation["rules"]
    if rules["scoring"] == "penalty" and rules["targets"] != "bid":
        target: int = observation["targets"][observation["seat"]]
        return likely_tricks(hand, trump) > target - 1  # A trick over costs more than a trick short.
    return trump == MISERE


def _least_useful(hand: list[Card], trump: str | None) -> Card:
    def loss(holding: list[Card]) -> tuple[bool, float, int]:
        honours_lost = honour_tricks(holding) - honour_tricks(holding[:-1])
        return holding[0][1] == trump, len(holding) + TEN * honours_lost, RANK[holding[-1]]

    return min((holding for holding in by_suit(hand).values() if holding), key=loss)[-1]


def _most_dangerous(hand: list[Card]) -> Card:
    """Return a high card whose suit has few low cards to play in its place."""
    holdings = (holding for holding in by_suit(hand).values() if holding)
    return max(holdings, key=lambda holding: RANK[holding[0]] + RANK[holding[-1]] - len(holding))[0]
