"""The match routes, extended for bots."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.api.serializers import HintSerializer
from bots.runner.answers import verdict_on_refused
from bots.services import hints, log, matches
from games.accounts.authentication import caller
from games.accounts.models import Player
from games.api import matches as games_matches
from games.api import play
from games.models import Match
from games.refusals import InvalidError
from games.rules.observation import Observation


class MatchViewSet(games_matches.MatchViewSet):
    """Matches that you may see, newest first."""

    def seats_changed(self, match: Match) -> None:
        matches.seats_changed(match)


class MoveView(play.MoveView):
    def make_move(self, match_id: UUID, move: dict[str, Any], player: Player) -> Observation:
        if player.kind != Player.Kind.BOT:
            return super().make_move(match_id, move, player)
        try:
            observation = super().make_move(match_id, move, player)
        except InvalidError as error:
            verdict = verdict_on_refused(move["choice"])
            log.record_polled_move(match_id, player, move, verdict=verdict, detail=error.detail)
            raise
        log.record_polled_move(match_id, player, move)
        return observation


class HintView(APIView):
    @extend_schema(request=None, responses=HintSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """What the strongest house bot would choose in your place, in a friendly match against house bots."""
        return Response(hints.hint(id, by=caller(request)))
