"""Checking in, and bringing in substitutes."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import id_field
from tournaments.events.api.entries import EntryViewSet, NewEntrySerializer
from tournaments.events.limits import MOST_CLUB_PLAYERS
from tournaments.nights.services import attendance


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


class CheckInSerializer(Document):
    entries = serializers.ListField(
        child=id_field(),
        max_length=MOST_CLUB_PLAYERS,
        required=False,
        help_text="By default, everyone for a director, and otherwise yourself.",
    )
    present = serializers.BooleanField(default=True, help_text="False checks them out.")


class AttendanceViewSet(EntryViewSet):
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
        """Withdraw this entry, and return a substitute's entry.

        The substitute takes its place at any table that has no result.
        """
        entry, body = self.get_object(), SubstituteSerializer.read(request.data)
        keeps, sitting = body.pop("rounds_go_to") == "leaver", body.pop("sitting")
        incoming = attendance.substitute(
            entry, attendance.Entrant(**body), by=caller(request), leaver_keeps_rounds=keeps, sitting=sitting
        )
        return Response(self.show(incoming))
