"""A duel's running result, with its confidence interval."""

import math
from collections import Counter
from typing import Any

from bots.driving.turns.duel import Triple
from games.rules.ruleset import Rules
from games.rules.scoring import OVERTRICK_PENALTY
from tournaments.standings.ranking.intervals import Moments, student_t

TRIPLES_BEFORE_STOPPING = 20
_TIGHTEST_NEAR = 80
"""The number of three-match sets for which the sequential interval is tuned to be narrowest."""


class DuelReport:
    def __init__(self, rules: Rules, seed: str, *, sequential: bool) -> None:
        self.rules = rules
        self.seed = seed
        self._sequential = sequential
        self._points, self._edge = Moments(), Moments()
        self._faults: Counter[tuple[str, str]] = Counter()
        self._details: dict[tuple[str, str], str] = {}

    def add(self, triple: Triple) -> None:
        self._points.add(triple.a_points, triple.rounds)
        self._edge.add(self.rules.sign * (triple.a_points - triple.b_points), triple.rounds)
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
    def better(self) -> str | None:
        """Return "A" or "B" once the interval of the gap between them excludes zero, or else None."""
        if self._sequential and self._edge.matches < TRIPLES_BEFORE_STOPPING:
            return None
        low, high = self._interval(self._edge) or (0, 0)
        return "A" if low > 0 else "B" if high < 0 else None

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
            "seed": self.seed,
            "rules": self.rules.document,
        }

    def text(self, a: str, b: str) -> str:
        low, high = self.interval
        verdict = {"A": f"{a} is better.", "B": f"{b} is better.", None: "Too close to call."}[self.better]
        lines = [
            f"{a} against two of {b}, over {self.rounds} rounds (seed {self.seed})",
            f"{self.points_per_round:+.2f} points a round, 95% interval {low:+.2f} to {high:+.2f}"
            + (" (lower is better)" if self.rules.sign < 0 else ""),
            verdict,
        ]
        lines += [
            "{side} faulted {count} times, {cause}: {detail}".format(**f)
            for f in self.document()["fault_causes"]
        ]
        if self._faults:
            lines.append("A round with a fault counts as the worst score that its seat could have had.")
        return "\n".join(lines)

    def _interval(self, moments: Moments) -> tuple[float, float] | None:
        estimate = moments.per_round()
        if estimate is None or estimate.margin is None:
            return None
        margin = estimate.margin
        if self._sequential:
            margin *= sequential_width(moments.matches) / student_t(10**6)
        return estimate.value - margin, estimate.value + margin


def sequential_width(samples: int) -> float:
    """Return the half-width, in standard errors, of a 95% interval that is valid under repeated looks.

    This is Robbins's normal mixture.
    """
    spread = 1 + 8 * samples / _TIGHTEST_NEAR
    return math.sqrt(spread / (spread - 1) * math.log(spread / 0.05**2))
