"""Checkable deals: everything random in a match follows from its seed, as docs/records.md sets out."""

import hashlib
import hmac
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from games.rules.cards import SEATS, Card
from games.rules.packs import FULL_PACK, Pack

T = TypeVar("T")


@dataclass(frozen=True)
class Deal:
    hands: Sequence[Sequence[Card]]
    """Each seat's cards, in the order dealt."""
    kitty: Sequence[Card]
    kitty_shuffle: Sequence[int] = range(FULL_PACK.kitty_size)
    """The order, top first, in which four sorted cards go back to a ranked kitty."""
    pulls: int = 0
    """A random number that picks the pulled cards.

    Each pull divides it by the hand's size, and takes the card at the remainder.
    """


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(seed: str) -> str:
    """Return the SHA-256 of the seed's 32 bytes, which is published when the match starts."""
    return hashlib.sha256(bytes.fromhex(seed)).hexdigest()


def draw(seed: str, label: str) -> int:
    """Return a 512-bit random number that reveals neither the seed nor any other label's number."""
    return int.from_bytes(hmac.digest(bytes.fromhex(seed), label.encode(), "sha512"))


def first_dealer(seed: str) -> int:
    return draw(seed, "dealer") % 3


def deal(seed: str, round_number: int, pack: Pack = FULL_PACK) -> Deal:
    deck, size = _shuffled(pack.cards, draw(seed, f"deal:{round_number}")), pack.hand_size
    return Deal(
        hands=[deck[seat * size : (seat + 1) * size] for seat in SEATS],
        kitty=deck[len(SEATS) * size :],
        kitty_shuffle=_shuffled(range(pack.kitty_size), draw(seed, f"kitty:{round_number}")),
        pulls=draw(seed, f"pull:{round_number}"),
    )


def _shuffled(items: Sequence[T], number: int) -> list[T]:
    # 52! is under 2**226, so taking remainders of a 512-bit number has negligible bias.
    remaining, shuffled = list(items), []
    while remaining:
        number, position = divmod(number, len(remaining))
        shuffled.append(remaining.pop(position))
    return shuffled
