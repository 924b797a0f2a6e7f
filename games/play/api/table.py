"""The routes that show the table and wait for a turn."""

import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts.authentication import caller, viewer
from games.accounts.services.limits import client_address
from games.play import waiting
from games.play.api.documents import ObservationSerializer, TurnsSerializer
from games.play.api.serializers import ObservationQuery, WaitQuery
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.matches import get_match
from games.play.queries.observations import SeatedMatch, observation_of, turns_of
from games.play.services import delays, reminders
from games.web.background import stopping
from games.web.rest.parsers import MOST_BYTES

MOST_TURNS = 100


def _wait(
    match: Match, seats: Iterable[Seat], query: dict[str, Any], who: str, *, spectating: bool = False
) -> bool:
    """Wait for the change that the query asks for, and return whether the match must be reloaded."""
    seats_too = "away" in query and not match.anonymous  # An anonymous match also hides who is away.
    if seats_too and query["away"] != "".join(str(int(seat.away)) for seat in seats):
        return False
    return waiting.wait_for_version(
        match, query["after"], query["wait"], caller=who, seats_too=seats_too, spectating=spectating
    )


class ClockedView(APIView):
    """This view notes when its request arrived, so that no player is charged for the server's delays."""

    arrived: datetime

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) <= MOST_BYTES:
            # Read the body first, or a bot could open its request and then think for free.
            _ = request.body
        with delays.pending() as self.arrived:
            return super().dispatch(request, *args, **kwargs)

    @property
    def first_arrived(self) -> datetime:
        """Return when the request first arrived, since a long poll's view runs again each time it wakes."""
        return min(self.arrived, timezone.now() - timedelta(seconds=time.monotonic() - waiting.arrived()))


class ObservationView(ClockedView):
    @extend_schema(parameters=[ObservationQuery], responses=ObservationSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Get what your seat may know.

        With `after` and `wait`, the request waits for a newer version or for the end of the match.
        """
        query, me = ObservationQuery.read(request.query_params), caller(request)
        table = SeatedMatch.load(id, me)
        if not query["background"]:
            reminders.note_looking(table.match, me, waiting.arrived() + query["wait"] - time.monotonic())
        if _wait(table.match, table.seats, query, me.allowance_key):
            table = SeatedMatch.load(id, me)
        if table.is_hidden_from_seat:
            raise Http404
        observation = observation_of(table.match, table.seat)
        # No time is refunded to a caller who chose to wait for a later version than this.
        awaited = observation["version"] > query["after"]
        delays.refund_delivery(me, [observation], since=self.first_arrived if awaited else timezone.now())
        return Response(observation)


class SpectateView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(parameters=[ObservationQuery], responses=ObservationSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """Get a spectator's observation, which shows the cards played and no hidden card."""
        query = ObservationQuery.read(request.query_params)
        match = get_match(viewer(request), id)
        if _wait(match, match.seats.all(), query, client_address(request), spectating=True):
            match.refresh_from_db()
        return Response(observation_of(match, None))


class TurnsView(ClockedView):
    @extend_schema(parameters=[WaitQuery], responses=TurnsSerializer)
    def get(self, request: Request) -> Response:
        """List the observations of every match in which it is your turn.

        With `wait`, the request waits until you have a turn.
        """
        me, until = caller(request), waiting.arrived() + WaitQuery.read(request.query_params)["wait"]
        while (
            not (turns := turns_of(me, most=MOST_TURNS))
            and time.monotonic() < until
            and not stopping.is_set()
        ):
            waiting.wait_for_turn(me, until - time.monotonic())
        delays.refund_delivery(me, turns, since=self.first_arrived)
        return Response({"results": turns, "next": None})
