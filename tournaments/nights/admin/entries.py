"""Entries and the penalty ledger."""

from typing import Any

from django import forms
from django.contrib import admin

from games.accounts.models import Player
from games.web.admin import ReadOnlyAdmin
from tournaments.events.admin.steps import StepForm, number_field, reason_field, step
from tournaments.events.models.entry import Entry
from tournaments.events.models.result import Penalty
from tournaments.events.services import entries
from tournaments.nights.admin.nights import EntrantForm
from tournaments.nights.services import attendance, penalties
from tournaments.spreadsheets.formats.limits import MAX_POINTS


class ReasonForm(StepForm):
    reason = reason_field()


class PenaltyForm(ReasonForm):
    points = forms.IntegerField(min_value=-MAX_POINTS, max_value=MAX_POINTS, help_text="Added to the total.")
    sitting = number_field(required=False)


class RevokeForm(StepForm):
    harmed = forms.ModelChoiceField(Entry.objects.none(), label="The player most harmed")
    sitting = number_field(required=False, help_text="By default, the last that the two shared.")

    def prepare(self, subject: Entry) -> None:
        self.offer("harmed", subject.tournament.entries.exclude(pk=subject.pk).select_related("player"))


@step("Check in")
def check_in(entry: Entry, by: Player) -> None:
    attendance.check_in(entry.tournament, [entry.pk], present=True, by=by)


@step("Check out")
def check_out(entry: Entry, by: Player) -> None:
    attendance.check_in(entry.tournament, [entry.pk], present=False, by=by)


@step("Withdraw")
def withdraw(entry: Entry, by: Player) -> None:
    entries.withdraw(entry, by=by)


@step("Bring in a substitute", EntrantForm)
def substitute(entry: Entry, by: Player, **who: Any) -> None:
    attendance.substitute(entry, attendance.Entrant(**who), by=by)


@step("Give a penalty", PenaltyForm)
def penalise(entry: Entry, by: Player, **line: Any) -> None:
    penalties.add_penalty(entry.tournament, entry=entry.pk, **line, by=by)


@step("Record a revoke", RevokeForm)
def revoke(entry: Entry, by: Player, harmed: Entry, sitting: int | None) -> None:
    penalties.record_revoke(entry.tournament, offender=entry.pk, harmed=harmed.pk, sitting=sitting, by=by)


@step("Cancel the penalty", ReasonForm)
def cancel(penalty: Penalty, by: Player, reason: str) -> None:
    penalties.cancel_penalty(penalty, reason, by=by)


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    fields = list_display = ("player", "tournament", "checked_in", "withdrawn_at")
    list_filter = ("tournament__club", "tournament__status")
    list_select_related = ("player", "tournament")
    search_fields = ("player__name", "tournament__name")
    ordering = ("-tournament", "id")
    actions = (check_in, check_out, withdraw, substitute, penalise, revoke)


@admin.register(Penalty)
class PenaltyAdmin(ReadOnlyAdmin):
    list_display = ("entry", "entry__tournament", "sitting", "points", "reason", "author", "cancelled_at")
    list_select_related = ("entry__player", "entry__tournament", "sitting", "author")
    search_fields = ("entry__player__name", "entry__tournament__name")
    ordering = ("-id",)
    actions = (cancel,)
