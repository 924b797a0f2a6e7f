from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller
from games.accounts.models import Player
from games.play.api.documents import cards, numbers
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, HandleField, RulesField, SecondsField
from games.play.models.match import Match
from games.rules.ruleset import resolve
from games.web.pages import origin_of
from games.web.rest.serializers import Document, Query

MOST_WAIT_SECONDS = 30


class TermsSerializer(Document):
    rules = RulesField(default=resolve)
    seconds_per_move = SecondsField(
        min_value=LEAST_SECONDS_PER_MOVE,
        allow_null=True,
        default=None,
        help_text="Null gives people no clock, and remote bots 5 seconds with a bank of 10.",
    )
    bank_seconds = SecondsField(default=0, help_text="Each seat's reserve for the whole match.")
    visibility = serializers.ChoiceField(Match.Visibility.values, default=Match.Visibility.PUBLIC.value)


class SeatField(HandleField):
    """This field reads a handle, or `@me` for the caller, who may have no handle.

    It needs `request` in the context.
    """

    def to_internal_value(self, data: Any) -> Player:
        return caller(self.context["request"]) if data == "@me" else super().to_internal_value(data)


class NewMatchSerializer(TermsSerializer):
    seats = serializers.ListField(
        child=SeatField(allow_null=True),
        min_length=3,
        max_length=3,
        help_text="Handles; `@me` is you, and null is an open seat.",
    )
    first_dealer = serializers.IntegerField(min_value=0, max_value=2, allow_null=True, default=None)

    def to_internal_value(self, data: Any) -> Any:
        # Count the seats before looking them up, since each handle costs a query.
        if isinstance(data.get("seats"), list) and len(data["seats"]) != 3:
            raise serializers.ValidationError({"seats": ["Give three seats: a handle, or null, for each."]})
        return super().to_internal_value(data)


class InvitationUrlField(serializers.CharField):
    def to_representation(self, value: str) -> str:
        return origin_of(self.context["request"]) + value


class SeatSerializer(Document):
    index = serializers.IntegerField()
    player = PlayerSerializer(allow_null=True, help_text="Null while the seat is open or its player hidden.")
    accepted = serializers.BooleanField()
    away = serializers.BooleanField(help_text="The stand-in is playing for it.")
    invitation = serializers.CharField(allow_null=True, help_text="For `join/`; only the host sees it.")
    invitation_url = InvitationUrlField(source="invitation_path", allow_null=True)
    stand_in_rounds = serializers.IntegerField(
        help_text="Finished rounds in which the stand-in moved for it."
    )
    fault_points = serializers.IntegerField(help_text="What those cost a bot in a tournament's standings.")


# This takes a ShownMatch, and needs `request` in its context. The model supplies only the fields' types.
class MatchSerializer(serializers.ModelSerializer[Any]):
    rules = RulesField(read_only=True)
    rules_text = cards(read_only=True, help_text="The rules in plain English.")
    players = serializers.ListField(
        source="handles",
        child=serializers.CharField(allow_null=True),
        read_only=True,
        help_text="Handles by seat; null where there is none to show.",
    )
    seats = SeatSerializer(many=True, read_only=True)
    round = serializers.IntegerField(read_only=True)
    totals = numbers(read_only=True)
    winners = numbers(read_only=True)
    your_turn = serializers.BooleanField(read_only=True)
    seed_hash = serializers.CharField(read_only=True, allow_null=True)
    seed = serializers.CharField(
        read_only=True, allow_null=True, help_text="Revealed when every match on it has ended."
    )

    class Meta:
        model = Match
        fields = read_only_fields = (
            *("id", "kind", "status", "players", "seats", "totals", "winners", "round", "version"),
            *("rules", "rules_text", "seconds_per_move", "bank_seconds", "visibility", "ranked"),
            *("seed_hash", "seed", "created_at", "started_at", "ended_at", "end_reason"),
            *("your_turn", "sealed_until"),
        )


class RematchOfferSerializer(Document):
    match = serializers.UUIDField()
    status = serializers.ChoiceField(Match.UNFINISHED)
    accepted = serializers.ListField(child=serializers.BooleanField(), help_text="By seat.")
    declined = serializers.BooleanField(help_text="You gave up your seat, and it is still open.")


class RunningScoreSerializer(Document):
    matches = serializers.IntegerField(help_text="How many these three have finished, rematches included.")
    wins = numbers(help_text="By seat.")
    totals = numbers(help_text="By seat, over all those matches.")
    offer = RematchOfferSerializer(
        allow_null=True, help_text="The unfinished rematch that has a seat for you."
    )


class LeaveSerializer(Document):
    player = HandleField(required=False, help_text="One of your bots; otherwise yourself.")


class JoinSerializer(LeaveSerializer):
    invitation = serializers.CharField(
        max_length=64, default="", allow_blank=True, help_text="For an open seat."
    )


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class ChoiceField(serializers.Field[Any, Any, Any, Any]):
    """This field accepts any value.

    The referee checks the value later, so that a stale version is reported first.
    """

    def to_internal_value(self, data: Any) -> Any:
        return data


class MoveSerializer(Document):
    version = serializers.IntegerField(help_text="Of the observation that this answers.")
    choice = ChoiceField()
    note = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text="For a bot's own log."
    )


class WaitQuery(Query):
    wait = SecondsField(default=0, help_text="Seconds; more than 30 counts as 30.")

    def validate_wait(self, seconds: float) -> float:
        return min(seconds, MOST_WAIT_SECONDS)


class ObservationQuery(WaitQuery):
    after = serializers.IntegerField(default=-1, help_text="Wait until the version exceeds this.")
    away = serializers.RegexField(
        r"^[01]{3}$",
        required=False,
        help_text="Who you think is away, by seat, such as 010. The wait also ends when that is untrue.",
    )
    background = serializers.BooleanField(
        default=False, help_text="Nobody is looking at the table, so you are still notified of your turn."
    )
