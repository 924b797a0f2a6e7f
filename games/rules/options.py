"""The one table of options. Validation, OpenAPI and the plain-English texts all read it."""

from dataclasses import dataclass, field
from typing import Any

from games.rules.errors import OptionError, quote
from games.rules.packs import MOST_TRICKS, PACKS

MOST_ROUNDS = 99
_TOTALS = [pack.hand_size for pack in PACKS.values()]


@dataclass(frozen=True)
class Option:
    name: str
    summary: str
    default: Any = field(default=None, kw_only=True)
    """The value for presets and stored rules that predate the option. It must not change their play."""

    def clean(self, value: object) -> Any:
        """Return the value as the rules store it, or raise OptionError."""
        raise NotImplementedError

    def schema(self) -> dict[str, Any]:
        """Return the JSON Schema for the option's values."""
        raise NotImplementedError

    def sentence(self, value: Any) -> str | None:
        """Describe this value in plain English, or return None if it does not affect play."""
        raise NotImplementedError

    def refusal(self, value: object, expected: str) -> OptionError:
        return OptionError(f"{self.name} must be {expected}, not {quote(value)}.", option=self.name)


@dataclass(frozen=True)
class Choice(Option):
    meanings: dict[str, str] = field(default_factory=dict)
    states_default: bool = field(default=True, kw_only=True)
    """Whether the rules in plain English mention the default. Some go without saying."""

    def clean(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.meanings:
            raise self.refusal(value, "one of " + ", ".join(self.meanings))
        return value

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.meanings)}

    def sentence(self, value: str) -> str | None:
        return self.meanings[value] if self.states_default or value != self.default else None


@dataclass(frozen=True)
class Switch(Option):
    default: bool = field(default=False, kw_only=True)

    def clean(self, value: object) -> bool:
        if not isinstance(value, bool):
            raise self.refusal(value, "true or false")
        return value

    def schema(self) -> dict[str, Any]:
        return {"type": "boolean"}

    def sentence(self, value: bool) -> str | None:
        return self.summary if value else None


@dataclass(frozen=True)
class Number(Option):
    template: str
    least: int
    most: int
    optional: bool = True

    def clean(self, value: object) -> int | None:
        if value is None and self.optional:
            return None
        if type(value) is not int or not self.least <= value <= self.most:
            raise self.refusal(value, f"a whole number from {self.least} to {self.most}")
        return value

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.least, "maximum": self.most, "nullable": self.optional}

    def sentence(self, value: int | None) -> str | None:
        return None if value is None else self.template.format(value, s="" if value == 1 else "s")


@dataclass(frozen=True)
class Targets(Option):
    def clean(self, value: object) -> str | tuple[int, ...]:
        if value == "bid":
            return "bid"
        if (
            isinstance(value, list | tuple)
            and len(value) == 3
            and all(type(target) is int and target >= 0 for target in value)
            and sum(value) in _TOTALS
        ):
            return tuple(value)
        totals = ", or ".join(f"{pack.hand_size} with the {name} pack" for name, pack in PACKS.items())
        raise self.refusal(value, f'"bid", or three whole numbers that total {totals}')

    def schema(self) -> dict[str, Any]:
        target = {"type": "integer", "minimum": 0, "maximum": MOST_TRICKS}
        fixed = {"type": "array", "items": target, "minItems": 3, "maxItems": 3}
        return {"oneOf": [fixed, {"type": "string", "enum": ["bid"]}]}

    def sentence(self, value: str | tuple[int, ...]) -> str:
        if value == "bid":
            return "After trumps and the kitty, each player bids their own target, from the dealer's left."
        return "The targets are {} for the dealer, {} for the left and {} for the right.".format(*value)


