"""A player's figures in the tournaments that the caller may see."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web.rest.serializers import Document, Query
from tournaments.events.api.fields import LARGEST_ID
from tournaments.events.api.nested import ID
from tournaments.events.scales import SCALES
from tournaments.ladder.queries import standing
from tournaments.ladder.queries.version_ratings import VERDICTS, version_ratings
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
    preset = serializers.CharField()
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
    comparison = serializers.ChoiceField(VERDICTS, source="verdict", allow_null=True)


class HouseRungSerializer(Document):
    handle = serializers.CharField()
    rating = Number(source="estimate.value", allow_null=True)


class LadderStandingSerializer(Document):
    preset = serializers.CharField()
    version = serializers.IntegerField(allow_null=True, help_text="The version that plays.")
    matches = serializers.IntegerField()
    rating = Number(source="estimate.value", allow_null=True)
    interval = serializers.ListField(child=Number(), source="estimate.interval", allow_null=True)
    place = serializers.IntegerField(allow_null=True)
    placed_version = serializers.IntegerField(allow_null=True, help_text="The version that holds that place.")
    of = serializers.IntegerField(help_text="How many bots have a place.")
    reason = serializers.ChoiceField(
        list(standing.REASONS),
        allow_null=True,
        help_text="Why the playing version has no place, or is not playing.",
    )
    explanation = serializers.CharField(help_text="The reason, in words.")
    beaten = HouseRungSerializer(many=True, help_text="The house bots that it is clearly above.")
    next_rung = HouseRungSerializer(allow_null=True)
    gap = Number(source="gap.value", allow_null=True, help_text="How far the next rung is above it.")


class UnratedSerializer(Document):
    same_owner = serializers.IntegerField()
    members_only = serializers.IntegerField()
    short_clock = serializers.IntegerField()


class VersionRatingsSerializer(WholeListSerializer):
    results = VersionRatingSerializer(many=True)
    standings = LadderStandingSerializer(many=True, help_text="A bot has one for each of the site's ladders.")
    unrated = UnratedSerializer(help_text="Always zeros, since arenas do not count for the ladder.")


@extend_schema(tags=["players"], parameters=[ScopeQuery])
class PlayerViewSet(viewsets.GenericViewSet[Player]):
    queryset = Player.objects.all()
    permission_classes = [AllowAny]
    lookup_value_regex = ID

    @extend_schema(responses=TargetsSerializer)
    @action(detail=True)
    def statistics(self, request: Request, pk: str) -> Response:
        """Get the player's tricks by target, over their last 1,000 tournament matches."""
        player, scope = self.get_object(), ScopeQuery.read(request.query_params)
        rows = players.tricks_by_target(viewer(request), player, **scope)
        return Response({"results": TargetSerializer(rows, many=True).data, "next": None})

    @extend_schema(responses=OpponentsSerializer)
    @action(detail=True, url_path="head-to-head")
    def head_to_head(self, request: Request, pk: str) -> Response:
        """Get the player's record against each opponent, over their last 1,000 tournament matches."""
        player, scope = self.get_object(), ScopeQuery.read(request.query_params)
        rows = players.head_to_head(viewer(request), player, **scope)
        return Response({"results": OpponentSerializer(rows, many=True).data, "next": None})

    @extend_schema(responses=VersionRatingsSerializer)
    @action(detail=True)
    def ratings(self, request: Request, pk: str) -> Response:
        """Get a bot's standing on the ladder, and each version's rating compared with the version before."""
        player, me = self.get_object(), viewer(request)
        found = standing.standings(player.pk) if player.kind in (Player.Kind.BOT, Player.Kind.HOUSE) else []
        is_own = me is not None and me.pk in (player.pk, player.owner_id)
        shown: dict[str, object] = {
            "results": version_ratings(player),
            "next": None,
            "standings": [each if is_own else each.for_others() for each in found],
            "unrated": dict.fromkeys(UnratedSerializer().fields, 0),
        }
        return Response(VersionRatingsSerializer(shown).data)
