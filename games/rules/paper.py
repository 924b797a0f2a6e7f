"""The scores of a match played with real cards: round by round, or only the totals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from games.rules.errors import ScoreError
from games.rules.ruleset import Rules
from games.rules.scorecard import Scorecard, winners_on_total
from games.rules.scoring import score, score_round


class PaperError(Exception):
    """The scores are impossible. `round` counts from 1, and is None if no single round is at fault."""

    def __init__(self, message: str, *, field: str, round: int | None = None) -> None:
        super().__init__(message)
        self.field = field
        self.round = round


@dataclass(frozen=True)
class PaperRound:
    """One round's scores. Lists are by seat. `targets` is given only if the wrong player dealt."""

    tricks_won: list[int]
    trump: str | None = None
    bids: list[int] | None = None
    meez: list[bool] | None = None
    targets: list[int] | None = None


@dataclass(frozen=True)
class PaperMatch:
    """A match's scores, as either `rounds` or `totals`. Totals may cover a table of four or five."""

    first_dealer: int = 0
    rounds: list[PaperRound] = field(default_factory=list)
    totals: list[int] | None = None
    rounds_played: int | None = None
    ended_early: bool = False

    @classmethod
    def restore(cls, document: Mapping[str, Any]) -> Self:
        return cls(**{**document, "rounds": [PaperRound(**each) for each in document.get("rounds", ())]})

    def document(self) -> dict[str, Any]:
        return asdict(self)

    def with_round(self, played: PaperRound) -> Self:
        return replace(self, rounds=[*self.rounds, played], ended_early=False)


@dataclass(frozen=True)
class Outcome:
    card: Scorecard
    totals: list[int]
    rounds: int
    finished: bool

    @property
    def winners(self) -> list[int]:
        if not self.finished or len(self.totals) > 3:
            return []
        last_scores = self.card.results[-1].scores if self.card.results else [0, 0, 0]
        return self.card.winners() or winners_on_total(self.card.rules, self.totals, last_scores)


def work_out(paper: PaperMatch, rules: Rules, *, players: int = 3) -> Outcome:
    scorecard = Scorecard(rules, paper.first_dealer)
    if paper.totals is not None:
        if paper.rounds:
            raise PaperError("Give the rounds or the totals, not both.", field="totals")
        _check_totals(paper.totals, paper.rounds_played, rules, players)
        return Outcome(scorecard, paper.totals, paper.rounds_played or rules.rounds or 0, finished=True)
    for played in paper.rounds:
        try:
            _add_round(scorecard, played)
        except ScoreError as error:
            raise PaperError(str(error), field=error.field, round=scorecard.round_number) from error
    if paper.ended_early and not paper.rounds:
        raise PaperError("A match that ended early needs at least one round.", field="rounds")
    return Outcome(
        scorecard, scorecard.totals, len(scorecard.results), finished=scorecard.is_over or paper.ended_early
    )


def targets_held(final: Sequence[int], due: list[int], meez: Sequence[bool]) -> list[int] | None:
    """Return each seat's target before any Meez call changed it, or None if those are the `due` ones.

    `final` has the targets that the round was scored with. `due` has those that the seats would hold if
    the right player dealt.
    """
    kept = [target for target, called in zip(final, meez, strict=True) if not called]
    if kept == [target for target, called in zip(due, meez, strict=True) if not called]:
        return None
    # Whoever called Meez held one of the targets that the others did not.
    unclaimed = [*(Counter(due) - Counter(kept)).elements(), *due]
    return [unclaimed.pop(0) if called else target for target, called in zip(final, meez, strict=True)]


def _add_round(scorecard: Scorecard, played: PaperRound) -> None:
    trial = Scorecard(scorecard.rules, scorecard.first_dealer, scorecard.results)
    result = trial.report(played.tricks_won, trump=played.trump, bids=played.bids, meez=played.meez)
    if played.targets is not None:
        due = scorecard.targets(played.trump)
        if scorecard.rules.bidding or sorted(played.targets) != sorted(due):
            bidding = scorecard.rules.bidding
            wanted = "left out, for the bids set them" if bidding else f"{_listed(due)} in some order"
            raise ScoreError(f"The targets must be {wanted}.", field="targets")
        calls = played.meez or [False] * len(due)
        targets = [0 if called else target for target, called in zip(played.targets, calls, strict=True)]
        scores = score_round(scorecard.rules, targets, played.tricks_won, played.trump)
        dealer = played.targets.index(due[scorecard.dealer])
        result = replace(result, dealer=dealer, targets=targets, scores=scores)
    scorecard.add(result)


def _check_totals(totals: Sequence[int], rounds_played: int | None, rules: Rules, players: int) -> None:
    if len(totals) != players:
        raise PaperError(f"Give {players} totals, one for each player.", field="totals")
    if rounds_played and rounds_played > rules.round_limit:
        raise PaperError(f"These rules allow at most {rules.round_limit} rounds.", field="rounds_played")
    if rules.scoring == "difference" and not rules.bidding and sum(totals) != 0:
        message = f"The totals add up to {sum(totals):+}; under these rules they add up to 0."
        raise PaperError(f"{message} Check them, and record any penalty separately.", field="totals")
    rounds = rounds_played or rules.round_limit
    extremes = (0, rules.hand_size)
    possible = [score(rules, target, tricks) for target in extremes for tricks in extremes]
    for total in totals:
        if not min(possible) * rounds <= total <= max(possible) * rounds:
            raise PaperError(f"A total of {total} is not possible under these rules.", field="totals")


def _listed(numbers: Sequence[int]) -> str:
    return "{}, {} and {}".format(*sorted(numbers, reverse=True))
