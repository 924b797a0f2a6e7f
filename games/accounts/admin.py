from django.contrib import admin
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from games.accounts.models import Player, Token, User
from games.accounts.services.tokens import revoke_tokens
from games.web.admin import ListedFiltersOnly, ReadOnlyAdmin

admin.site.unregister(Group)


@admin.register(User)
class UserAdmin(ListedFiltersOnly, DjangoUserAdmin[User]):
    """Passwords and powers. Accounts are opened by sign-up or `adduser`, and closed by their owners."""

    list_display = ("username", "is_active", "is_superuser", "date_joined")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("username",)
    readonly_fields = ("username", "date_joined", "last_login")
    fieldsets = (
        (None, {"fields": ("username", "password", "is_active", "is_staff", "is_superuser")}),
        ("Dates", {"fields": ("date_joined", "last_login")}),
    )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False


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
