"""Each player's figures and worst mistakes, summed over the reviews of many records."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from bots.house.choosing import HOUSE_PLAYERS
from bots.review.evaluation.breakdown import KIND_NAMES, Breakdown, breakdown
from bots.review.evaluation.effort import best_effort
from bots.review.evaluation.match import Decision, MatchReview, SeatSummary, costliest_first, observation_at
from bots.review.evaluation.words import choice_text, describe_mistake, describe_seat
from bots.review.evaluation.worst import in_proportion, worst_of_each_kind
from games.rules.record import Record
from sgtmajor.kit.positions import SavedPosition

ROUGH_WARNING = "This review is rough, and misses smaller mistakes. For a full one: pip install -e '.[fast]'"


class _Mistake(NamedTuple):
    decision: Decision
    record: Record
    number: int
    """The record's place, from 1, among those reviewed."""

    @property
    def sentence(self) -> str:
        return f"{describe_mistake(self.decision)}, at a cost of {self.decision['loss']:.1f}."


class ReviewReport:
    def __init__(self, players: list[str] | None, worst: int) -> None:
        self._players = players
        self._most_worst = worst
        self._records = 0
        self._seats: defaultdict[str, list[SeatSummary]] = defaultdict(list)
        self._mistakes: defaultdict[str, list[_Mistake]] = defaultdict(list)

    def add(self, record: Record, review: MatchReview) -> None:
        self._records += 1
        for seat, name in enumerate(record["players"]):
            if self._players and name not in self._players:
                continue
            self._seats[name].append(review["seats"][seat])
            own = costliest_first(each for each in review["decisions"] if each["seat"] == seat)
            mistakes = self._mistakes[name] + [_Mistake(each, record, self._records) for each in own]
            self._mistakes[name] = worst_of_each_kind(mistakes, self._most_worst, lambda each: each.decision)

    def document(self) -> dict[str, Any]:
        players = {
            name: {
                **breakdown(seats),
                "worst": [{"record": each.number, **each.decision} for each in self._worst(name)],
            }
            for name, seats in self._seats.items()
        }
        effort = best_effort()
        return {"players": players, "records": self._records, "engine": effort.label, "rough": effort.rough}

    def text(self, most_positions: int) -> str:
        parts = ["\n".join(self._lines(name, most_positions)) for name in self._seats]
        return "\n\n".join([*parts, ROUGH_WARNING] if best_effort().rough else parts)

    def worst_positions(self) -> list[SavedPosition]:
        """Return the worst positions. House bots' are left out, unless asked for or there are no others."""
        names = [name for name in self._seats if self._players or name not in HOUSE_PLAYERS] or self._seats
        return [
            {
                "observation": observation_at(each.record, each.decision["round"], each.decision["move"]),
                "why": each.sentence,
                "player": name,
                **{key: each.decision[key] for key in ("choice", "best", "loss", "values")},
            }
            for name in names
            for each in self._worst(name)
        ]

    def _worst(self, name: str) -> list[_Mistake]:
        by_kind = breakdown(self._seats[name])["by_kind"]
        return in_proportion(self._mistakes[name], by_kind, lambda each: each.decision)[: self._most_worst]

    def _lines(self, name: str, most_positions: int) -> Iterator[str]:
        figures = breakdown(self._seats[name])
        yield f"{name if name.isprintable() else repr(name)}: {_headline(figures)}"
        if not figures["rounds"]:
            return
        kinds = (f"{KIND_NAMES[kind].lower()} {lost:.2f}" for kind, lost in figures["by_kind"].items())
        targets = (
            f"{key}: {each['points_lost_per_round']:.2f}" for key, each in figures["by_target"].items()
        )
        yield f"  By kind    {', '.join(kinds)}"
        yield f"  By target  {', '.join(targets)}"
        for mistake in self._worst(name)[:most_positions]:
            decision = mistake.decision
            yield f"  Record {mistake.number}, round {decision['round']}: {mistake.sentence}"
            if position := decision["position"]:
                trumps = f"; trumps {position['trump']}" if position["trump"] else ""
                hand = choice_text(position["hand"])
                seat = describe_seat(decision["seat"], position["dealer"], position["target"])
                yield f"    {seat}. Holding {hand}{trumps}. {decision['reason'] or ''}".rstrip()


def _headline(figures: Breakdown) -> str:
    if figures["points_lost_per_round"] is None:
        return "the stand-in made every move."
    margin = "" if figures["margin"] is None else f" ± {figures['margin']:.2f}"
    unjudged = f", unjudged {figures['unjudged']}" if figures["unjudged"] else ""
    return (
        f"{figures['points_lost_per_round']:.2f}{margin} points lost a round "
        f"(rounds {figures['rounds']}, decisions {figures['judged']}, "
        f"mistakes {figures['mistakes']}{unjudged})"
    )
