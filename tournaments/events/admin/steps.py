"""Admin actions that call a service, asking first for whatever it needs."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from games.accounts.authentication import caller
from games.web.refusals import RefusalError
from tournaments.clubs.limits import MAX_CLUB_NUMBER
from tournaments.events.models.result import REASON_LENGTH
from tournaments.spreadsheets.formats import SheetError, limits

Action = Callable[[admin.ModelAdmin[Any], HttpRequest, QuerySet[Any]], HttpResponse | None]


class StepForm(forms.Form):
    def prepare(self, subject: Any) -> None:
        """Fit the choices and initial values to the row that was selected."""

    def offer(self, name: str, choices: QuerySet[Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = choices


def name_field(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=limits.MAX_NAME_LENGTH, **options)


def number_field(**options: Any) -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=MAX_CLUB_NUMBER, **options)


def reason_field(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=REASON_LENGTH, **options)


def step(
    description: str, form: type[StepForm] | None = None, *, permission: str = "act"
) -> Callable[[Callable[..., str | None]], Action]:
    """Make an admin action of `perform(subject, by, **answers)`, which may return a message to show."""

    def decorate(perform: Callable[..., str | None]) -> Action:
        @admin.action(description=description + "…" * bool(form), permissions=[permission])
        @wraps(perform)
        def action(
            model_admin: admin.ModelAdmin[Any], request: HttpRequest, queryset: QuerySet[Any]
        ) -> HttpResponse | None:
            if form and len(queryset) == 1:
                return _ask(model_admin, request, queryset[0], form, perform, description)
            if form:
                messages.error(request, "Select just one row for this.")
                return None
            for subject in queryset:
                try:
                    messages.success(request, f"{subject}: {perform(subject, caller(request)) or 'done.'}")
                except RefusalError as refusal:
                    messages.error(request, f"{subject}: {refusal.detail}")
            return None

        return action

    return decorate


def _ask(
    model_admin: admin.ModelAdmin[Any],
    request: HttpRequest,
    subject: Any,
    form_class: type[StepForm],
    perform: Callable[..., str | None],
    title: str,
) -> HttpResponse | None:
    form = form_class(request.POST, request.FILES) if "apply" in request.POST else form_class()
    form.prepare(subject)
    if form.is_valid():
        try:
            outcome = perform(subject, caller(request), **form.cleaned_data)
        except RefusalError as refusal:
            form.add_error(refusal.attr if refusal.attr in form.fields else None, refusal.detail)
        except SheetError as error:
            form.add_error("file", forms.ValidationError([str(problem) for problem in error.problems]))
        else:
            messages.success(request, f"{subject}: {outcome or 'done.'}")
            return None
    context = {
        "title": title,
        "subtitle": subject,
        "subject": subject,
        "form": form,
        "action": perform.__name__,
    }
    context |= model_admin.admin_site.each_context(request)
    return TemplateResponse(request, "admin/tournaments/step.html", context)
