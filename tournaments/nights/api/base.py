"""What the routes for a night's sittings, tables and penalties share."""

from collections.abc import Iterable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.response import Response

from tournaments.events.api.nested import InTournament


@extend_schema(tags=["tournaments"])
class NightViewSet(InTournament, viewsets.GenericViewSet[Any]):
    def show(self, subject: object, status: int = 200) -> Response:
        return Response(self.get_serializer(subject).data, status=status)

    def show_page(self, page: Iterable[object]) -> Response:
        return self.get_paginated_response(self.get_serializer(page, many=True).data)
