"""Pages read through the API, as their visitor, so that they never show more than it would."""

from collections.abc import Callable
from copy import copy
from functools import wraps
from http import HTTPStatus
from typing import Any, Concatenate, ParamSpec
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import resolve
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.accounts.permissions import HasAccount
from games.web.refusals import ForbiddenError, RefusalError

Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[HttpRequest, Arguments], HttpResponse]

PAGE_SIZE = 30
NOT_FOUND = (
    "There is nothing here, or it is private. If it is yours to see, sign in or open your private link."
)


class RelayedError(RefusalError):
    """A refusal that the API made."""

    def __init__(self, status: int, detail: str, *, code: str) -> None:
        super().__init__(detail, code=code)
        self.status = status


def read(request: HttpRequest, route: str, **query: object) -> Any:
    """What `GET /api/v1/ROUTE` answers this visitor, without leaving the process."""
    query_string = urlencode(
        {name: value for name, value in query.items() if value not in (None, "")}, doseq=True
    )
    call = copy(request)
    call.method, call.GET = "GET", QueryDict(query_string)
    call.path = call.path_info = f"/api/v1/{route}"
    call.META = request.META | {"QUERY_STRING": query_string, "HTTP_AUTHORIZATION": ""}
    call.resolver_match = found = resolve(call.path)
    response = found.func(call, *found.args, **found.kwargs)
    if response.status_code not in (HTTPStatus.OK, HTTPStatus.ACCEPTED):
        error = response.data["errors"][0]
        raise RelayedError(response.status_code, error["detail"], code=error["code"])
    return response.data


def read_all(request: HttpRequest, route: str, **query: object) -> list[Any]:
    """Every page of a list."""
    rows: list[Any] = []
    while True:
        listing = read(request, route, limit=500, offset=len(rows), **query)
        rows += listing["results"]
        if not listing["next"]:
            return rows


def read_page(request: HttpRequest, route: str, **query: object) -> dict[str, Any]:
    """The part of a list that `?page=` asks for, as web/parts/pager.html wants it."""
    number = max(1, number_in(request, "page") or 1)
    listing = read(request, route, limit=PAGE_SIZE, offset=(number - 1) * PAGE_SIZE, **query)
    return {"results": listing["results"], "previous": number - 1, "next": listing["next"] and number + 1}


def origin_of(request: HttpRequest) -> str:
    """The site's address, for links that leave the page."""
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def number_in(request: HttpRequest, parameter: str) -> int | None:
    text = request.GET.get(parameter, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def account_holder(request: HttpRequest) -> Player:
    player = viewer(request)
    if player is None or not player.has_account:
        raise ForbiddenError(HasAccount.message, code="permission_denied")
    return player


def page(view: View[Arguments]) -> View[Arguments]:
    """A page that only shows things. A refusal sends a stranger to sign in, and tells anyone else why."""

    @wraps(view)
    def show(request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except RefusalError as refusal:
            if refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) and viewer(request) is None:
                return redirect_to_login(request.get_full_path())
            return refusal_page(request, refusal)

    return require_safe(cache_control(private=True, no_cache=True)(show))


def refusal_page(request: HttpRequest, refusal: RefusalError) -> HttpResponse:
    missing = refusal.status == HTTPStatus.NOT_FOUND
    detail = NOT_FOUND if missing else refusal.detail
    context = {"title": HTTPStatus(refusal.status).phrase, "detail": detail}
    return render(request, "error.html", context, status=refusal.status)
