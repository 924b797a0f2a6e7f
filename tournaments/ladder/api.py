"""The ladder, as JSON and as a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from tournaments.events.scales import SCALES
from tournaments.ladder.queries.ladder import ladder_rows
from tournaments.ladder.terms import main_preset, preset_on_scale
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

    def validate_preset(self, preset: str) -> str:
        if preset not in settings.LADDER_PRESETS:
            detail = f"This site has a ladder for: {', '.join(settings.LADDER_PRESETS)}."
            raise serializers.ValidationError(detail, code="invalid_choice")
        return preset


def chosen_preset(query: Mapping[str, Any]) -> str | None:
    """Return the ladder that a `LadderQuery` asks for, or None if the site has none on that scale."""
    return query.get("preset") or (preset_on_scale(query["scale"]) if "scale" in query else main_preset())


class LadderView(APIView):
    permission_classes = [AllowAny]
    renderer_classes = RENDERERS

    @extend_schema(parameters=[LadderQuery], responses=json_or_file(LadderSerializer))
    def get(self, request: Request) -> HttpResponseBase:
        """The rating of each bot's playing version, best first, from the matches that the site arranges."""
        query = LadderQuery.read(request.query_params)
        options = {"by_version": by_version(request), "top": query.get("top"), "player": query.get("player")}
        rows = ladder_rows(preset, **options) if (preset := chosen_preset(query)) else []
        if wants_download(request):
            return download(request, *as_spreadsheet(RungSerializer, rows), name="sgtmajor", title="Ladder")
        return Response({"results": RungSerializer(rows, many=True).data, "next": None})
