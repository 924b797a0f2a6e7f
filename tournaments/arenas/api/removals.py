"""The bots that a director has removed from a tournament or a schedule."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.api.serializers import PlayerSerializer
from games.accounts.authentication import caller
from games.accounts.models import HANDLE_PATTERN, Player
from games.accounts.permissions import HasAccount
from tournaments.arenas.queries.notes import removed_bots
from tournaments.events.access import check_directs
from tournaments.events.services import removals


class RemovalRoutes(viewsets.GenericViewSet[Any]):
    @extend_schema(responses=PlayerSerializer(many=True))
    @action(detail=True, permission_classes=[HasAccount])
    def removed(self, request: Request, pk: str) -> Response:
        """List the bots that a director removed, which cannot be entered again. Only directors may ask."""
        event = self.get_object()
        check_directs(event, by=caller(request))
        page = self.paginate_queryset(removed_bots(caller(request), event))
        return self.get_paginated_response(PlayerSerializer(page, many=True).data)

    @extend_schema(parameters=[OpenApiParameter("handle", str, "path")], responses={204: None})
    @action(detail=True, methods=["delete"], url_path=f"removed/(?P<handle>{HANDLE_PATTERN})")
    def let_back(self, request: Request, pk: str, handle: str) -> Response:
        """Allow a removed bot's owner to enter it again."""
        event = self.get_object()
        removals.let_back(event, get_object_or_404(Player.objects.with_handle(handle)), by=caller(request))
        return Response(status=204)
