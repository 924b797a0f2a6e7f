"""Observations as numbers and choices as actions, for a network. docs/kit.md lists the layout.

A suit's cards are numbered with the gaps closed: slot 0 is the best that is still in play, whatever its rank.
The four suits have a block each, laid out alike, so that a network can share its weights among them.
"""

from collections.abc import Iterable, Iterator, Sequence

from games.rules.calls import BIDS
from games.rules.cards import CONTRACTS, DECK, HAND_SIZE, MISERE, NO_TRUMPS, RANKS, SUITS, Card, leftwards
from games.rules.decisions import CARD_DECISIONS, DECISION_TYPES
from games.rules.observation import Observation
from sgtmajor.kit.trails import kitty_takers

VERSION = 1
"""A trained network depends on every number here. Another layout would be another version, beside this."""

SLOTS = len(RANKS)
STOP = "stop"
"""Ends a gift that could have had more cards."""
CALLS = (*CONTRACTS, *BIDS, "meez", "pass", STOP)
"""The actions after the cards', which are `SLOTS` for each suit."""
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
    ("to_pick", 1, HAND_SIZE),
    ("dealer", 3, 1),
    ("kitty_taker", 3, 1),
    ("leader", 3, 1),
    ("targets", 3, HAND_SIZE),
    ("tricks_won", 3, HAND_SIZE),
    ("called", 3, 1),
    ("gifts", 3, HAND_SIZE),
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
_SUIT_CARDS = {suit: [card for card in DECK if card[1] == suit] for suit in SUITS}
_PLAYED = {card: _BLOCK[card[1]] + IN_SUIT["played"] + RANKS.index(card[0]) for card in DECK}
_PLAYED_COUNT = {card: _BLOCK[card[1]] + IN_SUIT["played_count"] for card in DECK}


