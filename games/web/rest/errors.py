"""This module turns the services' refusals into API errors."""

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import InterfaceError, OperationalError
from drf_standardized_errors.handler import ExceptionHandler
from rest_framework import exceptions
from rest_framework.serializers import as_serializer_error

from games.web.refusals import InvalidError, RefusalError, ThrottledError

SIGNED_OUT = "You have been signed out. Sign in again to carry on."


class RefusalHandler(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if isinstance(exc, OperationalError | InterfaceError):
            return _error(503, "The database is not answering. Send this again shortly.", "unavailable", 1)
        request = self.context.get("request")
        if isinstance(exc, exceptions.NotAuthenticated) and request and "X-CSRFToken" in request.headers:
            # Only our own pages send X-CSRFToken, so tell the visitor that they are signed out.
            exc.detail = exceptions.ErrorDetail(SIGNED_OUT, exc.default_code)
        if isinstance(exc, DjangoValidationError):
            return exceptions.ValidationError(as_serializer_error(exc))
        if isinstance(exc, InvalidError):
            detail = exceptions.ErrorDetail(exc.detail, exc.code)
            return exceptions.ValidationError({exc.attr: [detail]} if exc.attr else [detail])
        if isinstance(exc, RefusalError):
            wait = exc.wait_seconds if isinstance(exc, ThrottledError) else None
            error = _error(exc.status, exc.detail, exc.code, wait)
            error.detail = {exc.attr: [error.detail]} if exc.attr else error.detail
            return error
        return super().convert_known_exceptions(exc)


def _error(status: int, detail: str, code: str, wait: int | None) -> exceptions.APIException:
    error = exceptions.APIException(detail, code)
    error.status_code = status
    error.wait = wait  # type: ignore[attr-defined]  # Becomes the Retry-After header.
    return error
