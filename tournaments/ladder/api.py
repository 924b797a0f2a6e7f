"""The ladder, as JSON and as a spreadsheet."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tournaments.events.scales import DEFAULT_SCALE, SCALES
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.spreadsheets.api.downloads import RENDERERS, download, wants_download
from tournaments.standings.api.standings import (
    Number,
    RowSerializer,
    StandingsQuery,
    WholeListSerializer,
    as_spreadsheet,
    by_version,
    json_or_file,
)


class RungSerializer(RowSerializer):
    rating = Number(
        source="estimate.value",
        allow_null=True,
        help_text="Points per round against two of house-heuristic; higher is always better. "
        "Null until a chain of matches links the bot to it.",
    )
    provisional = serializers.BooleanField(help_text="Too few matches, or too wide an interval, to go by.")


class LadderSerializer(WholeListSerializer):
    results = RungSerializer(many=True)


class LadderQuery(StandingsQuery):
    scale = serializers.ChoiceField(list(SCALES), default=DEFAULT_SCALE, help_text="Each has its own ladder.")
    top = serializers.IntegerField(
        min_value=1, max_value=10**6, required=False, help_text="Only so many rows, settled ratings first."
    )
    player = serializers.IntegerField(
        min_value=1, required=False, help_text="Only the rows of this `player_id`."
    )


class LadderView(APIView):
    permission_classes = [AllowAny]
    renderer_classes = RENDERERS

    @extend_schema(parameters=[LadderQuery], responses=json_or_file(LadderSerializer))
    def get(self, request: Request) -> HttpResponseBase:
        """Every bot's rating, best first, fitted over the rated matches of all public arenas."""
        query = LadderQuery.read(request.query_params)
        rows = ladder_rows(
            query["scale"], by_version=by_version(request), top=query.get("top"), player=query.get("player")
        )
        if wants_download(request):
            return download(request, *as_spreadsheet(RungSerializer, rows), name="sgtmajor", title="Ladder")
        return Response({"results": RungSerializer(rows, many=True).data, "next": None})
