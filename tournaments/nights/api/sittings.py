"""The routes that seat a night's sittings."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import id_field, reason_field
from tournaments.events.models.sitting import Sitting
from tournaments.nights.api.base import NightViewSet
from tournaments.nights.api.serializers import SittingSerializer
from tournaments.nights.queries.sittings import describe_sittings, get_sitting, visible_sittings
from tournaments.nights.services import sittings, swaps
from tournaments.seating.draw import Method
from tournaments.seating.field import MAX_PLAYERS, Spare


class DraftSerializer(Document):
    method = serializers.ChoiceField([each.value for each in Method], default=Method.BALANCED.value)
    spare = serializers.ChoiceField(
        [each.value for each in Spare],
        allow_null=True,
        default=None,
        help_text="For the one or two left over. By default, byes on paper and house bots online.",
    )
    final_table = serializers.BooleanField(default=False, help_text="The top three share table 1.")
    tables = serializers.ListField(
        child=serializers.ListField(child=id_field(), min_length=2, max_length=5),
        min_length=1,
        max_length=MAX_PLAYERS // 2,
        allow_null=True,
        default=None,
        help_text="Entries, to seat by hand. Whoever is checked in and left out has a bye.",
    )
    seed = serializers.IntegerField(allow_null=True, default=None, help_text="Makes the draw repeatable.")
    decides = serializers.ChoiceField(
        Sitting.Decides.values,
        allow_null=True,
        default=None,
        help_text="Table 1 is a final of the night's or the season's top three, who take its first places.",
    )


class SwapSerializer(Document):
    entries = serializers.ListField(child=id_field(), min_length=2, max_length=2)
    reason = reason_field(default="", help_text="Needed once the sitting is published.")


class PublicationSerializer(Document):
    fingerprint = serializers.CharField(
        max_length=64,
        default="",
        help_text="The draft's, as you saw it. If it has changed since, you get 409.",
    )


class SittingViewSet(NightViewSet):
    queryset = Sitting.objects.none()
    serializer_class = SittingSerializer
    lookup_field = "number"

    def list(self, request: Request, tournament_id: str) -> Response:
        """List the sittings so far, with their tables. Only directors see a draft."""
        page = self.paginate_queryset(visible_sittings(self.event)) or []
        return self.show_page(describe_sittings(self.event, page))

    def retrieve(self, request: Request, tournament_id: str, number: str) -> Response:
        """Get one sitting."""
        return self._show(number)

    @extend_schema(request=DraftSerializer, responses={201: SittingSerializer})
    def create(self, request: Request, tournament_id: str) -> Response:
        """Draft the next sitting from the players who are checked in. It replaces any earlier draft."""
        tournament, body = self.tournament, DraftSerializer.read(request.data)
        body |= {"method": Method(body["method"]), "spare": body["spare"] and Spare(body["spare"])}
        body["decides"] = body["decides"] or ""
        sitting = sittings.draft(tournament, sittings.SeatingOptions(**body), by=caller(request))
        return self._show(sitting.number, status=201)

    def destroy(self, request: Request, tournament_id: str, number: str) -> Response:
        """Throw a draft away."""
        sittings.discard(get_sitting(self.event, number), by=caller(request))
        return Response(status=204)

    @extend_schema(request=SwapSerializer)
    @action(detail=True, methods=["post"])
    def swap(self, request: Request, tournament_id: str, number: str) -> Response:
        """Have two entries change places: in a draft, or with a `reason` if they sat at the wrong tables."""
        sitting, body = get_sitting(self.event, number), SwapSerializer.read(request.data)
        first, second = body["entries"]
        if sitting.published_at and body["reason"]:
            swaps.swap_seated(sitting, first, second, body["reason"], by=caller(request))
        else:
            sittings.swap(sitting, first, second, by=caller(request))
        return self._show(number)

    @extend_schema(request=PublicationSerializer)
    @action(detail=True, methods=["post"])
    def publish(self, request: Request, tournament_id: str, number: str) -> Response:
        """Show a draft to everyone and open its tables. Online, this starts their matches."""
        sitting, body = get_sitting(self.event, number), PublicationSerializer.read(request.data)
        sittings.publish(sitting, by=caller(request), seen=body["fingerprint"])
        return self._show(number)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def undo(self, request: Request, tournament_id: str, number: str) -> Response:
        """Make the latest sitting a draft again, provided that it has no result yet."""
        sittings.undo(get_sitting(self.event, number), by=caller(request))
        return self._show(number)

    def _show(self, number: str | int, status: int = 200) -> Response:
        [sitting] = describe_sittings(self.event, [get_sitting(self.event, number)])
        return self.show(sitting, status)
