"""The pages that start and end a browser's session, and the account's own page."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from games.accounts.authentication import caller, follow_link, viewer
from games.accounts.models import HANDLE_LENGTH, NAME_LENGTH, Player, User
from games.accounts.queries import api_tokens
from games.accounts.services import accounts
from games.accounts.services.guest_sessions import GUEST_SESSION_SECONDS
from games.notifications.pages import this_browser
from games.play.services import guests
from games.web.pages import account_holder, page, refusal_page
from games.web.refusals import GoneError, InvalidError, RefusalError

shows_and_takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


def password_field(autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete}, render_value=True)
    return forms.CharField(max_length=200, strip=False, widget=widget, help_text=help_text)


class SignInForm(forms.Form):
    handle = forms.CharField(
        label="Username",
        max_length=HANDLE_LENGTH,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True}),
    )
    password = password_field("current-password")


class SignUpForm(SignInForm):
    password = password_field("new-password", "Eight characters or more.")
    name = forms.CharField(
        max_length=NAME_LENGTH,
        required=False,
        help_text="Optional. Standings show it in place of your username.",
    )


class SignUpWithEmailForm(SignUpForm):
    email = forms.EmailField(
        label="E-mail",
        max_length=254,
        required=False,
        help_text="Optional. It is used only if you forget your password.",
    )


class _GuestForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, required=False)


@shows_and_takes_a_form
def sign_in(request: HttpRequest) -> HttpResponse:
    return session_form(request, SignInForm, "accounts/sign_in.html", accounts.sign_in)


@shows_and_takes_a_form
def sign_up(request: HttpRequest) -> HttpResponse:
    def open_account(request: HttpRequest, **fields: Any) -> User | None:
        return accounts.sign_up(request, **fields, by=viewer(request)).user

    return session_form(
        request,
        SignUpWithEmailForm if settings.SENDS_EMAIL else SignUpForm,
        "accounts/sign_up.html",
        open_account,
    )


@never_cache
@sensitive_post_parameters("password", "new_password")
def session_form(
    request: HttpRequest,
    form_class: type[forms.Form],
    template: str,
    find_user: Callable[..., User | None],
    *,
    context: dict[str, Any] | None = None,
    then: str = "/",
) -> HttpResponse:
    """Show a form. When it is valid, sign in the user that `find_user` returns for its fields."""
    form = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        earlier = viewer(request)
        try:
            login(request, find_user(request, **form.cleaned_data))
        except RefusalError as refusal:
            form.add_error(refusal.attr if refusal.attr in form.fields else None, refusal.detail)
        else:
            _inherit_from_guest(request, earlier)
            wanted = request.GET.get("next", "")
            is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
            return redirect(wanted if is_ours else then)
    return render(request, template, {"form": form, **(context or {})})


def _inherit_from_guest(request: HttpRequest, earlier: Player | None) -> None:
    """Give the player who has just signed in the matches and unsaved forms that they had as a guest."""
    player = caller(request)
    guests.hand_over(earlier, to=player)
    if earlier and earlier.kind == Player.Kind.GUEST and earlier != player:
        request.session["former_guest"] = earlier.pk


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    """Sign the visitor out. A guest is warned first, since they cannot sign in again."""
    player = viewer(request)
    if player and player.kind == Player.Kind.GUEST and "sure" not in request.POST:
        return render(request, "accounts/guest_sign_out.html")
    if browser := this_browser(request):
        browser.delete()  # The next person to use this browser must not get this player's notifications.
    logout(request)
    return redirect("/")


@require_POST
def become_guest(request: HttpRequest) -> HttpResponse:
    """Make the visitor a guest. A form's script calls this before the API, so errors have the API's shape."""
    try:
        player, name = viewer(request), _guest_name(request)
        if player is None:
            player = accounts.create_guest(request, name=name)
            login(request, player.user)
            request.session.set_expiry(GUEST_SESSION_SECONDS)
        elif name and player.kind == Player.Kind.GUEST:
            accounts.rename(player, name)
    except RefusalError as refusal:
        errors = [{"code": refusal.code, "detail": refusal.detail, "attr": None}]
        return JsonResponse({"type": "client_error", "errors": errors}, status=refusal.status)
    return JsonResponse({"handle": player.handle})


def _guest_name(request: HttpRequest) -> str:
    form = _GuestForm(request.POST)
    if not form.is_valid():
        raise InvalidError(f"A name is plain text, of up to {NAME_LENGTH} characters.", code="invalid_name")
    return str(form.cleaned_data["name"])


@never_cache
@shows_and_takes_a_form
def private_link(request: HttpRequest, secret: str) -> HttpResponse:
    # Following a private link ends the current session, so a visitor who is signed in is asked first.
    if request.user.is_authenticated and request.method != "POST":
        return render(request, "accounts/private_link.html")
    earlier = viewer(request)
    member = follow_link(request, secret)
    if member is None:
        detail = "This private link is wrong or has been replaced. Ask your club's director for a new one."
        return refusal_page(request, GoneError(detail, code="unknown_link"))
    _inherit_from_guest(request, earlier)
    return redirect("/")


@page
def account(request: HttpRequest) -> HttpResponse:
    player = viewer(request)
    if player is not None and not player.has_account:
        return render(request, "accounts/no_account.html")
    tokens = api_tokens(account_holder(request))
    return render(request, "accounts/account.html", {"tokens": tokens})


@page
def account_deleted(request: HttpRequest) -> HttpResponse:
    return redirect("account") if viewer(request) else render(request, "accounts/account_deleted.html")
