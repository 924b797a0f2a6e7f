"""A preset and its overrides, resolved into rules that can be played."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, Self

from games.rules.cards import CONTRACTS, Card
from games.rules.duties import Duties
from games.rules.errors import OptionError, quote
from games.rules.options import DEFAULTS, MOST_ROUNDS, OPTIONS
from games.rules.packs import PACKS, Pack
from games.rules.presets import DEFAULT_PRESET, PRESETS

CONDITIONS = ("play_to", "winning_tricks")
CONTRACT_ROUNDS = 3 * len(CONTRACTS)
PARTNERSHIP_ROUNDS = 9
_CARDS_SEEN_BEFORE_CONTRACT = 6
_CARDS_SEEN_WITHOUT_KITTY = 5


@dataclass(frozen=True)
class Rules:
    """Every option in force. Make one with `resolve`, or with `restore` from stored options."""

    preset: str
    targets: tuple[int, ...] | str
    contracts: bool
    exchange: str
    kitty: str
    kitty_order: str
    meez: bool
    scoring: str
    rounds: int | None
    play_to: int | None
    winning_tricks: int | None
    max_rounds: int | None
    partnership: bool
    revoke_points: int
    pack: str
    pull_keep: int
    forgive_every: int | None
    leader: str
    must_beat: str
    must_trump: bool
    must_undertrump: bool

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        """Rebuild rules from their own `document`, unchecked. Options added since take their defaults."""
        options = {**DEFAULTS, **document}
        targets = options["targets"]
        return cls(**{**options, "targets": targets if targets == "bid" else tuple(targets)})

    @cached_property
    def document(self) -> dict[str, Any]:
        """The rules as JSON. It is shared, so copy it before changing it."""
        options = {name: getattr(self, name) for name in OPTIONS}
        return {"preset": self.preset, **options, "targets": "bid" if self.bidding else list(self.targets)}

    @property
    def overrides(self) -> dict[str, Any]:
        """Return the options that differ from the preset's."""
        usual = resolve({"preset": self.preset}).document
        return {name: value for name, value in self.document.items() if value != usual[name]}

    @property
    def bidding(self) -> bool:
        return self.targets == "bid"

    @property
    def hand_size(self) -> int:
        """Return the cards in each hand, which is also the number of tricks in a round."""
        return PACKS[self.pack].hand_size

    @property
    def kitty_size(self) -> int:
        return PACKS[self.pack].kitty_size

    @property
    def cards(self) -> tuple[Card, ...]:
        return PACKS[self.pack].cards

    @property
    def cards_before_trumps(self) -> int | None:
        """Return how many cards each seat sees until trumps are named, or None if it sees its whole hand."""
        if self.contracts:
            return _CARDS_SEEN_BEFORE_CONTRACT
        return _CARDS_SEEN_WITHOUT_KITTY if self.kitty == "none" else None

    @cached_property
    def duties(self) -> Duties | None:
        """The duties in play, or None if following suit is the only one."""
        if self.must_beat == "never" and not self.must_trump:
            return None
        return Duties(self.must_beat, self.must_trump, self.must_undertrump)

    @property
    def position_targets(self) -> tuple[int, ...]:
        """Return the dealer's, left's and right's targets before any call.

        With bidding, these are the preset's targets, or the pack's if the preset's do not fit the pack.
        """
        if not isinstance(self.targets, str):
            return self.targets
        preset_targets: tuple[int, ...] = PRESETS[self.preset].options["targets"]
        return preset_targets if sum(preset_targets) == self.hand_size else PACKS[self.pack].targets

    @property
    def sign(self) -> int:
        """Return 1 if higher scores are better, and -1 if lower ones are."""
        return -1 if self.scoring == "penalty" else 1

    @property
    def round_limit(self) -> int:
        return self.rounds or self.max_rounds or MOST_ROUNDS

    def describe(self) -> list[str]:
        """Return the rules in plain English, one item for each option that affects play."""
        applies = {
            "kitty_order": self.kitty != "none",
            "pull_keep": self.exchange == "pull" and self.pull_keep > 0,
            "forgive_every": self.exchange != "none",
        }
        names = [name for name in OPTIONS if applies.get(name, True)]
        return [sentence for name in names if (sentence := OPTIONS[name].sentence(getattr(self, name)))]


def pack_of(document: Mapping[str, Any]) -> Pack:
    """Return the pack of an observation's `rules`. It is quicker than restoring them."""
    return PACKS[document.get("pack", DEFAULTS["pack"])]


