"""Closing a night, and reopening it."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.events.models.tournament import Tournament
from tournaments.nights.services import closing


class ClosingRoutes(DescribingViewSet[Tournament]):
    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: str) -> Response:
        """Take back the cancellation, or the close, of a paper or online event."""
        return self.show(closing.reopen(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: str) -> Response:
        """Finish a paper or online event. Every table must be reported or abandoned."""
        return self.show(closing.close(self.get_object(), by=caller(request)))
