"""The fields and filters that tournaments, seasons and schedules share."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Model, Q, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.accounts.models import NAME_LENGTH, Player
from games.play.api.documents import cards
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, RulesField, SecondsField
from games.web.rest.serializers import Document
from tournaments.clubs.access import visible_clubs
from tournaments.clubs.api.fields import LineField
from tournaments.events.access import directed_by, visible_seasons
from tournaments.events.limits import MOST_ARENA_BOTS
from tournaments.events.models.event import Deals, EntryRule, Ranking, Visibility
from tournaments.events.models.tournament import VENUE_LENGTH
from tournaments.events.queries.events import featured_for
from tournaments.standings.ranking.order import TieBreak

LARGEST_ID = 10**18
YEARS = range(1900, 3000)


@extend_schema_field({"type": "integer", "minimum": 1})
class IdField(serializers.Field[Model, Any, int, Any]):
    """Reads an id and returns that row, if it is among `among(viewer)`. It needs `request` in the context."""

    def __init__(self, among: Callable[[Player | None], QuerySet[Any]], **options: Any) -> None:
        self.among = among
        super().__init__(required=False, allow_null=True, **options)

    def to_internal_value(self, data: Any) -> Model:
        number = serializers.IntegerField(min_value=1, max_value=LARGEST_ID).run_validation(data)
        found: Model | None = self.among(viewer(self.context["request"])).filter(pk=number).first()
        if found is None:
            raise serializers.ValidationError(f"There is no {self.field_name} {number}.", "does_not_exist")
        return found


class MomentField(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if moment.year not in YEARS:  # Years near 1 or 9999 overflow when the time zone changes.
            raise serializers.ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.", "invalid")
        return moment

    def enforce_timezone(self, value: datetime) -> datetime:
        """Keep the UTC offset that was sent, since it tells which day the sender means."""
        converted = super().enforce_timezone(value)
        return value if value.utcoffset() else converted


def venue_field() -> LineField:
    return LineField(
        max_length=VENUE_LENGTH,
        allow_blank=True,
        required=False,
        help_text="Shown to whoever sees the notice.",
    )


def club_field() -> IdField:
    return IdField(visible_clubs, help_text="One that you direct. Its directors run this.")


def tie_breaks_field(**options: Any) -> serializers.ListField:
    names = serializers.ChoiceField([name.value for name in TieBreak])
    return serializers.ListField(child=names, max_length=len(TieBreak), help_text="In order.", **options)


class EventChangeSerializer(Document):
    name = serializers.CharField(max_length=NAME_LENGTH)
    visibility = serializers.ChoiceField(
        Visibility.values,
        required=False,
        allow_null=True,
        help_text="Null, the default, follows its club's `is_public`. With no club, that is `public`.",
    )
    ranking = serializers.ChoiceField(Ranking.values, required=False, help_text="`adjusted` is for arenas.")
    tie_breaks = tie_breaks_field(required=False)


class ContestChangeSerializer(EventChangeSerializer):
    rules = RulesField(required=False)
    sittings = serializers.IntegerField(
        source="planned_sittings", min_value=1, required=False, help_text="6 unless given."
    )
    seconds_per_move = SecondsField(
        min_value=LEAST_SECONDS_PER_MOVE,
        allow_null=True,
        required=False,
        help_text="2 in an arena; otherwise people have no clock.",
    )
    bank_seconds = SecondsField(required=False, help_text="Each seat's reserve for a match; 10 in an arena.")
    season = IdField(visible_seasons, help_text="One that you direct, whose scores are comparable.")
    entry = serializers.ChoiceField(
        EntryRule.values, required=False, help_text="Whose bots may enter an arena."
    )
    entries_per_owner = serializers.IntegerField(
        min_value=1,
        max_value=MOST_ARENA_BOTS,
        allow_null=True,
        required=False,
        help_text="Null for any number.",
    )
    entries_close_at = MomentField(
        allow_null=True,
        required=False,
        help_text="Then, or at the start if that is sooner, each entry is frozen at its latest version that "
        "passed the check. Changing it to a time that has passed closes entries now.",
    )
    deals = serializers.ChoiceField(
        Deals.values,
        required=False,
        help_text="`duplicate` has all play the same deals from every seat: for uploaded and house bots, "
        "and a multiple of three sittings.",
    )
    results_hidden = serializers.BooleanField(
        required=False, help_text="From all but directors, until `publish/`."
    )
    think_ms = serializers.IntegerField(
        min_value=1,
        allow_null=True,
        required=False,
        help_text="An uploaded bot's allowance for a move, up to the operator's cap; usually 100.",
    )
    directors_read_submissions = serializers.BooleanField(
        required=False, help_text="Directors may read the code that plays, its faults and its printed output."
    )


class EventSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    club = serializers.IntegerField(allow_null=True)
    visibility = serializers.ChoiceField(Visibility.values)
    kept_private = serializers.BooleanField(help_text="It stays for members even if its club is public.")
    ranking = serializers.ChoiceField(Ranking.values)
    tie_breaks = tie_breaks_field()
    created_by = PlayerSerializer(allow_null=True)
    created_at = serializers.DateTimeField()
    directing = serializers.BooleanField(read_only=True, help_text="Whether you run it.")


class ContestSerializer(EventSerializer):
    season = serializers.IntegerField(allow_null=True)
    rules = RulesField()
    rules_text = cards(help_text="The rules in plain English.")
    sittings = serializers.IntegerField()
    seconds_per_move = serializers.FloatField(allow_null=True)
    bank_seconds = serializers.FloatField()
    entry = serializers.ChoiceField(EntryRule.values)
    entries_per_owner = serializers.IntegerField(allow_null=True)
    entries_close_at = serializers.DateTimeField(allow_null=True)
    extended_until = serializers.DateTimeField(
        read_only=True, allow_null=True, help_text="Your own deadline, if you have been given one."
    )
    deals = serializers.ChoiceField(Deals.values)
    results_hidden = serializers.BooleanField(help_text="False once they are published.")
    think_ms = serializers.IntegerField(allow_null=True, help_text="Null for the usual allowance.")
    directors_read_submissions = serializers.BooleanField()


@extend_schema_field(int)
class IdFilter(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{**options, "min_value": 1, "max_value": LARGEST_ID})


class EventFilter(filters.FilterSet):  # type: ignore[misc]
    club = IdFilter()
    mine = filters.BooleanFilter(method="filter_mine", help_text="Those that you run or take part in.")
    featured = filters.BooleanFilter(
        method="filter_featured", help_text="Those that the operator or a club of theirs runs, and your own."
    )

    def filter_featured(self, queryset: QuerySet[Any], name: str, featured: bool) -> QuerySet[Any]:
        me = viewer(self.request)
        own = self.taken_part_in(me) if me else Q()
        return queryset.filter(featured_for(me, own)) if featured else queryset

    def filter_mine(self, queryset: QuerySet[Any], name: str, mine: bool) -> QuerySet[Any]:
        if not mine:
            return queryset
        me = caller(self.request)
        return queryset.filter(directed_by(me) | self.taken_part_in(me))

    def taken_part_in(self, me: Player) -> Q:
        """Select the events in which a player or their bots are entered."""
        raise NotImplementedError