class Turn:
    """One seat's decision, made an action at a time: a choice of four cards takes four."""

    def __init__(self, observation: Observation) -> None:
        self.observation = observation
        self.picked: list[str] = []
        self._stopped = False
        self._seat: int = observation["seat"]
        discards = observation["discards"]
        self._discards_are_out = not discards or kitty_takers(observation)[-1] == self._seat
        gone = {card for trick in observation["tricks"] for card in trick["cards"]}
        gone.update(discards if self._discards_are_out else ())
        self._live = [[card for card in _SUIT_CARDS[suit] if card not in gone] for suit in SUITS]
        self._slot = {card: slot for cards in self._live for slot, card in enumerate(cards)}

    @property
    def is_done(self) -> bool:
        """Whether `picked` is the whole choice."""
        decision = self.observation["decision"]
        return not decision or self._stopped or len(self.picked) == decision["max"]

    def actions(self) -> dict[int, str]:
        """The legal actions, each with the option that it picks."""
        if self.is_done:
            return {}
        decision = self.observation["decision"]
        options = [option for option in decision["options"] if option not in self.picked]
        if decision["type"] not in CARD_DECISIONS:
            return {len(DECK) + CALLS.index(option): option for option in options}
        actions = {SUITS.index(card[1]) * SLOTS + self._slot[card]: card for card in options}
        if len(self.picked) >= decision["min"]:
            actions[ACTIONS - 1] = STOP
        return actions

    def take(self, action: int) -> None:
        actions = self.actions()
        if action not in actions:
            raise ValueError(f"Action {action} is not legal here. These are: {sorted(actions)}.")
        if actions[action] == STOP:
            self._stopped = True
        else:
            self.picked.append(actions[action])

    def features(self) -> bytearray:
        """`SIZE` small whole numbers: a block for each suit, then what is common to all."""
        features = bytearray(SIZE)
        self._describe_cards(features)
        self._describe_play(features)
        self._describe_table(features)
        return features

    def hidden_features(self, hands: Sequence[Sequence[Card]]) -> bytearray:
        """For a critic that sees all: for each suit, the slots that left holds, then right's."""
        features = bytearray(2 * len(DECK))
        for side, seat in enumerate(leftwards(self._seat)[1:]):
            for card in hands[seat]:
                features[(2 * SUITS.index(card[1]) + side) * SLOTS + self._slot[card]] = 1
        return features

    def _mark(self, features: bytearray, field: str, cards: Iterable[Card], plane: int = 0) -> None:
        start, slot = IN_SUIT[field] + plane * SLOTS, self._slot
        for card in cards:
            if card in slot:
                features[_BLOCK[card[1]] + start + slot[card]] = 1

    def _describe_cards(self, features: bytearray) -> None:
        observation, hand, unseen = self.observation, IN_SUIT["hand"], IN_SUIT["unseen"]
        held, on_table = set(observation["hand"]), observation["trick"]["cards"]
        seen, picked = held.union(on_table), held.intersection(self.picked)
        held -= picked
        for block, cards in zip(_BLOCK.values(), self._live, strict=True):
            for field, count, marks in (
                (hand, "hand_count", bytes(map(held.__contains__, cards))),
                (unseen, "unseen_count", bytes([card not in seen for card in cards])),
            ):
                features[block + field : block + field + len(cards)] = marks
                features[block + IN_SUIT[count]] = sum(marks)
        self._mark(features, "picked", picked)
        for seat, cards in self._passed():
            if seat != self._seat:
                self._mark(features, "passed", set(cards) - seen, (seat - self._seat) % 3 - 1)

    def _passed(self) -> Iterator[tuple[int, list[Card]]]:
        """Cards last seen on their way to a seat, which may have parted with them since."""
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
        for who, card in zip(leftwards(trick["leader"] - self._seat), trick["cards"], strict=False):
            if who:
                self._mark(features, "trick", [card], who - 1)
        if trick["cards"]:
            features[_BLOCK[trick["cards"][0][1]] + IN_SUIT["led"]] = 1

    def _describe_table(self, features: bytearray) -> None:
        observation, seat, common = self.observation, self._seat, 4 * SUIT_SIZE
        rules, decision = observation["rules"], observation["decision"]

        def put(field: str, index: int, value: int = 1) -> None:
            features[common + IN_COMMON[field] + index] = value

        if decision:
            put("decision", DECISION_TYPES.index(decision["type"]))
            put("to_pick", 0, decision["max"] - len(self.picked))
            if "to" in decision:
                put("to", (decision["to"] - seat) % 3)
        put("dealer", (observation["dealer"] - seat) % 3)
        put("kitty_taker", (observation["kitty_taker"] - seat) % 3)
        put("leader", (observation["trick"]["leader"] - seat) % 3)
        for who, other in enumerate(leftwards(seat)):
            put("targets", who, observation["targets"][other])
            put("tricks_won", who, observation["tricks_won"][other])
            if observation["bids"][other] is not None or observation["meez"][other] is not None:
                put("called", who)
            if who:
                lead = observation["totals"][seat] - observation["totals"][other]
                put("ahead_of", who - 1, _WIDEST_LEAD + max(-_WIDEST_LEAD, min(lead, _WIDEST_LEAD)))
        for exchange in observation["exchanges"]:
            features[common + IN_COMMON["gifts"] + (exchange["from"] - seat) % 3] += exchange["count"]
        for contracts, in_suit, in_common in (
            ([observation["trump"]], "trump", "contract"),
            (observation["contracts_left"][seat], "contract_left", "contracts_left"),
        ):
            for contract in contracts:
                if contract in _BLOCK:
                    features[_BLOCK[contract] + IN_SUIT[in_suit]] = 1
                elif contract:
                    put(in_common, (NO_TRUMPS, MISERE).index(contract))
        for option, values in (
            ("scoring", _SCORINGS),
            ("exchange", _EXCHANGES),
            ("kitty_order", _KITTY_ORDERS),
        ):
            if rules[option] in values:  # A value newer than this version leaves them all at 0.
                put(option, values.index(rules[option]))


def steps(observation: Observation, choice: Sequence[str]) -> Iterator[tuple[bytearray, int]]:
    """The features before each action of a choice that was made, with that action: examples to imitate."""
    turn = Turn(observation)
    for option in (*choice, STOP):
        if not turn.is_done:
            actions = {each: action for action, each in turn.actions().items()}
            if option not in actions:
                raise ValueError(f"{list(choice)} is not a legal choice here.")
            yield turn.features(), actions[option]
            turn.take(actions[option])
