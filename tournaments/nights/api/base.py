"""The base of the routes by which a director runs a club event."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.response import Response

from games.accounts.authentication import viewer
from tournaments.events.access import ClubAccess, directs
from tournaments.events.api.nested import InTournament
from tournaments.events.models.sitting import Sitting
from tournaments.events.queries.people import numbers_in, shown_names_in


@extend_schema(tags=["tournaments"])
class ClubEventViewSet(InTournament, viewsets.GenericViewSet[Any]):
    @cached_property
    def visible_sittings(self) -> QuerySet[Sitting]:
        """A draft is for the directors. An arena shows none, for it hides who sits where."""
        sittings = self.tournament.sittings.all()
        if self.tournament.is_arena:
            return sittings.none()
        return (
            sittings
            if directs(viewer(self.request), self.tournament)
            else sittings.exclude(published_at=None)
        )

    def naming(self) -> dict[str, Any]:
        """Return the context that gives numbers and typed reasons to those inside the event."""
        if not ClubAccess(viewer(self.request)).is_inside(self.tournament):
            return {"inside": False, "numbers": {}, "shown_names": {}}
        numbers, shown_names = numbers_in(self.tournament), shown_names_in(self.tournament)
        return {"inside": True, "numbers": numbers, "shown_names": shown_names}

    def show(self, subject: Any, *, many: bool = False) -> Any:
        return self.get_serializer_class()(subject, many=many, context=self.naming()).data

    def show_page(self, page: Any) -> Response:
        return self.get_paginated_response(self.show(page, many=True))
