"""What the routes under one tournament share."""

from functools import cached_property
from typing import Any

from rest_framework.generics import GenericAPIView

from games.accounts.authentication import viewer
from games.accounts.permissions import IsPlayerOrReading
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import TournamentInfo, get_tournament

ID = "[0-9]{1,18}"
"""The pattern of an id in a URL. A longer number would overflow both databases."""


class InTournament(GenericAPIView[Any]):
    permission_classes = [IsPlayerOrReading]
    lookup_value_regex = ID

    @cached_property
    def event(self) -> TournamentInfo:
        return get_tournament(viewer(self.request), self.kwargs["tournament_id"])

    @property
    def tournament(self) -> Tournament:
        return self.event.model
