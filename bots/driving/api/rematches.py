"""The route for rematches and their running score."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.driving.services.rematches import rematch
from games.accounts.authentication import caller, viewer
from games.accounts.permissions import IsPlayerOrReading
from games.play.api.serializers import MatchSerializer, RunningScoreSerializer
from games.play.models.match import Match
from games.play.queries.matches import get_match, show_match
from games.play.queries.series import running_score


class RematchView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=RunningScoreSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Get the running score over this match and its rematches, and any rematch on offer."""
        me = viewer(request)
        return Response(RunningScoreSerializer(running_score(me, get_match(me, id))).data)

    @extend_schema(request=None, responses=MatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Offer a rematch with the same seats and terms and the next dealer, or accept the one on offer.

        The reply is that match. Sending this again changes nothing; to decline, `leave/` it.
        """
        me = caller(request)
        made = rematch(get_match(me, id), by=me)
        shown = show_match(me, Match.objects.get(pk=made.pk))
        return Response(MatchSerializer(shown, context={"request": request}).data)
