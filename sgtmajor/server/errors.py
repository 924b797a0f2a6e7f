"""Errors raised outside any view: JSON under /api/, and a page elsewhere."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string


def error_response(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        kind = "server_error" if status >= 500 else "client_error"
        errors = [{"code": code, "detail": detail, "attr": None}]
        return JsonResponse({"type": kind, "errors": errors}, status=status)
    # The page is rendered without the request, because the session or the database may be what failed.
    page = render_to_string("error.html", {"title": HTTPStatus(status).phrase, "detail": detail})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request could not be read. If this is a new host name, set SGTMAJOR_PUBLIC_URL."
    return error_response(request, 400, "bad_request", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, "permission_denied", "You do not have permission to see this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(
        request, 404, "not_found", "There is nothing at this address. Check it and try again."
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return error_response(request, 500, "error", "Something went wrong on the server. Try again shortly.")
