"""Tournaments: making, changing and running them, and reading their standings."""

from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.accounts.permissions import HasAccountOrReading
from games.web.rest.serializers import Document
from tournaments.arenas.api.removals import RemovalRoutes
from tournaments.calendar.api import PlanningRoutes
from tournaments.clubs.api.fields import notice_field, notice_is_public_field, reason_field
from tournaments.contests.api.contests import ContestRoutes
from tournaments.contests.api.extensions import ExtensionRoutes
from tournaments.contests.queries.forecast import seconds_left
from tournaments.contests.services import publishing
from tournaments.events.access import entries_of, visible_tournaments
from tournaments.events.api import fields as events
from tournaments.events.api.nested import ID
from tournaments.events.models.entry import Entry
from tournaments.events.models.tournament import Tournament
from tournaments.events.services import lifecycle, tournaments
from tournaments.nights.services import desk
from tournaments.spreadsheets.api.downloads import RENDERERS
from tournaments.standings.api.standings import (
    ProgressSerializer,
    by_version,
    show_standings,
    standings_route,
)
from tournaments.standings.queries.visible import get_progress, get_standings


class TournamentChangeSerializer(events.ContestChangeSerializer):
    notice = notice_field()
    notice_is_public = notice_is_public_field()
    starts_at = events.MomentField(required=False, allow_null=True, help_text="Null waits for `start/`.")
    players_report = serializers.BooleanField(
        required=False, help_text="On paper, one player may enter a result and another confirm it."
    )


class NewTournamentSerializer(TournamentChangeSerializer):
    kind = serializers.ChoiceField(Tournament.Kind.values)
    club = events.club_field()


class TournamentSerializer(events.ContestSerializer):
    kind = serializers.ChoiceField(Tournament.Kind.values)
    status = serializers.ChoiceField(Tournament.Status.values)
    schedule = serializers.IntegerField(source="schedule_id", allow_null=True)
    starts_at = serializers.DateTimeField(allow_null=True)
    started_at = serializers.DateTimeField(allow_null=True)
    ended_at = serializers.DateTimeField(allow_null=True)
    end_reason = serializers.CharField(allow_blank=True, help_text="Why it was cancelled.")
    players_report = serializers.BooleanField()
    entrants = serializers.IntegerField(help_text="How many are entered and have not withdrawn.")
    matches_planned = serializers.IntegerField(help_text="In an arena that has started; otherwise 0.")
    matches_ended = serializers.IntegerField(
        help_text="Of those. Both are 0 while its results are hidden from you."
    )
    published_at = serializers.DateTimeField(allow_null=True, help_text="When its hidden results were shown.")
    notice = serializers.CharField(allow_blank=True, help_text="Empty to strangers, unless it is public.")
    notice_is_public = serializers.BooleanField()
    seconds_left = serializers.SerializerMethodField(help_text="For a running arena, at its latest pace.")

    def get_seconds_left(self, tournament: Tournament) -> int | None:
        return seconds_left(tournament)

    def to_representation(self, instance: Tournament) -> Any:
        document = super().to_representation(instance)
        if instance.results_hidden and not document["directing"]:
            document.update(matches_planned=0, matches_ended=0, seconds_left=None)
        if instance.notice and not self.access.sees_notice(instance):
            document["notice"] = ""
        if instance.end_reason and not self.access.is_inside(instance):
            document["end_reason"] = ""
        return document


class CallingOffSerializer(Document):
    reason = reason_field(default="", help_text="Shown to all who see it, but strangers to its club.")


class TournamentFilter(events.EventFilter):
    status = filters.MultipleChoiceFilter(choices=Tournament.Status.choices, distinct=False)
    kind = filters.ChoiceFilter(choices=Tournament.Kind.choices)
    season = events.IdFilter()
    schedule = events.IdFilter()
    order = filters.ChoiceFilter(
        method="put_in_order",
        choices=[(name, name) for name in ("soonest", "latest")],
        help_text="By its start, with those on now first; or by its end. Else the newest comes first.",
    )

    def put_in_order(self, queryset: QuerySet[Tournament], name: str, order: str) -> QuerySet[Tournament]:
        if order == "soonest":
            return queryset.order_by(Coalesce("started_at", "starts_at").asc(nulls_last=True), "pk")
        return queryset.order_by(F("ended_at").desc(nulls_last=True), "-pk")

    def taken_part_in(self, me: Player) -> Q:
        return Q(pk__in=entries_of(me).values("tournament"))