_ALL_OPTIONS: tuple[Option, ...] = (
    Choice(
        "pack",
        "The cards in play, and so the tricks in a round.",
        {
            "full": "The pack has 52 cards. Each player gets 16, and four are spare.",
            "short": "The pack has 30 cards: eight to ace in each suit, and the sevens of spades and hearts. "
            "Each player gets 10.",
        },
        default="full",
        states_default=False,
    ),
    Targets(
        "targets",
        'Tricks to take, as [dealer, left, right] totalling the tricks in a round, or "bid".',
        default=(8, 5, 3),
    ),
    Switch(
        "contracts",
        "Seeing only six cards, the dealer's left picks a contract that they have not picked before: "
        "a suit, no trumps or misère. In misère the chooser and the dealer swap targets, and each player "
        "scores their target minus their tricks.",
    ),
    Choice(
        "exchange",
        "How last round's overtricks are paid for in cards.",
        {
            "free": "A player who was over gives a card per overtrick to those who were under, "
            "who return as many cards of their own choice.",
            "highest": "A player who was over gives a card per overtrick to those who were under, "
            "who must return their highest cards of the same suits.",
            "highest-optional": "In suit contracts a player who was over may give up to a card per overtrick "
            "to those who were under, who must return their highest cards of the same suits, "
            "or any card for a trump.",
            "pull": "After trumps, a player who was over pulls an unseen card per overtrick from those who "
            "were under, and each time hands back a different card.",
            "none": "No cards pass between players.",
        },
        default="free",
    ),
    Number(
        "pull_keep",
        "How many of its suit a puller must still hold after handing a card back.",
        "The puller must still hold {} card{s} of the suit handed back.",
        0,
        2,
        optional=False,
        default=2,
    ),
    Number(
        "forgive_every",
        "Debts are forgiven after every so many rounds, so the next has no exchange.",
        "After every {} rounds debts are forgiven, and the next round has no exchange.",
        2,
        MOST_ROUNDS,
    ),
    Choice(
        "kitty",
        "Who takes the four spare cards and names trumps.",
        {
            "dealer": "The dealer takes the kitty and names trumps.",
            "trailing": "The player last on total takes the kitty and names trumps.",
            "ranked": "The dealer names trumps, and takes the kitty in round 1. After that the kitty goes "
            "round by last round's result: the winner takes 4 and puts 4 back, the second discards 2 and "
            "draws 2, and the third discards 4 and takes the 4 that are there.",
            "chooser": "The kitty is shown to all, and the chooser of the contract takes it.",
            "none": "There is no kitty. The player with the highest target names trumps, "
            "seeing only their first five cards.",
        },
        default="dealer",
    ),
    Choice(
        "kitty_order",
        "The order in which the kitty's taker names trumps, takes it and discards.",
        {
            "take-discard-trump": "The taker picks up the kitty, discards 4, and then names trumps.",
            "trump-take-discard": "The taker names trumps, picks up the kitty, and then discards 4.",
            "trump-discard-take": "The taker names trumps, discards 4, and only then picks up the kitty.",
        },
        default="take-discard-trump",
    ),
    Switch("meez", "Before play, each player may call Meez, which makes their target 0."),
    Choice(
        "leader",
        "Who leads to the first trick.",
        {
            "left": "The dealer's left leads to the first trick.",
            "dealer": "The dealer leads to the first trick.",
            "namer": "Whoever names trumps leads to the first trick.",
        },
        default="left",
        states_default=False,
    ),
    Choice(
        "must_beat",
        "When a player must beat the winning card, if a card of the suit that they play does.",
        {
            "never": "Nobody has to beat the winning card.",
            "in-trumps": "A player who plays a trump must beat the winning card if one of their trumps does.",
            "always": "A player who follows suit or trumps must beat the winning card "
            "if one of their cards of that suit does.",
        },
        default="never",
        states_default=False,
    ),
    Switch(
        "must_trump", "A player who cannot follow suit must play a trump if they hold one that would win."
    ),
    Switch("must_undertrump", "A player who cannot follow suit must play a trump even if it cannot win."),
    Choice(
        "scoring",
        "How tricks and targets become points.",
        {
            "difference": "A round scores tricks minus target, and the highest total wins.",
            "made-bid": "A made bid scores the bid, a failed one loses the shortfall, "
            "and the highest total wins.",
            "penalty": "A round costs 1 per trick short and 3 per trick over, and the lowest total wins.",
        },
        default="difference",
    ),
    Number("rounds", "The match's fixed length.", "The match lasts {} round{s}.", 1, MOST_ROUNDS),
    Number("play_to", "End when a total reaches this.", "The match ends when a total reaches {}.", 1, 999),
    Number(
        "winning_tricks",
        "Taking this many tricks in one round wins the match.",
        "Taking {} or more tricks in one round wins the match.",
        9,
        MOST_TRICKS,
    ),
    Number(
        "max_rounds",
        "The most rounds in a match that ends on a condition.",
        "Otherwise the totals decide after {} round{s}.",
        1,
        MOST_ROUNDS,
    ),
    Switch(
        "partnership",
        "At the end, the other two win together if their combined total beats the top scorer's.",
    ),
    Number(
        "revoke_points",
        "What a revoke at a real table moves from the offender to the player most harmed.",
        "At a real table a revoke moves {} point{s} in favour of the player most harmed.",
        0,
        99,
        optional=False,
        default=1,
    ),
)

OPTIONS = {option.name: option for option in _ALL_OPTIONS}
DEFAULTS = {option.name: option.default for option in _ALL_OPTIONS}
