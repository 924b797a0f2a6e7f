"""Scoring a paper match, and saying what its table must do next. Nothing here uses the database."""

from typing import NotRequired, TypedDict

from games.rules.paper import Outcome, PaperError, PaperMatch, work_out
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard
from games.web.refusals import InvalidError


class ScoredRound(TypedDict):
    round: int
    dealer: int
    trump: str | None
    targets: list[int]
    tricks_won: list[int]
    scores: list[int]
    bids: list[int] | None
    meez: list[bool] | None
    odd_targets: NotRequired[list[int]]
    """The score pad adds these to a round that was dealt out of turn."""


class NextRound(TypedDict):
    round: int
    dealer: int
    targets: list[int]
    debts: list[dict[str, int]]
    trump_namer: int
    kitty_takers: list[int]
    leader: int
    contracts_left: list[str]


class ScorecardDocument(TypedDict):
    first_dealer: int
    rounds: list[ScoredRound]
    rounds_played: int
    totals: list[int]
    finished: bool
    ended_early: bool
    winners: list[int]
    next: NextRound | None


def checked(paper: PaperMatch, rules: Rules, *, players: int = 3) -> Outcome:
    """Score a paper match, or raise InvalidError if its scores are impossible."""
    try:
        return work_out(paper, rules, players=players)
    except PaperError as error:
        detail = f"Round {error.round}: {error}" if error.round else str(error)
        raise InvalidError(detail, code="impossible_result", attr=error.field) from error


def scorecard_document(paper: PaperMatch, outcome: Outcome) -> ScorecardDocument:
    rounds = [
        ScoredRound(
            round=number,
            dealer=result.dealer,
            trump=result.trump,
            targets=result.targets,
            tricks_won=result.tricks_won,
            scores=result.scores,
            bids=played.bids,
            meez=played.meez,
        )
        for number, (played, result) in enumerate(zip(paper.rounds, outcome.card.results, strict=True), 1)
    ]
    return {
        "first_dealer": paper.first_dealer,
        "rounds": rounds,
        "rounds_played": outcome.rounds,
        "totals": outcome.totals,
        "finished": outcome.finished,
        "ended_early": paper.ended_early,
        "winners": outcome.winners,
        "next": None if outcome.finished else _next_round(outcome.card),
    }


def _next_round(scorecard: Scorecard) -> NextRound:
    return {
        "round": scorecard.round_number,
        "dealer": scorecard.dealer,
        "targets": scorecard.targets(),
        "debts": [debt._asdict() for debt in scorecard.debts()],
        "trump_namer": scorecard.trump_namer(),
        "kitty_takers": scorecard.kitty_takers(),
        "leader": scorecard.leader(),
        "contracts_left": scorecard.contracts_left(scorecard.trump_namer()),
    }
