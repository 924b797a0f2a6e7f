"""The route for rematches and their running score."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.driving.services.rematches import rematch
from games.accounts.authentication import caller, viewer
from games.accounts.permissions import IsPlayerOrReading
from games.play.access import match_access
from games.play.api.documents import numbers
from games.play.api.serializers import MatchSerializer
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.matches import get_match, show_match
from games.play.queries.series import Series
from games.web.rest.serializers import Document


class RematchOfferSerializer(Document):
    match = serializers.UUIDField()
    status = serializers.ChoiceField(Match.UNFINISHED)
    accepted = serializers.ListField(child=serializers.BooleanField(), help_text="By seat.")
    declined = serializers.BooleanField(help_text="You gave up your seat, and it is still open.")


class RunningScoreSerializer(Document):
    matches = serializers.IntegerField(help_text="How many these three have finished, rematches included.")
    wins = numbers(help_text="By seat.")
    totals = numbers(help_text="By seat, over all those matches.")
    offer = RematchOfferSerializer(
        allow_null=True, help_text="The unfinished rematch that has a seat for you."
    )


class RematchView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(responses=RunningScoreSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """The running score over this match and its rematches, and any rematch on offer."""
        me = viewer(request)
        series = Series.of(get_object_or_404(match_access(me).matches(), pk=id))
        seat = series.seat_of(me) if me else None
        offered = series.next_seat(seat) if seat else None
        score = {"matches": len(series.finished), "wins": series.wins, "totals": series.totals}
        return Response(score | {"offer": offered and _offer(offered)})

    @extend_schema(request=None, responses=MatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Offer a rematch with the same seats and terms and the next dealer, or accept the one on offer.

        The reply is that match. Sending this again changes nothing; to decline, `leave/` it.
        """
        me = caller(request)
        made = rematch(get_match(me, id), by=me)
        shown = show_match(me, Match.objects.get(pk=made.pk))
        return Response(MatchSerializer(shown, context={"request": request}).data)


def _offer(seat: Seat) -> dict[str, object]:
    accepted = [each.accepted for each in seat.match.seats.all()]
    return {
        "match": seat.match_id,
        "status": seat.match.status,
        "accepted": accepted,
        "declined": seat.player_id is None,
    }
