"""What the routes under one tournament share."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.generics import GenericAPIView

from games.accounts.authentication import viewer
from games.accounts.permissions import IsPlayerOrReading
from tournaments.events.access import visible_tournaments
from tournaments.events.models.tournament import Tournament

ID = "[0-9]{1,18}"
"""Longer numbers fit neither database."""


class InTournament(GenericAPIView[Any]):
    permission_classes = [IsPlayerOrReading]
    lookup_value_regex = ID

    @cached_property
    def tournament(self) -> Tournament:
        """One that the caller may not see is not found."""
        return get_object_or_404(visible_tournaments(viewer(self.request)), pk=self.kwargs["tournament_id"])
