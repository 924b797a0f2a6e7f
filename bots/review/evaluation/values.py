"""What the choices at one position are worth. Nothing here sees more than the seat's own observation."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from statistics import fmean
from typing import NotRequired, TypedDict

from bots.house.encoding import cards_in, decode, encode, flatten
from bots.house.engine import plain_engine
from bots.house.kernel import policy
from bots.house.kernel.guessing import Clues
from bots.house.luck import WEIGHTS_FILE
from bots.house.offered import is_offered
from bots.house.search.candidates import Candidate, candidates
from bots.house.search.prospects import WIN, Stakes, stakes_of
from bots.house.search.view import View, view_of
from bots.review.evaluation.effort import Effort, best_effort
from games.rules.cards import in_order
from games.rules.game import Game
from games.rules.observation import Observation, observe
from games.rules.ruleset import resolve

_BATCHES = 10
"""Successive guesses are alike, so the noise is measured between this many batches of guesses."""
_STANDARD_ERRORS = 2.8
"""With ten batches, equal choices differ by this many standard errors about once in a hundred."""
_WARM_UP_GUESSES = 6
_TRUST = 30
"""In picking the best choice, the weights' own opinion counts as this many guesses."""
_ONE_POINT = 1 << 32
"""A point counts this much in a total whose lower bits add up the chances of winning."""
_SEEDED_BY = ("seat", "round", "hand", "trump", "targets", "tricks", "trick", "decision")


class Value(TypedDict):
    choice: list[str]
    worth: float
    """The seat's expected score for the round, signed so that more is better."""
    chance: NotRequired[float]
    """The seat's chance of winning the match, if it is played to be won."""


@dataclass(frozen=True)
class Valuation:
    values: list[Value]
    """The value of each choice, highest first."""
    best: list[str]
    """The best choice. It is picked on separate guesses, or its luck would count as the player's loss."""
    loss: float
    """This is the best choice's lead over the choice made. Noise can make it negative."""
    noise: float
    """A lead as large as this could be chance."""

    def chance_of(self, choice: Sequence[str]) -> float:
        """Return a valued choice's chance of winning the match, or 0 if only points were counted."""
        return next(each.get("chance", 0) for each in self.values if set(each["choice"]) == set(choice))


def cannot_judge(observation: Observation) -> str | None:
    """Return why the search cannot judge this decision, or None if it can."""
    kind, rules = observation["decision"]["type"], observation["rules"]
    if kind == "trump" and rules["contracts"]:
        return "A contract's worth depends on those left for later rounds, and the review looks at one round."
    if kind == "bid" and rules["scoring"] == "difference":
        return "Under this scoring the lowest bid always scores best, so bids are not judged."
    return None


def is_forced(observation: Observation) -> bool:
    """Return whether there is only one choice, or only cards that are as good as each other."""
    decision = observation["decision"]
    if decision["min"] == len(decision["options"]) or decision["max"] == 0:
        return True
    is_one_suit = decision["type"] == "play" and len({card[1] for card in decision["options"]}) == 1
    return is_one_suit and len(_equal_cards(view_of(observation, Random(0)))) == 1


def value_choices(
    observation: Observation, made: Sequence[str], effort: Effort | None = None, *, to_win: bool = False
) -> Valuation:
    """Value each sensible choice and the choice `made`. `to_win` adds their chances of winning the match.

    The choice made affects neither the other values nor which is best.
    """
    effort, decision = effort or best_effort(), observation["decision"]
    rng = _seeded(observation, effort)
    picking, measuring = view_of(observation, rng), view_of(observation, rng)
    field = _sensible(picking, observation, effort)
    forms = dict(_referee_forms(picking, decision["type"], field))
    own = next((choice for choice, form in forms.items() if _is_among(made, form)), None)
    if own is None:
        own = encode(decision["type"], made)
        forms[own] = [list(made)]

    best = _pick(picking, field[: effort.contenders], effort, rng) if field else own
    if to_win and (stakes := stakes_of(observation)):
        scores, chances = _scores_and_chances(measuring, list(forms), stakes, effort, rng)
    else:
        scores, chances = _scores(measuring, list(forms), effort.measuring, effort, rng), {}
    leads = [better - worse for better, worse in zip(scores[best], scores[own], strict=True)]
    lead = fmean(leads)
    error = sqrt(sum((each - lead) ** 2 for each in leads) / (_BATCHES * (_BATCHES - 1)))
    values = []
    for choice, equals in forms.items():
        for form in equals:
            values.append(Value(choice=form, worth=round_points(fmean(scores[choice]))))
            if chances:
                values[-1]["chance"] = round(chances[choice], 3)
    return Valuation(
        values=sorted(values, key=lambda value: -value["worth"]),
        best=list(made) if best == own else forms[best][-1],
        loss=round_points(lead),
        noise=round_points(_STANDARD_ERRORS * error),
    )


