"""The steps in which kinds of tournament differ. Each kind's feature registers its own in `KINDS`."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from games.accounts.models import Player
from tournaments.events.models.entry import Entry
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.sitting import Table
from tournaments.events.models.tournament import Tournament

Values = Mapping[str, Any]
"""New values for a tournament's or a schedule's fields, by name."""


class Kind:
    """A kind overrides the steps that it needs. A step that writes is called with the tournament locked."""

    def prepare(self, event: Tournament | Schedule, values: Values) -> dict[str, Any]:
        """Return the values to store, given those that a director asked for."""
        return dict(values)

    def check_terms(self, event: Tournament | Schedule, values: Values) -> None:
        """Refuse terms that do not suit this kind. The values have been set on the event, but not saved."""

    def check_change(
        self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player], *, by: Player
    ) -> None:
        """Refuse a change that comes too late. The values have not been set yet."""

    def after_change(self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player]) -> None:
        """Bring the entries into line with terms that were just saved, or refuse those terms."""

    def check_entry(self, event: Tournament | Schedule, player: Player, entered: QuerySet[Player]) -> None:
        """Refuse a new entry that the event's terms do not allow."""

    def check_withdrawal(self, event: Tournament | Schedule, player: Player, *, by: Player | None) -> None:
        """Refuse a withdrawal that the event's terms do not allow."""

    def after_withdrawal(self, tournament: Tournament, entry: Entry) -> None:
        """Deal with the seats of an entry that withdrew after it was seated."""

    def due(self) -> set[int]:
        """Return the ids of the tournaments for which `before_start` or `move_on` has work to do."""
        return set()

    def before_start(self, tournament: Tournament) -> None:
        """Do any work that is due while the tournament is still open."""

    def begin(self, tournament: Tournament) -> None:
        """Make the field ready as the tournament starts, or refuse to start."""

    def move_on(self, tournament: Tournament) -> None:
        """Continue a running tournament that has just started, resumed or collected results."""

    def deadlines(self, tournament: Tournament, entries: Iterable[Entry]) -> dict[int, datetime | None]:
        """Return, by player id, the last moment at which each entry's bot could get a new version."""
        return dict.fromkeys(entry.player_id for entry in entries)

    def is_reported(self, tournament: Tournament, table: int) -> bool:
        """Return whether every match at the table with this id has a result."""
        return Table.objects.filter(pk=table, results__current=True).exists()

    def ended_early(self, tournaments: Collection[int]) -> list[tuple[int, int]]:
        """Return the table id and number of each match that was reported as stopped before its end."""
        return []


KINDS: dict[str, Kind] = {}


def kind_of(event: Tournament | Schedule) -> Kind:
    """Return the steps for a tournament, or for the arenas that a schedule starts."""
    return KINDS[event.kind if isinstance(event, Tournament) else Tournament.Kind.ARENA]
