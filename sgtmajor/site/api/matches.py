"""These routes list, make, join and leave matches.

They are in `site` because the list can be filtered by tournament.
"""

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bots.driving.services.matches import join_match, open_match
from games.accounts.authentication import caller, viewer
from games.accounts.permissions import IsPlayer, IsPlayerOrReading
from games.accounts.services import limits
from games.play.access import match_access
from games.play.api import serializers
from games.play.api.documents import RecordSerializer
from games.play.models.match import Match
from games.play.queries.matches import (
    belonging_to,
    played_by,
    recently_active,
    show_match,
    show_matches,
    visible_matches,
)
from games.play.queries.records import record_lines, record_of_match
from games.play.queries.shared_deals import check_cards_may_show, dealt_elsewhere
from games.play.services import matches, seats
from games.rules.presets import PRESETS
from sgtmajor.site.queries import featured_matches
from tournaments.events.api.fields import IdFilter

JSON_LINES = "application/jsonl"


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
        return queryset.filter(featured_matches()) if featured else queryset

    def filter_active(self, queryset: QuerySet[Match], name: str, active: bool) -> QuerySet[Match]:
        return queryset.filter(recently_active() if active else ~recently_active())

    def filter_mine(self, queryset: QuerySet[Match], name: str, mine: bool) -> QuerySet[Match]:
        return queryset.filter(belonging_to(caller(self.request))) if mine else queryset

    def filter_player(self, queryset: QuerySet[Match], name: str, handle: str) -> QuerySet[Match]:
        return queryset.filter(played_by(handle))


class MatchViewSet(viewsets.ReadOnlyModelViewSet[Match]):
    """Matches that you may see, newest first."""

    queryset = Match.objects.none()
    serializer_class = serializers.MatchSerializer
    permission_classes = [IsPlayerOrReading]
    filterset_class = MatchFilter
    lookup_value_regex = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

    def get_queryset(self) -> QuerySet[Match]:
        return visible_matches(viewer(self.request))

    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        shown = show_matches(viewer(request), page)
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)

    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(show_match(viewer(request), self.get_object())).data)

    @extend_schema(request=serializers.NewMatchSerializer, responses={201: serializers.MatchSerializer})
    def create(self, request: Request) -> Response:
        """Make a match. You, your bots and house bots are seated at once; others accept with `join/`."""
        host = caller(request)
        body = serializers.NewMatchSerializer.read(request.data, context={"request": request})
        lineup = body.pop("seats")
        return self._reload_and_show(open_match(matches.Terms(**body), lineup, by=host), status=201)

    @extend_schema(request=serializers.JoinSerializer)
    @action(detail=True, methods=["post"])
    def join(self, request: Request, pk: str) -> Response:
        """Accept your seat, take an empty seat, or return to a seat that you left.

        An empty seat must be open, or you must have its invitation.
        """
        body, me = serializers.JoinSerializer.read(request.data), caller(request)
        # Whoever holds an invitation may see the match, even if it is private.
        match = get_object_or_404(Match, pk=pk, hidden=False) if body["invitation"] else self.get_object()
        join_match(match, body.get("player", me), by=me, invitation=body["invitation"])
        return self._reload_and_show(match)

    @extend_schema(request=serializers.LeaveSerializer)
    @action(detail=True, methods=["post"])
    def leave(self, request: Request, pk: str) -> Response:
        """Give up your seat. Once play has begun the stand-in takes it, until you join again."""
        body, me = serializers.LeaveSerializer.read(request.data), caller(request)
        match, player = self.get_object(), body.get("player", me)
        if match.frozen and me.speaks_for(player):
            match_access(me).check_may_quit(player)
        return self._reload_and_show(seats.leave(match, player, by=me))

    @extend_schema(responses=RecordSerializer)
    @action(detail=True)
    def record(self, request: Request, pk: str) -> Response:
        """Get the whole record of a finished match."""
        match = self.get_object()
        check_cards_may_show(match)
        return Response(record_of_match(match))

    @extend_schema(responses={(200, JSON_LINES): RecordSerializer}, filters=True)
    @action(detail=False, permission_classes=[IsPlayer], pagination_class=None)
    def records(self, request: Request) -> StreamingHttpResponse:
        """Stream the records of finished matches as JSON Lines, oldest first."""
        chosen = self.filter_queryset(self.get_queryset()).exclude(dealt_elsewhere())
        limits.spend("exports", caller(request))
        response = StreamingHttpResponse(record_lines(chosen), content_type=JSON_LINES)
        response["Content-Disposition"] = 'attachment; filename="records.jsonl"'
        return response

    def _reload_and_show(self, match: Match, status: int = 200) -> Response:
        fresh = show_match(viewer(self.request), Match.objects.get(pk=match.pk))
        return Response(self.get_serializer(fresh).data, status=status)
