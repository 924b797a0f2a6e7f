"""The admin's pages for matches. They show no card or seed until every match on the deal has ended."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from games.play.models.match import Match
from games.play.models.round import Exchange, Round
from games.play.models.seat import Seat
from games.play.queries.shared_deals import is_dealt_elsewhere, sealed
from games.play.services.matches import abandon
from games.rules.cards import in_order
from games.web.admin import ReadOnlyAdmin, ReadOnlyInline
from tournaments.events.api.nested import ID
from tournaments.events.models.tournament import Tournament

HIDDEN = "Hidden until the match ends"
LISTED = 10


class SeatInline(ReadOnlyInline):
    model = Seat
    fields = ("index", "player", "accepted", "away", "bank_ms", "faults_running")


class RoundInline(ReadOnlyInline):
    model = Round
    fields = readonly_fields = (
        "number",
        "dealer",
        "trump",
        "targets",
        "tricks_won",
        "scores",
        "passed",
        "dealt",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return super().get_queryset(request).select_related("match").prefetch_related("exchanges")

    @admin.display(description="Exchanges")
    def passed(self, played: Round) -> str:
        return _lines([_describe(exchange, played.match) for exchange in played.exchanges.all()])

    def dealt(self, played: Round) -> str:
        if _is_secret(played.match):
            return HIDDEN
        return _lines([" ".join(in_order(cards)) for cards in [*(played.hands or []), played.kitty or []]])


def _is_secret(match: Match) -> bool:
    return not match.has_ended or is_dealt_elsewhere(match)


def _describe(exchange: Exchange, match: Match) -> str:
    if _is_secret(match):
        return f"{exchange}: {len(exchange.given)}"
    return (
        f"{exchange}: {' '.join(exchange.given) or 'nothing'} for {' '.join(exchange.returned) or 'nothing'}"
    )


def _lines(lines: list[str]) -> str:
    return format_html_join("", "<div>{}</div>", ([line] for line in lines))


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


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = (
        "__str__",
        "players",
        "status",
        "round_number",
        "totals",
        "ranked",
        "created_at",
        "end_reason",
    )
    list_filter = ("status", "kind", "ranked", TournamentFilter)
    search_fields = ("seats__player__handle", "seats__player__name")
    fields = readonly_fields = (
        *("id", "kind", "status", "end_reason", "rules_text", "visibility", "ranked", "totals", "winners"),
        *("seconds_per_move", "bank_seconds", "seed_hash", "revealed_seed", "created_at", "ended_at"),
    )
    inlines = (SeatInline, RoundInline)
    actions = ("call_off",)
    show_full_result_count = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return super().get_queryset(request).exclude(sealed()).prefetch_related("seats__player")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == TournamentFilter.parameter_name or super().lookup_allowed(lookup, value, request)

    def players(self, match: Match) -> str:
        return ", ".join(str(seat.player or "open") for seat in match.seats.all())

    @admin.display(description="Rules")
    def rules_text(self, match: Match) -> str:
        return _lines(match.rules.describe())

    @admin.display(description="Seed")
    def revealed_seed(self, match: Match) -> str:
        return HIDDEN if _is_secret(match) else match.seed

    @admin.action(description="Abandon the selected matches", permissions=["act"])
    def call_off(self, request: HttpRequest, queryset: QuerySet[Match]) -> None:
        for match in queryset:
            abandon(match, "An admin called it off.")
