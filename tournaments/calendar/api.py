"""Repeating, copying and deleting nights."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.models import NAME_LENGTH
from games.web.rest.serializers import Document, LocalTimeField
from tournaments.calendar import services
from tournaments.calendar.dates import Every
from tournaments.calendar.holidays import HolidayError, WrittenHoliday, read_holiday
from tournaments.clubs.api.fields import TimeZoneField
from tournaments.events.api.fields import MomentField
from tournaments.events.models.tournament import Tournament


@extend_schema_field({"type": "string"})
class HolidayField(serializers.Field[WrittenHoliday, Any, str, Any]):
    def to_internal_value(self, data: Any) -> WrittenHoliday:
        try:
            return read_holiday(str(data))
        except HolidayError as error:
            raise serializers.ValidationError(str(error)) from error


class RepeatSerializer(Document):
    every = serializers.ChoiceField(
        [each.value for each in Every], help_text="`month` keeps the weekday, such as the second Tuesday."
    )
    until = serializers.DateField(help_text="The last day on which one may fall.")
    skip = serializers.ListField(
        child=HolidayField(),
        max_length=100,
        default=list,
        help_text="Each a day, or `DAY to DAY`: `2027-12-24`, `24 Dec 2027`, or for every year `24 Dec`.",
    )
    time = LocalTimeField(required=False, help_text="Needed if this night has no `starts_at`.")
    time_zone = TimeZoneField(required=False, help_text="Becomes the club's.")
    dry_run = serializers.BooleanField(default=False, help_text="Give the `dates`, and change nothing.")


class CopySerializer(Document):
    name = serializers.CharField(
        max_length=NAME_LENGTH, required=False, help_text="By default, the same name with the date."
    )
    starts_at = MomentField(required=False, allow_null=True)


class PlannedNightSerializer(Document):
    id = serializers.IntegerField()
    name = serializers.CharField()
    starts_at = serializers.DateTimeField(allow_null=True)


class PlannedDateSerializer(Document):
    starts_at = serializers.DateTimeField()
    label = serializers.CharField(help_text="Its day in the club's time zone, as `skip` reads it.")  # type: ignore[assignment]
    left_out = serializers.ChoiceField(
        ["holiday", "planned"],
        allow_null=True,
        help_text="Why it is left out. `planned` has a night.",
    )


class PlannedNightsSerializer(Document):
    nights = PlannedNightSerializer(many=True)
    dates = PlannedDateSerializer(many=True)


class PlanningRoutes(viewsets.GenericViewSet[Tournament]):
    @extend_schema(request=RepeatSerializer, responses=dict.fromkeys((200, 201), PlannedNightsSerializer))
    @action(detail=True, methods=["post"])
    def repeat(self, request: Request, pk: str) -> Response:
        """Make more nights like this one, at the same time of day in the club's time zone."""
        night, body = self.get_object(), RepeatSerializer.read(request.data)
        every, until = Every(body["every"]), body["until"]
        years = range(max(timezone.now().year, until.year - 2) - 1, until.year + 1)
        terms: dict[str, Any] = {
            "holidays": [days for written in body["skip"] for days in written.within(years)],
            "time_zone": body.get("time_zone", ""),
            "at": body.get("time"),
            "by": caller(request),
        }
        dates = services.dates_of_repeats(night, every, until, **terms)
        made = [] if body["dry_run"] else services.repeat(night, every, until, **terms)
        planned = PlannedNightsSerializer({"nights": made, "dates": dates})
        return Response(planned.data, status=200 if body["dry_run"] else 201)

    @extend_schema(request=CopySerializer, responses={201: PlannedNightSerializer})
    @action(detail=True, methods=["post"])
    def copy(self, request: Request, pk: str) -> Response:
        """Make one more night on the same terms, with nobody entered."""
        made = services.copy(self.get_object(), **CopySerializer.read(request.data), by=caller(request))
        return Response(PlannedNightSerializer(made).data, status=201)

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete a tournament in which nobody has been seated yet."""
        services.delete(self.get_object(), by=caller(request))
        return Response(status=204)
