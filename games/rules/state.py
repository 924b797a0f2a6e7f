"""The full state of one round, including hidden cards. Only `observation` may show it to a seat."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from games.rules.cards import Card, in_order
from games.rules.dealing import Deal
from games.rules.decisions import Move
from games.rules.scorecard import RoundResult


class Trick(TypedDict):
    leader: int
    cards: list[Card]
    winner: int


@dataclass
class Exchange:
    giver: int
    receiver: int
    count: int
    given: list[Card] = field(default_factory=list)
    returned: list[Card] = field(default_factory=list)
    delivered: bool = False
    """Whether the receiver has picked up the gift."""


def _list_per_seat() -> list[list[Card]]:
    return [[], [], []]


@dataclass
class RoundState:
    number: int
    dealer: int
    deal: Deal
    hands: list[list[Card]]
    """Each seat's cards. They are kept sorted, so that their order reveals nothing."""
    kitty: list[Card]
    """The cards in nobody's hand, top first: the kitty as dealt, and later the discards."""
    targets: list[int]
    kitty_taker: int | None
    contracts_left: list[list[str]]
    trump: str | None = None
    exchanges: list[Exchange] = field(default_factory=list)
    discards: list[list[Card]] = field(default_factory=_list_per_seat)
    drawn: list[list[Card]] = field(default_factory=_list_per_seat)
    shown: list[list[Card]] = field(default_factory=_list_per_seat)
    bids: list[int | None] = field(default_factory=lambda: [None] * 3)
    meez: list[bool | None] = field(default_factory=lambda: [None] * 3)
    leader: int = 0
    trick: list[Card] = field(default_factory=list)
    tricks: list[Trick] = field(default_factory=list)
    tricks_won: list[int] = field(default_factory=lambda: [0, 0, 0])
    moves: list[Move] = field(default_factory=list)
    result: RoundResult | None = None
    cached_views: dict[int | None, dict[str, Any]] = field(default_factory=dict)
    """A cache, by seat, of the observation fields that no longer change once play has begun."""

    def put_in_hand(self, seat: int, cards: Iterable[Card]) -> None:
        self.hands[seat] = in_order([*self.hands[seat], *cards])

    def take_from_hand(self, seat: int, cards: Iterable[Card]) -> None:
        for card in cards:
            self.hands[seat].remove(card)
