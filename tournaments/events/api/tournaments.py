"""Tournaments: making, changing and running them, and reading their standings."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import HasAccountOrReading
from games.web.rest.serializers import Document
from tournaments.arenas.api.removals import RemovalRoutes
from tournaments.calendar.api import PlanningRoutes
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.clubs.api.fields import notice_field, notice_is_public_field, reason_field
from tournaments.contests.api.contests import ContestRoutes
from tournaments.contests.api.extensions import ExtensionRoutes
from tournaments.contests.api.publishing import PublishingRoutes
from tournaments.contests.queries.forecast import seconds_left
from tournaments.events.api import fields as events
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import (
    LATEST_FIRST,
    SOONEST_FIRST,
    TournamentInfo,
    describe_tournaments,
    entered_by,
    list_tournaments,
)
from tournaments.events.services import lifecycle, tournaments
from tournaments.nights.api.closing import ClosingRoutes
from tournaments.spreadsheets.api.downloads import RENDERERS
from tournaments.standings.api.standings import (
    ProgressSerializer,
    by_version,
    picture_route,
    show_standings,
    standings_route,
)
from tournaments.standings.pages.sharing import picture_response
from tournaments.standings.queries.visible import get_progress, get_standings
from tournaments.week.api.replies import ReplyRoutes
from tournaments.week.services.usual_night import change_from


class TournamentChangeSerializer(events.ContestChangeSerializer):
    venue = events.venue_field()
    notice = notice_field()
    notice_is_public = notice_is_public_field()
    starts_at = events.MomentField(required=False, allow_null=True, help_text="Null waits for `start/`.")
    players_report = serializers.BooleanField(
        required=False, help_text="On paper, one player may enter a result and another confirm it."
    )


class TournamentEditSerializer(TournamentChangeSerializer):
    later_nights = serializers.BooleanField(
        required=False,
        help_text="Carry the change to the club's later nights on this weekday, and to its usual night. "
        "They keep their own names and notices.",
    )


class NewTournamentSerializer(TournamentChangeSerializer):
    kind = serializers.ChoiceField(Tournament.Kind.values)
    club = events.club_field()


class TournamentSerializer(events.ContestSerializer):
    kind = serializers.ChoiceField(Tournament.Kind.values)
    status = serializers.ChoiceField(Tournament.Status.values)
    schedule = serializers.IntegerField(allow_null=True)
    starts_at = serializers.DateTimeField(allow_null=True)
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True)
    end_reason = serializers.CharField(allow_blank=True, help_text="Why it was cancelled.")
    players_report = serializers.BooleanField()
    entrants = serializers.IntegerField(help_text="How many are entered and have not withdrawn.")
    matches_planned = serializers.IntegerField(help_text="In an arena that has started; otherwise 0.")
    matches_ended = serializers.IntegerField(
        help_text="How many of those have ended. Both are 0 while its results are hidden from you."
    )
    published_at = serializers.DateTimeField(allow_null=True, help_text="When its hidden results were shown.")
    notice = serializers.CharField(allow_blank=True, help_text="Empty to strangers, unless it is public.")
    notice_is_public = serializers.BooleanField()
    venue = serializers.CharField(
        allow_blank=True, help_text="Empty to strangers, unless the notice is public."
    )
    left_open = serializers.BooleanField(
        help_text="A night that is not closed, and has been still for 12 hours."
    )
    seconds_left = serializers.SerializerMethodField(help_text="For a running arena, at its latest pace.")

    def get_seconds_left(self, tournament: TournamentInfo) -> int | None:
        return seconds_left(tournament.model) if tournament.sees_results else None


class CallingOffSerializer(Document):
    reason = reason_field(default="", help_text="Strangers to its club do not see this.")


class TournamentFilter(events.EventFilter):
    status = filters.MultipleChoiceFilter(choices=Tournament.Status.choices, distinct=False)
    kind = filters.ChoiceFilter(choices=Tournament.Kind.choices)
    season = events.IdFilter()
    schedule = events.IdFilter()
    order = filters.ChoiceFilter(
        method="put_in_order",
        choices=[(name, name) for name in ("soonest", "latest")],
        help_text="`soonest` sorts by start, and `latest` by end. By default the newest comes first.",
    )

    def put_in_order(self, queryset: QuerySet[Tournament], name: str, order: str) -> QuerySet[Tournament]:
        return queryset.order_by(*(SOONEST_FIRST if order == "soonest" else LATEST_FIRST))

    def taken_part_in(self, me: Player) -> Q:
        return entered_by(me)


@extend_schema(tags=["tournaments"])
class TournamentViewSet(
    PlanningRoutes,
    ReplyRoutes,
    RemovalRoutes,
    ContestRoutes,
    ExtensionRoutes,
    ClosingRoutes,
    PublishingRoutes,
    DescribingViewSet[Tournament],
):
    """Tournaments that you may see, newest first."""

    queryset = Tournament.objects.none()
    serializer_class = TournamentSerializer
    permission_classes = [HasAccountOrReading]

    @property
    def filterset_class(self) -> type[TournamentFilter] | None:
        return TournamentFilter if self.action == "list" else None

    def get_queryset(self) -> QuerySet[Tournament]:
        return list_tournaments(viewer(self.request))

    def describe(self, rows: Sequence[Tournament]) -> Sequence[TournamentInfo]:
        return describe_tournaments(viewer(self.request), rows)

    @extend_schema(request=NewTournamentSerializer, responses={201: TournamentSerializer})
    def create(self, request: Request) -> Response:
        """Make a tournament, which you then direct. Only `name` and `kind` are required.

        An arena's matches have a multiple of three rounds: nine, where the preset ends on a condition.
        """
        body = NewTournamentSerializer.read(request.data, context={"request": request})
        return self.show(tournaments.create(by=caller(request), **body), status=201)

    @extend_schema(request=TournamentEditSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the tournament's terms. Terms that affect play are fixed once players are seated."""
        tournament = self.get_object()
        body = TournamentEditSerializer.read(request.data, partial=True, context={"request": request})
        if body.pop("later_nights", False):
            return self.show(change_from(tournament, body, by=caller(request)))
        return self.show(tournaments.change(tournament, by=caller(request), **body))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Start the tournament now. In an arena, house bots are added to fill the last table."""
        return self.show(lifecycle.start(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        """Let the matches in play end, and start no others."""
        return self.show(lifecycle.pause(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Resume a paused tournament."""
        return self.show(lifecycle.resume(self.get_object(), by=caller(request)))

    @extend_schema(request=CallingOffSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel the tournament, which abandons its unfinished matches and takes it out of its season.

        Results so far stay readable.
        """
        tournament, body = self.get_object(), CallingOffSerializer.read(request.data)
        return self.show(lifecycle.cancel(tournament, by=caller(request), reason=body["reason"]))

    @standings_route
    @action(detail=True, renderer_classes=RENDERERS)
    def standings(self, request: Request, pk: str) -> HttpResponseBase:
        """Get the standings so far, best first."""
        tournament = self.get_object()
        rows = get_standings(viewer(request), tournament, by_version=by_version(request))
        return show_standings(request, rows, name=tournament.name)

    @picture_route
    @action(detail=True)
    def picture(self, request: Request, pk: str) -> HttpResponseBase:
        """Get the tournament's podium as a PNG.

        If a name's script cannot be drawn, you get 409 `cannot_draw`.
        """
        return picture_response(viewer(request), self.get_object())

    @extend_schema(responses=ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """Get each player's running total, in at most 60 steps."""
        return Response(get_progress(viewer(request), self.get_object()))
