"""Parsing request bodies within limits, so that only values that both databases can store get through."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from games.web.refusals import TooLargeError

MOST_BYTES = 64 * 1024
MOST_NESTING = 8
LARGEST_NUMBER = 2**53

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        body = stream.read(MOST_BYTES + 1)
        if len(body) > MOST_BYTES:
            raise TooLargeError(f"A JSON body may be at most {MOST_BYTES // 1024} KB.", code="too_large")
        try:
            document = json.loads(body)
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise ParseError(f"The body is not JSON: {error}.") from error
        except (RecursionError, ValueError) as error:
            raise ParseError("The body is nested too deeply, or holds a number that is too large.") from error
        if not isinstance(document, dict):
            raise ParseError("The body must be a JSON object.")
        _check(document, depth=1)
        return document


def _check(value: object, depth: int) -> None:
    if isinstance(value, str):
        if _UNSTORABLE.search(value):
            raise ParseError("Text may not hold a NUL character or half of a surrogate pair.")
    elif isinstance(value, int | float):
        if not abs(value) <= LARGEST_NUMBER:  # The test is negated so that NaN fails it too.
            raise ParseError("A number in the body is too large.")
    elif isinstance(value, list | dict):
        if depth > MOST_NESTING:
            raise ParseError(f"The body is nested more than {MOST_NESTING} deep.")
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(item, depth + 1)


class LenientNegotiation(DefaultContentNegotiation):
    """Fall back to the view's first format: `curl -d` labels JSON as a form, and browsers ask for HTML."""

    def select_parser(self, request: Request, parsers: Iterable[BaseParser]) -> BaseParser | None:
        return super().select_parser(request, parsers) or next(iter(parsers))

    def get_accept_list(self, request: Request) -> list[str]:
        return [*super().get_accept_list(request), "*/*"]
