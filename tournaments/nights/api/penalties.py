"""The penalty ledger."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller, viewer
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import id_field, reason_field
from tournaments.events.access import check_directs
from tournaments.events.models.result import Penalty
from tournaments.nights.api.base import NightViewSet
from tournaments.nights.queries.penalties import describe_penalty, list_penalties
from tournaments.nights.services import penalties
from tournaments.spreadsheets.formats.limits import MAX_POINTS


class PenaltySerializer(Document):
    id = serializers.IntegerField()
    entry = serializers.IntegerField()
    name = serializers.CharField()
    sitting = serializers.IntegerField(allow_null=True)
    points = serializers.IntegerField()
    reason = serializers.CharField()
    offence = serializers.IntegerField(
        allow_null=True, help_text="The revoke for which this line makes amends."
    )
    author = PlayerSerializer(allow_null=True)
    created_at = serializers.DateTimeField()
    cancelled_at = serializers.DateTimeField(allow_null=True)
    cancelled_by = PlayerSerializer(allow_null=True)
    cancel_reason = serializers.CharField()
    shown_name = serializers.CharField(read_only=True, help_text="The name, with the number if it is shared.")
    imported = serializers.BooleanField(help_text="It came from a file, which its `author` imported.")


class NewPenaltySerializer(Document):
    entry = id_field()
    points = serializers.IntegerField(
        min_value=-MAX_POINTS, max_value=MAX_POINTS, help_text="Added to the total: -2 takes two points off."
    )
    reason = reason_field()
    sitting = id_field(allow_null=True, default=None, help_text="With one, it bears on that table's placing.")
    direction = serializers.ChoiceField(
        ["against", "for"],
        required=False,
        help_text="With it, `points` is a size, which harms or helps the player whichever way scores run.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "direction" in attrs and attrs["points"] < 0:
            raise serializers.ValidationError({"points": "Give the size alone, with no minus."})
        return attrs


class RevokeSerializer(Document):
    offender = id_field(help_text="An entry.")
    harmed = id_field(help_text="The entry most harmed.")
    sitting = id_field(allow_null=True, default=None, help_text="By default, the last that the two shared.")
    reason = reason_field(default="")


class RevokeLinesSerializer(Document):
    offence = PenaltySerializer()
    amends = PenaltySerializer()


class CancellationSerializer(Document):
    reason = reason_field()


class PenaltyViewSet(NightViewSet):
    queryset = Penalty.objects.none()
    serializer_class = PenaltySerializer

    def get_queryset(self) -> QuerySet[Penalty]:
        return list_penalties(viewer(self.request), self.event)

    def list(self, request: Request, tournament_id: str) -> Response:
        """List the penalties, oldest first, including cancelled lines.

        Only directors see other people's lines.
        """
        page = self.paginate_queryset(self.get_queryset()) or []
        return self.show_page(describe_penalty(self.event, penalty) for penalty in page)

    @extend_schema(request=NewPenaltySerializer, responses={201: PenaltySerializer})
    def create(self, request: Request, tournament_id: str) -> Response:
        """Add a penalty or an award to the ledger."""
        tournament, body = self.tournament, NewPenaltySerializer.read(request.data)
        if direction := body.pop("direction", None):
            body["points"] *= tournament.rules.sign * (1 if direction == "for" else -1)
        penalty = penalties.add_penalty(tournament, **body, by=caller(request))
        return self.show(describe_penalty(self.event, penalty), status=201)

    @extend_schema(request=RevokeSerializer, responses={201: RevokeLinesSerializer})
    @action(detail=False, methods=["post"], serializer_class=RevokeLinesSerializer)
    def revoke(self, request: Request, tournament_id: str) -> Response:
        """Record a revoke: the rules' `revoke_points` go from the offender to the player most harmed."""
        offence, amends = penalties.record_revoke(
            self.tournament, **RevokeSerializer.read(request.data), by=caller(request)
        )
        lines = {
            "offence": describe_penalty(self.event, offence),
            "amends": describe_penalty(self.event, amends),
        }
        return self.show(lines, status=201)

    @extend_schema(request=CancellationSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Cancel a penalty. Cancelling either line of a revoke cancels both."""
        check_directs(self.tournament, by=caller(request))
        penalty, body = self.get_object(), CancellationSerializer.read(request.data)
        penalties.cancel_penalty(penalty, body["reason"], by=caller(request))
        return self.show(describe_penalty(self.event, self.get_object()))
