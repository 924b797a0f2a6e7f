"""A club's usual night, and the nights that are made from it."""

import datetime

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.models import NAME_LENGTH
from games.play.api.fields import RulesField
from games.web.rest.serializers import Document, LocalTimeField
from tournaments.calendar.api import PlannedNightSerializer
from tournaments.clubs.api.fields import LineField, TimeZoneField
from tournaments.clubs.models.club import Club
from tournaments.clubs.queries.clubs import get_club, get_directed_club
from tournaments.events.access import visible_seasons
from tournaments.events.api.fields import YEARS, IdField, venue_field
from tournaments.events.limits import MOST_CLUB_SITTINGS
from tournaments.events.models.tournament import Tournament
from tournaments.week.models import FREQUENCIES, WEEKDAYS
from tournaments.week.queries.usual_night import get_usual_night
from tournaments.week.services import planning
from tournaments.week.services.usual_night import change_usual_night

_KINDS = [Tournament.Kind.PAPER.value, Tournament.Kind.ONLINE.value]


class NightTermsSerializer(Document):
    time = LocalTimeField(required=False, help_text="In the club's time zone.")
    time_zone = TimeZoneField(required=False, help_text="Becomes the club's.")
    kind = serializers.ChoiceField(_KINDS, required=False)
    rules = RulesField(required=False)
    sittings = serializers.IntegerField(
        source="planned_sittings", min_value=1, max_value=MOST_CLUB_SITTINGS, required=False
    )
    venue = venue_field()
    season = IdField(visible_seasons, help_text="One of the club's, whose scores are comparable.")
    players_report = serializers.BooleanField(required=False, help_text="Players may enter their own scores.")


class NewUsualNightSerializer(NightTermsSerializer):
    day = serializers.ChoiceField(WEEKDAYS, required=False)
    every = serializers.ChoiceField(
        list(FREQUENCIES),
        required=False,
        help_text="The next night is planned for you, unless this is `never`.",
    )
    next_on = serializers.DateField(required=False, help_text="The next night's date. It overrides `day`.")


class UsualNightChangeSerializer(NewUsualNightSerializer):
    later_nights = serializers.BooleanField(
        default=True, help_text="Change the nights already planned on its weekday too, unless they are drawn."
    )


class UsualNightSerializer(Document):
    is_set = serializers.BooleanField(help_text="Until it is saved, it is like the night that was made last.")
    day = serializers.ChoiceField(WEEKDAYS)
    time = LocalTimeField()
    every = serializers.ChoiceField(list(FREQUENCIES))
    next_on = serializers.DateField()
    kind = serializers.ChoiceField(_KINDS)
    rules = RulesField()
    sittings = serializers.IntegerField()
    minutes = serializers.IntegerField(help_text="About how long it takes.")
    venue = serializers.CharField(allow_blank=True)
    season = serializers.IntegerField(allow_null=True)
    players_report = serializers.BooleanField()


class NewNightSerializer(NightTermsSerializer):
    date = serializers.DateField()
    name = LineField(max_length=NAME_LENGTH, required=False, help_text="By default, its date.")

    def validate_date(self, day: datetime.date) -> datetime.date:
        if day.year not in YEARS:
            raise serializers.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.", "invalid")
        return day


class UsualNightRoutes(viewsets.GenericViewSet[Club]):
    @extend_schema(responses=UsualNightSerializer)
    @action(detail=True, url_path="usual-night")
    def usual_night(self, request: Request, pk: str) -> Response:
        """Get the terms with which the club's nights are made. Only its members and directors see them."""
        return Response(UsualNightSerializer(get_usual_night(get_club(caller(request), pk))).data)

    @extend_schema(request=UsualNightChangeSerializer, responses=UsualNightSerializer)
    @usual_night.mapping.patch
    def change_usual_night(self, request: Request, pk: str) -> Response:
        """Save the usual night, and plan the next night."""
        me = caller(request)
        club = get_directed_club(me, pk)
        body = UsualNightChangeSerializer.read(request.data, context={"request": request})
        change_usual_night(club.model, body, later_nights=body.pop("later_nights"), by=me)
        return Response(UsualNightSerializer(get_usual_night(club)).data)

    @extend_schema(request=NewNightSerializer, responses={201: PlannedNightSerializer})
    @action(detail=True, methods=["post"])
    def nights(self, request: Request, pk: str) -> Response:
        """Plan a night. Whatever you leave out is as on the usual night."""
        club = get_directed_club(caller(request), pk).model
        body = NewNightSerializer.read(request.data, context={"request": request})
        night = planning.plan_night(
            club, body.pop("date"), at=body.pop("time", None), **body, by=caller(request)
        )
        return Response(PlannedNightSerializer(night).data, status=201)

    @extend_schema(request=None, responses=dict.fromkeys((200, 201), PlannedNightSerializer))
    @action(detail=True, methods=["post"])
    def tonight(self, request: Request, pk: str) -> Response:
        """Get the night that is on today. If there is none, make one on the usual terms that starts now."""
        night, is_new = planning.run_tonight(self.get_object(), by=caller(request))
        return Response(PlannedNightSerializer(night).data, status=201 if is_new else 200)
