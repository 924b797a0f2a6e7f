"""A club's all-time table and its past champions."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import viewer
from games.web.rest.serializers import Document, Query
from tournaments.clubs.models.club import Club
from tournaments.spreadsheets.api.downloads import RENDERERS, download, wants_download
from tournaments.standings.api.standings import Number, WholeListSerializer, json_or_file
from tournaments.standings.queries import all_time


class AllTimeQuery(Query):
    minimum_attendance = serializers.IntegerField(
        min_value=0, required=False, help_text="Nights needed for a rank; else the club's own figure."
    )


class CareerSerializer(Document):
    rank = serializers.IntegerField(allow_null=True)
    number = serializers.IntegerField(allow_null=True, help_text="Null to strangers.")
    name = serializers.CharField(source="player.name")
    nights = serializers.IntegerField(source="sums.tournaments")
    sittings = serializers.IntegerField(source="sums.sittings")
    wins = serializers.IntegerField(source="sums.wins", help_text="Tables won.")
    placing_points = Number(source="sums.placing_points")
    average = Number(help_text="Placing points a sitting, by which it is ranked.")
    player_id = serializers.IntegerField(source="player.pk")


class AllTimeSerializer(WholeListSerializer):
    results = CareerSerializer(many=True)
    minimum_attendance = serializers.IntegerField()


class TitleSerializer(Document):
    season = serializers.IntegerField(source="season.pk")
    name = serializers.CharField(source="season.name")
    champions = PlayerSerializer(many=True)


class TitlesSerializer(WholeListSerializer):
    results = TitleSerializer(many=True)


class AllTimeRoutes(viewsets.GenericViewSet[Club]):
    @extend_schema(parameters=[AllTimeQuery], responses=json_or_file(AllTimeSerializer))
    @action(detail=True, url_path="all-time", renderer_classes=RENDERERS)
    def all_time(self, request: Request, pk: str) -> HttpResponseBase:
        """List the club's members, ranked over all of its nights that you may see."""
        club = self.get_object()
        least = AllTimeQuery.read(request.query_params).get("minimum_attendance", club.minimum_attendance)
        careers = all_time.list_careers(viewer(request), club, least)
        rows = CareerSerializer(careers, many=True).data
        if wants_download(request):
            header = list(CareerSerializer().fields)
            return download(
                request, header, [list(row.values()) for row in rows], name=club.name, title="All time"
            )
        return Response({"results": rows, "next": None, "minimum_attendance": least})

    @extend_schema(responses=TitlesSerializer)
    @action(detail=True)
    def champions(self, request: Request, pk: str) -> Response:
        """List the winners of the club's finished seasons, latest first."""
        titles = all_time.list_titles(viewer(request), self.get_object())
        return Response({"results": TitleSerializer(titles, many=True).data, "next": None})
