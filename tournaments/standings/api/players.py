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
from tournaments.events.access import tournaments_with_results
from tournaments.events.api.fields import LARGEST_ID
from tournaments.events.api.nested import ID
from tournaments.events.models.tournament import Tournament
from tournaments.events.scales import SCALES
from tournaments.ladder.queries import versions
from tournaments.standings.api.standings import NamedSerializer, Number, WholeListSerializer
from tournaments.standings.queries import players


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


class VersionRatingSerializer(Document):
    scale = serializers.ChoiceField(list(SCALES))
    version = serializers.IntegerField()
    matches = serializers.IntegerField()
    rating = Number(source="estimate.value", allow_null=True)
    interval = serializers.ListField(child=Number(), source="estimate.interval", allow_null=True)
    provisional = serializers.BooleanField()
    previous = serializers.IntegerField(
        allow_null=True, help_text="The last version before it with a rating."
    )
    gain = Number(source="gain.value", allow_null=True, help_text="Over that one, in points a round.")
    gain_interval = serializers.ListField(child=Number(), source="gain.interval", allow_null=True)
    comparison = serializers.ChoiceField(versions.VERDICTS, source="verdict", allow_null=True)


class UnratedSerializer(Document):
    same_owner = serializers.IntegerField(help_text="Two of one owner's bots shared the table.")
    members_only = serializers.IntegerField()
    short_clock = serializers.IntegerField()


class VersionRatingsSerializer(WholeListSerializer):
    results = VersionRatingSerializer(many=True)
    unrated = UnratedSerializer(help_text="Its arena matches that do not count for the ladder, by reason.")


@extend_schema(tags=["players"], parameters=[ScopeQuery])
class PlayerViewSet(viewsets.GenericViewSet[Player]):
    queryset = Player.objects.all()
    permission_classes = [AllowAny]
    lookup_value_regex = ID

    @extend_schema(responses=TargetsSerializer)
    @action(detail=True)
    def statistics(self, request: Request, pk: str) -> Response:
        """Tricks by target, over the player's last 1,000 tournament matches."""
        player, scope = self.get_object(), ScopeQuery.read(request.query_params)
        rows = players.tricks_by_target(viewer(request), player, **scope)
        return Response({"results": TargetSerializer(rows, many=True).data, "next": None})

    @extend_schema(responses=OpponentsSerializer)
    @action(detail=True, url_path="head-to-head")
    def head_to_head(self, request: Request, pk: str) -> Response:
        """The record against each opponent, over the player's last 1,000 tournament matches."""
        player, scope = self.get_object(), ScopeQuery.read(request.query_params)
        rows = players.head_to_head(viewer(request), player, **scope)
        return Response({"results": OpponentSerializer(rows, many=True).data, "next": None})

    @extend_schema(responses=VersionRatingsSerializer)
    @action(detail=True)
    def ratings(self, request: Request, pk: str) -> Response:
        """The ladder's rating of each version of a bot, compared with the one before."""
        player = self.get_object()
        rows, unrated = versions.version_ratings(player), versions.unrated_matches(player, self._scope())
        return Response(VersionRatingsSerializer({"results": rows, "next": None, "unrated": unrated}).data)

    def _scope(self) -> QuerySet[Tournament]:
        return tournaments_with_results(viewer(self.request)).filter(
            **ScopeQuery.read(self.request.query_params)
        )
