"""The page that a club's joining link opens."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.accounts.authentication import viewer
from games.accounts.models import NAME_LENGTH, User
from games.accounts.pages.sessions import (
    SignUpForm,
    SignUpWithEmailForm,
    session_form,
    shows_and_takes_a_form,
)
from games.web.pages import refusal_page
from games.web.refusals import GoneError, RefusalError
from tournaments.clubs.services import joining


class _ListedMemberForm(SignUpForm):
    name = None  # type: ignore[assignment]  # The club's roster already has the name.


class _ListedMemberWithEmailForm(SignUpWithEmailForm):
    name = None  # type: ignore[assignment]


class _SharedLinkForm(SignUpForm):
    name = forms.CharField(label="Your name, or your team’s", max_length=NAME_LENGTH)
    email = forms.EmailField(
        label="E-mail",
        max_length=254,
        required=False,
        help_text="For the directors, and in case you forget your password.",
    )


@never_cache
@shows_and_takes_a_form
def join(request: HttpRequest, secret: str) -> HttpResponse:
    me = viewer(request)
    try:
        link = joining.find(secret)
        club_page = reverse("club", args=[link.club_id])
        own = link.club.members.filter(player=me, claimed=True).first() if me else None
        if own and link.member in (None, own):
            return redirect(club_page)
        joining.check_live(link)
        if me and not own:
            joining.check_not_removed(link.club, me)
    except RefusalError as refusal:
        return refusal_page(request, GoneError(refusal.detail, code=refusal.code))

    def open_account(request: HttpRequest, **fields: Any) -> User | None:
        return joining.sign_up(request, secret, **fields).player.user

    context = {"link": link, "opens_accounts": joining.opens_accounts(link.club)}
    member_form = _ListedMemberWithEmailForm if settings.SENDS_EMAIL else _ListedMemberForm
    form = member_form if link.member else _SharedLinkForm
    return session_form(request, form, "clubs/join.html", open_account, context=context, then=club_page)
