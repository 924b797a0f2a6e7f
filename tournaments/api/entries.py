"""A tournament's field."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.accounts.models import Player
from games.api.fields import HandleField
from games.rest.serializers import Document
from tournaments.api.nested import InTournament
from tournaments.models import Entry
from tournaments.services import entries


class NewEntrySerializer(Document):
    player = HandleField()


class EntrySerializer(serializers.ModelSerializer[Entry]):
    player_id = serializers.IntegerField(read_only=True)
    player = serializers.CharField(source="player.handle", read_only=True, allow_null=True)
    name = serializers.CharField(source="player.name", read_only=True)
    kind = serializers.ChoiceField(Player.Kind.values, source="player.kind", read_only=True)

    class Meta:
        model = Entry
        fields = read_only_fields = (
            *("id", "player_id", "player", "name", "kind"),
            *("filler", "checked_in", "withdrawn_at", "created_at"),
        )


@extend_schema(tags=["tournaments"])
class EntryViewSet(InTournament, viewsets.ReadOnlyModelViewSet[Entry]):
    """Those entered, in the order that they came."""

    queryset = Entry.objects.none()
    serializer_class = EntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        return self.tournament.entries.select_related("player")

    @extend_schema(request=NewEntrySerializer, responses={200: EntrySerializer, 201: EntrySerializer})
    def create(self, request: Request, tournament_id: str) -> Response:
        """Enter yourself or one of your bots; a director also enters people and house bots."""
        tournament, player = self.tournament, NewEntrySerializer.read(request.data)["player"]
        entry, is_new = entries.enter(tournament, player, by=caller(request))
        return Response(self.get_serializer(entry).data, status=201 if is_new else 200)

    def destroy(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Withdraw. Results so far stay in the standings."""
        entries.withdraw(self.get_object(), by=caller(request))
        return Response(status=204)
