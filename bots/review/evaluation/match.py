"""The review of a whole match, as docs/review.md describes it."""

from collections.abc import Iterable
from typing import NotRequired, TypedDict

from bots.house.luck import match_luck
from bots.review.evaluation.effort import Effort, best_effort
from bots.review.evaluation.judging import MISTAKE, UNJUDGED, Judgement, judge
from bots.review.evaluation.values import round_points
from games.rules.cards import SEATS, Card
from games.rules.errors import RecordError
from games.rules.observation import Observation, observe
from games.rules.record import Record
from games.rules.replay import ReplayPosition, positions
from games.rules.state import RoundState

FORMAT = 1
COSTLIEST = 3


class Glimpse(TypedDict):
    hand: list[Card]
    trump: str | None
    trick: list[Card]
    target: NotRequired[int]
    dealer: NotRequired[int]
    """Reviews stored by release 0.2 have neither the target nor the dealer."""


class Decision(Judgement):
    round: int
    move: int
    """This many moves of the round came before the decision."""
    version: int
    seat: int
    type: str
    position: Glimpse | None
    """This holds enough of the position to recognise a mistake. It is None for other verdicts."""


class RoundLoss(TypedDict):
    round: int
    target: int
    points_lost: dict[str, float]
    """The loss by type of decision. It includes losses within the noise, which are small and often real."""


class SeatSummary(TypedDict):
    seat: int
    luck: float
    """What the cards were worth, signed so that more is better."""
    points_lost: float
    points_lost_per_round: float | None
    judged: int
    mistakes: int
    unjudged: int
    rounds: list[RoundLoss]
    """The rounds in which the player made at least one move without the stand-in."""
    costliest: list[Decision]


class MatchReview(TypedDict):
    format: int
    engine: str
    rough: bool
    seats: list[SeatSummary]
    decisions: list[Decision]


def review_match(record: Record, effort: Effort | None = None, to_win: bool = False) -> MatchReview:
    """Judge every decision that was a player's own and not forced.

    Pass `to_win` if the match was played to be won, and not for points. Raise RecordError if the record is
    unsound.
    """
    if record.get("seed") is None:
        raise RecordError("A paper match has no cards, so it has no review.")
    effort = effort or best_effort()
    decisions = []
    for position in positions(record):
        game = position.game
        if decision := _judged(position, effort, to_win):
            decisions.append(decision)
    luck = match_luck(game.rules, record["seed"], game.scorecard.results, effort.engine())
    seats = [_summary(seat, game.rules.sign * luck[seat], game.rounds, decisions) for seat in SEATS]
    label = f"{effort.label}-to-win" if to_win else effort.label
    return MatchReview(format=FORMAT, engine=label, rough=effort.rough, seats=seats, decisions=decisions)


def observation_at(record: Record, round_number: int, move: int) -> Observation | None:
    """Return what the seat to move knew after `move` moves of a round, or None if there is no such move."""
    for position in positions(record):
        if position.move and (position.round.number, position.moves_made) == (round_number, move):
            return observe(position.game, position.move.seat)
    return None


def costliest_first(decisions: Iterable[Decision]) -> list[Decision]:
    """Return the mistakes among the decisions, the worst first."""
    mistakes = (decision for decision in decisions if decision["verdict"] == MISTAKE)
    return sorted(mistakes, key=lambda decision: -(decision["loss"] or 0))


def _judged(position: ReplayPosition, effort: Effort, to_win: bool) -> Decision | None:
    move = position.move
    if move is None or move.stand_in:
        return None
    seen = observe(position.game, move.seat)
    judgement = judge(seen, move.choice, effort, to_win=to_win)
    if judgement is None:
        return None
    glimpse = Glimpse(
        hand=seen["hand"],
        trump=seen["trump"],
        trick=seen["trick"]["cards"],
        target=seen["targets"][move.seat],
        dealer=seen["dealer"],
    )
    return {
        "round": position.round.number,
        "move": position.moves_made,
        "version": seen["version"],
        "seat": move.seat,
        "type": move.type,
        "position": glimpse if judgement["verdict"] == MISTAKE else None,
        **judgement,
    }


def _summary(seat: int, luck: float, rounds: list[RoundState], decisions: list[Decision]) -> SeatSummary:
    own = [decision for decision in decisions if decision["seat"] == seat]
    judged = [decision for decision in own if decision["verdict"] != UNJUDGED]
    losses = {
        state.number: RoundLoss(round=state.number, target=state.targets[seat], points_lost={})
        for state in rounds
        if any(move.seat == seat and not move.stand_in for move in state.moves)
    }
    for decision in judged:
        by_kind = losses[decision["round"]]["points_lost"]
        by_kind[decision["type"]] = round_points(by_kind.get(decision["type"], 0) + (decision["loss"] or 0))
    mistakes, lost = costliest_first(own), sum(decision["loss"] or 0 for decision in judged)
    return SeatSummary(
        seat=seat,
        luck=round_points(luck),
        points_lost=round_points(lost),
        points_lost_per_round=round_points(lost / len(losses)) if losses else None,
        judged=len(judged),
        mistakes=len(mistakes),
        unjudged=len(own) - len(judged),
        rounds=list(losses.values()),
        costliest=mistakes[:COSTLIEST],
    )
