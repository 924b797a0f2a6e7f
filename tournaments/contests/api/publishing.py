"""Publishing a contest's hidden results."""

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.contests.services import publishing
from tournaments.events.models.tournament import Tournament


class PublishingRoutes(DescribingViewSet[Tournament]):
    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        """Show an ended arena's hidden results, and add them to its season."""
        return self.show(publishing.publish(self.get_object(), by=caller(request)))
