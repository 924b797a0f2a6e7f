"""The routes for an arena's forecast and its zip of submissions."""

import tempfile
from typing import Any

from django.http import FileResponse
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.permissions import HasAccount
from games.accounts.services import limits
from games.play.queries.shared_deals import dealt_elsewhere
from games.web.refusals import ConflictError, ForbiddenError
from games.web.rest.serializers import Document
from tournaments.contests.api.submissions import write_zip
from tournaments.contests.queries.forecast import forecast
from tournaments.events.access import check_directs
from tournaments.events.models.tournament import Tournament
from tournaments.standings.api.standings import standings_csv
from tournaments.standings.queries.events import tournament_standings
from tournaments.standings.queries.owners import add_owners

_ZIP = "application/zip"


class ForecastSerializer(Document):
    matches = serializers.IntegerField()
    rounds_each = serializers.IntegerField(help_text="Those that each entrant plays.")
    seconds = serializers.IntegerField(
        help_text="At the bots' measured speeds, on a server with nothing else on."
    )
    most_seconds = serializers.IntegerField(help_text="If every bot used all of its time.")
    gap = serializers.FloatField(
        allow_null=True,
        help_text="Roughly the least lead, in points a round, that will not be too close to call. Null where "
        "there are too few sittings for any interval.",
    )


class ContestRoutes(viewsets.GenericViewSet[Any]):
    """These routes are mixed into the viewset of tournaments."""

    @extend_schema(responses=ForecastSerializer)
    @action(detail=True, permission_classes=[HasAccount])
    def forecast(self, request: Request, pk: str) -> Response:
        """Estimate how long an arena will take with its present field, and how small a gap it can detect."""
        return Response(ForecastSerializer(forecast(self._directed_arena())).data)

    @extend_schema(responses={(200, _ZIP): OpenApiTypes.BINARY})
    @action(detail=True, permission_classes=[HasAccount])
    def submissions(self, request: Request, pk: str) -> FileResponse:
        """Download a zip of the code that played, its faults, and all that `sgtmajor rerun` needs.

        Only the directors of an arena with `directors_read_submissions` may ask.
        """
        arena = self._directed_arena()
        if not arena.directors_read_submissions:
            detail = "Its entrants were not told that directors would read their code, so it stays theirs."
            raise ForbiddenError(detail, code="submissions_private")
        if arena.table_matches.filter(dealt_elsewhere("match__"), collected=True).exists():
            detail = "The zip would show deals that are still being played. Download it when the arena ends."
            raise ConflictError(detail, code="deal_in_play")
        limits.spend("exports", caller(request))
        standings, file = tournament_standings(arena), tempfile.TemporaryFile()  # noqa: SIM115  # The reply closes it.
        add_owners(standings, arena, with_emails=True)
        write_zip(file, arena, standings, standings_csv(standings))
        file.seek(0)
        name = slugify(f"{arena.name} submissions")
        return FileResponse(file, as_attachment=True, filename=f"{name}.zip", content_type=_ZIP)

    def _directed_arena(self) -> Tournament:
        tournament: Tournament = self.get_object()
        check_directs(tournament, by=caller(self.request))
        if not tournament.is_arena:
            raise ConflictError("This is for arenas.", code="arenas_only")
        return tournament
