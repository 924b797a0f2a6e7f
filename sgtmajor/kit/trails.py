"""Where the cards that a seat saw before the play can have gone.

A card that the seat passed, discarded or was shown is followed through the moves that the seat did not see. A
trail is one way that the card may have gone: its final place, and the unseen moves that took it there. The
moves are kept because each can carry only so many cards.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from games.rules.cards import DECK, RANK, SEATS, SUITS, Card, in_order
from games.rules.kitty import SECOND_PLACE_CARDS
from games.rules.observation import Observation
from games.rules.ruleset import Rules, pack_of
from games.rules.scorecard import RoundResult, Scorecard

OUT = 3
"""The place of the cards that take no part in the play. Places 0 to 2 are the seats."""
_KITTY = 4


class Passage(NamedTuple):
    """An unseen move of at most `room` cards.

    If `source` is `destination`, it stands for the cards that stay.
    """

    source: int
    destination: int
    room: int


class Trail(NamedTuple):
    place: int
    passages: frozenset[Passage] = frozenset()


Trails = dict[Card, set[Trail]]
"""The possible trails of each card. A card that is not listed may be anywhere."""


def kitty_takers(observation: Observation) -> list[int]:
    """Return the seat that takes the kitty, or all three in order when a ranked kitty goes round."""
    if observation["rules"]["kitty"] != "ranked":
        return [observation["kitty_taker"]]
    results = [
        RoundResult(past["dealer"], past["trump"], past["targets"], past["tricks_won"], past["scores"])
        for past in observation["history"]
    ]
    first_dealer = (observation["dealer"] - len(results)) % 3
    return Scorecard(Rules.restore(observation["rules"]), first_dealer, results).kitty_takers()


def possible_trails(observation: Observation) -> Iterator[Trails]:
    """Yield the cards' trails at the first lead.

    There is one set for each way that the exchange may have gone, and the likeliest comes first.
    """
    pack, is_pulled = pack_of(observation["rules"]), observation["rules"]["exchange"] == "pull"
    for trails in [_after_pulls(observation)] if is_pulled else _after_exchange(observation):
        if pack.kitty_size:
            _use_kitty(trails, observation)
        yield {card: ways for card, ways in trails.items() if card in pack.cards}


def _after_pulls(observation: Observation) -> Trails:
    trails: Trails = {}
    for exchange in observation["exchanges"]:
        debtor, puller = exchange["from"], exchange["to"]
        if observation["seat"] in (debtor, puller):
            for pulled, returned in zip(exchange["given"], exchange["returned"], strict=True):
                _put(trails, [pulled], puller)
                _put(trails, [returned], debtor)
        else:
            _move(trails, Passage(debtor, puller, exchange["count"]))
            _move(trails, Passage(puller, debtor, exchange["count"]))
    return trails


def _after_exchange(observation: Observation) -> Iterator[Trails]:
    seat, kind, exchanges = observation["seat"], observation["rules"]["exchange"], observation["exchanges"]
    trails: Trails = {}
    # Follow this seat's gifts first. All gifts arrive before any return, so a return to the third seat may
    # include them.
    if kind == "free":
        exchanges = sorted(exchanges, key=lambda exchange: exchange["from"] != seat)
    for exchange in exchanges:
        giver, receiver = exchange["from"], exchange["to"]
        if seat == giver:
            _put(trails, exchange["given"], receiver)
            if kind != "free":
                _rule_out(trails, _above(_forced_returns(observation, exchange)), receiver, seat)
        if seat in (giver, receiver):
            _put(trails, exchange["returned"], giver)
        elif kind != "highest":
            _move(trails, Passage(receiver, giver, exchange["count"]))
        elif held := in_order(card for card in trails if trails[card] == {Trail(receiver)}):
            # The receiver holds this seat's gifts only if this seat traded first, so no trade follows this
            # one.
            for lost in _highest_cards(held, exchange["count"]):
                outcome = trails.copy()
                _rule_out(outcome, _above(lost), receiver, seat)
                _put(outcome, lost, giver)
                yield outcome
            return
    yield trails


def _forced_returns(observation: Observation, exchange: Mapping[str, Any]) -> list[Card]:
    owed = Counter(card[1] for card in exchange["given"])
    if observation["rules"]["exchange"] == "highest-optional":
        del owed[observation["trump"]]
    returned = in_order(exchange["returned"])
    return [card for suit in owed for card in [each for each in returned if each[1] == suit][: owed[suit]]]


def _highest_cards(held: Sequence[Card], most: int) -> Iterator[list[Card]]:
    """Yield each set of cards that forced returns could take from `held`, smallest first."""
    suits = [[card for card in held if card[1] == suit] for suit in SUITS]
    for counts in sorted(product(*(range(len(cards) + 1) for cards in suits)), key=sum):
        if sum(counts) <= most:
            yield [card for cards, count in zip(suits, counts, strict=True) for card in cards[:count]]


def _above(cards: Sequence[Card]) -> list[Card]:
    return [each for each in DECK if any(each[1] == card[1] and RANK[each] > RANK[card] for card in cards)]


def _use_kitty(trails: Trails, observation: Observation) -> None:
    seat, rules = observation["seat"], observation["rules"]
    pack = pack_of(rules)
    first, *later = kitty_takers(observation)

    def discard(by: int, to: int, count: int, *, then_draws: bool) -> None:
        if by == seat:
            _put(trails, observation["discards"], to)
        else:
            _move(trails, Passage(by, to, count), kept=pack.hand_size - count if then_draws else None)

    _rule_out(trails, _would_be_shown(trails, observation), _KITTY, seat)
    _put(trails, observation["shown"], _KITTY)
    discards_first = not later and rules["kitty_order"].endswith("take")
    if discards_first:
        discard(first, OUT, pack.kitty_size, then_draws=True)
    _move(trails, Passage(_KITTY, first, pack.kitty_size), kept=0)
    if not discards_first:
        discard(first, _KITTY if later else OUT, pack.kitty_size, then_draws=False)
    if later:
        second, third = later
        # Each discards before drawing, and the third draws what the second put down.
        discard(third, OUT, pack.kitty_size, then_draws=True)
        discard(second, third, SECOND_PLACE_CARDS, then_draws=True)
        _move(trails, Passage(_KITTY, second, SECOND_PLACE_CARDS), kept=pack.kitty_size - SECOND_PLACE_CARDS)
        _move(trails, Passage(_KITTY, third, pack.kitty_size), kept=0)


def _would_be_shown(trails: Trails, observation: Observation) -> list[Card]:
    """Return the cards that the seat would have been shown, had they been in the kitty."""
    if observation["rules"]["kitty"] == "chooser":
        return list(trails)
    if observation["rules"]["exchange"] != "highest":
        return []
    trade = observation["seat"], observation["kitty_taker"]
    trades = [each for each in observation["exchanges"] if (each["from"], each["to"]) == trade]
    return _above([card for each in trades for card in each["returned"]])


def _put(trails: Trails, cards: Iterable[Card], place: int) -> None:
    trails.update({card: {Trail(place)} for card in cards})


def _rule_out(trails: Trails, cards: Iterable[Card], place: int, seat: int) -> None:
    anywhere = {Trail(each) for each in (*SEATS, _KITTY) if each != seat}
    for card in cards:
        trails[card] = {trail for trail in trails.get(card, anywhere) if trail.place != place}


def _move(trails: Trails, passage: Passage, kept: int | None = None) -> None:
    """Extend the trails so that any card at the source may have taken the passage.

    If `kept` is given, at most that many cards stay behind.
    """
    staying = [] if kept is None else [Passage(passage.source, passage.source, kept)]
    for card, before in trails.items():
        after = {trail for trail in before if kept is None or trail.place != passage.source}
        after |= {
            Trail(way.destination, trail.passages | {way})
            for trail in before
            for way in (passage, *staying)
            if trail.place == passage.source and way.room
        }
        trails[card] = after
