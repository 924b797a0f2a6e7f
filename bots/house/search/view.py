"""An observation in the kernel's terms, with a first guess at the hidden cards."""

from dataclasses import dataclass
from random import Random

from bots.house.encoding import NUMBER, Step, card_set, empty_table, kitty_style, script
from bots.house.kernel import steps
from bots.house.kernel.bits import has_card
from bots.house.kernel.guessing import NO_STYLE, Clues
from bots.house.kernel.table import ALL_CARDS, GIFTS, GONE, HANDS, TARGETS, TURN, Ints, play_card
from bots.house.search.locations import any_deal, names_trumps_blind, possible_cards
from games.rules.cards import SEATS
from games.rules.observation import Observation
from games.rules.ruleset import Rules
from games.rules.scorecard import Debt, RoundResult, Scorecard

_ACTIONS = {
    "give": (steps.GIVE, steps.TRADE),
    "return": (steps.RETURN, steps.HAND_BACK),
    "discard": (steps.DISCARD, steps.SWAP),
    "trump": (steps.NAME_TRUMP,),
    "bid": (steps.BID,),
    "meez": (steps.MEEZ,),
}


@dataclass(frozen=True)
class View:
    table: Ints
    clues: Clues
    steps: list[Step]
    """What remains before the first lead, starting with the decision in hand."""


def view_of(observation: Observation, rng: Random) -> View:
    seat, scorecard = observation["seat"], scorecard_of(observation)
    opening = empty_table(scorecard, observation["trump"])
    opening[TARGETS : TARGETS + 3] = observation["targets"]
    table = opening[:]
    plays = [
        NUMBER[name] for trick in (*observation["tricks"], observation["trick"]) for name in trick["cards"]
    ]
    for played in plays:
        opening[HANDS + table[TURN]] |= 1 << played
        table[HANDS + table[TURN]] |= 1 << played
        play_card(table, played)
    table[HANDS + seat] = card_set(observation["hand"])

    rules = scorecard.rules
    room = [*(rules.hand_size - opening[HANDS + other].bit_count() for other in SEATS), rules.kitty_size]
    remaining = _remaining_steps(observation, scorecard)
    _note_open_gifts(observation, table, room, remaining)
    if remaining and remaining[0].action == steps.DISCARD:
        room[-1] = 0
    room[seat] = rules.hand_size - len(observation["hand"]) if names_trumps_blind(observation) else 0

    unseen = ALL_CARDS ^ (table[GONE] | table[HANDS + seat])
    hidden = [number for number in NUMBER.values() if has_card(unseen, number)]
    possible = possible_cards(observation, table, kitty_goes_round=len(scorecard.kitty_takers()) > 1)
    any_deal(table, hidden, possible, room, rng)
    kitty_is_done = all(step.action in (steps.BID, steps.MEEZ) for step in remaining)
    style = kitty_style(rules, observation["trump"]) if kitty_is_done else NO_STYLE
    if seat == scorecard.trump_namer():
        style = NO_STYLE
    return View(table, Clues(seat, hidden, possible, style, opening, plays), remaining)


def scorecard_of(observation: Observation) -> Scorecard:
    results = [
        RoundResult(past["dealer"], past["trump"], past["targets"], past["tricks_won"], past["scores"])
        for past in observation["history"]
    ]
    return Scorecard(Rules.restore(observation["rules"]), (observation["dealer"] - len(results)) % 3, results)


def _remaining_steps(observation: Observation, scorecard: Scorecard) -> list[Step]:
    """Return the steps from this decision on. The other two seats' trades are unseen, and are left out."""
    decision, seat = observation["decision"], observation["seat"]
    if decision["type"] == "play":
        return []
    if names_trumps_blind(observation):
        return [Step(steps.NAME_TRUMP, seat), *script(scorecard, scorecard.debts())]
    debts = [Debt(each["from"], each["to"], each["count"]) for each in observation["exchanges"]]
    whole = script(scorecard, [debt for debt in debts if seat in (debt.giver, debt.receiver)])
    now = next(
        index
        for index, step in enumerate(whole)
        if step.action in _ACTIONS[decision["type"]]
        and (step.seat, step.other) == (seat, decision.get("to", 0))
    )
    if whole[now].action == steps.HAND_BACK:
        [pulls] = (
            each for each in observation["exchanges"] if (each["from"], each["to"]) == (decision["to"], seat)
        )
        now += 2 * len(pulls["returned"])  # Each pull is two steps.
    return whole[now:]


def _note_open_gifts(observation: Observation, table: Ints, room: Ints, remaining: list[Step]) -> None:
    if not remaining:
        return
    for exchange in observation["exchanges"]:
        if exchange["given"]:
            giver, receiver = exchange["from"], exchange["to"]
            is_pulled = observation["rules"]["exchange"] == "pull"
            table[GIFTS + 3 * giver + receiver] = card_set(exchange["given"][-1 if is_pulled else 0 :])
            owed = len(exchange["given"]) - len(exchange["returned"])
            room[giver] -= owed
            room[receiver] += owed
