"""Pages read through the API, as their visitor, so that they never show more than it would."""

from copy import copy
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, QueryDict
from django.urls import resolve

from games.web.pages import PAGE_SIZE, number_in
from games.web.refusals import RefusalError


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
