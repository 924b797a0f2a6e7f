"""Observations as numbers and choices as actions, for a network. docs/kit.md lists the layout.

A suit's cards are numbered with the gaps closed: slot 0 is the best that is still in play, whatever its rank.
The four suits have a block each, laid out alike, so that a network can share its weights among them.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from games.rules.cards import (
    CONTRACTS,
    DECK,
    DECK_ORDER,
    MISERE,
    NO_TRUMPS,
    RANKS,
    SUITS,
    Card,
    leftwards,
)
from games.rules.decisions import CARD_DECISIONS, DECISION_TYPES
from games.rules.observation import Observation
from games.rules.packs import FULL_PACK
from games.rules.ruleset import pack_of
from sgtmajor.kit.trails import kitty_takers

VERSION = 1
"""Trained networks depend on this layout, so never change it. Add another version instead."""

SLOTS = len(RANKS)
_TRICKS = FULL_PACK.hand_size
STOP = "stop"
"""The action that ends a gift before it reaches its maximum size."""
CALLS = (*CONTRACTS, *map(str, range(_TRICKS + 1)), "meez", "pass", STOP)
"""The actions that are not cards. They are numbered after the 52 card slots."""
ACTIONS = len(DECK) + len(CALLS)

_SCORINGS = ("difference", "made-bid", "penalty")
_EXCHANGES = ("none", "free", "highest", "highest-optional")
_KITTY_ORDERS = ("take-discard-trump", "trump-take-discard", "trump-discard-take")
_WIDEST_LEAD = 32

# Each field has a name, a length and a highest value. Seats count from the observer: itself, left, right.
SUIT_FIELDS = (
    ("hand", SLOTS, 1),
    ("unseen", SLOTS, 1),
    ("trick", 2 * SLOTS, 1),
    ("picked", SLOTS, 1),
    ("passed", 2 * SLOTS, 1),
    ("played", 3 * SLOTS, 1),
    ("played_count", 3, SLOTS),
    ("hand_count", 1, SLOTS),
    ("unseen_count", 1, SLOTS),
    ("void", 3, 1),
    ("trump", 1, 1),
    ("led", 1, 1),
    ("contract_left", 1, 1),
)
COMMON_FIELDS = (
    ("decision", len(DECISION_TYPES), 1),
    ("to", 3, 1),
    ("to_pick", 1, _TRICKS),
    ("dealer", 3, 1),
    ("kitty_taker", 3, 1),
    ("leader", 3, 1),
    ("targets", 3, _TRICKS),
    ("tricks_won", 3, _TRICKS),
    ("called", 3, 1),
    ("gifts", 3, _TRICKS),
    ("ahead_of", 2, 2 * _WIDEST_LEAD),
    ("contract", 2, 1),
    ("contracts_left", 2, 1),
    ("scoring", len(_SCORINGS), 1),
    ("exchange", len(_EXCHANGES), 1),
    ("kitty_order", len(_KITTY_ORDERS), 1),
)


def _starts(fields: Sequence[tuple[str, int, int]]) -> dict[str, int]:
    return {name: sum(length for _, length, _ in fields[:n]) for n, (name, _, _) in enumerate(fields)}


IN_SUIT, IN_COMMON = _starts(SUIT_FIELDS), _starts(COMMON_FIELDS)
"""Where each field starts within its block."""
SUIT_SIZE = sum(length for _, length, _ in SUIT_FIELDS)
HIGHEST = bytes(most for _, length, most in (*SUIT_FIELDS * 4, *COMMON_FIELDS) for _ in range(length))
"""The highest value of each feature. The lowest is 0."""
SIZE = len(HIGHEST)

_BLOCK = {suit: number * SUIT_SIZE for number, suit in enumerate(SUITS)}
_FIRST = {suit: number * SLOTS for number, suit in enumerate(SUITS)}
_PLAYED = {card: _BLOCK[card[1]] + IN_SUIT["played"] + RANKS.index(card[0]) for card in DECK}
_PLAYED_COUNT = {card: _BLOCK[card[1]] + IN_SUIT["played_count"] for card in DECK}
_AT = {name: 4 * SUIT_SIZE + start for name, start in IN_COMMON.items()}
_SETTINGS = {"scoring": _SCORINGS, "exchange": _EXCHANGES, "kitty_order": _KITTY_ORDERS}

# Each card's location is one byte, so a single `bytes.translate` can drop the played cards and flag those
# in one location. Training spends much of its time here.
_UNSEEN, _HELD, _PICKED, _ON_TABLE, _GONE = range(5)
_MARKING = [bytes(byte == place for byte in range(256)) for place in range(_GONE)]
_ALL_GONE = bytes([_GONE])


def check_rules(rules: Mapping[str, Any]) -> None:
    """Raise a ValueError if this version cannot express an observation's `rules`."""
    if pack_of(rules) is not FULL_PACK:
        raise ValueError(
            f"Version {VERSION} of the encoding cannot express the {rules['pack']} pack of three-two-five. "
            "It needs all 52 cards and a kitty."
        )


