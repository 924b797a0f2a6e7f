"""The admin's pages for bots. They leave out URLs, secrets and logs, which only owners may see."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from bots.workshop.models.bot import Bot, Version
from bots.workshop.services import health
from games.web.admin import ReadOnlyAdmin, ReadOnlyInline


class VersionInline(ReadOnlyInline):
    model = Version
    fields = readonly_fields = ("number", "label", "kind", "created_at")


@admin.register(Bot)
class BotAdmin(ReadOnlyAdmin):
    list_display = ("player", "player__owner", "kind", "status", "max_matches")
    list_select_related = ("player__owner", "current")
    fields = readonly_fields = ("player", "description", "kind", "status", "max_matches", "forfeits_running")
    search_fields = ("player__handle",)
    inlines = (VersionInline,)
    actions = ("reinstate",)

    @admin.action(description="End the selected bots' suspensions", permissions=["act"])
    def reinstate(self, request: HttpRequest, queryset: QuerySet[Bot]) -> None:
        for bot in queryset:
            if bot.current:
                health.reinstate(bot.current)
