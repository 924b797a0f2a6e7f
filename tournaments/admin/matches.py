"""The admin's matches, which can also be listed by tournament."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games import admin as games_admin
from games.models import Match
from tournaments.api.nested import ID
from tournaments.models import Tournament

LISTED = 10


class TournamentFilter(admin.SimpleListFilter):
    title = parameter_name = "tournament"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(tournament.pk), tournament.name) for tournament in Tournament.objects.all()[:LISTED]]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Match]) -> QuerySet[Match]:
        chosen = self.value()
        if chosen is None:
            return queryset
        return (
            queryset.filter(table_match__tournament=int(chosen))
            if re.fullmatch(ID, chosen)
            else queryset.none()
        )


admin.site.unregister(Match)


@admin.register(Match)
class MatchAdmin(games_admin.MatchAdmin):
    list_filter = (*games_admin.MatchAdmin.list_filter, TournamentFilter)  # type: ignore[assignment]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == TournamentFilter.parameter_name or super().lookup_allowed(lookup, value, request)
