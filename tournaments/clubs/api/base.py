"""The base of the routes for clubs, members, tournaments, seasons and schedules."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db.models import Model
from rest_framework import viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from tournaments.events.api.nested import ID

Row = TypeVar("Row", bound=Model)


class DescribingViewSet(viewsets.ReadOnlyModelViewSet[Row]):
    """This viewset serializes what `describe` returns for each row. No stored row reaches a serializer."""

    lookup_value_regex = ID

    def describe(self, rows: Sequence[Row]) -> Sequence[object]:
        """Return what the caller may see of each row."""
        raise NotImplementedError

    def show(self, row: Row, status: int = 200) -> Response:
        """Reply with a row that has just been written, reading it again for its annotations."""
        [described] = self.describe([self.get_queryset().get(pk=row.pk)])
        return Response(self.get_serializer(described).data, status=status)

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(self.get_serializer(self.describe(page or ()), many=True).data)

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        [described] = self.describe([self.get_object()])
        return Response(self.get_serializer(described).data)
