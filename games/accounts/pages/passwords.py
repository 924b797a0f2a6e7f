"""The pages that send a link for a forgotten password, and that set a new one."""

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from games.accounts.models import User
from games.accounts.pages.sessions import password_field, session_form, shows_and_takes_a_form
from games.accounts.services import accounts, limits, resets
from games.accounts.tasks import send_reset_links
from games.web.background import enqueue
from games.web.pages import origin_of, refusal_page
from games.web.refusals import RefusalError


class _WhoForm(forms.Form):
    who = forms.CharField(
        label="Handle or e-mail address",
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )


class _NewPasswordForm(forms.Form):
    new_password = password_field("new-password", "Eight characters or more.")


@never_cache
@shows_and_takes_a_form
def forgotten(request: HttpRequest) -> HttpResponse:
    form, sent = _WhoForm(request.POST if request.method == "POST" else None), False
    if settings.SENDS_EMAIL and form.is_valid():
        try:
            limits.spend("password resets", limits.client_address(request))
        except RefusalError as refusal:
            form.add_error(None, refusal.detail)
        else:
            enqueue(send_reset_links, form.cleaned_data["who"], origin_of(request))
            sent = True
    return render(request, "accounts/forgotten_password.html", {"form": form, "sent": sent})


@shows_and_takes_a_form
def reset(request: HttpRequest, id: int, secret: str) -> HttpResponse:
    try:
        user = resets.holder_of_link(id, secret)
    except RefusalError as refusal:
        return refusal_page(request, refusal)

    def set_password(request: HttpRequest, new_password: str) -> User:
        accounts.set_password(user, new_password)
        return user

    context = {"handle": user.username}
    return session_form(
        request,
        _NewPasswordForm,
        "accounts/reset_password.html",
        set_password,
        context=context,
        then="/account/",
    )
