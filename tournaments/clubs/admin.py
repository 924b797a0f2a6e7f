"""Clubs and their members."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from games.accounts.authentication import caller
from games.accounts.models import Player
from games.web.admin import ListedFiltersOnly, ReadOnlyAdmin
from tournaments.clubs.models.club import Club, Member
from tournaments.clubs.services import clubs, members
from tournaments.events.admin.steps import StepForm, name_field, number_field, step


class MemberForm(StepForm):
    name = name_field()
    number = number_field(required=False)
    email = forms.EmailField(max_length=254, required=False, help_text="Empty keeps any that is held.")

    def prepare(self, subject: Club | Member) -> None:
        if isinstance(subject, Member):
            self.initial = {"name": subject.player.name, "number": subject.number}


class MergeForm(StepForm):
    into = forms.ModelChoiceField(Member.objects.none(), label="The member who stays")

    def prepare(self, subject: Member) -> None:
        self.offer("into", subject.club.members.exclude(pk=subject.pk).select_related("player"))


@step("Add a member", MemberForm, permission="change")
def add_member(club: Club, by: Player, name: str, number: int | None, email: str) -> str:
    return f"added {members.add_member(club, name, number=number, email=email, by=by)}."


@step("Change the name, number or e-mail address", MemberForm)
def change_member(member: Member, by: Player, **changes: Any) -> None:
    members.change_member(member, {name: value for name, value in changes.items() if value}, by=by)


@step("Make new private links")
def issue_link(member: Member, by: Player) -> str:
    return f"the link, shown this once, is /link/{members.issue_link(member, by=by)}/ on this site."


@step("Revoke private links")
def revoke_link(member: Member, by: Player) -> None:
    members.revoke_link(member, by=by)


@step("Merge into another member", MergeForm)
def merge(member: Member, by: Player, into: Member) -> None:
    members.merge(member, into=into, by=by)


@step("Remove from the club")
def remove(member: Member, by: Player) -> None:
    members.remove_member(member, by=by)


@admin.register(Club)
class ClubAdmin(ListedFiltersOnly, admin.ModelAdmin[Club]):
    fields = ("name", "directors", "is_public", "approved", "is_home")
    list_display = ("name", "approved", "created_at")
    search_fields = ("name",)
    actions = (add_member,)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        accounts = Player.objects.filter(kind=Player.Kind.PERSON, user__isnull=False).order_by("handle")
        return super().formfield_for_manytomany(db_field, request, queryset=accounts, **kwargs)

    def save_model(self, request: HttpRequest, obj: Club, form: Any, change: bool) -> None:
        if change:  # The service also changes who may see the club's events.
            clubs.change_club(obj, {"is_public": obj.is_public}, by=caller(request))
        super().save_model(request, obj, form, change)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Member)
class MemberAdmin(ReadOnlyAdmin):
    """This admin page leaves out e-mail addresses, which are the club's own business."""

    fields = list_display = ("number", "player", "club", "claimed")
    list_filter = ("club",)
    list_select_related = ("player", "club")
    search_fields = ("player__name",)
    actions = (change_member, issue_link, revoke_link, merge, remove)
