"""A club's webhooks, and the addresses on its roster."""

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller
from games.notifications import destinations
from games.notifications.api.serializers import NewDestinationSerializer
from games.notifications.api.views import DestinationsBase
from games.notifications.models import Destination
from games.notifications.queries import webhooks_of
from games.web.outbound.addresses import URL_LENGTH
from games.web.pages import origin_of
from games.web.rest.serializers import Document
from tournaments.clubs.queries.addresses import roster_addresses
from tournaments.clubs.queries.clubs import get_directed_club
from tournaments.clubs.services.addresses import ask_to_confirm


class ClubWebhookOrderSerializer(Document):
    address = serializers.CharField(max_length=URL_LENGTH, help_text="The webhook's URL.")


class RosterAddressSerializer(Document):
    number = serializers.IntegerField(help_text="The member's.")
    email = serializers.CharField()
    status = serializers.ChoiceField(
        Destination.Status.choices, allow_null=True, help_text="Null if it has not been asked."
    )


class RosterAddressesSerializer(Document):
    addresses = RosterAddressSerializer(many=True)


class AddressesAskedSerializer(Document):
    asked = serializers.IntegerField(help_text="How many requests are being sent.")


@extend_schema(parameters=[OpenApiParameter("club_id", int, "path")])
class ClubWebhookViewSet(DestinationsBase):
    """The webhooks that get a club's reminders and results. Only its directors see them."""

    def get_queryset(self) -> QuerySet[Destination]:
        return webhooks_of(self._group())

    @extend_schema(request=ClubWebhookOrderSerializer, responses={201: NewDestinationSerializer})
    def create(self, request: Request, club_id: str) -> Response:
        """Add a webhook."""
        group, url = self._group(), ClubWebhookOrderSerializer.read(request.data)["address"]
        made = destinations.add_webhook(url, origin=origin_of(request), group=group, by=caller(request))
        return Response(NewDestinationSerializer(made).data, status=201)

    def _group(self) -> str:
        return get_directed_club(caller(self.request), self.kwargs["club_id"]).model.group


class RosterAddressesView(APIView):
    @extend_schema(responses=RosterAddressesSerializer)
    def get(self, request: Request, club_id: int) -> Response:
        """List the e-mail addresses of the members who have no account, and whether each is confirmed."""
        club = get_directed_club(caller(request), club_id).model
        return Response(RosterAddressesSerializer({"addresses": roster_addresses(club)}).data)

    @extend_schema(request=None, responses=AddressesAskedSerializer)
    def post(self, request: Request, club_id: int) -> Response:
        """Send a confirmation request to each roster address that has never been sent one."""
        me = caller(request)
        club = get_directed_club(me, club_id).model
        return Response({"asked": ask_to_confirm(club, origin=origin_of(request), by=me)})
