"""Admin pages whose forms and actions go through the services."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from games.accounts.authentication import caller
from games.accounts.models import Player
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, MOST_SECONDS
from games.rules.errors import OptionError
from games.rules.ruleset import Rules, resolve
from games.web.admin import ListedFiltersOnly
from games.web.refusals import RefusalError
from tournaments.events.limits import MOST_ARENA_BOTS, MOST_NIGHTS_ASKED
from tournaments.events.models.event import Deals, EntryRule, Visibility
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.order import TieBreak


class EventForm(forms.ModelForm[Any]):
    perform: ClassVar[Callable[["EventForm"], Any]]

    tie_breaks = forms.JSONField(
        required=False, help_text=f'In order, such as ["wins"]: {", ".join(TieBreak)}.'
    )

    visibility = forms.ChoiceField(
        choices=[("", "As its club; with none, public"), *Visibility.choices], required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk is None:
            self.initial["visibility"] = ""

    def clean_tie_breaks(self) -> list[str]:
        names = self.cleaned_data["tie_breaks"] or []
        if not isinstance(names, list) or any(name not in list(TieBreak) for name in names):
            raise forms.ValidationError("Give a list of the tie-breaks named here.")
        return names

    def clean(self) -> None:
        """Try the change and then undo it, so that a refusal shows beside its field."""
        if self.errors:
            return
        try:
            with transaction.atomic():
                self.perform()
                transaction.set_rollback(True)
        except RefusalError as refusal:
            field = (refusal.attr or "").partition(".")[0].replace("sittings", "planned_sittings")
            self.add_error(field if field in self.fields else None, refusal.detail)


class SeasonForm(EventForm):
    best_of = forms.IntegerField(
        required=False, min_value=1, max_value=MOST_NIGHTS_ASKED, help_text="Empty counts every tournament."
    )
    minimum_attendance = forms.IntegerField(min_value=0, max_value=MOST_NIGHTS_ASKED, initial=0)

    @cached_property
    def changed_data(self) -> list[str]:
        """Always count the ranking as changed.

        Otherwise a new season might get a default that the form did not show.
        """
        return list({*super().changed_data, "ranking"})


class ContestForm(EventForm):
    rules = forms.JSONField(required=False, help_text='Such as {"preset": "classic", "rounds": 6}.')
    planned_sittings = forms.IntegerField(label="Sittings", min_value=1, initial=6)
    seconds_per_move = forms.FloatField(
        required=False, min_value=LEAST_SECONDS_PER_MOVE, max_value=MOST_SECONDS
    )
    bank_seconds = forms.FloatField(required=False, min_value=0, max_value=MOST_SECONDS)
    bots = forms.ModelMultipleChoiceField(
        Player.objects.filter(bot__isnull=False, bot__retired_at=None).order_by("handle"),
        required=False,
        label="Bots to enter",
    )
    entry = forms.ChoiceField(
        choices=EntryRule.choices, required=False, initial=EntryRule.ANYONE, label="Whose bots may enter"
    )
    deals = forms.ChoiceField(choices=Deals.choices, required=False, initial=Deals.FRESH)
    entries_per_owner = forms.IntegerField(required=False, min_value=1, max_value=MOST_ARENA_BOTS)
    think_ms = forms.IntegerField(required=False, min_value=1, label="An uploaded bot's milliseconds a move")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.options:
            # Show only the overrides. If every option were listed, changing the preset would do nothing.
            self.initial["rules"] = {"preset": self.instance.rules.preset, **self.instance.rules.overrides}

    @cached_property
    def changed_data(self) -> list[str]:
        """Leave out a choice that was not sent, so that it keeps its value."""
        return [name for name in super().changed_data if name not in ("entry", "deals") or name in self.data]

    def clean_rules(self) -> Rules:
        try:
            return resolve(self.cleaned_data["rules"])
        except OptionError as error:
            raise forms.ValidationError(str(error)) from error

    def clean_bank_seconds(self) -> float:
        return float(self.cleaned_data["bank_seconds"] or 0)


class EventAdmin(ListedFiltersOnly, admin.ModelAdmin[Any]):
    """This admin page saves through a subclass's `service`, which has `create` and `change`.

    It enters bots with `enter`.
    """

    service: Any
    enter: Callable[..., object]
    fixed_once_made: tuple[str, ...] = ("club",)
    shown_once_made: tuple[str, ...] = ()
    search_fields = ("name",)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (*(self.shown_once_made if obj else ()), *(self.fields or ()))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return (*self.fixed_once_made, *self.shown_once_made) if obj else ()

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        form.perform = lambda bound: self._perform(bound, by=caller(request))
        return form

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.pk = form.perform().pk

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def apply_to_each(
        self, request: HttpRequest, events: Iterable[Any], service: Callable[..., object]
    ) -> None:
        for event in events:
            try:
                service(event, by=caller(request))
            except RefusalError as refusal:
                self.message_user(request, f"{event}: {refusal.detail}", messages.ERROR)
            else:
                self.message_user(request, f"{event}: done.")

    def _perform(self, form: EventForm, *, by: Player) -> Any:
        given = [name for name in form.changed_data if name != "bots"]
        values = {name: form.cleaned_data[name] for name in given}
        if form.instance.pk:
            event = self.service.change(form.instance, by=by, **values)
        else:
            event = self.service.create(by=by, **values)
        for bot in form.cleaned_data.get("bots", ()):
            self.enter(event, bot, by=by)
        return event


def standings_table(rows: Iterable[Row]) -> str:
    header = (
        "Place",
        "Player",
        "Matches",
        "Rounds",
        "Points",
        "Byes",
        "Missed",
        "Penalties",
        "Total",
        "Placing",
        "Per round",
    )
    body = [format_html("<tr>{}</tr>", _cells("td", _figures(row))) for row in rows]
    if not body:
        return "Nobody has entered or played yet."
    return format_html(
        "<table><tr>{}</tr>{}</table>", _cells("th", header), format_html_join("", "{}", zip(body))
    )


def _figures(row: Row) -> tuple[object, ...]:
    sums, estimate = row.sums, row.estimate
    per_round = f"{estimate.value:+.2f}" if estimate else ""
    margin = f" ± {estimate.margin:.2f}" if estimate and estimate.margin is not None else ""
    counts = (sums.matches, sums.rounds, sums.points, sums.bye_points, sums.missed_points, sums.penalties)
    shown = (f"{round(count, 2):.12g}" for count in (*counts, sums.total, sums.placing_points))
    return row.place or "", row.player, *shown, per_round + margin


def _cells(tag: str, values: Iterable[object]) -> str:
    return format_html_join("", f"<{tag}>{{}}</{tag}>", zip(values))
