from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin as DjangoUserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.accounts.models import User
from games.accounts.services import resets
from games.web.admin import ListedFiltersOnly
from games.web.pages import origin_of
from games.web.refusals import RefusalError
from sgtmajor.site.services import banning


@admin.register(User)
class UserAdmin(ListedFiltersOnly, DjangoUserAdmin[User]):
    """This page edits passwords and permissions.

    Accounts are opened by sign-up or `adduser`, and closed by their owners.
    """

    list_display = ("username", "is_active", "is_superuser", "date_joined")
    list_filter = ("is_active", "is_superuser")
    search_fields = ("username",)
    readonly_fields = ("username", "date_joined", "last_login")
    actions = ("make_reset_links", "ban", "lift_ban")
    fieldsets = (
        (None, {"fields": ("username", "password", "is_active", "is_staff", "is_superuser")}),
        ("Dates", {"fields": ("date_joined", "last_login")}),
    )

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    @admin.action(description="Make a link that sets a new password", permissions=["change"])
    def make_reset_links(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in resets.accounts_that_can_reset().filter(pk__in=queryset):
            link = resets.link_for(user, origin_of(request))
            self.message_user(request, f"Pass this on to {user}. It works once, for a day: {link}")

    @admin.action(description="Ban: hide what they made, and stop their tournaments", permissions=["change"])
    def ban(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            try:
                banning.ban(user.player)
            except RefusalError as refusal:
                self.message_user(request, refusal.detail, messages.ERROR)
            else:
                self.message_user(request, f"{user} is banned.")

    @admin.action(description="Lift the ban", permissions=["change"])
    def lift_ban(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            banning.lift_ban(user.player)
            self.message_user(request, f"{user} may sign in again.")