@extend_schema(tags=["tournaments"])
class TournamentViewSet(
    PlanningRoutes, RemovalRoutes, ContestRoutes, ExtensionRoutes, viewsets.ReadOnlyModelViewSet[Tournament]
):
    """Tournaments that you may see, newest first."""

    queryset = Tournament.objects.none()
    serializer_class = TournamentSerializer
    permission_classes = [HasAccountOrReading]
    lookup_value_regex = ID

    @property
    def filterset_class(self) -> type[TournamentFilter] | None:
        return TournamentFilter if self.action == "list" else None

    def get_queryset(self) -> QuerySet[Tournament]:
        visible = visible_tournaments(viewer(self.request)).select_related("created_by")
        # A subquery counts for one page only; a join would count for every tournament first.
        field = Entry.objects.filter(tournament=OuterRef("pk"), withdrawn_at=None, waiting=False).values(
            "tournament"
        )
        return visible.annotate(
            entrants=Coalesce(Subquery(field.annotate(size=Count("pk")).values("size")), 0)
        )

    @extend_schema(request=NewTournamentSerializer, responses={201: TournamentSerializer})
    def create(self, request: Request) -> Response:
        """Make a tournament, which you then direct. Only `name` and `kind` are required.

        An arena's matches have a multiple of three rounds: nine, where the preset ends on a condition.
        """
        body = NewTournamentSerializer.read(request.data, context={"request": request})
        return self._show(tournaments.create(by=caller(request), **body), status=201)

    @extend_schema(request=TournamentChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change its terms. Those that bear on play are fixed once players are seated."""
        tournament = self.get_object()
        body = TournamentChangeSerializer.read(request.data, partial=True, context={"request": request})
        return self._show(tournaments.change(tournament, by=caller(request), **body))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def start(self, request: Request, pk: str) -> Response:
        """Start it now. House bots make an arena's field up to whole tables."""
        return self._show(lifecycle.start(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def pause(self, request: Request, pk: str) -> Response:
        """Let the matches in play end, and start no others."""
        return self._show(lifecycle.pause(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resume(self, request: Request, pk: str) -> Response:
        """Go on after a pause."""
        return self._show(lifecycle.resume(self.get_object(), by=caller(request)))

    @extend_schema(request=CallingOffSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Abandon its unfinished matches and take it out of its season. Results so far stay readable.

        A public arena's matches in play are played out for the ladder, unless an admin cancels it.
        """
        tournament, body = self.get_object(), CallingOffSerializer.read(request.data)
        return self._show(lifecycle.cancel(tournament, by=caller(request), reason=body["reason"]))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: str) -> Response:
        """Take back the cancellation, or the close, of a paper or online event."""
        return self._show(desk.reopen(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def close(self, request: Request, pk: str) -> Response:
        """Finish a paper or online event. Every table must be reported or abandoned."""
        return self._show(desk.close(self.get_object(), by=caller(request)))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, pk: str) -> Response:
        """Show an ended arena's hidden results, and give them to its season and the ladder."""
        return self._show(publishing.publish(self.get_object(), by=caller(request)))

    @standings_route
    @action(detail=True, renderer_classes=RENDERERS)
    def standings(self, request: Request, pk: str) -> HttpResponseBase:
        """The standings so far, best first."""
        tournament = self.get_object()
        rows = get_standings(viewer(request), tournament, by_version=by_version(request))
        return show_standings(request, rows, name=tournament.name)

    @extend_schema(responses=ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """Each player's running total, in at most 60 steps."""
        return Response(get_progress(viewer(request), self.get_object()))

    def _show(self, tournament: Tournament, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=tournament.pk)).data, status=status)
