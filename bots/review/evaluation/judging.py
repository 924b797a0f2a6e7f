"""The verdict on one decision."""

from typing import TypedDict

from bots.review.evaluation.effort import Effort
from bots.review.evaluation.reasons import reason_for
from bots.review.evaluation.values import Value, cannot_judge, is_forced, value_choices
from games.rules.observation import Observation

BEST, SOUND, MISTAKE, UNJUDGED = VERDICTS = ("best", "sound", "mistake", "unjudged")
SMALLEST_MISTAKE = 0.15
"""The smallest loss, in points, that is a mistake. A smaller one may come from the search's own habits."""
FOR_THE_MATCH = "It scores less this round, but gives a better chance of winning the match."


class Judgement(TypedDict):
    choice: list[str]
    verdict: str
    best: list[str] | None
    loss: float | None
    noise: float | None
    values: list[Value]
    reason: str | None
    """A checked fact about a mistake, why giving up points was sound, or why there is no verdict."""


def judge(
    observation: Observation, choice: list[str], effort: Effort | None = None, *, to_win: bool = False
) -> Judgement | None:
    """Return the verdict on a choice, or None if the move was forced.

    With `to_win`, points given up for a better chance of winning the match are no mistake, and no loss.
    """
    if is_forced(observation):
        return None
    if why_not := cannot_judge(observation):
        return Judgement(
            choice=choice, verdict=UNJUDGED, best=None, loss=None, noise=None, values=[], reason=why_not
        )
    found = value_choices(observation, choice, effort, to_win=to_win)
    is_mistake = found.loss > found.noise and found.loss >= SMALLEST_MISTAKE
    if found.loss >= SMALLEST_MISTAKE and found.chance_of(choice) > found.chance_of(found.best):
        return Judgement(
            choice=choice,
            verdict=SOUND,
            best=found.best,
            loss=0.0,
            noise=found.noise,
            values=found.values,
            reason=FOR_THE_MATCH,
        )
    return Judgement(
        choice=choice,
        verdict=MISTAKE if is_mistake else BEST if found.best == choice else SOUND,
        best=found.best,
        loss=found.loss,
        noise=found.noise,
        values=found.values,
        reason=reason_for(observation, choice, found.best) if is_mistake else None,
    )


def advice_from(observation: Observation, choice: list[str]) -> tuple[list[str], list[Value]]:
    """Return the choice, or the best one if a review would call it a mistake, and the review's values."""
    judgement = judge(observation, choice, to_win=True)
    if judgement is None:
        return choice, []
    better = judgement["best"] if judgement["verdict"] == MISTAKE else None
    return choice if better is None else better, judgement["values"]
