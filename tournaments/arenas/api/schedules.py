"""Recurring arenas, and the bots entered in them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import HANDLE_PATTERN, Player
from games.accounts.permissions import HasAccountOrReading, IsPlayerOrReading
from games.play.api.fields import HandleField
from games.web.rest.serializers import Document
from tournaments.arenas.api.removals import RemovalRoutes
from tournaments.arenas.api.warnings import warnings_field, warnings_for
from tournaments.arenas.queries.schedules import (
    ScheduleInfo,
    describe_schedules,
    entered_by,
    entrants,
    list_schedules,
)
from tournaments.arenas.services import schedules
from tournaments.clubs.api.base import DescribingViewSet
from tournaments.contests.api.extensions import ExtensionRoutes
from tournaments.contests.api.versions import PlayingVersionFields
from tournaments.contests.queries.entries import describe_scheduled_bots
from tournaments.events.api import fields as events
from tournaments.events.models.schedule import Schedule


class ScheduleChangeSerializer(events.ContestChangeSerializer):
    cron = serializers.CharField(
        max_length=100, help_text="Minute, hour, day, month, weekday: `30 19 * * fri`."
    )
    time_zone = serializers.CharField(max_length=64, required=False, help_text="`Europe/London`; else UTC.")
    active = serializers.BooleanField(required=False, help_text="False switches it off.")


class NewScheduleSerializer(ScheduleChangeSerializer):
    club = events.club_field()


class ScheduleSerializer(events.ContestSerializer):
    cron = serializers.CharField()
    time_zone = serializers.CharField()
    active = serializers.BooleanField()
    next_slot = serializers.DateTimeField(allow_null=True, help_text="When its next tournament starts.")
    slots_skipped = serializers.IntegerField(help_text="Since it last started one.")
    skipping = serializers.CharField(
        read_only=True, allow_null=True, help_text="Why a slot that came now would be skipped."
    )


class EntrantSerializer(Document):
    player = HandleField(help_text="One of your bots; a director may also enter house bots.")


class ScheduledBotSerializer(PlayingVersionFields, PlayerSerializer):
    class Meta:
        model = Player
        fields = (*PlayerSerializer.Meta.fields, "owner", "version", "version_hash", "awaits_check")
        read_only_fields = fields


class NewlyScheduledSerializer(ScheduledBotSerializer):
    warnings = warnings_field()

    class Meta:
        model = Player
        fields = read_only_fields = (*ScheduledBotSerializer.Meta.fields, "warnings")


def _show_bots(schedule: Schedule, bots: list[Player]) -> Any:
    return ScheduledBotSerializer(many=True).to_representation(describe_scheduled_bots(schedule, bots))


class ScheduleFilter(events.EventFilter):
    season = events.IdFilter()

    def taken_part_in(self, me: Player) -> Q:
        return entered_by(me)


@extend_schema(tags=["schedules"])
class ScheduleViewSet(RemovalRoutes, ExtensionRoutes, DescribingViewSet[Schedule]):
    """These are the schedules that you may see, newest first.

    `tournaments/?schedule=ID` lists the tournaments that a schedule has started.
    """

    queryset = Schedule.objects.none()
    serializer_class = ScheduleSerializer
    permission_classes = [HasAccountOrReading]

    @property
    def filterset_class(self) -> type[ScheduleFilter] | None:
        return ScheduleFilter if self.action == "list" else None

    def get_queryset(self) -> QuerySet[Schedule]:
        return list_schedules(viewer(self.request))

    def describe(self, rows: Sequence[Schedule]) -> Sequence[ScheduleInfo]:
        return describe_schedules(viewer(self.request), rows)

    @extend_schema(request=NewScheduleSerializer, responses={201: ScheduleSerializer})
    def create(self, request: Request) -> Response:
        """Create a schedule, which starts an arena each time its cron expression falls due.

        house-heuristic is entered at once.
        """
        body = NewScheduleSerializer.read(request.data, context={"request": request})
        return self.show(schedules.create(by=caller(request), **body), status=201)

    @extend_schema(request=ScheduleChangeSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Change the terms of the schedule's future tournaments, or switch the schedule off or on."""
        schedule = self.get_object()
        body = ScheduleChangeSerializer.read(request.data, partial=True, context={"request": request})
        return self.show(schedules.change(schedule, by=caller(request), **body))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete the schedule. Its tournaments stay."""
        schedules.delete(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(responses=ScheduledBotSerializer(many=True))
    @action(detail=True, permission_classes=[IsPlayerOrReading])
    def entries(self, request: Request, pk: str) -> Response:
        """List the bots that play in each of the schedule's tournaments."""
        schedule = self.get_object()
        page = self.paginate_queryset(entrants(schedule).select_related("owner"))
        return self.get_paginated_response(_show_bots(schedule, list(page or ())))

    @extend_schema(request=EntrantSerializer, responses=dict.fromkeys((200, 201), NewlyScheduledSerializer))
    @entries.mapping.post
    def enter(self, request: Request, pk: str) -> Response:
        """Enter a bot in all of the schedule's future tournaments. Entering it again changes nothing."""
        schedule, player = self.get_object(), EntrantSerializer.read(request.data)["player"]
        is_new = schedules.enter(schedule, player, by=caller(request))
        warnings = {"warnings": warnings_for(player, schedule, caller(request))}
        return Response(_show_bots(schedule, [player])[0] | warnings, status=201 if is_new else 200)

    @extend_schema(parameters=[OpenApiParameter("handle", str, "path")], responses={204: None})
    @action(
        detail=True,
        methods=["delete"],
        url_path=f"entries/(?P<handle>{HANDLE_PATTERN})",
        permission_classes=[IsPlayerOrReading],
    )
    def withdraw(self, request: Request, pk: str, handle: str) -> Response:
        """Take a bot out of the schedule's future tournaments."""
        schedule = self.get_object()
        player = get_object_or_404(Player.objects.with_handle(handle), schedules=schedule)
        schedules.withdraw(schedule, player, by=caller(request))
        return Response(status=204)
