"""Dealing the cards that a seat cannot see, so that they fit all that it has seen."""

import json
from collections import Counter
from functools import cache, lru_cache
from math import comb
from random import Random
from typing import NamedTuple

from games.rules.cards import SEATS, Card, in_order, leftwards
from games.rules.observation import Observation
from games.rules.ruleset import Rules
from games.rules.tricks import cards_ruled_out
from sgtmajor.kit.state import State
from sgtmajor.kit.trails import OUT, Passage, Trail, Trails, possible_trails

_FIELDS_READ = (
    *("seat", "rules", "history", "dealer", "kitty_taker", "trump", "targets", "tricks_won"),
    *("hand", "discards", "shown", "exchanges", "tricks", "trick"),
)
_PLACES = (*SEATS, OUT)
_MOST_DRAWS = 100_000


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
        rules, tricks = self._position.rules, (*observation["tricks"], observation["trick"])
        self._played = {
            card: seat
            for trick in tricks
            for seat, card in zip(leftwards(trick["leader"]), trick["cards"], strict=False)
        }
        self._kept = _kept_by_pullers(observation, rules, self._played)
        lacking = [*cards_ruled_out(tricks, observation["trump"], rules.duties), set()]
        hidden = [c for c in rules.cards if c not in self._hand and self._played.get(c) != self._seat]
        others = [place for place in _PLACES if place != self._seat]
        anywhere = {Trail(place) for place in others}
        room = [*(0 if seat == self._seat else rules.hand_size for seat in SEATS), rules.kitty_size]
        self._bound: dict[Card, set[Trail]] = {}
        self._free: list[Card] = []
        for card in hidden:
            if card in self._played:
                places = [self._played[card]]
            else:
                places = [place for place in others if card not in lacking[place]]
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
        for _ in range(_MOST_DRAWS):
            hands = self._hands(rng)
            if all(sum(card[1] == suit for card in hands[seat]) >= least for seat, suit, least in self._kept):
                return self._position._with_hands(hands)
        raise ValueError("No deal fits this observation.")

    def _hands(self, rng: Random) -> list[list[Card]]:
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
        return [self._hand[:] if seat == self._seat else in_order(held[seat]) for seat in SEATS]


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


def _kept_by_pullers(
    observation: Observation, rules: Rules, played: dict[Card, int]
) -> list[tuple[int, str, int]]:
    """Return `(puller, suit, least)` for each suit that a puller handed back to this seat.

    `least` is the fewest cards of that suit that the puller can still hold.
    """
    if rules.exchange != "pull":
        return []
    gone = Counter((seat, card[1]) for card, seat in played.items())
    pulls = [each for each in observation["exchanges"] if each["from"] == observation["seat"]]
    suits = {(each["to"], card[1]) for each in pulls for card in each["returned"]}
    return [(puller, suit, rules.pull_keep - gone[puller, suit]) for puller, suit in suits]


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
    """Return, for each trail, the indexes in `room` that it uses: its place, then any tight passages.

    A passage is tight if more cards could take it than it can hold. In `room`, the tight passages come after
    the places.
    """
    routes = {
        (trail.place, *(len(_PLACES) + n for n, passage in enumerate(tight) if passage in trail.passages))
        for trail in trails
    }
    return sorted(route for route in routes if not any(set(other) < set(route) for other in routes))
