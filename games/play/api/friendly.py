"""A player's figures in friendly matches."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.play.queries.friendly import friendly_figures
from games.web.rest.serializers import Document


class FriendlyOpponentSerializer(Document):
    player = PlayerSerializer()
    won = serializers.IntegerField(default=0, help_text="Times that the player finished ahead of them.")
    drawn = serializers.IntegerField(default=0)
    lost = serializers.IntegerField(default=0)


class FriendlyFiguresSerializer(Document):
    matches = serializers.IntegerField()
    wins = serializers.IntegerField(help_text="Shared wins included.")
    rounds = serializers.IntegerField()
    opponents = FriendlyOpponentSerializer(many=True, help_text="The most often met first.")


class FriendlyView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(tags=["players"], responses=FriendlyFiguresSerializer)
    def get(self, request: Request, id: int) -> Response:
        """Get the player's record in the last 1,000 finished friendly matches of theirs that you may see."""
        figures = friendly_figures(viewer(request), get_object_or_404(Player, pk=id))
        return Response(FriendlyFiguresSerializer(figures).data)
