"""A final: the table whose players take the first places, in the order in which they finish there."""

from django.db.models import QuerySet

from tournaments.events.kinds import kind_of
from tournaments.events.models.event import Event
from tournaments.events.models.result import Penalty
from tournaments.events.models.season import Season
from tournaments.events.models.sitting import Sitting, Table
from tournaments.events.models.tournament import Tournament
from tournaments.standings.queries.results import charges_of, lines_of, recorded_lines
from tournaments.standings.ranking.sums import table_scores


def final_scores(
    event: Event, tournaments: QuerySet[Tournament], *, as_recorded: bool = False
) -> dict[int, float]:
    """Return each player's score after penalties in the event's latest finished final. Higher is better."""
    deciding = [Sitting.Decides.SEASON] if isinstance(event, Season) else Sitting.Decides.values
    finals = Table.objects.filter(
        number=1,
        sitting__tournament__in=tournaments,
        sitting__decides__in=deciding,
        sitting__published_at__isnull=False,
    )
    for table in finals.select_related("sitting__tournament").order_by("-sitting__published_at"):
        tournament = table.sitting.tournament
        if kind_of(tournament).is_reported(tournament, table.pk):
            lines = (recorded_lines if as_recorded else lines_of)(table.results.all())
            charges = charges_of(Penalty.objects.filter(sitting=table.sitting))
            [scores] = table_scores(lines, charges, sign=tournament.rules.sign).values()
            return dict(scores)
    return {}
