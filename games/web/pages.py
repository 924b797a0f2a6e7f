"""What every page's view needs: refusals shown as pages, paging, and the visitor's account."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps
from http import HTTPStatus
from typing import Concatenate, Generic, ParamSpec, Protocol, TypeVar

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.accounts.permissions import HasAccount
from games.web.refusals import ForbiddenError, RefusalError

Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[HttpRequest, Arguments], HttpResponse]
Row = TypeVar("Row")
Row_co = TypeVar("Row_co", covariant=True)
Shown = TypeVar("Shown")

PAGE_SIZE = 30
NOT_FOUND = (
    "There is nothing here, or it is private. If it is yours to see, sign in or open your private link."
)


class Sliceable(Protocol[Row_co]):
    """A queryset or a list."""

    def __getitem__(self, part: slice, /) -> Iterable[Row_co]: ...


@dataclass(frozen=True)
class Page(Generic[Row]):
    """One page of a list, for web/parts/pager.html. `previous` and `next` are page numbers, or None."""

    results: list[Row]
    previous: int | None
    next: int | None

    def convert(self, rows_for: Callable[[list[Row]], list[Shown]]) -> "Page[Shown]":
        """Return the same page with its rows replaced by `rows_for(rows)`."""
        return Page(rows_for(self.results), self.previous, self.next)


def paginate(
    request: HttpRequest, rows: Sliceable[Row], size: int = PAGE_SIZE, parameter: str = "page"
) -> Page[Row]:
    """Return the rows that `?page=` asks for. It reads one row extra, which saves counting them all."""
    number = number_in(request, parameter) or 1
    start = (number - 1) * size
    found = list(rows[start : start + size + 1])
    return Page(found[:size], number - 1 or None, number + 1 if len(found) > size else None)


def origin_of(request: HttpRequest) -> str:
    """Return the site's address, for links that leave the page."""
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
    """Turn a view into a read-only page.

    On a refusal, a stranger is sent to sign in, and anyone else is told why.
    """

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
