"""Trumps, contracts, bids and Meez."""

from bots.house.heuristic.hand import best_trump, by_suit, likely_tricks
from games.rules.cards import MISERE, NO_TRUMPS, RANK, Card
from games.rules.observation import Observation
from games.rules.ruleset import pack_of

_MIDDLE_RANK = 8
_MEEZ_TRICKS = 1.5


def trump(observation: Observation) -> list[str]:
    hand = observation["hand"]
    if observation["rules"]["contracts"]:
        return [max(observation["decision"]["options"], key=lambda contract: _contract_value(hand, contract))]
    return [best_trump(hand)]


def bid(observation: Observation) -> list[str]:
    tricks = likely_tricks(observation["hand"], observation["trump"])
    # Under made-bid scoring a missed bid forgoes all its points, so round the estimate down.
    cautious = observation["rules"]["scoring"] == "made-bid"
    return [str(min(pack_of(observation["rules"]).hand_size, int(tricks) if cautious else round(tricks)))]


def meez(observation: Observation) -> list[str]:
    tricks = likely_tricks(observation["hand"], observation["trump"])
    far_short = observation["targets"][observation["seat"]] - tricks > 2
    return ["meez" if tricks < _MEEZ_TRICKS and far_short else "pass"]


def _contract_value(six_cards: list[Card], contract: str) -> float:
    """Return how much better than usual the cards are for a contract.

    The value is relative because every contract must be played once, however poor it is.
    """
    height = sum(RANK[card] - _MIDDLE_RANK for card in six_cards) / _MIDDLE_RANK
    if contract == NO_TRUMPS:
        return height
    if contract == MISERE:
        return -height
    return len(by_suit(six_cards)[contract]) - 2
