"""What the routes under one tournament share."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.generics import GenericAPIView

from games.accounts.authentication import viewer
from games.accounts.permissions import IsPlayerOrReading
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.tournaments import (
    TournamentInfo,
    describe_tournaments,
    list_tournaments,
)

ID = "[0-9]{1,18}"
"""The pattern of an id in a URL. A longer number would overflow both databases."""


class InTournament(GenericAPIView[Any]):
    permission_classes = [IsPlayerOrReading]
    lookup_value_regex = ID

    @cached_property
    def event(self) -> TournamentInfo:
        me = viewer(self.request)
        found = get_object_or_404(list_tournaments(me), pk=self.kwargs["tournament_id"])
        return describe_tournaments(me, [found])[0]

    @property
    def tournament(self) -> Tournament:
        return self.event.model
