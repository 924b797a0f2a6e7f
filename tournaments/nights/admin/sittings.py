"""The admin for a night's sittings, tables and results."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import escape, format_html_join

from games.accounts.models import Player
from games.rules.cards import CONTRACTS
from games.rules.paper import PaperMatch, PaperRound
from games.web.admin import ReadOnlyAdmin, ReadOnlyInline
from tournaments.events.admin.steps import StepForm, number_field, reason_field, step
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import Place, Sitting, Table
from tournaments.events.models.tournament import Tournament
from tournaments.nights.models.report import Report
from tournaments.nights.queries.tables import TableState, tables_of, with_state
from tournaments.nights.services import abandoned_tables, online_tables, paper_scores, sittings
from tournaments.spreadsheets.formats import cells


class SwapForm(StepForm):
    first = forms.ModelChoiceField(Entry.objects.none())
    second = forms.ModelChoiceField(Entry.objects.none())

    def prepare(self, subject: Sitting) -> None:
        for name in self.fields:
            self.offer(name, Entry.objects.filter(places__sitting=subject).select_related("player"))


class ConfirmationForm(StepForm):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    match = number_field(initial=1, help_text="Its number at a table of four or five.")

    def prepare(self, subject: Table) -> None:
        state = _state(subject)
        self.initial = {"revision": state.revision}
        for played in state.matches:
            seats = ", ".join(state.entries[position].player.name for position in played.positions)
            self.fields["match"].help_text += f" Match {played.number} seats {escape(seats)}."


class ScoresForm(ConfirmationForm):
    rounds = forms.CharField(
        widget=forms.Textarea,
        required=False,
        max_length=5000,
        help_text="A line a round: three trick counts by seat, any contract, any three bids, and "
        "meez1, meez2 or meez3 for each who called. For example: 10 2 4 H",
    )
    totals = forms.CharField(required=False, max_length=50, help_text="Instead of the rounds: 2 -3 1")
    ended_early = forms.BooleanField(required=False)
    reason = reason_field(required=False, help_text="Needed to correct a result that has counted.")

    def clean_rounds(self) -> list[PaperRound]:
        return [_round(line.split()) for line in self.cleaned_data["rounds"].splitlines() if line.strip()]

    def clean_totals(self) -> list[int] | None:
        return _numbers(self.cleaned_data["totals"].split()) or None


class NoShowForm(StepForm):
    entry = forms.ModelChoiceField(Entry.objects.none(), label="Who is absent")

    def prepare(self, subject: Table) -> None:
        self.offer("entry", Entry.objects.filter(places__table=subject).select_related("player"))


class AbandonForm(StepForm):
    remedy = forms.TypedChoiceField(
        choices=[(each, each) for each in abandoned_tables.Remedy], coerce=abandoned_tables.Remedy
    )
    reason = reason_field()


@step("Swap two players", SwapForm)
def swap(sitting: Sitting, by: Player, first: Entry, second: Entry) -> None:
    sittings.swap(sitting, first.pk, second.pk, by=by)


@step("Publish")
def publish(sitting: Sitting, by: Player) -> None:
    sittings.publish(sitting, by=by)


@step("Undo publishing")
def undo(sitting: Sitting, by: Player) -> None:
    sittings.undo(sitting, by=by)


@step("Discard the draft")
def discard(sitting: Sitting, by: Player) -> None:
    sittings.discard(sitting, by=by)


@step("Enter or correct scores", ScoresForm)
def enter_scores(table: Table, by: Player, revision: int, match: int, reason: str, **scores: Any) -> None:
    submission = paper_scores.Submission(revision, match, reason=reason)
    paper_scores.submit(
        table.sitting.tournament,
        table.pk,
        submission,
        lambda old: PaperMatch(old.first_dealer, **scores),
        by=by,
    )


@step("Confirm a player's scores", ConfirmationForm)
def confirm(table: Table, by: Player, revision: int, match: int) -> None:
    paper_scores.confirm(table.sitting.tournament, table.pk, paper_scores.Submission(revision, match), by=by)


@step("Mark a no-show", NoShowForm)
def no_show(table: Table, by: Player, entry: Entry) -> None:
    online_tables.mark_no_show(table.sitting.tournament, table.pk, entry.pk, by=by)


@step("Abandon the table", AbandonForm)
def abandon(table: Table, by: Player, remedy: abandoned_tables.Remedy, reason: str) -> None:
    abandoned_tables.abandon_table(table.sitting.tournament, table.pk, remedy, reason, by=by)


@admin.register(Sitting)
class SittingAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "tournament", "published_at")
    fields = ("tournament", "number", "published_at", "seating")
    list_select_related = ("tournament",)
    search_fields = ("tournament__name",)
    ordering = ("-tournament", "-number")
    actions = (swap, publish, undo, discard)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sitting]:
        return super().get_queryset(request).exclude(tournament__kind=Tournament.Kind.ARENA)

    def seating(self, sitting: Sitting) -> str:
        tables = tables_of(sitting.tournament).filter(sitting=sitting)
        lines = [(str(table), _names(table.places.all())) for table in tables]
        lines.append(("Byes", _names(sitting.places.filter(table=None)) or "none"))
        return format_html_join("", "<p>{}: {}</p>", lines)


class ReportInline(ReadOnlyInline):
    model = Report
    fields = ("revision", "match_number", "status", "written", "author", "reason", "confirmed_by")


@admin.register(Table)
class TableAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "sitting", "sitting__tournament", "players", "status")
    fields = ("sitting", "number", "players", "status", "end_reason")
    search_fields = ("sitting__tournament__name",)
    ordering = ("-sitting", "number")
    inlines = (ReportInline,)
    actions = (enter_scores, confirm, no_show, abandon)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Table]:
        tables = super().get_queryset(request).exclude(sitting__tournament__kind=Tournament.Kind.ARENA)
        return with_state(tables).select_related("sitting__tournament")

    def players(self, table: Table) -> str:
        return _names(table.places.all())

    def status(self, table: Table) -> str:
        return _state(table).progress


@admin.register(Result)
class ResultAdmin(ReadOnlyAdmin):
    list_display = (
        "entry",
        "sitting__tournament",
        "sitting",
        "table",
        "points",
        "revision",
        "current",
        "reason",
    )
    fields = (
        "entry",
        "sitting",
        "table",
        "match",
        "points",
        "rounds",
        "revision",
        "current",
        "author",
        "reason",
    )
    list_filter = ("current",)
    list_select_related = ("entry__player", "sitting__tournament", "table")
    search_fields = ("entry__player__name", "sitting__tournament__name")
    ordering = ("-id",)
    show_full_result_count = False


def _state(table: Table) -> TableState:
    return TableState(table.sitting.tournament, table)


def _names(places: Iterable[Place]) -> str:
    return ", ".join(place.entry.player.name for place in places)


def _round(words: list[str]) -> PaperRound:
    meez = [f"meez{seat}" in words for seat in (1, 2, 3)]
    trump = next((word for word in words if word in CONTRACTS), None)
    numbers = _numbers([word for word in words if word != trump and word not in ("meez1", "meez2", "meez3")])
    return PaperRound(numbers[:3], trump, numbers[3:] or None, meez if any(meez) else None)


def _numbers(words: list[str]) -> list[int]:
    try:
        return [cells.points(word) for word in words]
    except cells.CellError as error:
        raise forms.ValidationError(str(error)) from error
