"""The packs that the game is played with, and how each is dealt."""

from dataclasses import dataclass

from games.rules.cards import DECK, RANK, Card


@dataclass(frozen=True)
class Pack:
    cards: tuple[Card, ...]
    hand_size: int
    """The cards in each hand, which is also the number of tricks in a round."""
    kitty_size: int
    targets: tuple[int, int, int]
    """The dealer's, left's and right's usual targets."""


FULL_PACK = Pack(DECK, hand_size=16, kitty_size=4, targets=(8, 5, 3))
SHORT_PACK = Pack(
    tuple(card for card in DECK if RANK[card] >= 8 or card in ("7S", "7H")),
    hand_size=10,
    kitty_size=0,
    targets=(2, 5, 3),
)
PACKS = {"full": FULL_PACK, "short": SHORT_PACK}
MOST_TRICKS = max(pack.hand_size for pack in PACKS.values())
