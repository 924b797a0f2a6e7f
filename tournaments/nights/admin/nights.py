"""The admin's actions on a night as a whole."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from games.accounts.models import Player
from tournaments.events.admin.steps import StepForm, name_field, number_field, reason_field, step
from tournaments.events.models.tournament import Tournament
from tournaments.nights.services import attendance, closing, sittings
from tournaments.seating.draw import Method
from tournaments.seating.field import Spare
from tournaments.spreadsheets.api.import_options import ChoicesQuery
from tournaments.spreadsheets.formats import Choices, limits
from tournaments.spreadsheets.services.results import import_results
from tournaments.spreadsheets.services.roster import import_roster
from tournaments.spreadsheets.services.summary import Options, Summary


class EntrantForm(StepForm):
    name = name_field(required=False)
    number = number_field(required=False)
    new = forms.BooleanField(required=False, label="Someone new, whoever has a name like it")

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["name"] or self.cleaned_data["number"]):
            raise forms.ValidationError("Give a name or a club number.")


class RosterForm(StepForm):
    file = forms.FileField(help_text="CSV or XLSX.")
    worksheet = forms.CharField(required=False, help_text="Where several could be meant.")
    accept_new_names = forms.BooleanField(required=False, label="Near matches are new people")
    dry_run = forms.BooleanField(required=False, label="Only preview it")
    choices = forms.CharField(required=False, label="Answers", help_text="As it asks: keep=3&columns=B:name")

    def clean_choices(self) -> Choices:
        query = ChoicesQuery(data=QueryDict(self.cleaned_data["choices"]))
        if not query.is_valid():
            raise forms.ValidationError([f"{name}: {errors[0]}" for name, errors in query.errors.items()])
        return query.options_from(dict(query.validated_data)).choices


class ResultsForm(RosterForm):
    reason = reason_field(required=False, help_text="Lets the file correct scores that are in already.")


class DraftForm(StepForm):
    method = forms.TypedChoiceField(choices=[(each, each) for each in Method], coerce=Method)
    spare = forms.TypedChoiceField(
        choices=[("", "as usual"), *((each, each) for each in Spare)],
        coerce=Spare,
        empty_value=None,
        required=False,
        label="Players left over",
    )
    final_table = forms.BooleanField(required=False)


@step("Enter a person", EntrantForm, permission="change")
def enter_person(tournament: Tournament, by: Player, **who: Any) -> str:
    return f"entered {attendance.enter(tournament, attendance.Entrant(**who), by=by)[0]}."


@step("Import a roster", RosterForm, permission="change")
def load_roster(tournament: Tournament, by: Player, file: UploadedFile, **options: Any) -> str:
    return _described(import_roster(tournament, file.read(limits.MAX_BYTES + 1), Options(**options), by=by))


@step("Import results", ResultsForm, permission="change")
def load_results(tournament: Tournament, by: Player, file: UploadedFile, **options: Any) -> str:
    data = file.read(limits.RESULTS_SIZE.packed + 1)
    return _described(import_results(tournament, data, Options(**options), by=by))


@step("Draft the next sitting", DraftForm, permission="change")
def draft_sitting(tournament: Tournament, by: Player, **options: Any) -> str:
    sitting = sittings.draft(tournament, sittings.SeatingOptions(**options), by=by)
    return f"drafted sitting {sitting.number}. Look it over and publish it under Sittings."


@step("Close the selected club events", permission="change")
def close(tournament: Tournament, by: Player) -> None:
    closing.close(tournament, by=by)


CLUB_STEPS = (enter_person, load_roster, load_results, draft_sitting, close)


def _described(summary: Summary) -> str:
    counts = {
        "entries": sum(person.entered for person in summary.people),
        "matches": summary.matches_added,
        "corrections": summary.matches_corrected,
        "byes": summary.byes_added,
        "penalties": summary.penalties_added,
    }
    added = ", ".join(f"{name}: {count}" for name, count in counts.items() if count) or "nothing"
    done = f"{'would add' if summary.dry_run else 'added'} {added}."
    warnings = (str(each) for each in summary.warnings if each.code != "skipped_row")
    return " ".join([done, str(summary.reading), *warnings])
