"""A tournament's field."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.play.api.fields import HandleField
from games.web.rest.serializers import Document
from tournaments.arenas.api.warnings import warnings_field, warnings_for
from tournaments.clubs.api.fields import ClubNumberField, ShownNameField, id_field, name_field, number_field
from tournaments.contests.api.versions import PlayingVersionFields
from tournaments.contests.queries.deadlines import Deadlines
from tournaments.events.access import visible_entries
from tournaments.events.limits import MOST_CLUB_PLAYERS
from tournaments.events.models.entry import Entry
from tournaments.events.services import entries
from tournaments.nights.api.base import ClubEventViewSet
from tournaments.nights.services import attendance


class NewEntrySerializer(Document):
    """A handle; or, from a director, a club number or a name. With none, it is the caller."""

    player = HandleField(required=False)
    number = number_field(required=False)
    name = name_field(required=False, help_text="An unknown name becomes a new member.")
    new = serializers.BooleanField(default=False, help_text="It is someone new, whoever has a name like it.")
    returning = serializers.BooleanField(
        default=False, help_text="It is the former member of this name or number."
    )
    present = serializers.BooleanField(default=False, help_text="Check them in as well.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "player" in attrs and ("number" in attrs or "name" in attrs):
            raise serializers.ValidationError(
                {"player": "Give a player's handle, or else a number or a name, but not both."}
            )
        return attrs


class SubstituteSerializer(NewEntrySerializer):
    rounds_go_to = serializers.ChoiceField(
        ["substitute", "leaver"],
        default="substitute",
        help_text="Of a paper match that has begun. With `leaver`, it is played out under their name.",
    )
    sitting = id_field(
        allow_null=True,
        default=None,
        help_text="On paper, the one that they leave in: it counts as begun, and earlier tables stay theirs.",
    )


class EntryChangeSerializer(Document):
    name = name_field()


class CheckInSerializer(Document):
    entries = serializers.ListField(
        child=id_field(),
        max_length=MOST_CLUB_PLAYERS,
        required=False,
        help_text="By default, everyone for a director, and otherwise yourself.",
    )
    present = serializers.BooleanField(default=True, help_text="False checks them out.")


class EntrySerializer(PlayingVersionFields, serializers.ModelSerializer[Entry]):
    player_id = serializers.IntegerField(read_only=True)
    player = serializers.CharField(source="player.handle", read_only=True, allow_null=True)
    name = serializers.CharField(source="player.name", read_only=True)
    kind = serializers.ChoiceField(Player.Kind.values, source="player.kind", read_only=True)
    number = ClubNumberField()
    shown_name = ShownNameField()

    class Meta:
        model = Entry
        fields = read_only_fields = (
            *("id", "player_id", "player", "name", "number", "kind"),
            *("filler", "checked_in", "withdrawn_at", "created_at"),
            *("owner", "version", "version_hash", "awaits_check", "frozen"),
            *("waiting", "shown_name"),
        )


class NewlyEnteredSerializer(EntrySerializer):
    warnings = warnings_field()

    class Meta:
        model = Entry
        fields = read_only_fields = (*EntrySerializer.Meta.fields, "warnings")


class EntryViewSet(ClubEventViewSet):
    queryset = Entry.objects.none()
    serializer_class = EntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        field = visible_entries(viewer(self.request)).filter(tournament=self.tournament)
        return field.select_related("player__owner", "version")

    def show(self, subject: Any, *, many: bool = False) -> Any:
        candidates = Deadlines(self.tournament).of_entries(subject if many else [subject])
        return EntrySerializer(subject, many=many, context=self.naming() | {"candidates": candidates}).data

    def list(self, request: Request, tournament_id: str) -> Response:
        """Those entered, in the order that they came. A stranger to the club sees only those seated."""
        return self.show_page(self.paginate_queryset(self.get_queryset()))

    def retrieve(self, request: Request, tournament_id: str, pk: str) -> Response:
        """One entry."""
        return Response(self.show(self.get_object()))

    @extend_schema(request=NewEntrySerializer, responses=dict.fromkeys((200, 201), NewlyEnteredSerializer))
    def create(self, request: Request, tournament_id: str) -> Response:
        """Enter yourself or one of your bots; a director also enters people and house bots."""
        tournament, who = self.tournament, attendance.Entrant(**NewEntrySerializer.read(request.data))
        entry, is_new = attendance.enter(tournament, who, by=caller(request))
        warnings = {"warnings": warnings_for(entry.player, tournament, caller(request))}
        return Response(self.show(entry) | warnings, status=201 if is_new else 200)

    @extend_schema(request=EntryChangeSerializer)
    def partial_update(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Correct the name of a player who has no account."""
        entry, body = self.get_object(), EntryChangeSerializer.read(request.data)
        attendance.rename(entry, body["name"], by=caller(request))
        return Response(self.show(self.get_object()))

    def destroy(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Withdraw. Results so far stay in the standings."""
        entries.withdraw(self.get_object(), by=caller(request))
        return Response(status=204)

    @extend_schema(request=CheckInSerializer, responses={204: None})
    @action(detail=False, methods=["post"], url_path="check-in")
    def check_in(self, request: Request, tournament_id: str) -> Response:
        """Say who is here. A club event seats only those checked in."""
        tournament, body = self.tournament, CheckInSerializer.read(request.data)
        attendance.check_in(tournament, body.get("entries"), present=body["present"], by=caller(request))
        return Response(status=204)

    @extend_schema(request=SubstituteSerializer)
    @action(detail=True, methods=["post"])
    def substitute(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Withdraw this entry, and give its place at any table without a result to the one returned."""
        entry, body = self.get_object(), SubstituteSerializer.read(request.data)
        keeps, sitting = body.pop("rounds_go_to") == "leaver", body.pop("sitting")
        incoming = attendance.substitute(
            entry, attendance.Entrant(**body), by=caller(request), leaver_keeps_rounds=keeps, sitting=sitting
        )
        return Response(self.show(incoming))
