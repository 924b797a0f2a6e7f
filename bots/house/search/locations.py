"""Where each card can be, going by one seat's observation."""

from collections.abc import Iterator
from itertools import zip_longest
from random import Random
from typing import Any

from bots.house.encoding import card_set
from bots.house.kernel.bits import from_bit_up, has_card, lowest_bit
from bots.house.kernel.table import ALL_CARDS, HANDS, LAST_DISCARDER, MAY_HOLD, PILE, Ints, suit_cards
from games.rules.cards import SEATS
from games.rules.observation import Observation
from games.rules.ruleset import pack_of


def possible_cards(observation: Observation, table: Ints, *, kitty_goes_round: bool) -> Ints:
    """Return the cards that each seat and the pile might hold, starting from the voids in `table`."""
    seat, taker = observation["seat"], observation["kitty_taker"]
    possible = [*(table[MAY_HOLD + other] for other in SEATS), ALL_CARDS]
    if not names_trumps_blind(observation):
        possible[seat] = 0
    discards = card_set(observation["discards"])
    if seat == table[LAST_DISCARDER]:
        _confine(possible, discards, PILE)
    else:
        possible[PILE] &= ~discards  # The players who went to the kitty after this seat drew its discards.
    if observation["rules"]["exchange"] == "pull":
        _learn_from_pulls(possible, observation)
    elif not kitty_goes_round:
        _confine(possible, card_set(observation["shown"]), taker, PILE)
        for exchange in observation["exchanges"]:
            if seat in (exchange["from"], exchange["to"]):
                _learn_from_exchange(possible, observation, exchange)
    return possible


def names_trumps_blind(observation: Observation) -> bool:
    """Return whether the seat must name trumps before it has seen all its cards."""
    is_trump: bool = observation["decision"]["type"] == "trump"
    return is_trump and len(observation["hand"]) < pack_of(observation["rules"]).hand_size


def any_deal(table: Ints, hidden: list[int], possible: Ints, room: Ints, rng: Random) -> None:
    """Deal the hidden cards at random to places where they are possible, `room[place]` to each place."""
    held: list[list[int]] = [[] for _ in room]

    def settle(card: int, tried: set[int]) -> bool:
        places = [place for place in range(4) if has_card(possible[place], card) and place not in tried]
        tried.update(places)
        if free := [place for place in places for _ in range(room[place] - len(held[place]))]:
            held[rng.choice(free)].append(card)
            return True
        for place in places:
            for occupant in held[place]:
                if settle(occupant, tried):
                    held[place][held[place].index(occupant)] = card
                    return True
        return False

    for card in rng.sample(hidden, len(hidden)):
        if not settle(card, set()):
            raise ValueError("No deal fits this observation.")
    for place, cards in enumerate(held):
        table[HANDS + place] |= sum(1 << card for card in cards)


def _confine(possible: Ints, cards: int, *places: int) -> None:
    for place in range(len(possible)):
        if place not in places:
            possible[place] &= ~cards


def _learn_from_pulls(possible: Ints, observation: Observation) -> None:
    holders: dict[str, int] = {}
    for exchange in observation["exchanges"]:
        if exchange["given"] is None:
            holders.clear()  # The other two may have swapped any of these cards.
        elif not exchange["given"]:
            break  # These pulls are still to come.
        for pulled, returned in zip_longest(exchange["given"] or [], exchange["returned"] or []):
            holders[pulled] = exchange["to"]
            if returned:
                holders[returned] = exchange["from"]
    for card, holder in holders.items():
        _confine(possible, card_set([card]), holder)


def _learn_from_exchange(possible: Ints, observation: Observation, exchange: dict[str, Any]) -> None:
    seat, taker = observation["seat"], observation["kitty_taker"]
    given, returned = card_set(exchange["given"] or []), card_set(exchange["returned"])
    gave = exchange["from"] == seat
    partner = exchange["to"] if gave else exchange["from"]
    if gave and any(other["to"] == partner and other["from"] != seat for other in observation["exchanges"]):
        return  # The partner also trades with the third player, unseen.
    discarded_to = (
        (PILE,) if partner == taker and observation["decision"]["type"] not in ("give", "return") else ()
    )
    _confine(possible, given & ~returned if gave else returned, partner, *discarded_to)
    if gave and _whole_return_was_forced(observation, exchange):
        lacking = sum(_cards_above_lowest(returned)) & ~card_set(observation["shown"])
        for place in (partner, *discarded_to):
            possible[place] &= ~lacking


def _whole_return_was_forced(observation: Observation, exchange: dict[str, Any]) -> bool:
    kind: str = observation["rules"]["exchange"]
    if kind == "highest-optional":
        return all(card[1] != observation["trump"] for card in exchange["given"])
    return kind == "highest"


def _cards_above_lowest(cards: int) -> Iterator[int]:
    for suit in range(4):
        holding = cards & suit_cards(suit)
        yield suit_cards(suit) & from_bit_up(lowest_bit(holding))
