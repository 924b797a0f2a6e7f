from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from games.accounts.models import Player, Token
from games.accounts.services.tokens import revoke_tokens
from games.web.admin import ReadOnlyAdmin

admin.site.unregister(Group)


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    list_display = ("name", "handle", "kind", "owner", "created_at")
    list_filter = ("kind",)
    search_fields = ("name", "handle")
    ordering = ("name",)


@admin.register(Token)
class TokenAdmin(ReadOnlyAdmin):
    list_display = fields = ("name", "player", "kind", "prefix", "last_used_at", "revoked_at")
    search_fields = ("player__handle", "player__name")
    actions = ("revoke",)

    @admin.action(description="Revoke the selected tokens", permissions=["act"])
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        revoke_tokens(queryset)
