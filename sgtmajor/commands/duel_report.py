"""A duel's running result, with its confidence interval."""

import math
from collections import Counter
from typing import Any

from bots.driving.turns.duel import Triple
from bots.review.evaluation.strength import allowing_for_bias
from games.rules.ruleset import Rules
from games.rules.scoring import OVERTRICK_PENALTY
from sgtmajor.commands.bots_to_run import printable
from tournaments.standings.ranking.intervals import Moments, student_t

TRIPLES_BEFORE_STOPPING = 20
_TIGHTEST_NEAR = 80
"""The number of three-match sets for which the sequential interval is tuned to be narrowest."""


class DuelReport:
    def __init__(self, rules: Rules, seed: str, *, sequential: bool, by_estimate: bool = False) -> None:
        self.rules = rules
        self.seed = seed
        self._sequential = sequential
        self._by_estimate = by_estimate
        self.stopped = False
        """Whether the duel ended before it had played what was asked."""
        self._points, self._edge, self._estimate = Moments(), Moments(), Moments()
        self._faults: Counter[tuple[str, str]] = Counter()
        self._details: dict[tuple[str, str], str] = {}

    def add(self, triple: Triple) -> None:
        self._points.add(triple.a_points, triple.rounds)
        self._edge.add(self.rules.sign * (triple.a_points - triple.b_points), triple.rounds)
        if triple.estimate is not None:
            self._estimate.add(triple.estimate, triple.rounds)
        self._faults += triple.faults
        self._details |= triple.fault_details

    @property
    def rounds(self) -> int:
        return self._points.rounds

    @property
    def points_per_round(self) -> float:
        return self._points.points / self.rounds

    @property
    def interval(self) -> tuple[float, float]:
        """Return the 95% interval. With only one set of matches, it covers every possible score."""
        tricks = self.rules.hand_size
        any_score = (0, OVERTRICK_PENALTY * tricks) if self.rules.sign < 0 else (-tricks, tricks)
        return self._interval(self._points) or any_score

    @property
    def estimate(self) -> dict[str, Any] | None:
        """Return the review's estimate of A's lead over B. More is better under any rules."""
        if not (interval := self._estimate_interval()):
            return None
        return {
            "lead_per_round": round(self._estimate.points / self._estimate.rounds, 4),
            "interval": [round(end, 4) for end in interval],
            "rounds": self._estimate.rounds,
        }

    @property
    def better(self) -> str | None:
        """Return "A" or "B" once the interval of the gap between them excludes zero, or else None."""
        low, high = self._gap() or (0, 0)
        return "A" if low > 0 else "B" if high < 0 else None

    def meets(self, requirement: str) -> bool:
        """Return whether A meets the requirement "better" or "no-worse".

        A duel that was stopped, or is too short for a verdict, meets neither.
        """
        if self.stopped or self._gap() is None:
            return False
        return self.better == "A" if requirement == "better" else self.better != "B"

    def document(self) -> dict[str, Any]:
        return {
            "points_per_round": round(self.points_per_round, 4),
            "interval": [round(end, 4) for end in self.interval],
            "rounds": self.rounds,
            "faults": self._faults.total(),
            "fault_causes": [
                {"side": side, "cause": cause, "count": count, "detail": self._details[side, cause]}
                for (side, cause), count in self._faults.most_common()
            ],
            "better": self.better,
            "judged_by": "estimate" if self._by_estimate else "score",
            "estimate": self.estimate,
            "stopped": self.stopped,
            "seed": self.seed,
            "rules": self.rules.document,
        }

    def text(self, a: str, b: str) -> str:
        low, high = self.interval
        lines = [
            f"{a} against two of {b}, over {self.rounds} rounds (seed {self.seed})",
            f"{self.points_per_round:+.2f} points a round, 95% interval {low:+.2f} to {high:+.2f}"
            + (" (lower is better)" if self.rules.sign < 0 else ""),
        ]
        if estimate := self.estimate:
            lines.append(
                "Estimate, from a review of {rounds} rounds: a lead of {lead_per_round:+.2f} a round, "
                "{interval[0]:+.2f} to {interval[1]:+.2f} allowing for its bias".format(**estimate)
            )
        lines.append(self._verdict(a, b))
        lines += [
            printable("{side} faulted {count} times, {cause}: {detail}".format(**f))
            for f in self.document()["fault_causes"]
        ]
        if self._faults:
            lines.append("A round with a fault counts as the worst score that its seat could have had.")
        return "\n".join(lines)

    def _verdict(self, a: str, b: str) -> str:
        if self.better:
            how = ", by the estimate" if self._by_estimate else ""
            so_far = " The duel was stopped early." if self.stopped else ""
            return f"{a if self.better == 'A' else b} is better{how}.{so_far}"
        if self.stopped:
            return "The duel was stopped before a verdict."
        if self._gap() is None:
            return f"A verdict needs at least {3 * self._fewest_triples} matches. Play more deals."
        return "Too close to call" + (" by the score." if self.estimate and not self._by_estimate else ".")

    @property
    def _fewest_triples(self) -> int:
        return TRIPLES_BEFORE_STOPPING if self._sequential else 2

    def _gap(self) -> tuple[float, float] | None:
        """Return the interval on which the verdict rests, or None if there are too few matches for one."""
        if (self._estimate if self._by_estimate else self._edge).matches < self._fewest_triples:
            return None
        return self._estimate_interval() if self._by_estimate else self._interval(self._edge)

    def _estimate_interval(self) -> tuple[float, float] | None:
        interval = self._interval(self._estimate)
        return interval and allowing_for_bias(interval, self.rules)

    def _interval(self, moments: Moments) -> tuple[float, float] | None:
        estimate = moments.per_round()
        if estimate is None or estimate.margin is None:
            return None
        margin = estimate.margin
        if self._sequential:
            margin *= sequential_width(moments.matches) / student_t(10**6)
        return estimate.value - margin, estimate.value + margin


def sequential_width(samples: int) -> float:
    """Return the half-width of a sequential 95% interval, in standard errors.

    It stays valid however often the result is checked. The formula is Robbins's normal mixture boundary.
    """
    spread = 1 + 8 * samples / _TIGHTEST_NEAR
    return math.sqrt(spread / (spread - 1) * math.log(spread / 0.05**2))
