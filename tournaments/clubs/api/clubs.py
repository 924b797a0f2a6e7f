"""Clubs and their directors."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import HANDLE_PATTERN, NAME_LENGTH, Player
from games.accounts.permissions import HasAccountOrReading
from games.play.api.fields import HandleField
from games.web.rest.serializers import Document, Query
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.clubs.api.fields import LineField, TimeZoneField, notice_field, notice_is_public_field
from tournaments.clubs.models.club import Club
from tournaments.clubs.queries.clubs import ClubInfo, describe_clubs, list_clubs
from tournaments.clubs.services import clubs
from tournaments.standings.api.all_time import AllTimeRoutes
from tournaments.week.api.usual_night import NewUsualNightSerializer, UsualNightRoutes
from tournaments.week.services.founding import found_club


class ClubSerializer(serializers.ModelSerializer[Club]):
    directors = PlayerSerializer(many=True, read_only=True)

    class Meta:
        model = Club
        fields = read_only_fields = (
            "id",
            "name",
            "directors",
            "created_at",
            "approved",
            "notice",
            "time_zone",
            "minimum_attendance",
            "is_home",
            "is_public",
            "notice_is_public",
        )


class NewClubSerializer(Document):
    name = LineField(max_length=NAME_LENGTH)
    is_public = serializers.BooleanField(
        required=False,
        help_text="Show its results to everyone; false unless given. Its events follow, "
        "except those that are `kept_private` and arenas that started for members only.",
    )


class FoundingSerializer(NewClubSerializer):
    usual_night = NewUsualNightSerializer(required=False, help_text="Also makes a season and the next night.")
    join = serializers.BooleanField(
        required=False, help_text="Become member 1. By default you do if you give a `usual_night`."
    )
    your_name = LineField(max_length=NAME_LENGTH, required=False, help_text="Becomes your account's name.")


class ClubChangeSerializer(NewClubSerializer):
    notice = notice_field()
    notice_is_public = notice_is_public_field()
    time_zone = TimeZoneField(required=False, help_text="The zone in which its nights repeat.")
    minimum_attendance = serializers.IntegerField(
        min_value=0,
        max_value=1000,
        required=False,
        help_text="Nights needed for an all-time rank.",
    )


class HomeSerializer(Document):
    is_home = serializers.BooleanField(default=True)


class ApprovalSerializer(Document):
    approved = serializers.BooleanField(default=True)


class DirectorSerializer(Document):
    player = HandleField()


class RemovalQuery(Query):
    even_the_last = serializers.BooleanField(
        default=False, help_text="Leaves the club with no director, until an operator names one."
    )


class ClubFilter(filters.FilterSet):  # type: ignore[misc]
    mine = filters.BooleanFilter(method="filter_mine", help_text="Those that you direct or belong to.")

    def filter_mine(self, queryset: QuerySet[Club], name: str, mine: bool) -> QuerySet[Club]:
        return list_clubs(caller(self.request), mine=True) if mine else queryset


class ClubViewSet(AllTimeRoutes, UsualNightRoutes, DescribingViewSet[Club]):
    """These are the public clubs and your own clubs. Only a club's own people see its members."""

    queryset = Club.objects.none()
    serializer_class = ClubSerializer
    permission_classes = [HasAccountOrReading]
    filterset_class = ClubFilter

    def get_queryset(self) -> QuerySet[Club]:
        return list_clubs(viewer(self.request))

    def describe(self, rows: Sequence[Club]) -> list[ClubInfo]:
        return describe_clubs(viewer(self.request), rows)

    @extend_schema(request=FoundingSerializer, responses={201: ClubSerializer})
    def create(self, request: Request) -> Response:
        """Found a club, with yourself as its director."""
        body = FoundingSerializer.read(request.data, context={"request": request})
        club = found_club(**body, by=caller(request))
        return self.show(club, status=201)

    @extend_schema(request=ClubChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change a club's name, notice or settings."""
        club = self.get_object()
        clubs.change_club(club, ClubChangeSerializer.read(request.data, partial=True), by=caller(request))
        return self.retrieve(request)

    @extend_schema(request=HomeSerializer)
    @action(detail=True, methods=["put"])
    def home(self, request: Request, pk: str) -> Response:
        """Make the club's page the site's home page. Only the operator may."""
        clubs.make_home(self.get_object(), **HomeSerializer.read(request.data), by=caller(request))
        return self.retrieve(request)

    @extend_schema(request=ApprovalSerializer)
    @action(detail=True, methods=["put"])
    def approval(self, request: Request, pk: str) -> Response:
        """Let the club's joining links open accounts even though sign-up is closed. Only the operator may."""
        clubs.approve(self.get_object(), **ApprovalSerializer.read(request.data), by=caller(request))
        return self.retrieve(request)

    @extend_schema(request=DirectorSerializer)
    @action(detail=True, methods=["post"])
    def directors(self, request: Request, pk: str) -> Response:
        """Add an account to the club's directors."""
        clubs.add_director(
            self.get_object(), DirectorSerializer.read(request.data)["player"], by=caller(request)
        )
        return self.retrieve(request)

    @extend_schema(parameters=[OpenApiParameter("handle", str, "path"), RemovalQuery], responses={204: None})
    @action(detail=True, methods=["delete"], url_path=f"directors/(?P<handle>{HANDLE_PATTERN})")
    def director(self, request: Request, pk: str, handle: str) -> Response:
        """Remove a director, or step down."""
        player = get_object_or_404(Player.objects.with_handle(handle))
        options = RemovalQuery.read(request.query_params)
        clubs.remove_director(self.get_object(), player, **options, by=caller(request))
        return Response(status=204)
