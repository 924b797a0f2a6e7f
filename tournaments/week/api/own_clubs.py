"""A member's own page."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller
from games.web.rest.serializers import Document
from tournaments.week.queries.own_clubs import LATEST_NIGHTS, own_clubs


class OwnSeatSerializer(Document):
    sitting = serializers.IntegerField()
    table = serializers.IntegerField(allow_null=True, help_text="Its number. Null if you sit out.")
    table_id = serializers.IntegerField(allow_null=True)
    opponents = serializers.ListField(child=serializers.CharField())


class NextNightSerializer(Document):
    id = serializers.IntegerField(source="night.id")
    name = serializers.CharField(source="night.name")
    starts_at = serializers.DateTimeField(source="night.starts_at", allow_null=True)
    venue = serializers.CharField(source="night.venue", allow_blank=True)
    takes_replies = serializers.BooleanField()
    coming = serializers.BooleanField(allow_null=True, help_text="Null until you answer.")
    may_check_in = serializers.BooleanField()
    checked_in = serializers.BooleanField()
    seat = OwnSeatSerializer(allow_null=True, help_text="In the latest sitting.")


class PlacingSerializer(Document):
    id = serializers.IntegerField()
    name = serializers.CharField()
    place = serializers.IntegerField(allow_null=True, help_text="Null if you are not ranked.")
    of = serializers.IntegerField(help_text="How many are ranked.")


class BeatenSerializer(Document):
    player_id = serializers.IntegerField()
    name = serializers.CharField()
    tables = serializers.IntegerField(help_text="How many you have shared.")
    won = serializers.IntegerField(help_text="At how many of those you finished ahead.")


class OwnClubSerializer(Document):
    club = serializers.IntegerField()
    name = serializers.CharField()
    number = serializers.IntegerField()
    accepted = serializers.BooleanField(help_text="False if a director added you, until you accept.")
    next_night = NextNightSerializer(allow_null=True)
    season = PlacingSerializer(allow_null=True, help_text="The one that you last played in.")
    places = PlacingSerializer(many=True, help_text=f"Your latest {LATEST_NIGHTS} nights, latest first.")
    beaten = BeatenSerializer(many=True)


class OwnClubsView(APIView):
    @extend_schema(responses=OwnClubSerializer(many=True))
    def get(self, request: Request) -> Response:
        """List the clubs that you belong to, each with your next night, your table and your places."""
        return Response(OwnClubSerializer(own_clubs(caller(request)), many=True).data)
