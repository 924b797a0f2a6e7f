"""The routes of the daily deal."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from bots.review.api.documents import ReviewedDecisionSerializer
from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import IsPlayerOrReading
from games.play.api.serializers import MatchSerializer
from games.play.models.match import Match
from games.play.queries.matches import show_match
from games.web.pages import origin_of
from games.web.rest.serializers import Document
from tournaments.daily import deal
from tournaments.daily.models import Attempt
from tournaments.daily.queries.days import NOT_STARTED, ShownDay, parse_day, show_day
from tournaments.daily.queries.standings import Field, listed_attempts, standings
from tournaments.daily.queries.strength import strength_by_day
from tournaments.daily.services import attempts


class DailyStandingSerializer(Document):
    rank = serializers.IntegerField(help_text="In the whole field, listed or not. Equal scores share one.")
    player = PlayerSerializer()
    score = serializers.IntegerField(help_text="The worst possible, unless it is finished.")
    finished = serializers.BooleanField()
    match = serializers.UUIDField(allow_null=True, help_text="A listed player's, once the day has ended.")


class ScoreCountSerializer(Document):
    score = serializers.IntegerField()
    players = serializers.IntegerField()


class BotScoreSerializer(Document):
    handle = serializers.CharField()
    score = serializers.IntegerField()


class DailySerializer(Document):
    date = serializers.DateField()
    ends_at = serializers.DateTimeField()
    status = serializers.ChoiceField([NOT_STARTED, *Attempt.Status.values], help_text="Of your try.")
    match = serializers.UUIDField(allow_null=True, help_text="Yours. Play it as you would any other.")
    ranked = serializers.BooleanField(help_text="False for a try that a guest began.")
    listed = serializers.BooleanField(help_text="You chose to appear in the public list.")
    score = serializers.IntegerField(allow_null=True)
    rank = serializers.IntegerField(allow_null=True)
    streak = serializers.IntegerField(help_text="The days in a row that you finished.")
    players = serializers.IntegerField(source="field.size", help_text="How many ranked players have begun.")
    spread = ScoreCountSerializer(many=True, help_text="Those who have not finished have the worst score.")
    club = DailyStandingSerializer(many=True, help_text="The members of your clubs.")
    best_bot = BotScoreSerializer(allow_null=True, help_text="In your seat. Given once you have finished.")
    costliest = ReviewedDecisionSerializer(allow_null=True, help_text="Your worst clear mistake.")
    awaits_review = serializers.BooleanField()
    share = serializers.SerializerMethodField(help_text="A text that gives no cards away.")

    def get_share(self, day: ShownDay) -> str | None:
        return day.share_text(origin_of(self.context["request"]))


class ListingSerializer(Document):
    listed = serializers.BooleanField(help_text="Show everyone your scores, strength and past days' play.")


class StrengthSerializer(Document):
    date = serializers.DateField()
    deals = serializers.IntegerField(help_text="How many the estimate rests on.")
    rating = serializers.FloatField(source="estimate.value", help_text="On the ladder's scale.")
    margin = serializers.FloatField(
        source="estimate.margin", allow_null=True, help_text="Half the width of a 95% interval."
    )


def _reply(request: Request, day: ShownDay) -> Response:
    return Response(DailySerializer(day, context={"request": request}).data)


class DailyView(APIView):
    permission_classes = [IsPlayerOrReading]

    @extend_schema(operation_id="daily_today", responses=DailySerializer)
    def get(self, request: Request) -> Response:
        """Get the state of today's deal, and of your try at it."""
        return _reply(request, show_day(viewer(request), deal.today()))

    @extend_schema(request=None, responses=DailySerializer)
    def post(self, request: Request) -> Response:
        """Start or resume your one try at today's deal, and then play its `match`."""
        me = caller(request)
        return _reply(request, show_day(me, attempts.start(by=me).day_id))


class ListingView(APIView):
    @extend_schema(request=ListingSerializer, responses=DailySerializer)
    def put(self, request: Request) -> Response:
        """Choose whether you appear in the public list, on every day."""
        me = caller(request)
        attempts.set_listed(ListingSerializer.read(request.data)["listed"], by=me)
        return _reply(request, show_day(me, deal.today()))


class DayView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(responses=DailySerializer)
    def get(self, request: Request, date: str) -> Response:
        """Get the state of one day's deal, such as that of 2027-01-31, and of your try at it."""
        return _reply(request, show_day(viewer(request), parse_day(date)))


class DayStandingsView(GenericAPIView[Attempt]):
    permission_classes = [AllowAny]
    queryset = Attempt.objects.none()

    @extend_schema(responses=DailyStandingSerializer(many=True))
    def get(self, request: Request, date: str) -> Response:
        """Get the day's public list, best first. It holds only the players who chose to appear."""
        when = parse_day(date)
        rows = standings(self.paginate_queryset(listed_attempts(when)) or [], Field.of(when))
        return self.get_paginated_response(DailyStandingSerializer(rows, many=True).data)


class DayReplaysView(APIView):
    @extend_schema(request=None, responses={201: MatchSerializer})
    def post(self, request: Request, date: str) -> Response:
        """Play the cards of a day that has ended, as a friendly match."""
        me = caller(request)
        match = Match.objects.get(pk=attempts.replay(parse_day(date), by=me).pk)
        return Response(MatchSerializer(show_match(me, match), context={"request": request}).data, status=201)


class StrengthView(GenericAPIView[Attempt]):
    permission_classes = [AllowAny]
    queryset = Attempt.objects.none()

    @extend_schema(tags=["players"], responses=StrengthSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """List the player's strength after each daily deal, newest first.

        The list is empty unless you are that player, or they chose to appear in the public list.
        """
        days = strength_by_day(viewer(request), get_object_or_404(Player, pk=id, ban=None))
        page = self.paginate_queryset(days[::-1])  # type: ignore[arg-type]
        return self.get_paginated_response(StrengthSerializer(page, many=True).data)
