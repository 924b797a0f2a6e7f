from collections import defaultdict
from functools import cached_property
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.models import Player
from games.play.access import MatchAccess
from games.play.api.documents import cards, numbers
from games.play.api.fields import LEAST_SECONDS_PER_MOVE, HandleField, RulesField, SecondsField
from games.play.models.match import Match
from games.play.queries.stand_ins import StoodIn, stood_in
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


class NewMatchSerializer(TermsSerializer):
    seats = serializers.ListField(
        child=HandleField(allow_null=True),
        min_length=3,
        max_length=3,
        help_text="Handles; null is an open seat.",
    )
    first_dealer = serializers.IntegerField(min_value=0, max_value=2, allow_null=True, default=None)

    def to_internal_value(self, data: Any) -> Any:
        # Counted first, since each handle costs a query.
        if isinstance(data.get("seats"), list) and len(data["seats"]) != 3:
            raise serializers.ValidationError({"seats": ["Give three seats: a handle, or null, for each."]})
        return super().to_internal_value(data)


class SeatSerializer(Document):
    index = serializers.IntegerField()
    player = PlayerSerializer(allow_null=True, help_text="Null while the seat is open or its player hidden.")
    accepted = serializers.BooleanField()
    away = serializers.BooleanField(help_text="The stand-in is playing for it.")
    invitation = serializers.CharField(allow_null=True, help_text="For `join/`; only the host sees it.")
    invitation_url = serializers.CharField(allow_null=True)
    stand_in_rounds = serializers.IntegerField(
        help_text="Finished rounds in which the stand-in moved for it."
    )
    fault_points = serializers.IntegerField(help_text="What those cost a bot in a tournament's standings.")


class MatchSerializer(serializers.ModelSerializer[Match]):
    """Needs `access` and `request` in its context."""

    rules = RulesField(read_only=True)
    rules_text = cards(source="rules.describe", read_only=True, help_text="The rules in plain English.")
    players = serializers.SerializerMethodField(
        help_text="Handles by seat; null where there is none to show."
    )
    seats = serializers.SerializerMethodField()
    round = serializers.IntegerField(source="round_number", read_only=True)
    totals = numbers(read_only=True)
    winners = numbers(read_only=True)
    seed_hash = serializers.CharField(read_only=True, allow_null=True)
    seed = serializers.SerializerMethodField(help_text="Revealed when every match on it has ended.")

    class Meta:
        model = Match
        fields = read_only_fields = (
            *("id", "kind", "status", "players", "seats", "totals", "winners", "round", "version"),
            *("rules", "rules_text", "seconds_per_move", "bank_seconds", "visibility", "ranked"),
            *("seed_hash", "seed", "created_at", "started_at", "ended_at", "end_reason"),
        )

    def get_players(self, match: Match) -> list[str | None]:
        return [player.handle if player else None for player in self.context["access"].players(match)]

    def get_seed(self, match: Match) -> str | None:
        return (match.seed or None) if self.context["access"].shows_seed(match) else None

    @extend_schema_field(SeatSerializer(many=True))
    def get_seats(self, match: Match) -> list[dict[str, Any]]:
        access: MatchAccess = self.context["access"]
        hosting = (
            access.viewer is not None and access.viewer.pk == match.created_by_id and not match.has_ended
        )
        return [
            {
                "index": seat.index,
                "player": player and {name: getattr(player, name) for name in PlayerSerializer.Meta.fields},
                "accepted": seat.accepted,
                "away": seat.away and player is not None,
                **self._invitation(match, seat.invitation if hosting else ""),
                **self._stand_in(match, seat.index, player),
            }
            for seat, player in zip(match.seats.all(), access.players(match), strict=True)
        ]

    @cached_property
    def _stood_in(self) -> defaultdict[tuple[UUID, int], StoodIn]:
        """One query serves a whole list."""
        shown: Any = self.root.instance
        return stood_in([shown] if isinstance(shown, Match) else shown)

    def _stand_in(self, match: Match, seat: int, player: Player | None) -> dict[str, int]:
        found = self._stood_in[match.pk, seat] if player else StoodIn()
        charged = match.ranked and player is not None and player.owner_id is not None
        return {"stand_in_rounds": found.rounds, "fault_points": found.cost if charged else 0}

    def _invitation(self, match: Match, secret: str) -> dict[str, str | None]:
        if not secret:
            return {"invitation": None, "invitation_url": None}
        origin = origin_of(self.context["request"])
        return {"invitation": secret, "invitation_url": f"{origin}/matches/{match.pk}/?invitation={secret}"}


class LeaveSerializer(Document):
    player = HandleField(required=False, help_text="One of your bots; otherwise yourself.")


class JoinSerializer(LeaveSerializer):
    invitation = serializers.CharField(
        max_length=64, default="", allow_blank=True, help_text="For an open seat."
    )


@extend_schema_field({"type": "array", "items": {"type": "string"}})
class ChoiceField(serializers.Field[Any, Any, Any, Any]):
    """Left for the referee to check, since a stale version is reported before a bad choice."""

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
