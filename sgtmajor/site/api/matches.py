"""The match routes, which span the apps: listing, making, joining and leaving matches, and moving."""

from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from bots.driving.services.matches import join_match, open_match, play_move
from bots.workshop.services import log
from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import IsPlayer, IsPlayerOrReading
from games.accounts.services import limits
from games.play.access import MatchAccess, match_access, own_seats
from games.play.api import serializers
from games.play.api.documents import ObservationSerializer, RecordSerializer
from games.play.api.table import ClockedView
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.records import record_lines, record_of_match
from games.play.queries.shared_deals import check_cards_may_show, dealt_elsewhere
from games.play.services import matches, seats
from games.rules.observation import Observation
from games.rules.presets import PRESETS
from games.web.logs import tagged
from tournaments.events.api.fields import IdFilter
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.featured import run_by_the_operator

JSON_LINES = "application/jsonl"
WITH_PLAYERS = Prefetch("seats", Seat.objects.select_related("player"))
NAMES_KNOWN = Q(anonymous=False) | Q(ended_at__isnull=False)
QUIET_AFTER = timedelta(minutes=10)
PAPER_QUIET_AFTER = timedelta(hours=3)


class MatchFilter(filters.FilterSet):  # type: ignore[misc]
    status = filters.ChoiceFilter(choices=Match.Status.choices)
    kind = filters.ChoiceFilter(choices=Match.Kind.choices)
    ranked = filters.BooleanFilter()
    ended_after = filters.IsoDateTimeFilter("ended_at", "gt")
    preset = filters.ChoiceFilter("options__preset", choices=[(name, name) for name in PRESETS])
    mine = filters.BooleanFilter(
        method="filter_mine", help_text="Those that you host, or you or your bots sit in."
    )
    player = filters.CharFilter(method="filter_player", help_text="A handle.")
    tournament = IdFilter("table_match__tournament")
    active = filters.BooleanFilter(
        method="filter_active",
        help_text="In play, with a move in the last ten minutes; on paper, begun lately.",
    )
    featured = filters.BooleanFilter(
        method="filter_featured", help_text="Those that the operator or a club of theirs runs."
    )

    def filter_featured(self, queryset: QuerySet[Match], name: str, featured: bool) -> QuerySet[Match]:
        in_their_events = Q(table_match__tournament__in=Tournament.objects.filter(run_by_the_operator()))
        return (
            queryset.filter(in_their_events | Q(created_by__user__is_superuser=True))
            if featured
            else queryset
        )

    def filter_active(self, queryset: QuerySet[Match], name: str, active: bool) -> QuerySet[Match]:
        now = timezone.now()
        lately = Q(turn_started_at__gt=now - QUIET_AFTER)
        lately |= Q(kind=Match.Kind.PAPER, started_at__gt=now - PAPER_QUIET_AFTER)
        return (queryset.filter if active else queryset.exclude)(lately, status=Match.Status.PLAYING)

    def filter_mine(self, queryset: QuerySet[Match], name: str, mine: bool) -> QuerySet[Match]:
        if not mine:
            return queryset
        me = caller(self.request)
        # Listing an owner's hidden matches would let two owners work out who sits where.
        sitting = Q(pk__in=own_seats(me).values("match")) & NAMES_KNOWN
        return queryset.filter(Q(created_by=me) | sitting)

    def filter_player(self, queryset: QuerySet[Match], name: str, handle: str) -> QuerySet[Match]:
        sitting = Seat.objects.filter(player__in=Player.objects.with_handle(handle))
        return queryset.filter(NAMES_KNOWN, pk__in=sitting.values("match"))


class MatchViewSet(viewsets.ReadOnlyModelViewSet[Match]):
    """Matches that you may see, newest first."""

    queryset = Match.objects.none()
    serializer_class = serializers.MatchSerializer
    permission_classes = [IsPlayerOrReading]
    filterset_class = MatchFilter
    lookup_value_regex = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

    @cached_property
    def access(self) -> MatchAccess:
        return match_access(viewer(self.request))

    def get_queryset(self) -> QuerySet[Match]:
        return self.access.matches().prefetch_related(WITH_PLAYERS)

    def get_serializer_context(self) -> dict[str, Any]:
        return {**super().get_serializer_context(), "access": self.access}

    @extend_schema(request=serializers.NewMatchSerializer, responses={201: serializers.MatchSerializer})
    def create(self, request: Request) -> Response:
        """Make a match. You, your bots and house bots are seated at once; others accept with `join/`."""
        body, host = serializers.NewMatchSerializer.read(request.data), caller(request)
        lineup = body.pop("seats")
        return self._show(open_match(matches.Terms(**body), lineup, by=host), status=201)

    @extend_schema(request=serializers.JoinSerializer)
    @action(detail=True, methods=["post"])
    def join(self, request: Request, pk: str) -> Response:
        """Accept your seat, take an open one with its invitation, or come back after leaving."""
        body, me = serializers.JoinSerializer.read(request.data), caller(request)
        # An invitation is its own permission to see a private match.
        match = get_object_or_404(Match, pk=pk, hidden=False) if body["invitation"] else self.get_object()
        join_match(match, body.get("player", me), by=me, invitation=body["invitation"])
        return self._show(match)

    @extend_schema(request=serializers.LeaveSerializer)
    @action(detail=True, methods=["post"])
    def leave(self, request: Request, pk: str) -> Response:
        """Give up your seat. Once play has begun the stand-in takes it, until you join again."""
        body, me = serializers.LeaveSerializer.read(request.data), caller(request)
        match, player = self.get_object(), body.get("player", me)
        if match.frozen and me.speaks_for(player):
            self.access.check_may_quit(player)
        return self._show(seats.leave(match, player, by=me))

    @extend_schema(responses=RecordSerializer)
    @action(detail=True)
    def record(self, request: Request, pk: str) -> Response:
        """The finished match, whole."""
        match = self.get_object()
        check_cards_may_show(match)
        return Response(record_of_match(match))

    @extend_schema(responses={(200, JSON_LINES): RecordSerializer}, filters=True)
    @action(detail=False, permission_classes=[IsPlayer], pagination_class=None)
    def records(self, request: Request) -> StreamingHttpResponse:
        """The records of finished matches as JSON Lines, oldest first, streamed."""
        chosen = self.filter_queryset(self.access.matches()).exclude(dealt_elsewhere())
        limits.spend("exports", caller(request))
        response = StreamingHttpResponse(record_lines(chosen), content_type=JSON_LINES)
        response["Content-Disposition"] = 'attachment; filename="records.jsonl"'
        return response

    def _show(self, match: Match, status: int = 200) -> Response:
        fresh = Match.objects.prefetch_related(WITH_PLAYERS).get(pk=match.pk)
        return Response(self.get_serializer(fresh).data, status=status)


class MoveView(ClockedView):
    @extend_schema(request=serializers.MoveSerializer, responses=ObservationSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Answer your decision.

        The same choice again for the same version is 200 and changes nothing. Anything else for a past
        version, or out of turn, is 409. An illegal choice is 400.
        """
        try:
            body = serializers.MoveSerializer.read(request.data)
        except (ParseError, ValidationError):
            log.record_unreadable_move(id, caller(request), request.body)
            raise
        with tagged(match=id):
            return Response(self.make_move(id, body, caller(request)))

    def make_move(self, match_id: UUID, move: dict[str, Any], player: Player) -> Observation:
        return play_move(match_id, move, by=player, arrived=self.arrived)
