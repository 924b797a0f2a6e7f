"""Seasons and their standings."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import HasAccountOrReading
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.events.api import fields as events
from tournaments.events.limits import MOST_NIGHTS_ASKED
from tournaments.events.models.season import Season
from tournaments.events.queries.seasons import SeasonInfo, describe_seasons, list_seasons, played_by
from tournaments.events.services import seasons
from tournaments.spreadsheets.api.downloads import RENDERERS
from tournaments.standings.api.standings import (
    ProgressSerializer,
    by_version,
    picture_route,
    show_standings,
    standings_route,
)
from tournaments.standings.pages.sharing import picture_response
from tournaments.standings.queries.visible import get_progress, get_standings


class SeasonChangeSerializer(events.EventChangeSerializer):
    best_of = serializers.IntegerField(
        min_value=1,
        max_value=MOST_NIGHTS_ASKED,
        allow_null=True,
        required=False,
        help_text="Count each player's best so many tournaments. A new season then ranks by placing.",
    )
    minimum_attendance = serializers.IntegerField(
        min_value=0, max_value=MOST_NIGHTS_ASKED, required=False, help_text="Tournaments needed for a rank."
    )
    finished = serializers.BooleanField(
        required=False, help_text="Its standings then stay as they are, and its leader is its champion."
    )


class NewSeasonSerializer(SeasonChangeSerializer):
    club = events.club_field()


class SeasonSerializer(events.EventSerializer):
    best_of = serializers.IntegerField(allow_null=True)
    minimum_attendance = serializers.IntegerField()
    finished = serializers.BooleanField()


class SeasonFilter(events.EventFilter):
    def taken_part_in(self, me: Player) -> Q:
        return played_by(me)


@extend_schema(tags=["seasons"])
class SeasonViewSet(DescribingViewSet[Season]):
    """These are the seasons that you may see, newest first.

    `tournaments/?season=ID` lists a season's tournaments.
    """

    queryset = Season.objects.none()
    serializer_class = SeasonSerializer
    permission_classes = [HasAccountOrReading]

    @property
    def filterset_class(self) -> type[SeasonFilter] | None:
        return SeasonFilter if self.action == "list" else None

    def get_queryset(self) -> QuerySet[Season]:
        return list_seasons(viewer(self.request))

    def describe(self, rows: Sequence[Season]) -> Sequence[SeasonInfo]:
        return describe_seasons(viewer(self.request), rows)

    @extend_schema(request=NewSeasonSerializer, responses={201: SeasonSerializer})
    def create(self, request: Request) -> Response:
        """Make a season, which you then direct."""
        body = NewSeasonSerializer.read(request.data, context={"request": request})
        return self.show(seasons.create(by=caller(request), **body), status=201)

    @extend_schema(request=SeasonChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the season's name, or how it is ranked."""
        season, body = self.get_object(), SeasonChangeSerializer.read(request.data, partial=True)
        return self.show(seasons.change(season, by=caller(request), **body))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a season that has no tournaments or schedules."""
        seasons.delete(self.get_object(), by=caller(request))
        return Response(status=204)

    @standings_route
    @action(detail=True, renderer_classes=RENDERERS)
    def standings(self, request: Request, pk: str) -> HttpResponseBase:
        """Get the standings over the tournaments that you may see.

        Under `best_of`, the sums cover only the tournaments that count.
        """
        season = self.get_object()
        rows = get_standings(viewer(request), season, by_version=by_version(request))
        return show_standings(request, rows, name=season.name)

    @picture_route
    @action(detail=True)
    def picture(self, request: Request, pk: str) -> HttpResponseBase:
        """Get the season's table as a PNG. If a name's script cannot be drawn, you get 409 `cannot_draw`."""
        return picture_response(viewer(request), self.get_object())

    @extend_schema(responses=ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """Get each player's running total after each of the season's last 60 tournaments."""
        return Response(get_progress(viewer(request), self.get_object()))
