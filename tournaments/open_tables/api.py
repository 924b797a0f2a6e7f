"""The routes that find people to play with."""

from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.house.choosing import STAND_IN
from bots.workshop.services.bots import house_player
from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import IsPlayerOrReading
from games.play.api.fields import HandleField
from games.play.api.serializers import MatchSerializer
from games.play.models.match import Match
from games.play.queries.matches import get_match, show_match, show_matches
from games.web.rest.serializers import Document
from tournaments.open_tables import queries, services

LARGEST_ID = 2**63 - 1


class OpeningSerializer(Document):
    open = serializers.BooleanField(default=True, help_text="False keeps the seat for whoever has its link.")
    club = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, allow_null=True, default=None, help_text="Null opens it to anyone."
    )


class InviteeSerializer(Document):
    player = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, help_text="An id from `clubmates/`.")


class HouseBotSerializer(Document):
    bot = HandleField(required=False, help_text=f"By default, {STAND_IN}.")


def _reply(request: Request, match_id: UUID) -> Response:
    shown = show_match(viewer(request), Match.objects.get(pk=match_id))
    return Response(MatchSerializer(shown, context={"request": request}).data)


class OpenTablesView(GenericAPIView[Match]):
    permission_classes = [IsPlayerOrReading]
    queryset = Match.objects.none()
    serializer_class = MatchSerializer

    @extend_schema(responses=MatchSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the matches with a seat that you may take by calling `join/` with no invitation."""
        me = viewer(request)
        shown = show_matches(me, self.paginate_queryset(queries.tables_open_to(me)) or [])
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """Take a seat at an open table, or make a table that waits up to ten minutes for other people."""
        return _reply(request, services.play_with_people(by=caller(request)).pk)


class OpeningView(APIView):
    @extend_schema(request=OpeningSerializer, responses=MatchSerializer)
    def put(self, request: Request, id: UUID, index: int) -> Response:
        """As the host, say who may take a seat without its link. An unanswered invitation is taken back."""
        body, me = OpeningSerializer.read(request.data), caller(request)
        services.set_opening(get_match(me, id), index, is_open=body["open"], club=body["club"], by=me)
        return _reply(request, id)


class InvitationView(APIView):
    @extend_schema(request=InviteeSerializer, responses=MatchSerializer)
    def post(self, request: Request, id: UUID, index: int) -> Response:
        """As the host, keep a seat for a clubmate, who is notified."""
        body, me = InviteeSerializer.read(request.data), caller(request)
        services.invite(get_match(me, id), index, body["player"], by=me)
        return _reply(request, id)


class HouseBotsView(APIView):
    @extend_schema(request=HouseBotSerializer, responses=MatchSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Stop waiting for people, and give the empty seats to a house bot."""
        body, me = HouseBotSerializer.read(request.data), caller(request)
        services.seat_house_bots(get_match(me, id), body.get("bot") or house_player(STAND_IN), by=me)
        return _reply(request, id)


class ClubmatesView(ListAPIView[Player]):
    """The members of your clubs whom you can invite to a seat."""

    queryset = Player.objects.none()
    serializer_class = PlayerSerializer

    def get_queryset(self) -> QuerySet[Player]:
        return queries.clubmates_of(caller(self.request))
