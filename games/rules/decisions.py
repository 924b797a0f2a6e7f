"""The decisions that a seat is asked to make, and the validation of its choice."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from games.rules.cards import RANK, SUIT_NAMES, Card, contract_name, parse_card, parse_contract
from games.rules.errors import IllegalChoiceError, MalformedChoiceError, quote

CARD_DECISIONS = ("give", "return", "discard", "play")
DECISION_TYPES = ("give", "return", "discard", "trump", "bid", "meez", "play")


@dataclass(slots=True)
class Decision:
    """Choose between `min` and `max` distinct strings from `options`. Any such choice is legal."""

    seat: int
    type: str
    options: list[str]
    min: int = 1
    max: int = 1
    to: int | None = None
    trick: Sequence[Card] = ()
    """The cards in the trick so far. They are used only to explain why a card is refused."""

    @classmethod
    def from_observation(cls, observation: Mapping[str, Any]) -> Self:
        trick = observation.get("trick")
        return cls(observation["seat"], **observation["decision"], trick=trick["cards"] if trick else ())

    def document(self) -> dict[str, Any]:
        document = {"type": self.type, "options": self.options[:], "min": self.min, "max": self.max}
        if self.to is not None:
            document["to"] = self.to
        return document


@dataclass(slots=True)
class Move:
    seat: int
    type: str
    choice: list[str]
    to: int | None = None
    stand_in: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a plain tuple, which halves the time taken to pass rounds between processes."""
        return Move, (self.seat, self.type, self.choice, self.to, self.stand_in)

    def document(self) -> dict[str, Any]:
        document = {"seat": self.seat, "type": self.type, "choice": self.choice}
        if self.to is not None:
            document["to"] = self.to
        if self.stand_in:
            document["stand_in"] = True
        return document


Phase = Generator[Decision, list[str], None]
"""A part of a round. It yields each decision, and is sent the checked choice."""


def parse_choice(decision_type: str, choice: object) -> list[str]:
    """Normalise a choice to the options' spelling, without checking that it is legal."""
    if not isinstance(choice, list | tuple) or not all(isinstance(item, str) for item in choice):
        raise MalformedChoiceError(f'A choice is a list of strings, such as ["KS"], not {quote(choice)}.')
    if decision_type in CARD_DECISIONS:
        return [parse_card(item) for item in choice]
    if decision_type == "trump":
        return [parse_contract(item) for item in choice]
    return [item.strip().lower() for item in choice]


def check_choice(decision: Decision, choice: object, hand: Sequence[Card]) -> list[str]:
    """Return the choice in the order of the options, or raise a ChoiceError that says what is wrong."""
    if type(choice) is list and len(choice) == 1 == decision.max and choice[0] in decision.options:
        return choice[:]  # Nearly every move is a single legal option.
    chosen = parse_choice(decision.type, choice)
    if not decision.min <= len(chosen) <= decision.max:
        wanted = (
            f"exactly {decision.min}" if decision.min == decision.max else f"{decision.min} to {decision.max}"
        )
        raise IllegalChoiceError(
            f"Choose {wanted} of the options for this {decision.type}, not {len(chosen)}."
        )
    for item in chosen:
        if item not in decision.options:
            raise IllegalChoiceError(_why_not(decision, item, hand))
        if chosen.count(item) > 1:
            raise IllegalChoiceError(f"{item} is chosen twice.")
    return [option for option in decision.options if option in chosen]


def _why_not(decision: Decision, item: str, hand: Sequence[Card]) -> str:
    offered = ", ".join(decision.options)
    if decision.type in CARD_DECISIONS and item in RANK:
        if item not in hand:
            return f"You do not hold {item}."
        if decision.type == "return":
            why = "it is the card just pulled, or you would hold too few of its suit"
            return f"{item} may not go back: {why}. Choose one of {offered}."
        return f"You must {_broken_duty(decision, item)}: play one of {offered}."
    if decision.type == "trump":
        return f"You cannot name {contract_name(item)} now. Choose one of {offered}."
    return f"{quote(item)} is not on offer. Choose one of {offered}."


def _broken_duty(decision: Decision, card: Card) -> str:
    if any(option[1] == card[1] for option in decision.options):
        return "beat the winning card when you can"
    suit = decision.options[0][1]
    if decision.trick and decision.trick[0][1] != suit:
        return "play a trump when you cannot follow suit"
    return f"follow suit in {SUIT_NAMES[suit]}"
