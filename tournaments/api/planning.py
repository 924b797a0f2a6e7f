"""Repeating, copying and deleting nights."""

import re
from datetime import date
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.models import NAME_LENGTH
from games.web.rest.serializers import Document
from tournaments.api.club_fields import TimeZoneField
from tournaments.api.events import MomentField
from tournaments.dates import Every, Holiday
from tournaments.models import Tournament
from tournaments.services.club import planning

_DAYS = re.compile(r"(\d{4}-\d\d-\d\d)(?:\s*(?:to|\.\.)\s*(\d{4}-\d\d-\d\d))?")


@extend_schema_field({"type": "string"})
class HolidayField(serializers.Field[Holiday, Any, str, Any]):
    def to_internal_value(self, data: Any) -> Holiday:
        found = _DAYS.fullmatch(data.strip()) if isinstance(data, str) else None
        try:
            days = [date.fromisoformat(each or found[1]) for each in found.groups()] if found else []
        except ValueError:
            days = []
        if not days or days[0] > days[1]:
            raise serializers.ValidationError(
                "Give a day as 2027-12-24, or days as 2027-12-20 to 2028-01-03."
            )
        return days[0], days[1]


class RepeatSerializer(Document):
    every = serializers.ChoiceField(
        [each.value for each in Every], help_text="`month` keeps the weekday, such as the second Tuesday."
    )
    until = serializers.DateField(help_text="The last day on which one may fall.")
    skip = serializers.ListField(
        child=HolidayField(), max_length=100, default=list, help_text="Each a day, or `DAY to DAY`."
    )
    time_zone = TimeZoneField(required=False, help_text="Becomes the club's.")


class CopySerializer(Document):
    name = serializers.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Else the same, with the date."
    )
    starts_at = MomentField(required=False, allow_null=True)


class PlannedNightSerializer(Document):
    id = serializers.IntegerField()
    name = serializers.CharField()
    starts_at = serializers.DateTimeField(allow_null=True)


class PlannedNightsSerializer(Document):
    nights = PlannedNightSerializer(many=True)


class PlanningRoutes(viewsets.GenericViewSet[Tournament]):
    @extend_schema(request=RepeatSerializer, responses={201: PlannedNightsSerializer})
    @action(detail=True, methods=["post"])
    def repeat(self, request: Request, pk: str) -> Response:
        """Make more nights like this, at the same time of day in the club's time zone."""
        night, body = self.get_object(), RepeatSerializer.read(request.data)
        made = planning.repeat(
            night,
            Every(body["every"]),
            body["until"],
            holidays=body["skip"],
            time_zone=body.get("time_zone", ""),
            by=caller(request),
        )
        return Response(PlannedNightsSerializer({"nights": made}).data, status=201)

    @extend_schema(request=CopySerializer, responses={201: PlannedNightSerializer})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, pk: str) -> Response:
        """Make one more night on the same terms, with nobody entered."""
        made = planning.copy(self.get_object(), **CopySerializer.read(request.data), by=caller(request))
        return Response(PlannedNightSerializer(made).data, status=201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete one in which nobody has been seated yet."""
        planning.delete(self.get_object(), by=caller(request))
        return Response(status=204)
