"""These are the admin's pages for schedules."""

from functools import partial

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tournaments.arenas.services import schedules
from tournaments.events.admin.base import ContestForm, EventAdmin
from tournaments.events.admin.tournaments import TERMS
from tournaments.events.models.schedule import Schedule


@admin.register(Schedule)
class ScheduleAdmin(EventAdmin):
    service = schedules
    enter = staticmethod(schedules.enter)
    form = ContestForm
    fields = ("name", "cron", "time_zone", *TERMS)
    shown_once_made = ("next_slot", "entrants")
    list_display = ("name", "cron", "time_zone", "next_slot")
    list_filter = ("club",)
    actions = ("switch_on", "switch_off")

    @admin.action(description="Switch the selected schedules on", permissions=["change"])
    def switch_on(self, request: HttpRequest, queryset: QuerySet[Schedule]) -> None:
        self.apply_to_each(request, queryset, partial(schedules.change, active=True))

    @admin.action(description="Switch the selected schedules off", permissions=["change"])
    def switch_off(self, request: HttpRequest, queryset: QuerySet[Schedule]) -> None:
        self.apply_to_each(request, queryset, partial(schedules.change, active=False))
