"""Dealing the cards that a seat cannot see, so that they fit all that it has seen."""

import json
from collections import Counter
from functools import cache, lru_cache
from math import comb
from random import Random
from typing import NamedTuple

from games.rules.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Card, in_order, leftwards
from games.rules.observation import Observation
from games.rules.ruleset import Rules
from sgtmajor.kit.state import State
from sgtmajor.kit.trails import OUT, Passage, Trail, Trails, possible_trails

_FIELDS_READ = (
    *("seat", "rules", "history", "dealer", "kitty_taker", "trump", "targets", "tricks_won"),
    *("hand", "discards", "shown", "exchanges", "tricks", "trick"),
)
_PLACES = (*SEATS, OUT)


def guess(observation: Observation, rng: Random) -> State:
    """Return a State for the card to be played, with the unseen cards dealt at random where they fit.

    Calls after the first with one observation are quick, so call it in a loop.
    """
    decision = observation.get("decision")
    if not decision or decision["type"] != "play":
        asked = f"is a {decision['type']} decision" if decision else "has no decision"
        raise ValueError(f"guess needs a card to play, and this {asked}. Before the play, make a kit.State.")
    return _deals_for(json.dumps([observation[field] for field in _FIELDS_READ])).draw(rng)


class _Fork(NamedTuple):
    """A node in the tree of deals, with a branch for each place that the next card can go to."""

    ways: int
    branches: list[tuple[int, "_Fork"]]
    room: tuple[int, ...]


class _Deals:
    """The deals that fit an observation, counted so that one can be drawn uniformly."""

    def __init__(self, observation: Observation, trails: Trails) -> None:
        self._seat, self._hand = observation["seat"], in_order(observation["hand"])
        self._position = _position(observation)
        self._played, voids = _plays(observation)
        hidden = [card for card in DECK if card not in self._hand and self._played.get(card) != self._seat]
        others = [place for place in _PLACES if place != self._seat]
        anywhere = {Trail(place) for place in others}
        room = [0 if place == self._seat else KITTY_SIZE if place == OUT else HAND_SIZE for place in _PLACES]
        self._bound: dict[Card, set[Trail]] = {}
        self._free: list[Card] = []
        for card in hidden:
            if card in self._played:
                places = [self._played[card]]
            else:
                places = [place for place in others if (place, card[1]) not in voids]
            if card in trails or (card not in self._played and places != others):
                self._bound[card] = {trail for trail in trails.get(card, anywhere) if trail.place in places}
            elif card in self._played:
                room[self._played[card]] -= 1
            else:
                self._free.append(card)
        self._start = _count(list(self._bound.values()), room)

    def __bool__(self) -> bool:
        return self._start.ways > 0

    def draw(self, rng: Random) -> State:
        held: list[list[Card]] = [[] for _ in _PLACES]
        fork, number = self._start, rng.randrange(self._start.ways)
        for card in self._bound:
            for place, after in fork.branches:
                if number < after.ways:
                    if card not in self._played:
                        held[place].append(card)
                    fork = after
                    break
                number -= after.ways
        free = sorted(self._free, key=lambda card: rng.random())
        for seat in SEATS:
            held[seat] += free[: fork.room[seat]]
            del free[: fork.room[seat]]
        hands = [self._hand[:] if seat == self._seat else in_order(held[seat]) for seat in SEATS]
        return self._position._with_hands(hands)


@lru_cache(maxsize=4)
def _deals_for(fields: str) -> _Deals:
    observation = dict(zip(_FIELDS_READ, json.loads(fields), strict=True))
    for trails in possible_trails(observation):
        if deals := _Deals(observation, trails):
            return deals
    raise ValueError("No deal fits this observation.")


def _position(observation: Observation) -> State:
    """Return the observation's State, with empty hands."""
    state = State(
        [[], [], []],
        observation["trump"],
        rules=Rules.restore(observation["rules"]),
        targets=observation["targets"],
        leader=observation["trick"]["leader"],
        tricks_won=observation["tricks_won"],
    )
    state.trick = observation["trick"]["cards"]
    return state


def _plays(observation: Observation) -> tuple[dict[Card, int], set[tuple[int, str]]]:
    """Return who played each card, and the (seat, suit) pairs in which a seat failed to follow."""
    played, voids = {}, set()
    for trick in (*observation["tricks"], observation["trick"]):
        for seat, card in zip(leftwards(trick["leader"]), trick["cards"], strict=False):
            played[card] = seat
            if card[1] != (suit_led := trick["cards"][0][1]):
                voids.add((seat, suit_led))
    return played, voids


def _count(cards: list[set[Trail]], room: list[int]) -> _Fork:
    """Count the ways to give each card one of its trails. Unconstrained cards fill the remaining room."""
    demand = Counter(each for trails in cards for each in {way for t in trails for way in t.passages})
    tight = sorted(passage for passage, count in demand.items() if count > passage.room)
    routes = [_routes(trails, tight) for trails in cards]

    @cache
    def fork(placed: int, room: tuple[int, ...]) -> _Fork:
        if placed == len(routes):
            ways, left = 1, 0
            for place in _PLACES:
                left += room[place]
                ways *= comb(left, room[place])
            return _Fork(ways, [], room)
        branches = []
        for route in routes[placed]:
            after = list(room)
            for used in route:
                after[used] -= 1
            if min(after) >= 0:
                branches.append((route[0], fork(placed + 1, tuple(after))))
        return _Fork(sum(after.ways for _, after in branches), branches, room)

    if min(room) < 0:
        return _Fork(0, [], ())
    return fork(0, (*room, *(passage.room for passage in tight)))


def _routes(trails: set[Trail], tight: list[Passage]) -> list[tuple[int, ...]]:
    """Return the counters in `room` that each trail uses: its place, then any tight passages.

    A passage is tight if more cards could take it than it can hold. Their counters follow the places'.
    """
    routes = {
        (trail.place, *(len(_PLACES) + n for n, passage in enumerate(tight) if passage in trail.passages))
        for trail in trails
    }
    return sorted(route for route in routes if not any(set(other) < set(route) for other in routes))
