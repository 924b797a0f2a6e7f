"""The steps of online and paper tournaments, which a director seats."""

from collections.abc import Collection

from django.db.models import QuerySet

from games.accounts.models import Player
from games.web.refusals import InvalidError
from tournaments.events.kinds import KINDS, Kind, Values
from tournaments.events.models.event import CONTEST_OPTIONS
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings
from tournaments.nights.models.report import Report
from tournaments.nights.queries.tables import Progress, TableState


class Night(Kind):
    def check_terms(self, event: Tournament | Schedule, values: Values) -> None:
        usual = Tournament()
        for name in CONTEST_OPTIONS:
            if getattr(event, name) != getattr(usual, name):
                raise InvalidError(f"Only an arena can have {name}.", code="arenas_only", attr=name)
        event_settings.check_ranking_outside_an_arena(event.ranking)

    def check_change(
        self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player], *, by: Player
    ) -> None:
        if "rules" in values and isinstance(event, Tournament) and event.sittings.exists():
            raise event_settings.too_late_to_change("rules")

    def is_reported(self, tournament: Tournament, table: int) -> bool:
        state = TableState.load(tournament, table)
        return state is not None and state.progress is Progress.REPORTED

    def ended_early(self, tournaments: Collection[int]) -> list[tuple[int, int]]:
        reports = Report.objects.filter(
            table__sitting__tournament__in=tournaments, status=Report.Status.COUNTED
        )
        in_order = reports.order_by("revision").values_list("table", "match_number", "written__ended_early")
        latest = {(table, number): ended_early for table, number, ended_early in in_order}
        return [match for match, ended_early in latest.items() if ended_early]


KINDS[Tournament.Kind.ONLINE] = KINDS[Tournament.Kind.PAPER] = Night()