class Turn:
    """One seat's decision, made one action at a time. Choosing four cards takes four actions."""

    def __init__(self, observation: Observation) -> None:
        check_rules(observation["rules"])
        self.observation = observation
        self.picked: list[str] = []
        self._seat: int = observation["seat"]
        discards = observation["discards"]
        self._discards_are_out = not discards or kitty_takers(observation)[-1] == self._seat
        self._places = places = bytearray(len(DECK))
        for cards, place in (
            (observation["hand"], _HELD),
            (observation["trick"]["cards"], _ON_TABLE),
            (discards if self._discards_are_out else (), _GONE),
        ):
            for card in cards:
                places[DECK_ORDER[card]] = place
        for trick in observation["tricks"]:
            for card in trick["cards"]:
                places[DECK_ORDER[card]] = _GONE
        self._actions = self._legal_actions()

    @property
    def is_done(self) -> bool:
        """Return whether `picked` is the whole choice."""
        return not self._actions

    def actions(self) -> dict[int, str]:
        """Return the legal actions, each mapped to the option that it picks."""
        return self._actions.copy()

    def take(self, action: int) -> None:
        if action not in self._actions:
            raise ValueError(f"Action {action} is not legal here. These are: {sorted(self._actions)}.")
        if (option := self._actions[action]) == STOP:
            self._actions = {}
            return
        if option in DECK_ORDER:
            self._places[DECK_ORDER[option]] = _PICKED
        self.picked.append(option)
        self._actions = self._legal_actions()

    def features(self) -> bytearray:
        """Return `SIZE` small integers: a block for each suit, then the fields common to all."""
        features = bytearray(SIZE)
        self._describe_cards(features)
        self._describe_play(features)
        self._describe_seats(features)
        self._describe_round(features)
        return features

    def hidden_features(self, hands: Sequence[Sequence[Card]]) -> bytearray:
        """Return the opponents' cards by slot, for training a critic.

        Each suit has the left opponent's slots and then the right's.
        """
        sides = []
        for seat in leftwards(self._seat)[1:]:
            sides.append(places := self._places.replace(bytes([_HELD]), bytes([_UNSEEN])))
            for card in hands[seat]:
                places[DECK_ORDER[card]] = _HELD
        planes = [_slots(places, first, _HELD) for first in _FIRST.values() for places in sides]
        return bytearray().join(planes)

    def _slot(self, card: Card) -> int:
        first, number = _FIRST[card[1]], DECK_ORDER[card]
        return number - first - self._places.count(_GONE, first, number)

    def _legal_actions(self) -> dict[int, str]:
        decision, picked = self.observation["decision"], self.picked
        if not decision or len(picked) == decision["max"]:
            return {}
        if decision["type"] not in CARD_DECISIONS:
            return {len(DECK) + CALLS.index(option): option for option in decision["options"]}
        actions = {
            _FIRST[card[1]] + self._slot(card): card for card in decision["options"] if card not in picked
        }
        if len(picked) >= decision["min"]:
            actions[ACTIONS - 1] = STOP
        return actions

    def _describe_cards(self, features: bytearray) -> None:
        places, fields = self._places, [(IN_SUIT["hand"], _HELD), (IN_SUIT["unseen"], _UNSEEN)]
        if self.picked:
            fields.append((IN_SUIT["picked"], _PICKED))
        for suit, block in _BLOCK.items():
            first = _FIRST[suit]
            for start, place in fields:
                features[block + start : block + start + SLOTS] = _slots(places, first, place)
            features[block + IN_SUIT["hand_count"]] = places.count(_HELD, first, first + SLOTS)
            features[block + IN_SUIT["unseen_count"]] = places.count(_UNSEEN, first, first + SLOTS)
        for seat, cards in self._passed():
            for card in cards:
                if seat != self._seat and places[DECK_ORDER[card]] == _UNSEEN:
                    self._mark(features, "passed", card, seat)

    def _mark(self, features: bytearray, field: str, card: Card, seat: int) -> None:
        """Set a card's slot in a field that has the left player's slots and then the right's."""
        side = (seat - self._seat) % 3 - 1
        features[_BLOCK[card[1]] + IN_SUIT[field] + side * SLOTS + self._slot(card)] = 1

    def _passed(self) -> Iterator[tuple[int, list[Card]]]:
        """Yield each seat with the cards last seen going to it. It may have passed them on since."""
        observation = self.observation
        for exchange in observation["exchanges"]:
            yield exchange["to"], exchange["given"] if exchange["from"] == self._seat else []
            yield exchange["from"], exchange["returned"] or []
        yield observation["kitty_taker"], observation["shown"]
        if not self._discards_are_out:
            takers = kitty_takers(observation)
            yield from ((seat, observation["discards"]) for seat in takers[takers.index(self._seat) + 1 :])

    def _describe_play(self, features: bytearray) -> None:
        trick, void = self.observation["trick"], IN_SUIT["void"]
        for each in (*self.observation["tricks"], trick):
            cards, who = each["cards"], (each["leader"] - self._seat) % 3
            for card in cards:
                features[_PLAYED[card] + who * SLOTS] = 1
                features[_PLAYED_COUNT[card] + who] += 1
                if card[1] != cards[0][1]:
                    features[_BLOCK[cards[0][1]] + void + who] = 1
                who = (who + 1) % 3
        for seat, card in enumerate(trick["cards"], start=trick["leader"]):
            if seat % 3 != self._seat:
                self._mark(features, "trick", card, seat)
        if trick["cards"]:
            features[_BLOCK[trick["cards"][0][1]] + IN_SUIT["led"]] = 1

    def _describe_seats(self, features: bytearray) -> None:
        observation, seat = self.observation, self._seat
        features[_AT["dealer"] + (observation["dealer"] - seat) % 3] = 1
        features[_AT["kitty_taker"] + (observation["kitty_taker"] - seat) % 3] = 1
        features[_AT["leader"] + (observation["trick"]["leader"] - seat) % 3] = 1
        for who, other in enumerate(leftwards(seat)):
            features[_AT["targets"] + who] = observation["targets"][other]
            features[_AT["tricks_won"] + who] = observation["tricks_won"][other]
            if observation["bids"][other] is not None or observation["meez"][other] is not None:
                features[_AT["called"] + who] = 1
            if who:
                lead = observation["totals"][seat] - observation["totals"][other]
                features[_AT["ahead_of"] + who - 1] = max(0, min(_WIDEST_LEAD + lead, 2 * _WIDEST_LEAD))
        for exchange in observation["exchanges"]:
            features[_AT["gifts"] + (exchange["from"] - seat) % 3] += exchange["count"]

    def _describe_round(self, features: bytearray) -> None:
        observation, rules = self.observation, self.observation["rules"]
        if decision := observation["decision"]:
            features[_AT["decision"] + DECISION_TYPES.index(decision["type"])] = 1
            features[_AT["to_pick"]] = decision["max"] - len(self.picked)
            if "to" in decision:
                features[_AT["to"] + (decision["to"] - self._seat) % 3] = 1
        if observation["trump"]:
            features[_contract_at(observation["trump"], "trump", "contract")] = 1
        for contract in observation["contracts_left"][self._seat]:
            features[_contract_at(contract, "contract_left", "contracts_left")] = 1
        for option, values in _SETTINGS.items():
            if rules[option] in values:  # A value newer than this version leaves them all at 0.
                features[_AT[option] + values.index(rules[option])] = 1


def _slots(places: bytearray, first: int, place: int) -> bytearray:
    """Return a suit's slots, with 1 for each card that is in `place`. The suit starts at `first`."""
    return places[first : first + SLOTS].translate(_MARKING[place], _ALL_GONE).ljust(SLOTS, b"\0")


def _contract_at(contract: str, in_suit: str, in_common: str) -> int:
    if contract in SUITS:
        return _BLOCK[contract] + IN_SUIT[in_suit]
    return _AT[in_common] + (NO_TRUMPS, MISERE).index(contract)


def steps(observation: Observation, choice: Sequence[str]) -> Iterator[tuple[bytearray, int]]:
    """Yield the features and the action for each step of a choice, as examples to imitate."""
    turn = Turn(observation)
    for option in (*choice, STOP):
        if not turn.is_done:
            actions = {each: action for action, each in turn.actions().items()}
            if option not in actions:
                raise ValueError(f"{list(choice)} is not a legal choice here.")
            yield turn.features(), actions[option]
            turn.take(actions[option])
