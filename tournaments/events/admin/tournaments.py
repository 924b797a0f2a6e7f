"""Tournaments and seasons, with their standings as they are now."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html

from games.play.models.match import Match
from tournaments.events.admin.base import ContestForm, EventAdmin, SeasonForm, standings_table
from tournaments.events.models.event import CONTEST_OPTIONS, Ranking
from tournaments.events.models.season import Season
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import entries, lifecycle, seasons, tournaments
from tournaments.nights.admin.nights import CLUB_STEPS
from tournaments.standings.queries.events import season_standings, tournament_standings

RANKED_BY = ("visibility", "ranking", "tie_breaks")
TERMS = (
    "bots",
    "rules",
    "planned_sittings",
    "seconds_per_move",
    "bank_seconds",
    "club",
    "season",
    *RANKED_BY,
    *CONTEST_OPTIONS,
)


@admin.register(Tournament)
class TournamentAdmin(EventAdmin):
    service = tournaments
    enter = staticmethod(entries.enter)
    form = ContestForm
    fields = ("name", "kind", "starts_at", *TERMS, "players_report")
    fixed_once_made = ("kind", "club")
    shown_once_made = ("status", "end_reason", "matches", "standings")
    list_display = ("name", "kind", "status", "matches", "club", "season", "starts_at")
    list_filter = ("status", "kind", "club", "season")
    list_select_related = ("club", "season")
    actions = ("start", "pause", "resume", "cancel", *CLUB_STEPS)

    def standings(self, tournament: Tournament) -> str:
        return standings_table(tournament_standings(tournament))

    def matches(self, tournament: Tournament) -> str:
        played = tournament.matches_ended
        if tournament.status == Tournament.Status.CANCELLED:  # `matches_ended` also counts abandoned matches.
            played = tournament.table_matches.filter(match__status=Match.Status.FINISHED).count()
        text = f"{played} of {tournament.matches_planned}" if tournament.is_arena else "List"
        return format_html(
            '<a href="{}?tournament={}">{}</a>', reverse("admin:games_match_changelist"), tournament.pk, text
        )

    @admin.action(description="Start the selected tournaments", permissions=["change"])
    def start(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> None:
        self.apply_to_each(request, queryset, lifecycle.start)

    @admin.action(description="Pause the selected tournaments", permissions=["change"])
    def pause(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> None:
        self.apply_to_each(request, queryset, lifecycle.pause)

    @admin.action(description="Resume the selected tournaments", permissions=["change"])
    def resume(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> None:
        self.apply_to_each(request, queryset, lifecycle.resume)

    @admin.action(description="Cancel the selected tournaments…", permissions=["change"])
    def cancel(self, request: HttpRequest, queryset: QuerySet[Tournament]) -> HttpResponse | None:
        if "apply" in request.POST:
            self.apply_to_each(request, queryset, lifecycle.cancel)
            return None
        context = {"title": "Cancel these tournaments?", "chosen": queryset}
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "admin/tournaments/cancel.html", context)


@admin.register(Season)
class SeasonAdmin(EventAdmin):
    service = seasons
    form = SeasonForm
    fields = ("name", "club", *RANKED_BY, "best_of", "minimum_attendance")
    shown_once_made = ("standings",)
    list_display = ("name", "club", "ranking", "best_of")
    list_filter = ("club",)
    list_select_related = ("club",)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"ranking": Ranking.PLACING, **super().get_changeform_initial_data(request)}

    def standings(self, season: Season) -> str:
        return standings_table(season_standings(season))
