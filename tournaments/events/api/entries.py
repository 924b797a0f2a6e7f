"""A tournament's entries."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller, viewer
from games.accounts.models import Player
from games.play.api.fields import HandleField
from games.web.rest.serializers import Document
from tournaments.arenas.api.warnings import warnings_field, warnings_for
from tournaments.clubs.api.fields import name_field, number_field
from tournaments.contests.api.versions import PlayingVersionFields
from tournaments.contests.queries.entries import PlayingEntry, with_versions
from tournaments.events.api.nested import InTournament
from tournaments.events.models.entry import Entry
from tournaments.events.queries.entries import describe_entry, entries_in
from tournaments.events.services import entries
from tournaments.nights.services import attendance


class NewEntrySerializer(Document):
    """Give a handle or, as a director, a club number or a name. With none, you enter yourself."""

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


class EntryChangeSerializer(Document):
    name = name_field()


class EntrySerializer(PlayingVersionFields, serializers.ModelSerializer[Entry]):
    player_id = serializers.IntegerField(read_only=True)
    player = serializers.CharField(read_only=True, allow_null=True)
    name = serializers.CharField(read_only=True)
    kind = serializers.ChoiceField(Player.Kind.values, read_only=True)
    number = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="The club number; null to strangers."
    )
    shown_name = serializers.CharField(read_only=True, help_text="The name, with the number if it is shared.")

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


@extend_schema(tags=["tournaments"])
class EntryViewSet(InTournament, viewsets.GenericViewSet[Entry]):
    queryset = Entry.objects.none()
    serializer_class = EntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        return entries_in(viewer(self.request), self.event)

    def _describe(self, rows: Iterable[Entry]) -> Sequence[PlayingEntry]:
        return with_versions(self.tournament, [describe_entry(self.event, row) for row in rows])

    def show(self, entry: Entry) -> dict[str, Any]:
        return dict(self.get_serializer(self._describe([entry])[0]).data)

    def list(self, request: Request, tournament_id: str) -> Response:
        """List the entries, in the order that they were made.

        A stranger to the club sees only the entries that have been seated.
        """
        page = self._describe(self.paginate_queryset(self.get_queryset()) or ())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def retrieve(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Get one entry."""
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
        """Withdraw the entry. Its results so far stay in the standings."""
        entries.withdraw(self.get_object(), by=caller(request))
        return Response(status=204)
