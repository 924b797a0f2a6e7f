"""Cards are two-letter strings, rank then suit: AS, TD, 2C."""

from collections.abc import Iterable

from games.rules.errors import MalformedChoiceError, quote

Card = str

SUITS = ("S", "H", "D", "C")
RANKS = "AKQJT98765432"
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
NO_TRUMPS = "NT"
MISERE = "misere"
CONTRACTS = (*SUITS, NO_TRUMPS, MISERE)

SEATS = (0, 1, 2)

DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
DECK_ORDER = {card: position for position, card in enumerate(DECK)}
RANK = {card: 14 - RANKS.index(card[0]) for card in DECK}

# The third argument deletes the invisible character that phone keyboards add after a suit symbol.
_SYMBOLS = str.maketrans("♠♤♥♡♦♢♣♧", "SSHHDDCC", "\ufe0e\ufe0f")


def leftwards(first: int) -> tuple[int, int, int]:
    """Return the three seats in playing order, starting from `first`."""
    return first % 3, (first + 1) % 3, (first + 2) % 3


def in_order(cards: Iterable[Card]) -> list[Card]:
    """Sort cards by suit (spades, hearts, diamonds, clubs), each from the ace down."""
    return sorted(cards, key=DECK_ORDER.__getitem__)


def parse_card(text: str) -> Card:
    """Read AS, as, 10d or A♠."""
    card = text.strip().translate(_SYMBOLS).upper().replace("10", "T")
    if card not in RANK:
        raise MalformedChoiceError(f"{quote(text)} is not a card. Write the rank, then the suit: AS, TD, 2C.")
    return card


def parse_contract(text: str) -> str:
    """Read a suit (letter, symbol or name), NT or misere."""
    word = text.strip().translate(_SYMBOLS).lower().replace("è", "e").replace("e\u0300", "e")
    for contract in CONTRACTS:
        if word in (contract.lower(), contract_name(contract).replace("è", "e")):
            return contract
    raise MalformedChoiceError(f"{quote(text)} is not a suit or a contract. Use S, H, D, C, NT or misere.")


def contract_name(contract: str) -> str:
    return {**SUIT_NAMES, NO_TRUMPS: "no trumps", MISERE: "misère"}[contract]
