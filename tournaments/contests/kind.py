"""This module adds a contest's work to an arena's steps.

Any arena may take a contest's options, so all arenas use these steps.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from games.accounts.models import Player
from games.web.refusals import ConflictError, RefusalError
from tournaments.arenas.kind import Arena, has_started
from tournaments.arenas.services import seating
from tournaments.contests.access import check_may_still_withdraw
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.contests.services import freezing, options
from tournaments.events.kinds import KINDS, Values
from tournaments.events.models.entry import Entry
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle


class Contest(Arena):
    fixed_at_start = (*Arena.fixed_at_start, "entries_close_at", "deals", "think_ms", "results_hidden")

    def prepare(self, event: Tournament | Schedule, values: Values) -> dict[str, Any]:
        values = super().prepare(event, values)
        if event.pk is None:
            values["think_ms"] = values.get("think_ms") or options.allowance_ms(None)
        if closes_at := values.get("entries_close_at"):
            values["entries_close_at"] = options.deadline_from(event, closes_at)
        return values

    def check_terms(self, event: Tournament | Schedule, values: Values) -> None:
        options.check_values(event, values)

    def check_change(
        self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player], *, by: Player
    ) -> None:
        if event.results_hidden and self.fixed_among(event, values) == ["results_hidden"]:
            detail = "Publish the results instead, once the arena has ended."
            raise ConflictError(detail, code="already_started", attr="results_hidden")
        super().check_change(event, values, entered, by=by)
        options.check_change(event, values, entered, by=by)

    def after_change(self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player]) -> None:
        if has_started(event):
            return
        options.check_field(values, entered)
        if isinstance(event, Tournament) and values.keys() & {"entries_close_at", "deals", "rules"}:
            freezing.unfreeze(event.entries.all())

    def check_entry(self, event: Tournament | Schedule, player: Player, entered: QuerySet[Player]) -> None:
        super().check_entry(event, player, entered)
        options.check_admits(event, player, entered)

    def check_withdrawal(self, event: Tournament | Schedule, player: Player, *, by: Player | None) -> None:
        check_may_still_withdraw(event, player, by=by)

    def due(self) -> set[int]:
        return super().due() | freezing.due()

    def before_start(self, tournament: Tournament) -> None:
        freezing.freeze(tournament)

    def begin(self, tournament: Tournament) -> None:
        freezing.freeze(tournament)
        freezing.withdraw_those_without_a_version(tournament)
        seating.check_field(tournament)
        # The size of the field is not known until every entry is frozen.
        if not freezing.has_unfrozen_entries(tournament):
            seating.fill_tables(tournament)

    def move_on(self, tournament: Tournament) -> None:
        """Hold back the first draw while a version that came just in time waits for its check."""
        if not tournament.matches_drawn and freezing.has_unfrozen_entries(tournament):
            try:
                self.begin(tournament)
            except RefusalError as refusal:
                lifecycle.call_off(tournament, f"It could not start. {refusal.detail}")
                return
            if freezing.has_unfrozen_entries(tournament):
                return
        super().move_on(tournament)

    def deadlines(self, tournament: Tournament, entries: Iterable[Entry]) -> dict[int, datetime | None]:
        deadlines = Deadlines(tournament)
        return {entry.player_id: deadlines.closes_at(entry.player.owner_id) for entry in entries}


KINDS[Tournament.Kind.ARENA] = Contest()
