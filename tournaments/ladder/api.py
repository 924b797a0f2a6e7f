"""The ladder, as JSON and as a spreadsheet."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tournaments.events.scales import SCALES
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.ladder.terms import chosen_preset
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
        "Null until it has played.",
    )
    provisional = serializers.BooleanField(help_text="Too few matches, or too wide an interval, to go by.")


class LadderSerializer(WholeListSerializer):
    results = RungSerializer(many=True)


class LadderQuery(StandingsQuery):
    preset = serializers.CharField(
        required=False, help_text="Which of the site's ladders. The default is its first."
    )
    scale = serializers.ChoiceField(
        list(SCALES), required=False, help_text="Without `preset`: the first ladder that is scored this way."
    )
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
        """List the rating of each bot's playing version, best first.

        Ratings come from the matches that the site arranges.
        """
        query = LadderQuery.read(request.query_params)
        preset = chosen_preset(query.get("preset"), query.get("scale"))
        top, player = query.get("top"), query.get("player")
        rows = ladder_rows(preset, by_version=by_version(request), top=top, player=player) if preset else []
        if wants_download(request):
            return download(request, *as_spreadsheet(RungSerializer, rows), name="sgtmajor", title="Ladder")
        return Response({"results": RungSerializer(rows, many=True).data, "next": None})