def resolve(requested: object = None) -> Rules:
    """Check `{"preset": ..., option: value, ...}` and fill in the rest from the preset."""
    if requested is None:
        requested = {}
    if not isinstance(requested, Mapping):
        raise OptionError('Rules are an object such as {"preset": "standard", "rounds": 3}.', option="preset")
    preset = requested.get("preset", DEFAULT_PRESET)
    if not isinstance(preset, str) or preset not in PRESETS:
        raise _unknown("preset", preset, PRESETS, option="preset")
    given = {}
    for name, value in requested.items():
        if name in OPTIONS:
            given[name] = OPTIONS[name].clean(value)
        elif name != "preset":
            raise _unknown("option", name, OPTIONS, option=quote(name).strip("'"))
    rules = Rules(preset=preset, **_with_ending(PRESETS[preset].options, given))
    for first, second, reason in _clashes(rules):
        settings = [f"{name} ({quote(rules.document[name])})" for name in (first, second)]
        message = f"{' clashes with '.join(settings)}: {reason}."
        raise OptionError(message, option=first if first in given else second, code="option_clash")
    return rules


def _unknown(kind: str, name: object, known: Iterable[str], *, option: str) -> OptionError:
    near = get_close_matches(name[:40], list(known), n=1) if isinstance(name, str) else []
    advice = f"Did you mean {near[0]}?" if near else f"The {kind}s are {', '.join(known)}."
    return OptionError(f"There is no {kind} {quote(name)}. {advice}", option=option, code=f"unknown_{kind}")


def _with_ending(preset: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """Return the preset's options with the overrides applied.

    Giving `rounds` drops the preset's end conditions, and giving an end condition drops its `rounds`.
    """
    options = DEFAULTS | preset
    if given.get("rounds"):
        options.update(dict.fromkeys(CONDITIONS))
    if any(given.get(condition) for condition in CONDITIONS):
        options["rounds"] = None
    options.update(given)
    if not any(options[ending] for ending in ("rounds", *CONDITIONS)):
        raise OptionError("A match needs an ending: give rounds, play_to or winning_tricks.", option="rounds")
    if options["rounds"] is None and options["max_rounds"] is None:
        options["max_rounds"] = CONTRACT_ROUNDS if options["contracts"] else MOST_ROUNDS
    return options


def _clashes(rules: Rules) -> Iterator[tuple[str, str, str]]:
    yield from _pack_clashes(rules)
    if rules.must_undertrump and not rules.must_trump:
        yield "must_undertrump", "must_trump", "a duty to undertrump needs the duty to trump"
    length = "rounds" if rules.rounds else "max_rounds"
    for ending in (*CONDITIONS, "max_rounds"):
        if rules.rounds and getattr(rules, ending):
            yield ending, "rounds", "a match has a fixed length or ends on a condition, not both"
    if rules.meez and rules.scoring != "penalty":
        yield "meez", "scoring", "Meez needs penalty scoring"
    if rules.scoring == "made-bid" and not rules.bidding:
        yield "scoring", "targets", 'made-bid scoring needs targets "bid"'
    if rules.partnership and rules.scoring == "penalty":
        yield "partnership", "scoring", "two penalty totals can never beat the lowest one"
    if rules.partnership and rules.round_limit < PARTNERSHIP_ROUNDS:
        yield "partnership", length, f"the reckoning needs {PARTNERSHIP_ROUNDS} rounds or more"
    if rules.contracts != (rules.kitty == "chooser"):
        yield "kitty", "contracts", 'with contracts the kitty goes to the "chooser", and only then'
    if rules.contracts:
        if rules.kitty_order == "take-discard-trump":
            yield "kitty_order", "contracts", "the contract is picked before the kitty is seen"
        if rules.scoring != "difference":
            yield "scoring", "contracts", "misère has a scoring of its own"
        if rules.bidding:
            yield "targets", "contracts", "the contract sets the targets"
        if rules.round_limit > CONTRACT_ROUNDS:
            yield length, "contracts", f"the contracts run out after {CONTRACT_ROUNDS} rounds"
    elif rules.exchange == "highest-optional":
        yield "exchange", "contracts", "this exchange needs trumps to be named before it, as contracts are"


def _pack_clashes(rules: Rules) -> Iterator[tuple[str, str, str]]:
    if sum(rules.position_targets) != rules.hand_size:
        yield "targets", "pack", f"the targets must total {rules.hand_size}, the tricks in a round"
    if rules.winning_tricks and rules.winning_tricks > rules.hand_size:
        yield "winning_tricks", "pack", f"a round has only {rules.hand_size} tricks"
    if rules.kitty_size and rules.kitty == "none":
        yield "kitty", "pack", "this pack leaves cards over, and someone must take them"
    if not rules.kitty_size and rules.kitty != "none":
        yield "kitty", "pack", 'this pack leaves no cards over, so the kitty must be "none"'
    if rules.exchange == "pull" and rules.kitty != "none":
        yield "exchange", "kitty", "cards are pulled only where there is no kitty"
