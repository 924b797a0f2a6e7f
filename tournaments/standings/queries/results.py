"""Reading results, penalties and tallies as the plain values that the ranking works with."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import cast
from uuid import UUID

from django.db.models import Q, QuerySet

from games.play.models.match import Match
from games.play.models.round import Round
from games.rules.ruleset import Rules
from tournaments.events.kinds import KINDS
from tournaments.events.models.result import Penalty, Result
from tournaments.events.models.tournament import Tournament
from tournaments.standings.models import Tally
from tournaments.standings.ranking.sums import Charge, Contestant, Line, Sums
from tournaments.standings.ranking.unplayed import whole_cycles

_COLUMNS = (
    *("entry__player", "version", "sitting", "table", "points", "rounds"),
    *("fault_points", "luck", "sitting__seed"),
)


def charges_of(penalties: QuerySet[Penalty]) -> list[Charge]:
    """Return the penalties in force. In an arena they change only the totals, never a table's placings."""
    rows = penalties.filter(cancelled_at=None).values_list(
        "entry__player", "sitting", "points", "entry__tournament__kind"
    )
    return [
        Charge(player, None if kind == Tournament.Kind.ARENA else sitting, points)
        for player, sitting, points, kind in rows
    ]


def read_tallies(tallies: QuerySet[Tally]) -> dict[Contestant, Sums]:
    rows = tallies.values_list("player", "version", "sums")
    return {Contestant(player, version): Sums(**sums) for player, version, sums in rows}


def recorded_lines(results: QuerySet[Result]) -> list[Line]:
    """Return the points as they were written down.

    Their rounds are left out, so that nothing is added for unplayed rounds.
    """
    return [Line(*row)._replace(rounds=0) for row in results.filter(current=True).values_list(*_COLUMNS)]


def lines_of(results: QuerySet[Result], *, night: Tournament | None = None) -> list[Line]:
    """Return the results as lines that count in the standings.

    A match that stopped early counts only its whole cycles of rounds. Totals that came without their rounds
    cannot be divided, so they count only if they are whole cycles. Give the `night` if all the results belong
    to it, to save reading its rules again.
    """
    columns = ("entry__tournament", "entry__tournament__kind", "match_number", "match", "seat", *_COLUMNS)
    rows = list(results.filter(current=True).values_list(*columns))
    nights = {tournament for tournament, kind, *_ in rows if kind != Tournament.Kind.ARENA}
    stored = Tournament.objects.filter(pk__in=nights).values_list("pk", "options")
    found = [(night.pk, night.options)] if night else stored
    lengths = {pk: Rules.restore(options).rounds for pk, options in found}
    stopped = set(_stopped([pk for pk, length in lengths.items() if length is None]))
    lines: list[Line] = []
    cut = {}
    for tournament, _, number, match, seat, *figures in rows:
        line = Line(*figures)
        if tournament in nights and line.table is not None:
            if lengths[tournament] is None and (line.table, number) not in stopped:
                line = line._replace(ended_on_condition=True)
            elif line.rounds not in (lengths[tournament], whole_cycles(line.rounds)):
                cut[len(lines)] = match, seat
        lines.append(line)
    scores = _round_scores({match for match, _ in cut.values() if match})
    for index, (match, seat) in cut.items():
        counted = scores[match][: whole_cycles(lines[index].rounds)]
        lines[index] = lines[index]._replace(points=sum(each[seat] for each in counted), rounds=len(counted))
    return lines


def _stopped(tournaments: Collection[int]) -> Iterator[tuple[int | None, int]]:
    """Yield the table and number of each match that was given up before its ending condition was met."""
    online = Result.objects.filter(
        ~Q(match__status=Match.Status.FINISHED),
        match__kind=Match.Kind.PLAYED,
        sitting__tournament__in=tournaments,
    )
    yield from online.filter(current=True).values_list("table", "match_number")
    yield from KINDS[Tournament.Kind.PAPER].ended_early(tournaments)


def _round_scores(matches: Collection[UUID]) -> Mapping[UUID, list[list[int]]]:
    scores = defaultdict(list)
    rounds = Round.objects.filter(match__in=matches, scores__isnull=False).order_by("number")
    for match, by_seat in rounds.values_list("match", "scores"):
        scores[match].append(cast("list[int]", by_seat))
    return scores
