"""Lists as `{"results": [...], "next": URL or null}`."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

LARGEST_OFFSET = 10**9


class NextLinkPagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 500

    def paginate_queryset(self, queryset: Any, request: Request, view: APIView | None = None) -> list[Any]:
        self.request = request
        self.limit = limit = self.get_limit(request) or self.default_limit
        self.offset = offset = min(self.get_offset(request), LARGEST_OFFSET)
        # Read one extra row, to tell whether another page follows without counting the table.
        rows = list(queryset[offset : offset + limit + 1])
        self.count = offset + len(rows)
        return rows[:limit]

    def get_next_link(self) -> str | None:
        """Return the link at the public address, since a proxy may have changed the Host header."""
        link = super().get_next_link()
        if link and settings.PUBLIC_URL:
            return str(settings.PUBLIC_URL) + urlsplit(link)._replace(scheme="", netloc="").geturl()
        return link

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"results": data, "next": self.get_next_link()})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        return {
            "type": "object",
            "required": ["results", "next"],
            "properties": {"results": schema, "next": link},
        }
