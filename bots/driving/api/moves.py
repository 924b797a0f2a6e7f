"""This route takes a move. It is in the `bots` app because a bot's moves are logged."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from bots.driving.services.matches import play_move
from bots.workshop.services import log
from games.accounts.authentication import caller
from games.play.api import serializers
from games.play.api.documents import ObservationSerializer
from games.play.api.table import ClockedView
from games.web.logs import tagged


class MoveView(ClockedView):
    @extend_schema(request=serializers.MoveSerializer, responses=ObservationSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Answer your decision.

        Sending the same choice again for the same version returns 200 and changes nothing. Anything else for
        a past version, or out of turn, returns 409. An illegal choice returns 400.
        """
        try:
            body = serializers.MoveSerializer.read(request.data)
        except (ParseError, ValidationError):
            log.record_unreadable_move(id, caller(request), request.body)
            raise
        with tagged(match=id):
            return Response(play_move(id, body, by=caller(request), arrived=self.arrived))
