"""This module defines the steps of an arena, which needs no director to seat or play it.

`contests.kind` extends and registers the steps.
"""

from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from games.accounts.models import Player
from games.web.refusals import ConflictError, InvalidError
from tournaments.arenas.services import seating, terms
from tournaments.events.kinds import Kind, Values
from tournaments.events.models.entry import Entry
from tournaments.events.models.schedule import Schedule
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import event_settings, lifecycle


class Arena(Kind):
    fixed_at_start: tuple[str, ...] = (
        *("rules", "planned_sittings", "seconds_per_move", "bank_seconds", "visibility", "starts_at"),
    )

    def prepare(self, event: Tournament | Schedule, values: Values) -> dict[str, Any]:
        starts_at = values.get("starts_at")
        if starts_at and starts_at < timezone.now() - event_settings.CLOCK_SKEW:
            detail = "That time has passed. Give a later one, or leave it out and start it by hand."
            raise InvalidError(detail, code="in_the_past", attr="starts_at")
        return {**values, "rules": terms.ranked_rules(values["rules"])} if "rules" in values else dict(values)

    def check_change(
        self, event: Tournament | Schedule, values: Values, entered: QuerySet[Player], *, by: Player
    ) -> None:
        if fixed := self.fixed_among(event, values):
            raise event_settings.too_late_to_change(fixed[0].removeprefix("planned_"))
        terms.check_clock_kept(event, values, entered, by=by)

    def fixed_among(self, event: Tournament | Schedule, values: Values) -> list[str]:
        """Return the names of the values that can no longer change."""
        return [name for name in self.fixed_at_start if name in values and has_started(event)]

    def check_entry(self, event: Tournament | Schedule, player: Player, entered: QuerySet[Player]) -> None:
        if has_started(event):
            raise ConflictError("This arena has started. Enter the next one.", code="already_started")

    def after_withdrawal(self, tournament: Tournament, entry: Entry) -> None:
        seating.stand_in_for(entry, tournament)

    def due(self) -> set[int]:
        running = Tournament.objects.filter(kind=Tournament.Kind.ARENA, status=Tournament.Status.RUNNING)
        return set(running.filter(matches_ended=F("matches_drawn")).values_list("pk", flat=True))

    def begin(self, tournament: Tournament) -> None:
        seating.check_field(tournament)
        seating.fill_tables(tournament)

    def move_on(self, tournament: Tournament) -> None:
        seating.draw_ahead(tournament)
        if tournament.matches_ended == tournament.matches_drawn:
            lifecycle.finish(tournament)


def has_started(event: Tournament | Schedule) -> bool:
    return isinstance(event, Tournament) and event.status != Tournament.Status.OPEN