def loss_alone(observation: Observation, made: Sequence[str], effort: Effort) -> float:
    """Return the best choice's lead over the choice made. This is quicker than valuing every choice."""
    rng, kind = _seeded(observation, effort), observation["decision"]["type"]
    view = view_of(observation, rng)
    field = _sensible(view, observation, effort)
    if not field:
        return 0
    best = _pick(view, field[: effort.contenders], effort, rng)
    if _is_among(made, dict(_referee_forms(view, kind, field))[best]):
        return 0
    own = next(
        (choice for choice, form in _referee_forms(view, kind, field) if _is_among(made, form)),
        encode(kind, made),
    )
    scores = _scores(view_of(observation, rng), [best, own], effort.measuring, effort, rng)
    return fmean(scores[best]) - fmean(scores[own])


def values_if_judged(observation: Observation, choice: Sequence[str], to_win: bool) -> list[Value]:
    """Return the values that a review would give here, including this choice's. There may be none."""
    if is_forced(observation) or cannot_judge(observation):
        return []
    return value_choices(observation, choice, to_win=to_win).values


def warm_up() -> None:
    """Compile the search, so that the first hint need not wait for that."""
    observation = observe(Game.from_seed(resolve(), seed="00", first_dealer=0), seat=0)
    decision = observation["decision"]
    value_choices(observation, decision["options"][: decision["min"]])


def round_points(points: float) -> float:
    """Round points to keep documents short, and turn minus zero into zero."""
    return round(points, 3) + 0.0


def _seeded(observation: Observation, effort: Effort) -> Random:
    return Random(json.dumps([effort.name, *(observation[name] for name in _SEEDED_BY)], sort_keys=True))


def _sensible(view: View, observation: Observation, effort: Effort) -> list[Candidate]:
    decision = observation["decision"]
    tools = plain_engine().with_weights(WEIGHTS_FILE).tools(seed=0)
    ranked = candidates(tools, view, decision["min"], decision["max"])
    offered = [each for each in ranked if is_offered(decode(decision["type"], each.choice), decision)]
    return offered[: effort.width] if decision["type"] in ("give", "return", "discard") else offered


def _referee_forms(view: View, kind: str, field: list[Candidate]) -> Iterator[tuple[int, list[list[str]]]]:
    """Yield each of the kernel's choices, with all the referee's choices that it stands for."""
    equals = _equal_cards(view) if kind == "play" else {}
    for _, choice in field:
        if kind == "play":
            yield choice, [[card] for card in in_order(cards_in(equals[choice]))]
        else:
            yield choice, [decode(kind, choice)]


def _is_among(choice: Sequence[str], choices: list[list[str]]) -> bool:
    return any(set(choice) == set(other) for other in choices)


def _equal_cards(view: View) -> dict[int, int]:
    """Return the runs of playable cards that are as good as each other, keyed by their lowest card."""
    tools = plain_engine().tools(seed=0)
    ratings = tools.ratings
    policy.best_card(tools.weights, view.table, ratings, True)
    return {
        ratings[row + policy.CARD]: ratings[row + policy.EQUALS] for row in range(0, ratings[0], policy.ROW)
    }


def _pick(view: View, field: list[Candidate], effort: Effort, rng: Random) -> int:
    scores = _scores(view, [each.choice for each in field], effort.picking, effort, rng)
    return max(
        field, key=lambda each: effort.picking * fmean(scores[each.choice]) + _TRUST * each.promise
    ).choice


def _scores(
    view: View, choices: list[int], guesses: int, effort: Effort, rng: Random
) -> dict[int, list[float]]:
    """Return each choice's mean score in each batch of guesses."""
    totals = _totals(view, choices, guesses, effort, rng)
    return {choice: [total * _BATCHES / guesses for total in totals[choice]] for choice in choices}


def _scores_and_chances(
    view: View, choices: list[int], stakes: Stakes, effort: Effort, rng: Random
) -> tuple[dict[int, list[float]], dict[int, float]]:
    """Return what `_scores` does, and each choice's chance of winning. One set of trials gives both."""
    both = [
        _ONE_POINT * points + chance for points, chance in zip(stakes.points, stakes.chances, strict=True)
    ]
    guesses, scores, chances = effort.measuring, {}, {}
    for choice, totals in _totals(view, choices, guesses, effort, rng, both).items():
        scores[choice] = [total // _ONE_POINT * _BATCHES / guesses for total in totals]
        chances[choice] = sum(totals) % _ONE_POINT / (WIN * guesses)
    return scores, chances


def _totals(
    view: View, choices: list[int], guesses: int, effort: Effort, rng: Random, payoffs: Sequence[int] = ()
) -> dict[int, list[int]]:
    """Return each choice's total in each batch of guesses. It adds up points unless given `payoffs`."""
    engine = effort.engine()
    ints, tools = engine.ints, engine.tools(rng.getrandbits(64), payoffs)
    table, steps = ints(view.table), ints(flatten(view.steps))
    seat, hidden, possible, style, opening, plays = view.clues
    clues = Clues(seat, ints(hidden), ints(possible), style, ints(opening), ints(plays))
    readings, totals = effort.readings if plays else 0, ints([0] * (_BATCHES * len(choices)))
    engine.score_choices(
        tools, table, clues, steps, ints([]), totals, (_WARM_UP_GUESSES, effort.swaps, readings)
    )
    engine.score_choices(tools, table, clues, steps, ints(choices), totals, (guesses, effort.swaps, readings))
    sums = [int(total) for total in totals]
    return {choice: sums[index * _BATCHES : (index + 1) * _BATCHES] for index, choice in enumerate(choices)}
