"""A player's figures in the tournaments that the caller may see."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.rest.serializers import Document, Query
from tournaments.access import tournaments_with_results
from tournaments.api.events import LARGEST_ID
from tournaments.api.nested import ID
from tournaments.api.standings import NamedSerializer, WholeListSerializer
from tournaments.models import Tournament
from tournaments.standings import players


class ScopeQuery(Query):
    tournament = serializers.IntegerField(source="pk", min_value=1, max_value=LARGEST_ID, required=False)
    season = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    club = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class TargetSerializer(Document):
    target = serializers.IntegerField()
    rounds = serializers.IntegerField()
    mean_tricks = serializers.FloatField()
    over = serializers.IntegerField(help_text="Rounds with more tricks than the target.")
    exact = serializers.IntegerField()
    under = serializers.IntegerField()


class TargetsSerializer(WholeListSerializer):
    results = TargetSerializer(many=True)


class OpponentSerializer(NamedSerializer):
    tables = serializers.IntegerField(help_text="Those that the two shared.")
    won = serializers.IntegerField(help_text="Where the player did better than this opponent.")
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()


class OpponentsSerializer(WholeListSerializer):
    results = OpponentSerializer(many=True)


@extend_schema(tags=["players"], parameters=[ScopeQuery])
class PlayerViewSet(viewsets.GenericViewSet[Player]):
    queryset = Player.objects.all()
    permission_classes = [AllowAny]
    lookup_value_regex = ID

    @extend_schema(responses=TargetsSerializer)
    @action(detail=True)
    def statistics(self, request: Request, pk: str) -> Response:
        """Tricks by target, over the player's last 1,000 tournament matches."""
        return Response({"results": players.by_target(self.get_object(), self._scope()), "next": None})

    @extend_schema(responses=OpponentsSerializer)
    @action(detail=True, url_path="head-to-head")
    def head_to_head(self, request: Request, pk: str) -> Response:
        """The record against each opponent, over the player's last 1,000 tournament matches."""
        return Response({"results": players.head_to_head(self.get_object(), self._scope()), "next": None})

    def _scope(self) -> QuerySet[Tournament]:
        return tournaments_with_results(viewer(self.request)).filter(
            **ScopeQuery.read(self.request.query_params)
        )
